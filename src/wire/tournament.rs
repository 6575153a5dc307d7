//! Tournaments and their reports.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::conditions::Conditions;
use super::json::Number;
use super::macros::{request_with_settings, with_clock};
use super::moves::{Moves, TimedMove};
use super::referee::{BotSpec, Fault};
use super::state::GameResult;

/// Who plays whom.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Format {
    /// Every bot against every other
    #[default]
    RoundRobin,
    /// The first bot against each other one
    Gauntlet,
}

/// A sequential test of whether the first of two bots is stronger.
#[derive(Clone, Copy, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = Sprt)]
pub(crate) struct SprtSpec {
    /// The first bot's lead under H0, in logistic Elo.
    pub elo0: f64,
    /// Its lead under H1, above `elo0`.
    pub elo1: f64,
    /// The chance of `h1` where H0 is true; by default 0.05.
    pub alpha: Option<f64>,
    /// The chance of `h0` where H1 is true; by default 0.05.
    pub beta: Option<f64>,
}

/// One share of a tournament's games.
#[derive(Clone, Copy, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Shard {
    /// Which share, from 0.
    pub index: u32,
    /// How many shares there are.
    #[schema(minimum = 1)]
    pub count: u32,
}

with_clock!(request_with_settings! {
    /// A match or tournament. Its `seed` fixes the openings and dice; by default it is random, and reported.
    struct TournamentRequest {
        /// Two or more, with distinct names.
        #[schema(min_items = 2)]
        pub bots: Vec<BotSpec>,
        /// By default `round_robin`.
        pub format: Option<Format>,
        /// Even; by default 2, or with `sprt` 2,000. A round is one opening, played with both colours.
        #[schema(minimum = 2, multiple_of = 2)]
        pub games_per_pair: Option<u32>,
        /// Transcripts, cycled; `[""]` is the bare start. By default they are drawn from a frozen list.
        pub openings: Option<Vec<String>>,
        /// The name of the frozen list, as an earlier report gave it.
        pub opening_list: Option<String>,
        /// Games at once, over all bots; by default 16.
        #[schema(minimum = 1)]
        pub concurrency: Option<u32>,
        pub sprt: Option<SprtSpec>,
        /// Games of an earlier run with the same `seed`: verified and counted, not played again.
        pub finished: Option<Vec<TournamentGame>>,
        /// Bots whose `finished` games are set aside, and played again.
        pub rerun: Option<Vec<String>>,
        /// Bots whose address has changed, and whose `finished` games still count.
        pub same: Option<Vec<String>>,
        /// Bots that play no more, and whose `finished` games are left out.
        pub withdraw: Option<Vec<String>>,
        /// Play only this share. It needs a `seed`, and cannot go with `sprt`.
        pub shard: Option<Shard>,
        /// Whether a stream has a line for each move.
        pub live: Option<bool>,
    }
});

/// One game of a tournament.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub(crate) struct TournamentGame {
    /// Its place in the schedule, from 0.
    #[serde(default)]
    pub index: u32,
    /// Its pair's round, from 0.
    pub round: u32,
    /// The transcript from which it began.
    #[schema(value_type = String)]
    pub opening: Arc<str>,
    /// Black's name.
    #[schema(value_type = String)]
    pub black: Arc<str>,
    /// White's name.
    #[schema(value_type = String)]
    pub white: Arc<str>,
    pub result: GameResult,
    pub transcript: String,
    /// The game's own seed, with which anyone can verify the dice.
    pub seed: Option<String>,
    /// Null unless a bot's failure ended the game.
    pub fault: Option<Box<Fault>>,
    /// Every move after the opening.
    #[schema(value_type = Vec<TimedMove>)]
    pub moves: Moves,
    /// Absent only from a game that was stored in version 1 of the format.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub conditions: Option<Conditions>,
}

impl TournamentGame {
    /// Black's, then White's.
    pub(crate) fn names(&self) -> [&str; 2] {
        [&self.black, &self.white]
    }
}

/// Declares a struct that has, between its two groups of fields, the games won, drawn and lost, and a
/// rating with its 95% interval.
macro_rules! rated {
    ($(#[$($attribute:tt)*])* struct $name:ident { $($first:tt)* } { $($last:tt)* }) => {
        $(#[$($attribute)*])*
        #[derive(Debug, Serialize, ToSchema)]
        pub(crate) struct $name {
            $($first)*
            pub wins: u32,
            pub draws: u32,
            pub losses: u32,
            /// Logistic Elo.
            pub elo: f64,
            /// The lower end of the 95% interval.
            pub elo_low: f64,
            /// The upper end of the 95% interval.
            pub elo_high: f64,
            $($last)*
        }
    };
}

rated! {
    /// One bot's results. The field's mean Elo is 0.
    struct Standing {
        pub name: String,
        pub games: u32,
        /// 1 for a win whatever its margin, and a half for a draw.
        #[schema(value_type = f64)]
        pub points: Number,
    } {
        /// The games that it lost by a fault.
        pub faults: u32,
        pub first_fault: Option<Fault>,
        /// The median time of its moves; null where it made none.
        pub p50_ms: Option<f64>,
        /// The time that 99% of its moves kept within.
        pub p99_ms: Option<f64>,
    }
}

rated! {
    /// Two bots' results, from the side of `a`.
    struct PairResult {
        /// The earlier in `bots`.
        #[schema(value_type = String)]
        pub a: Arc<str>,
        #[schema(value_type = String)]
        pub b: Arc<str>,
    } {
        /// The games that repeat no other.
        pub distinct_games: u32,
        /// The whole rounds in which `a` took 0, ½, 1, 1½ and 2 points.
        pub pentanomial: Vec<u32>,
    }
}

/// A bot that gave no legal move to the warm-up call.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub(crate) struct Excluded {
    pub name: String,
    pub fault: Fault,
}

/// Which hypothesis a sequential test accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Verdict {
    H0,
    H1,
    Undecided,
}

/// Where a sequential test stands.
#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
pub(crate) struct SprtResult {
    /// The log-likelihood ratio.
    pub llr: f64,
    /// At or below this, the verdict is `h0`.
    pub lower: f64,
    /// At or above this, the verdict is `h1`.
    pub upper: f64,
    pub verdict: Verdict,
}

/// A tournament's results.
#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct TournamentReport {
    /// The game's name.
    #[schema(required = false)]
    pub game: &'static str,
    /// With this, the same request has the same openings and dice.
    pub seed: String,
    /// The frozen list that the openings came from; null where the request gave them.
    pub opening_list: Option<&'static str>,
    /// By `index`.
    pub games: Vec<TournamentGame>,
    /// Best first.
    pub standings: Vec<Standing>,
    pub pairs: Vec<PairResult>,
    /// The bots that failed the warm-up call, and have no games.
    pub excluded: Vec<Excluded>,
    /// The bots that have `finished` games, and failed the warm-up call for the rest. The run is then
    /// `interrupted`.
    #[schema(required = false)]
    pub absent: Vec<Excluded>,
    /// The names of the bots that have withdrawn.
    #[schema(required = false)]
    pub withdrawn: Vec<String>,
    /// What a reader of the results should know about them, a sentence each.
    #[schema(required = false)]
    pub notices: Vec<String>,
    pub sprt: Option<SprtResult>,
    /// True where games are left to play. Send `games` as `finished` to go on.
    pub interrupted: bool,
}
