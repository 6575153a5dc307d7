//! The page on which a game is stepped through.

use std::io;

use askama::Template;
use outflank_engines::erased::Step;
use outflank_rules::game::{Setup, Side};

use super::{Site, explain};
use crate::files::stored_game;
use crate::report::bot_list::ListedBot;
use crate::report::meetings::stage_name;
use crate::wire::tournament::TournamentGame;

/// Returns the number of a game's page, which counts from 1.
pub(super) fn number(index: u32) -> u64 {
    u64::from(index) + 1
}

#[derive(Template)]
#[template(path = "game.html")]
pub(super) struct GamePage<'a> {
    site: &'a Site<'a>,
    number: u64,
    stage: Option<String>,
    black: &'a ListedBot<'a>,
    white: &'a ListedBot<'a>,
    winner: Option<&'a ListedBot<'a>>,
    ending: String,
    /// The bot at fault, and what it did.
    fault: Option<(&'a ListedBot<'a>, String)>,
    first_board: String,
    moves: Vec<(Step, Change)>,
    /// The number of moves that the bots were given as the opening.
    opening: usize,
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

impl<'a> GamePage<'a> {
    pub(super) fn new(site: &'a Site<'a>, game: &'a TournamentGame) -> io::Result<GamePage<'a>> {
        let record =
            stored_game::replay(site.game_type, game, &Setup::default()).map_err(io::Error::other)?;
        let (first_board, steps) = record.steps();

        let mut moves: Vec<(Step, Change)> = Vec::new();
        for step in steps {
            let before = moves.last().map_or(&first_board, |(last, _)| &last.board);
            let change = Change::between(before, &step.board);
            moves.push((step, change));
        }

        let [black, white] = game.names().map(|key| site.bots.get(key));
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
        assert_eq!(Change::between("● ● ●", "● ○ ●"), Change { at: 2, removed: 1, inserted: "○".into() });
    }
}
