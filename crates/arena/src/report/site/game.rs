//! The page on which a game is stepped through.

use std::io;

use askama::Template;
use outflank_engines::erased::Step;
use outflank_rules::game::{Setup, Side};

use super::roll::Entry;
use super::{Site, explain};
use crate::files::stored_game;
use crate::report::meetings::stage_name;
use crate::wire::tournament::TournamentGame;

/// That of a game's page. People count from 1.
pub(super) fn number(index: u32) -> u64 {
    u64::from(index) + 1
}

#[derive(Template)]
#[template(path = "game.html")]
pub(super) struct GamePage<'a> {
    site: &'a Site<'a>,
    number: u64,
    stage: Option<String>,
    black: &'a Entry<'a>,
    white: &'a Entry<'a>,
    winner: Option<&'a Entry<'a>>,
    ending: String,
    /// The bot at fault, and what it did.
    fault: Option<(&'a Entry<'a>, String)>,
    first_board: String,
    moves: Vec<Move>,
    /// How many of them the bots were given.
    opening: usize,
}

struct Move {
    side: &'static str,
    dice: Option<[u8; 2]>,
    played: String,
    change: Change,
}

/// What makes one board's text from the last one's. Whole boards would make a game of Go ten times as large.
#[derive(Debug, PartialEq)]
struct Change {
    at: usize,
    removed: usize,
    inserted: String,
}

impl Change {
    /// Boards are ASCII.
    fn between(old: &str, new: &str) -> Change {
        let at = old.bytes().zip(new.bytes()).take_while(|(old, new)| old == new).count();
        let (old, new) = (&old[at..], &new[at..]);
        let same_end = old.bytes().rev().zip(new.bytes().rev()).take_while(|(old, new)| old == new).count();
        Change { at, removed: old.len() - same_end, inserted: new[..new.len() - same_end].to_owned() }
    }
}

impl<'a> GamePage<'a> {
    pub(super) fn new(site: &'a Site<'a>, game: &'a TournamentGame) -> io::Result<GamePage<'a>> {
        let record =
            stored_game::replay(site.game_type, game, &Setup::default()).map_err(io::Error::other)?;
        let (first_board, steps) = record.steps();

        let mut moves = Vec::new();
        let mut before = first_board.clone();
        for Step { side, dice, played, board } in steps {
            moves.push(Move {
                side: explain::colour(side),
                dice,
                played,
                change: Change::between(&before, &board),
            });
            before = board;
        }

        let [black, white] = game.names().map(|key| site.roll.get(key));
        let bot_of = |side| if side == Side::Black { black } else { white };
        Ok(GamePage {
            site,
            number: number(game.index),
            stage: site.report.format.has_stages().then(|| stage_name(site.report, game.stage)),
            black,
            white,
            winner: game.result.winner.map(bot_of),
            ending: explain::ending(&game.result, game.result.winner.unwrap_or(Side::Black)),
            fault: game.fault.as_ref().map(|fault| bot_of(fault.side)).zip(explain::fault_in(game)),
            opening: stored_game::opening_length(record.as_ref(), game),
            first_board,
            moves,
        })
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
    }
}
