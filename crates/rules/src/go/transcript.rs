//! Games as text: SGF, or a plain list of moves.

use super::{Go, move_list, sgf};
use crate::game::files::{FileGame, FileGames, Fit};
use crate::game::sgf::{Trees, first_tree};
use crate::game::text::normalise;
use crate::game::{Record, Refusal, Setup};

/// Reads exactly one game.
pub(super) fn read(text: &str, setup: &Setup) -> Result<Record<Go>, Refusal> {
    let text = normalise(text);
    let mut trees = Trees::new(&text);
    let Some((_, game)) = trees.next() else { return move_list::read(&text, 1, setup) };
    let game = game?;
    if let Some((line, _)) = trees.next() {
        return Err(Refusal::bad_transcript("a second game begins; give one at a time.").on_line(line));
    }
    sgf::read(&game, setup)
}

/// Every game of an SGF collection, or of a text of move lists.
pub(super) fn read_all<'a>(text: &'a str, setup: &'a Setup) -> FileGames<'a, Record<Go>> {
    let trees = Trees::new(text);
    if trees.next_tree().is_none() {
        let read = |(line, list)| FileGame::on_line(line, move_list::read(list, line, setup));
        return Box::new(move_list::split(text).map(read));
    }

    trees.games(|game| sgf::read(game, setup))
}

pub(super) fn recognise(text: &str) -> Fit {
    match first_tree(text) {
        Some(Ok(tree)) if tree.game() == "Go" => Fit::Certain,
        // SGF of a game that has no reader is refused here, by name. Othello's GGF names its game in words.
        Some(Ok(tree)) if tree.find("GM").is_some_and(|game| game.text().parse::<u8>().is_err()) => Fit::No,
        Some(_) => Fit::Likely,
        None => move_list::recognise(text),
    }
}
