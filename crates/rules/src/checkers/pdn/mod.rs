//! Portable Draughts Notation. A plain list of moves is PDN too, and so is a FEN on a line of its own.

mod game_text;
mod replay;
mod tokens;
mod variant;
mod write;

use game_text::{GameText, games};
use replay::{on_line, replay};
use variant::Rules;
pub(super) use write::{contradicts, export, write};

use super::notation::WrittenMove;
use super::{Checkers, Position};
use crate::game::files::{FileGame, Fit};
use crate::game::text::{clip, normalise, quote, tidy};
use crate::game::{Record, Refusal, Setup};

pub(super) fn read_one(text: &str, setup: &Setup) -> Result<Record<Checkers>, Refusal> {
    let text = normalise(text);
    let mut games = games(&text);

    let Some(first) = games.next() else {
        let text = tidy(&text);
        let is_only_comment = text.starts_with('{') && text.ends_with('}');
        if text.is_empty() || is_only_comment {
            return replay(&GameText::default(), setup);
        }
        return Err(Refusal::bad_transcript(format!(
            "{} has no move, such as `11-15`, and no PDN tag.",
            quote(text)
        )));
    };

    // What looks like a second game may come of an unclosed comment, which is then the fault to report.
    match games.next() {
        Some(second) if first.unclosed.is_none() && second.unclosed.is_some() => replay(&second, setup),
        Some(second) if first.unclosed.is_none() => {
            let refusal = Refusal::bad_transcript("A second game begins here, but a transcript holds one.");
            Err(on_line(second.first_line)(refusal))
        }
        _ => replay(&first, setup),
    }
}

pub(super) fn read_all(text: &str, setup: &Setup) -> impl Iterator<Item = FileGame<Record<Checkers>>> {
    games(text).map(|game| FileGame {
        line: Some(game.first_line),
        header: game.header(),
        record: replay(&game, setup),
    })
}

/// Judges a file by its first few games.
pub(super) fn recognise(text: &str) -> Fit {
    games(clip(text, 1 << 16)).take(8).map(|game| fit(&game)).max().unwrap_or(Fit::No)
}

fn fit(game: &GameText) -> Fit {
    let has_fen = game.fen.is_some_and(|(_, fen)| Position::from_fen(fen).is_ok());
    match game.rules() {
        (_, Rules::English) => Fit::Certain,
        // Another kind of draughts is refused here, by name.
        (_, Rules::Other(_)) => Fit::Likely,
        (_, Rules::Unstated) if has_fen => Fit::Certain,
        (_, Rules::Unstated) if game.move_texts().take(4).any(is_checkers_move) => Fit::Likely,
        (_, Rules::Unstated) => Fit::No,
    }
}

fn is_checkers_move(text: &str) -> bool {
    let Ok(written) = WrittenMove::read(text) else { return false };
    if !written.is_algebraic() {
        return written.has_hops_of(1);
    }

    // Othello has squares with the same names, and some of them are neighbours.
    written.resolve(&Position::START).is_ok() || written.turned().resolve(&Position::START).is_ok()
}
