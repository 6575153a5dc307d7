//! Tournaments and their reports.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use utoipa::ToSchema;

use super::conditions::{BotIdentity, Build, Conditions};
use super::contest::{Anchor, Format, Pairing};
use super::json::Number;
use super::macros::{request_with_settings, with_clock};
use super::moves::{Moves, TimedMove};
use super::referee::{BotSpec, Fault};
use super::state::GameResult;

/// A sequential test of whether the first of two bots is stronger.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = Sprt)]
pub struct SprtSpec {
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
pub struct Shard {
    /// Which share, from 0.
    pub index: u32,
    /// How many shares there are.
    #[schema(minimum = 1)]
    pub count: u32,
}

with_clock!(request_with_settings! {
    /// A match or tournament. Its `seed` fixes the openings, and the dice between built-in bots. By default
    /// it is the journal's, or else random, and it is reported.
    struct TournamentRequest {
        /// Two or more bots, with distinct names.
        #[schema(min_items = 2)]
        pub bots: Vec<BotSpec>,
        /// By default `round_robin`.
        pub format: Option<Format>,
        /// The pairings that each bot of a Swiss has: by default enough to find a winner, and at most half as
        /// many as the bots, rounded up.
        #[schema(minimum = 1)]
        pub stages: Option<u32>,
        pub anchor: Option<Anchor>,
        /// The games that each pair plays, which must be even; by default 2, or with `sprt` 2,000. A round is
        /// one opening, played with both colours.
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
        /// The tournament so far: the lines that `match --out` holds, and that a stream sends. Its games are
        /// verified and counted, not played again, and its rulings stand.
        #[schema(value_type = Option<Vec<serde_json::Value>>)]
        pub journal: Option<Box<RawValue>>,
        /// True makes all dice follow from `seed`, so that whoever knows it can foretell them. By default a game
        /// with a bot that is not built in has fresh dice, whose seed is published when it ends.
        pub dice_from_seed: Option<bool>,
        /// Games of an earlier run with the same `seed`: verified and counted, not played again.
        pub finished: Option<Vec<TournamentGame>>,
        /// The `pairings` of that run, in a Swiss or a knockout. They stand, whatever has changed since.
        pub pairings: Option<Vec<Pairing>>,
        /// Bots whose stored games are set aside, and played again. Each has to pass its warm-up call first.
        pub rerun: Option<Vec<String>>,
        /// Bots whose address or version has changed, and whose stored games still count.
        pub same: Option<Vec<String>>,
        /// Bots that play no more, and leave the standings. Their stored games are left out, unless the
        /// format is a Swiss or a knockout.
        pub withdraw: Option<Vec<String>>,
        /// Play only this share, of one stage. It needs a `seed`, and cannot go with `sprt`.
        pub shard: Option<Shard>,
        /// Whether a stream has a line for each move.
        pub live: Option<bool>,
    }
});

/// One game of a tournament.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct TournamentGame {
    /// Its place in the schedule, from 0.
    #[serde(default)]
    pub index: u32,
    /// The `game_id` that its bots were sent. Unlike `index`, it never changes. Older games have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub game_id: Option<String>,
    /// Its stage, from 0. It is always 0 in a round robin or a gauntlet.
    #[serde(default)]
    pub stage: u32,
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
    /// Returns Black's name, and then White's.
    pub(crate) fn names(&self) -> [&str; 2] {
        [&self.black, &self.white]
    }

    /// Returns Black's name and identity, and then White's, unless it has no `conditions`.
    pub(crate) fn identities(&self) -> impl Iterator<Item = (&str, &BotIdentity)> {
        let both = self.conditions.iter().flat_map(|conditions| [&*conditions.black, &*conditions.white]);
        self.names().into_iter().zip(both)
    }

    /// Makes it count for `later`, in place of the bot called `name` that played it.
    pub(crate) fn declare_same(&mut self, name: &str, later: Build) {
        let Some(conditions) = &mut self.conditions else { return };
        let identity = if *self.black == *name { &mut conditions.black } else { &mut conditions.white };
        *identity = identity.declared_same_as(later).into();
    }

    /// Returns a hash that is equal for two copies of one game, whatever index and rulings each has been given.
    pub(crate) fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.names(), self.round, &self.game_id, &self.transcript, self.result.winner).hash(&mut hasher);
        self.identities().for_each(|(_, bot)| bot.hash.hash(&mut hasher));
        hasher.finish()
    }

    /// Whether it has the moves and the result of `other`.
    pub(crate) fn repeats(&self, other: &TournamentGame) -> bool {
        self.transcript == other.transcript && self.result == other.result
    }
}

/// Declares a struct that has, between its two groups of fields, the games won, drawn and lost, and a
/// rating with its 95% interval.
macro_rules! rated {
    ($(#[$($attribute:tt)*])* struct $name:ident { $($first:tt)* } { $($last:tt)* }) => {
        $(#[$($attribute)*])*
        #[derive(Debug, Serialize, ToSchema)]
        pub struct $name {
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
    /// One bot's results. The field's mean Elo is 0, unless there is an `anchor`.
    struct Standing {
        /// Its rank, from 1. Bots that are level in all that decides it share a rank.
        #[schema(required = false)]
        pub rank: u32,
        pub name: String,
        /// The version that it reports, or a short digest of a program's files; null where it has neither.
        pub version: Option<String>,
        /// True for Outflank's own engine.
        #[schema(required = false)]
        pub built_in: bool,
        pub games: u32,
        /// 1 for a win whatever its margin, and a half for a draw. The `unplayed_wins` count too.
        #[schema(value_type = f64)]
        pub points: Number,
        /// The Brightwell quotient in Reversi. Otherwise Buchholz in a Swiss, and Sonneborn-Berger elsewhere.
        #[schema(value_type = f64, required = false)]
        pub tiebreak: Number,
        /// In a Swiss, the games of a bye, and those that an opponent withdrew from. They are not among `games`.
        #[schema(required = false)]
        pub unplayed_wins: u32,
    } {
        /// The games that it lost by a fault.
        pub faults: u32,
        pub first_fault: Option<Fault>,
        /// The median time of its moves; null where it made none.
        pub p50_ms: Option<f64>,
        /// The time that 99% of its moves kept within.
        pub p99_ms: Option<f64>,
        /// With `review`: what its moves lost on average, in the game's unit of score.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub mean_loss: Option<f64>,
        /// With `review`: the moves that lost most, the worst first.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        #[schema(required = false)]
        pub worst_moves: Vec<WorstMove>,
    }
}

rated! {
    /// Two bots' results, from the side of `a`.
    struct PairResult {
        /// The one of the two that is earlier in `bots`.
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
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Excluded {
    pub name: String,
    pub fault: Fault,
}

/// Which hypothesis a sequential test accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    H0,
    H1,
    Undecided,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Verdict::H0 => "h0",
            Verdict::H1 => "h1",
            Verdict::Undecided => "undecided",
        }
    }
}

/// Where a sequential test stands.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, ToSchema)]
pub struct SprtResult {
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
pub struct TournamentReport {
    /// The game's name.
    #[schema(required = false)]
    pub game: &'static str,
    /// With this, the same request has the same openings. It is empty where `report` had none, or several.
    pub seed: String,
    /// The frozen list that the openings came from; null where the request gave them.
    pub opening_list: Option<String>,
    /// Above 1 where `report` has rated several tournaments together. Ranks then go by Elo.
    #[schema(required = false)]
    pub runs: u32,
    #[schema(required = false)]
    pub format: Format,
    #[schema(required = false)]
    pub games_per_pair: u32,
    /// The number of stages in a Swiss; otherwise null.
    pub stages: Option<u32>,
    /// Only in a league: how many other entrants each version is to meet. Ranks then go by Elo.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub opponents: Option<u32>,
    /// The bots' names, in the order in which they were entered.
    #[schema(value_type = Vec<String>, required = false)]
    pub players: Vec<Arc<str>>,
    /// The `players` that were given no name, and go by their addresses.
    #[schema(value_type = Vec<String>, required = false)]
    pub unnamed: Vec<Arc<str>>,
    /// The `players` that are Outflank's own engine.
    #[schema(value_type = Vec<String>, required = false)]
    pub built_in: Vec<Arc<str>>,
    pub anchor: Option<Anchor>,
    /// How many of `games` were not played in this run. In a reply from `report`, that is all of them.
    #[schema(required = false)]
    pub stored_games: u32,
    /// In one round robin or gauntlet: how many games the bots in the standings have to play in all.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub scheduled_games: Option<u32>,
    /// The games, in order of `index`.
    pub games: Vec<TournamentGame>,
    /// Where `games` is left empty for the `output` `standings`: which lines of the request's `journal` hold them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game_lines: Option<Vec<CountedGame>>,
    /// The pairings of a Swiss or a knockout, by stage. To go on from this report, send them with its
    /// `games`.
    #[schema(required = false)]
    pub pairings: Vec<Pairing>,
    /// The bots' results, in order of `rank`.
    pub standings: Vec<Standing>,
    /// Sentences that say where the points of the `standings` come from, and what decides their ranks.
    #[schema(required = false)]
    pub legend: String,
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
    /// The sequential test that was asked for, from which `sprt` is worked out.
    pub hypotheses: Option<SprtSpec>,
    pub sprt: Option<SprtResult>,
    /// True where games are left to play. To go on, send the `journal`, or send `games` as `finished`.
    pub interrupted: bool,
}

/// The line of a journal that holds one of a report's games.
#[derive(Debug, Serialize, ToSchema)]
pub struct CountedGame {
    /// The line's place in the `journal` list, from 0.
    pub at: usize,
    /// The game's `index` in the report, which may differ from the one on its line.
    pub index: u32,
}

/// One of the moves with which a bot lost most.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct WorstMove {
    /// The game's `index`.
    pub index: u32,
    /// The move's number, from 0 and with the opening's.
    pub ply: usize,
    #[serde(rename = "move")]
    pub played: String,
    /// The engine's choice.
    pub best: String,
    /// How much the move lost, in the game's unit of score.
    #[schema(value_type = f64)]
    pub loss: Number,
}
