//! Backgammon in SGF, as GNU Backgammon saves it: `(;GM[6]PW[ann];W[31hefe];B[double])`.

use super::Dice;
use super::listing::{ListedTurn, Listing};
use super::position::{BAR, OFF};
use crate::game::Refusal;
use crate::game::sgf::MainLine;

/// What `MainLine::game` calls it.
pub(super) const GAME: &str = "backgammon";
const CUBE_ACTIONS: [&str; 6] = ["double", "take", "drop", "beaver", "raccoon", "resign"];
/// Parts of `RU` that name games with other starts or other numbers of checkers.
const OTHER_VARIANTS: [&str; 2] = ["nackgammon", "hypergammon"];

pub(super) fn parse(game: &MainLine) -> Result<Listing, Refusal> {
    game.require_game(GAME)?;
    if let Some(rules) = game.find("RU")
        && let Some(name) = OTHER_VARIANTS.iter().find(|name| rules.text().to_lowercase().contains(*name))
    {
        return Err(rules.refuse(&format!("names {name}, which is another game than backgammon")));
    }
    if let Some(edit) = ["AB", "AW", "AE"].into_iter().find_map(|name| game.find(name)) {
        return Err(edit.refuse("sets checkers up, but only games from the usual start are read from SGF"));
    }

    let mut listing = Listing { header: game.header(), may_end_on_a_roll: true, ..Listing::default() };
    for (side, property) in game.moves() {
        let text = property.text().to_ascii_lowercase();
        if !CUBE_ACTIONS.contains(&text.as_str()) {
            let (dice, text) = read_turn(&text)
                .ok_or_else(|| property.refuse("is not a roll followed by two letters for each step"))?;
            listing.turns.push(ListedTurn { line: property.line, side, dice, text });
        }
    }
    Ok(listing)
}

/// The dice, and the steps in the usual notation.
fn read_turn(text: &str) -> Option<(Dice, String)> {
    let (dice, letters) = text.split_at_checked(2)?;
    let (pairs, []) = letters.as_bytes().as_chunks() else { return None };

    let steps: Option<Vec<String>> = pairs.iter().map(read_step).collect();
    Some((Dice::read(dice)?, steps?.join(" ")))
}

/// The points are `a` to `x`, the bar is `y` and off the board is `z`. One side counts up from `a` and the
/// other down from `x`. Programs differ on which, but each step shows it.
fn read_step(&[from, to]: &[u8; 2]) -> Option<String> {
    const MIDDLE: u8 = b'm';

    let counts_from_a = match (from, to) {
        (b'y', b'a'..=b'x') => to >= MIDDLE,
        (b'a'..=b'x', b'z') => from < MIDDLE,
        (b'a'..=b'x', b'a'..=b'x') => to < from,
        _ => return None,
    };
    let place = |letter: u8| match letter {
        b'y' => BAR,
        b'z' => OFF,
        _ if counts_from_a => letter - b'a' + 1,
        _ => b'x' - letter + 1,
    };
    Some(format!("{}/{}", place(from), place(to)))
}
