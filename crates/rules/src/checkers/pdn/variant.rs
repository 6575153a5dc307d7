//! Telling English draughts from the other kinds that PDN records.

use crate::game::text::{quote, tidy};

/// The `GameType` of English draughts.
pub(super) const ENGLISH: &str = "21";

const GAME_TYPES: [(&str, &str); 14] = [
    ("0", "chess"),
    ("20", "international draughts"),
    ("22", "Italian draughts"),
    ("23", "American pool checkers"),
    ("24", "Spanish draughts"),
    ("25", "Russian draughts"),
    ("26", "Brazilian draughts"),
    ("27", "Canadian draughts"),
    ("28", "Portuguese draughts"),
    ("29", "Czech draughts"),
    ("30", "Turkish draughts"),
    ("31", "Thai draughts"),
    ("40", "Frisian draughts"),
    ("41", "Spantsiretti draughts"),
];

/// The words of which the names of English draughts are made, and the values of `Variant` that name nothing.
const ENGLISH_WORDS: [&str; 6] = ["english", "american", "anglo", "british", "straight", "checkers"];
const NEUTRAL_WORDS: [&str; 10] =
    ["draughts", "standard", "normal", "classic", "from", "position", "gayp", "move", "man", "ballot"];

/// What a game's tag says of its rules.
#[derive(Debug, PartialEq)]
pub(super) enum Rules {
    English,
    /// Another game, with its name.
    Other(String),
    Unstated,
}

/// A `GameType` is a number, which more fields may follow.
pub(super) fn of_game_type(value: &str) -> Rules {
    match value.split(',').next().map_or("", tidy) {
        "" | "?" => Rules::Unstated,
        ENGLISH => Rules::English,
        number => match GAME_TYPES.iter().find(|(known, _)| *known == number) {
            Some((_, name)) => Rules::Other(format!("{name} (GameType {number})")),
            None => Rules::Other(format!("of GameType {}", quote(value))),
        },
    }
}

pub(super) fn of_variant(value: &str) -> Rules {
    let lower = value.to_lowercase();
    // `3-move` and `8x8` leave no word that matters.
    let words = lower.split(|character: char| !character.is_alphabetic()).filter(|word| word.len() > 1);
    let telling: Vec<&str> = words.filter(|word| !NEUTRAL_WORDS.contains(word)).collect();

    if telling.is_empty() {
        Rules::Unstated
    } else if telling.iter().all(|word| ENGLISH_WORDS.contains(word)) {
        Rules::English
    } else {
        Rules::Other(quote(value))
    }
}
