//! Games as text: SGF, or a plain list of moves.

use super::{Go, move_list, sgf};
use crate::game::sgf::Trees;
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
