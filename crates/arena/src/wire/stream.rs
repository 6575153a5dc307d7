//! The lines of an NDJSON stream, which are also the lines of a `match --out` file.

use std::sync::Arc;

use outflank_engines::erased::AnyRecord;
use outflank_rules::game::{BySide, Side};
use serde::{Deserialize, Serialize};

use super::Problem;
use super::contest::{Format, Pairing};
use super::moves::TimedMove;
use super::tournament::{Excluded, SprtSpec, TournamentGame};

/// The version of the `start` and `game` lines, which users store. The games of version 1 have no `conditions`.
pub const FORMAT_VERSION: u32 = 2;

/// What a stream is about to play.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Start {
    pub version: u32,
    pub game: String,
    pub players: Vec<Arc<str>>,
    pub games: usize,
    /// A tournament's seed. A single game's seed is not shown before its end.
    pub seed: Option<String>,
    pub opening_list: Option<String>,
    // Only a tournament has the remaining fields, which mean what they do in its report. Version 1 has none
    // of them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub format: Option<Format>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub games_per_pair: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stages: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unnamed: Option<Vec<Arc<str>>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sprt: Option<SprtSpec>,
}

/// One line of a stream that ends with a report of type `R`.
#[derive(Debug, Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Line<'a, R = ()> {
    Start(&'a Start),
    Move {
        index: u32,
        black: &'a str,
        white: &'a str,
        side: Side,
        #[serde(rename = "move")]
        played: &'a str,
        board: String,
    },
    Stage {
        stage: u32,
        pairings: &'a [Pairing],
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
    pub fn of_move(
        index: u32,
        names: BySide<&'a str>,
        timed: &'a TimedMove<'a>,
        after: &dyn AnyRecord,
    ) -> Self {
        let BySide { black, white } = names;
        Line::Move { index, black, white, side: timed.side, played: &timed.played, board: after.board() }
    }
}
