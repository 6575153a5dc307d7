//! Games as text: move lists, Othello PGN and GGF.

mod ggf;
mod pgn;
mod scanner;
mod written;

use scanner::Scanner;
pub(super) use written::{WrittenGame, WrittenMove};

use super::Reversi;
use crate::game::text::normalise;
use crate::game::{Record, Refusal, Setup};

/// Reads exactly one game, or none as a game with no moves.
pub(super) fn read(text: &str, setup: &Setup) -> Result<Record<Reversi>, Refusal> {
    let text = normalise(text);
    let mut games = split(&text, false);
    let game = games.next().unwrap_or_default();
    match games.next() {
        Some(second) => {
            Err(Refusal::bad_transcript(format!("A second game begins on line {}.", second.line)))
        }
        None => game.replay(setup),
    }
}

/// The games of a text. With `one_a_line`, a text with no tags may hold a move list on each line.
pub(super) fn split(text: &str, one_a_line: bool) -> Box<dyn Iterator<Item = WrittenGame<'_>> + '_> {
    let mut scanner = Scanner::new(text);
    if text.contains("(;") {
        return Box::new(std::iter::from_fn(move || ggf::next_game(&mut scanner)));
    }

    let mut tokens = pgn::Tokens(scanner).peekable();
    Box::new(std::iter::from_fn(move || pgn::next_game(&mut tokens, one_a_line)))
}
