//! The board and the list of moves with which a page steps through a game.

use std::io;

use askama::Template;
use outflank_engines::erased::{GameType, Step};
use outflank_rules::game::Setup;

use super::explain;
use crate::files::stored_game;
use crate::wire::tournament::TournamentGame;

#[derive(Template)]
#[template(path = "replay.html")]
pub(super) struct Replay {
    game: &'static str,
    first_board: String,
    moves: Vec<(Step, Change)>,
    /// The number of moves that the bots were given as the opening.
    opening: usize,
}

impl Replay {
    pub(super) fn of(game_type: GameType, game: &TournamentGame) -> io::Result<Replay> {
        let record = stored_game::replay(game_type, game, &Setup::default()).map_err(io::Error::other)?;
        let (first_board, steps) = record.steps();

        let mut moves: Vec<(Step, Change)> = Vec::new();
        for step in steps {
            let before = moves.last().map_or(&first_board, |(last, _)| &last.board);
            let change = Change::between(before, &step.board);
            moves.push((step, change));
        }
        let opening = stored_game::opening_length(record.as_ref(), game);
        Ok(Replay { game: game_type.name, first_board, moves, opening })
    }
}

/// The edit that makes one board's text from the last one's: at character `at`, `removed` characters give way
/// to `inserted`. Whole boards would make the page of a game of Go ten times as large.
#[derive(Debug, PartialEq)]
struct Change {
    at: usize,
    removed: usize,
    inserted: String,
}

impl Change {
    fn between(old: &str, new: &str) -> Change {
        let [old, new] = [old, new].map(|board| board.chars().collect::<Vec<_>>());
        let at = old.iter().zip(&new).take_while(|(old, new)| old == new).count();
        let (old, new) = (&old[at..], &new[at..]);
        let same_end = old.iter().rev().zip(new.iter().rev()).take_while(|(old, new)| old == new).count();
        Change { at, removed: old.len() - same_end, inserted: new[..new.len() - same_end].iter().collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_makes_the_new_board_from_the_old() {
        for (old, new) in
            [("..OX..", ".XXX.."), ("B:W21,22:BK7", "W:W22:BK7,1"), ("1,1", "1,1,1"), ("..", "..")]
        {
            let Change { at, removed, inserted } = Change::between(old, new);
            assert_eq!([&old[..at], &inserted, &old[at + removed..]].concat(), new);
        }
        assert_eq!(Change::between("..OX..", ".XXX..").inserted, "XX");
        assert_eq!(Change::between("● ● ●", "● ○ ●"), Change { at: 2, removed: 1, inserted: "○".into() });
    }
}
