//! The lines of an NDJSON stream, which are also the lines of a `match --out` file.

use std::sync::Arc;

use outflank_engines::erased::AnyRecord;
use outflank_rules::game::{BySide, Side};
use serde::{Deserialize, Serialize};

use super::Problem;
use super::contest::{Anchor, Format, Pairing};
use super::moves::TimedMove;
use super::tournament::{Excluded, SprtSpec, TournamentGame};

/// The version of the `start` and `game` lines, which users store. The games of version 1 have no `conditions`.
pub const FORMAT_VERSION: u32 = 2;

/// What a stream is about to play.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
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
    pub built_in: Option<Vec<Arc<str>>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sprt: Option<SprtSpec>,
    // Only a league has these two.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opponents: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub anchor: Option<Anchor>,
}

impl Start {
    /// Returns the seed, unless it is left out or blank.
    pub(crate) fn given_seed(&self) -> Option<&str> {
        self.seed.as_deref().map(str::trim).filter(|seed| !seed.is_empty())
    }

    /// Whether the two lines give different games or seeds. What either leaves out may be the same.
    pub(crate) fn is_of_other_tournament(&self, other: &Start) -> bool {
        let has_other_game = self.game != other.game && !self.game.is_empty() && !other.game.is_empty();
        has_other_game
            || self.given_seed().zip(other.given_seed()).is_some_and(|(a, b)| !a.eq_ignore_ascii_case(b))
    }

    /// Whether a journal that has the `stored` line can do without this one. The number of games is only for show,
    /// and an older journal's games tell which bots are built in.
    pub(crate) fn adds_nothing_to(&self, stored: &Start) -> bool {
        let built_in = stored.built_in.as_ref().and(self.built_in.clone());
        Start { games: stored.games, built_in, ..self.clone() } == *stored
    }
}

/// A line that settles what becomes of one bot, and of its games above the line.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Ruling {
    /// The games are set aside, and the bot that now has this hash and version plays them again.
    Rerun {
        name: String,
        hash: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        bot_version: Option<String>,
    },
    /// The bot's rerun is complete, so that asking for one again begins another.
    RerunEnd { name: String },
    /// The games count as those of the bot with this hash and version.
    Same {
        name: String,
        hash: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        bot_version: Option<String>,
    },
    /// The bot plays no more, until a `rerun` or a `same`.
    Withdraw { name: String },
    /// The bot was excluded or absent, and has now passed its warm-up call.
    Admit { name: String },
}

impl Ruling {
    pub(crate) fn name(&self) -> &str {
        let (Ruling::Rerun { name, .. }
        | Ruling::RerunEnd { name }
        | Ruling::Same { name, .. }
        | Ruling::Withdraw { name }
        | Ruling::Admit { name }) = self;
        name
    }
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
    /// A ruling has its own `type`.
    #[serde(untagged)]
    Ruling(&'a Ruling),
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
