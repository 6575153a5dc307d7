//! Requests to the engine, and its answers.

use std::fmt;
use std::time::Duration;

use serde::Serialize;
use utoipa::ToSchema;

use super::json::Number;
use super::limits::{millis, within};
use super::macros::request_with_game;
use super::state::State;
use super::{Limits, Problem};
use crate::game::Side;
use crate::game::engine::TOP_LEVEL;
use crate::games::any::Kind;

request_with_game! {
    /// A game, and how hard the engine is to think: one of `level`, `time_ms` and `nodes`.
    struct EngineRequest {
        /// A fixed amount of work, which gives the same answer on every machine. 0 is the baseline.
        #[schema(maximum = 10)]
        pub level: Option<u32>,
        /// Full strength, answered within this time. By default 100, or 2000 for a whole review.
        #[schema(minimum = 1)]
        pub time_ms: Option<u32>,
        /// Full strength on one thread, stopped at about this many nodes (in a review, for each
        /// move). It gives the same answer on every machine.
        #[schema(minimum = 1)]
        pub nodes: Option<u32>,
        /// False turns the opening book off.
        pub book: Option<bool>,
    }
}

impl EngineRequest {
    pub(crate) fn strength(&self) -> StrengthSpec {
        StrengthSpec { level: self.level, time_ms: self.time_ms, nodes: self.nodes }
    }
}

/// The ways to ask for a strength, as a request, a bot, a query or the flags give them.
#[derive(Clone, Copy, Default)]
pub(crate) struct StrengthSpec {
    pub level: Option<u32>,
    pub time_ms: Option<u32>,
    pub nodes: Option<u32>,
}

impl StrengthSpec {
    /// `None` where none is given.
    pub(crate) fn check(self, kind: Kind, limits: &Limits) -> Result<Option<Strength>, Problem> {
        let time = millis("time_ms", self.time_ms, 1..=limits.think_ms)?;
        let strength = match (self.level, time, self.nodes) {
            (None, None, None) => return Ok(None),
            (Some(level), None, None) => Strength::Level(within("level", level, 0..=TOP_LEVEL.into())? as u8),
            (None, Some(time), None) => Strength::Time(time),
            (None, None, Some(nodes)) => Strength::Nodes(within("nodes", nodes, 1..=limits.nodes(kind))?),
            _ => return Err(Problem::bad_request("Give only one of `level`, `time_ms` and `nodes`.")),
        };
        Ok(Some(strength))
    }
}

/// How hard the engine thinks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Strength {
    Level(u8),
    Time(Duration),
    Nodes(u32),
}

impl Strength {
    /// For a single move.
    pub(crate) const DEFAULT: Strength = Strength::Time(Duration::from_millis(100));
    /// Level 0, which chooses without a search, and so has no scores.
    pub(crate) const BASELINE: Strength = Strength::Level(0);
}

/// The default name of a built-in bot.
impl fmt::Display for Strength {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Strength::Level(level) => write!(f, "level {level}"),
            Strength::Time(time) => write!(f, "{} ms", time.as_millis()),
            Strength::Nodes(nodes) => write!(f, "{nodes} nodes"),
        }
    }
}

/// The engine's move.
#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct MoveReply {
    /// The move; `pass` on a board where `turn` cannot move.
    #[serde(rename = "move")]
    pub chosen: String,
    /// Who made it.
    pub side: Side,
    /// From the mover's side, in the game's own unit. Null at level 0, and for a `pass` on a bare board.
    #[schema(value_type = Option<f64>)]
    pub score: Option<Number>,
    /// True only where the score is proven.
    pub exact: bool,
    /// The plies searched.
    pub depth: u32,
    /// The positions searched.
    pub nodes: u64,
    /// The play that is expected, beginning with the move.
    pub pv: Vec<String>,
    /// The time from the request to this answer.
    #[schema(value_type = f64)]
    pub elapsed_ms: Number,
    /// The game after the move.
    pub state: State,
}

/// A legal move, with its score.
#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct ScoredMove {
    #[serde(rename = "move")]
    pub chosen: String,
    /// From the mover's side, in the game's own unit.
    #[schema(value_type = f64)]
    pub score: Number,
    /// True only where the score is proven.
    pub exact: bool,
    /// The play that is expected, beginning with the move.
    pub pv: Vec<String>,
}

/// A score for every legal move.
#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct Analysis {
    /// Best first.
    pub moves: Vec<ScoredMove>,
}

/// One move of a game, against the best one.
#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct ReviewedMove {
    /// The move's number, from 0.
    pub ply: usize,
    pub side: Side,
    /// The position before the move.
    pub board: String,
    /// The move that was played.
    #[serde(rename = "move")]
    pub played: String,
    /// The engine's choice; the move played, where that is as good.
    pub best: String,
    /// The score of the move played, from the mover's side.
    #[schema(value_type = f64)]
    pub score: Number,
    /// How much more the best move scores. It is never negative.
    #[schema(value_type = f64)]
    pub loss: Number,
    /// True only where both scores are proven.
    pub exact: bool,
}

/// What each move of a game lost.
#[derive(Debug, Serialize, ToSchema)]
pub(crate) struct Review {
    /// In the order of play.
    pub moves: Vec<ReviewedMove>,
}
