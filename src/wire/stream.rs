//! The lines of an NDJSON stream, which are also the lines of a `match --out` file.

use serde::{Deserialize, Serialize};

use super::Problem;
use super::moves::TimedMove;
use super::tournament::{Excluded, TournamentGame};
use crate::game::Side;
use crate::games::any::AnyRecord;

/// The version of the `start` and `game` lines, which users store. The games of version 1 have no `conditions`.
pub(crate) const FORMAT_VERSION: u32 = 2;

/// What a stream is about to play.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Start {
    pub version: u32,
    pub game: String,
    pub players: Vec<String>,
    pub games: usize,
    /// A tournament's. A single game's is not shown before its end.
    pub seed: Option<String>,
    pub opening_list: Option<String>,
}

/// One line of a stream that ends with a report of type `R`.
#[derive(Debug, Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub(crate) enum Line<'a, R = ()> {
    Start(&'a Start),
    Move {
        index: u32,
        side: Side,
        #[serde(rename = "move")]
        played: &'a str,
        board: String,
    },
    Game {
        game: &'a TournamentGame,
    },
    Excluded {
        bot: &'a Excluded,
    },
    Absent {
        bot: &'a Excluded,
    },
    Ping,
    End {
        report: &'a R,
    },
    Error {
        problem: &'a Problem,
    },
}

impl<'a> Line<'a> {
    /// The line for a move of game number `index`, which led to `after`.
    pub(crate) fn of_move(index: u32, timed: &'a TimedMove<'a>, after: &dyn AnyRecord) -> Self {
        Line::Move { index, side: timed.side, played: &timed.played, board: after.board() }
    }
}
