//! Games as text: move lists, Othello PGN and GGF.

mod ggf;
mod pgn;
mod tokens;
mod write;
mod written;

use tokens::Tokens;
pub(super) use write::{pgn as write_pgn, standalone};
pub(super) use written::{WrittenGame, WrittenMove};

use super::Reversi;
use crate::game::scanner::Scanner;
use crate::game::text::normalise;
use crate::game::{Record, Refusal, Setup, tag_pair};

/// Reads exactly one game, or none as a game with no moves.
pub(super) fn read(text: &str, setup: &Setup) -> Result<Record<Reversi>, Refusal> {
    let text = normalise(text);
    let mut games = split(&text, false);
    let game = games.next().unwrap_or_default();
    match games.next() {
        Some(second) => Err(Refusal::bad_transcript("A second game begins.").on_line(second.line)),
        None => game.replay(setup),
    }
}

pub(super) fn is_ggf(text: &str) -> bool {
    !tag_pair::opens(text) && text.contains("(;")
}

/// The games of a text. With `one_a_line`, a text with no tags may hold a move list on each line.
pub(super) fn split(text: &str, one_a_line: bool) -> Box<dyn Iterator<Item = WrittenGame<'_>> + '_> {
    if is_ggf(text) {
        let mut scanner = Scanner::new(text);
        return Box::new(std::iter::from_fn(move || ggf::next_game(&mut scanner)));
    }

    let mut tokens = Tokens::new(text).peekable();
    Box::new(std::iter::from_fn(move || pgn::next_game(&mut tokens, one_a_line)))
}
