//! Games as text: SGF, or a plain list of moves.

use super::sgf::{self, Trees};
use super::{Go, move_list};
use crate::game::hosted::{FileGame, FileGames, Fit};
use crate::game::text::normalise;
use crate::game::{Record, Refusal, Setup};

/// Reads exactly one game.
pub(super) fn read(text: &str, setup: &Setup) -> Result<Record<Go>, Refusal> {
    let text = normalise(text);
    let mut trees = Trees::new(&text);
    let Some((_, game)) = trees.next() else { return move_list::read(&text, setup) };
    let game = game?;
    if let Some((line, _)) = trees.next() {
        return Err(Refusal::bad_transcript(format!(
            "Line {line}: a second game begins; give one at a time."
        )));
    }
    sgf::read(&game, setup)
}

/// Every game of an SGF collection, or the one game of a move list.
pub(super) fn read_all(text: &str) -> FileGames<'_, Record<Go>> {
    let trees = Trees::new(text);
    if trees.next_tree().is_none() {
        return Box::new(std::iter::once_with(|| FileGame {
            line: Some(1),
            record: move_list::read(text, &Setup::default()),
        }));
    }
    Box::new(trees.map(|(line, game)| FileGame {
        line: Some(line),
        record: game.and_then(|game| sgf::read(&game, &Setup::default())),
    }))
}

pub(super) fn recognise(text: &str) -> Fit {
    match Trees::new(text).next() {
        // Othello's GGF has SGF's brackets, and names its game.
        Some((_, Ok(game))) if game.is_go() => Fit::Certain,
        Some((_, Ok(_))) => Fit::No,
        Some((_, Err(_))) => Fit::Likely,
        None => move_list::recognise(text),
    }
}
