//! Requests to the engine, and its answers.

use outflank_engines::engine::{Endings, Goal, TOP_LEVEL};
use outflank_engines::erased::GameType;
use outflank_rules::game::Side;
use outflank_rules::game::match_score::MatchScore;
use serde::Serialize;
use utoipa::ToSchema;

use super::json::Number;
use super::limits::{millis, within};
use super::macros::{request_with_game, with_strength};
use super::state::State;
use super::{Limits, Problem};
pub use outflank_engines::strength::Strength;

with_strength!(request_with_game! {
    /// A game, and how hard the engine is to think: one of `level`, `time_ms`, `nodes` and `elo`.
    struct EngineRequest {
        /// For an analysis: score only the best so many moves, and spend the work on them. By default, all.
        #[schema(minimum = 1)]
        pub top: Option<u32>,
    }
});

/// The ways to ask for a strength, as a request, a bot, a query or the flags give them.
#[derive(Clone, Copy, Default)]
pub struct StrengthSpec {
    pub level: Option<u32>,
    pub time_ms: Option<u32>,
    pub nodes: Option<u32>,
    pub elo: Option<u32>,
}

impl StrengthSpec {
    /// Returns the one strength that is given, or `None` where there is none.
    pub fn check(self, game_type: GameType, limits: &Limits) -> Result<Option<Strength>, Problem> {
        let time = millis("time_ms", self.time_ms, 1..=limits.think_ms)?;
        let strength = match (self.level, time, self.nodes, self.elo) {
            (None, None, None, None) => return Ok(None),
            (Some(level), None, None, None) => {
                Strength::Level(within("level", level, 0..=TOP_LEVEL.into())? as u8)
            }
            (None, Some(time), None, None) => Strength::Time(time),
            (None, None, Some(nodes), None) => {
                Strength::Nodes(within("nodes", nodes, 1..=limits.nodes(game_type))?)
            }
            (None, None, None, Some(elo)) => {
                Strength::Elo(game_type.scale().player(within("elo", elo, 0..=game_type.scale().top())?))
            }
            _ => return Err(Problem::bad_request("Give only one of `level`, `time_ms`, `nodes` and `elo`.")),
        };
        Ok(Some(strength))
    }
}

/// Returns the goal of an analysis with this `top`.
pub fn analysis_goal(top: Option<u32>) -> Result<Goal, Problem> {
    let Some(top) = top else { return Ok(Goal::EVERY_MOVE) };
    let count = usize::try_from(top).and_then(TryInto::try_into);
    count.map(Goal::Top).map_err(|_| Problem::bad_field("top", "has to be at least 1."))
}

/// Refuses a `top` in a request that is not for an analysis.
pub fn check_no_top(top: Option<u32>) -> Result<(), Problem> {
    top.map_or(Ok(()), |_| {
        Err(Problem::bad_field("top", "is only for an analysis, which scores several moves."))
    })
}

/// The chances of each ending of a game of backgammon. Each includes the higher ones.
#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
pub struct Probabilities {
    /// The chance of any win.
    #[schema(value_type = f64)]
    pub win: Number,
    /// The chance of winning a gammon or a backgammon.
    #[schema(value_type = f64)]
    pub win_gammon: Number,
    /// The chance of winning a backgammon.
    #[schema(value_type = f64)]
    pub win_backgammon: Number,
    /// The chance of losing a gammon or a backgammon.
    #[schema(value_type = f64)]
    pub lose_gammon: Number,
    /// The chance of losing a backgammon.
    #[schema(value_type = f64)]
    pub lose_backgammon: Number,
}

impl From<Endings> for Probabilities {
    fn from(endings: Endings) -> Probabilities {
        Probabilities {
            win: Number(endings.win),
            win_gammon: Number(endings.win_gammon),
            win_backgammon: Number(endings.win_backgammon),
            lose_gammon: Number(endings.lose_gammon),
            lose_backgammon: Number(endings.lose_backgammon),
        }
    }
}

/// The engine's move.
#[derive(Debug, Serialize, ToSchema)]
pub struct MoveReply {
    /// The move; `pass` on a board where `turn` cannot move.
    #[serde(rename = "move")]
    pub chosen: String,
    /// Who made it.
    pub side: Side,
    /// The score from the mover's side, in the game's own unit. It is null at level 0, and for a `pass` on a
    /// bare board.
    #[schema(value_type = Option<f64>)]
    pub score: Option<Number>,
    /// The mover's expected result, from 0 to 1, a draw counting half. Null where `score` is.
    #[schema(value_type = Option<f64>)]
    pub win_probability: Option<Number>,
    /// In backgammon, the mover's chances of each ending after the move.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub probabilities: Option<Probabilities>,
    /// In a backgammon match, the mover's chance of winning the match after the move.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<f64>, nullable = false)]
    pub match_win_probability: Option<Number>,
    /// In Go, the mover's expected margin after the move, komi included.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<f64>, nullable = false)]
    pub points: Option<Number>,
    /// In Go, how many of the search's visits went to the move.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub visits: Option<u32>,
    /// True only where the score is proven.
    pub exact: bool,
    /// The plies searched.
    pub depth: u32,
    /// The positions searched.
    pub nodes: u64,
    /// The play that is expected, beginning with the move.
    pub pv: Vec<String>,
    /// In Go, who is expected to hold each point at the end, in the board's order: from 1 for Black to -1 for White.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Vec<f64>>, nullable = false)]
    pub ownership: Option<Vec<Number>>,
    /// In a backgammon match, the score and the cube that were supposed. Without it, the game is for money.
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub match_score: Option<MatchScore>,
    /// The time from the request to this answer.
    #[schema(value_type = f64)]
    pub elapsed_ms: Number,
    /// The game after the move.
    // A batch leaves it out.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = State, required)]
    pub state: Option<State>,
}

/// A legal move, with its score.
#[derive(Debug, Serialize, ToSchema)]
pub struct ScoredMove {
    #[serde(rename = "move")]
    pub chosen: String,
    /// The score from the mover's side, in the game's own unit.
    #[schema(value_type = f64)]
    pub score: Number,
    /// The mover's expected result after it, from 0 to 1, a draw counting half.
    #[schema(value_type = f64)]
    pub win_probability: Number,
    /// In backgammon, the mover's chances of each ending after the move.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub probabilities: Option<Probabilities>,
    /// In a backgammon match, the mover's chance of winning the match after the move.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<f64>, nullable = false)]
    pub match_win_probability: Option<Number>,
    /// In Go, the mover's expected margin after the move, komi included.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<f64>, nullable = false)]
    pub points: Option<Number>,
    /// In Go, how many of the search's visits went to the move.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub visits: Option<u32>,
    /// True only where the score is proven.
    pub exact: bool,
    /// The play that is expected, beginning with the move.
    pub pv: Vec<String>,
}

/// A score for every legal move, or for the `top` few.
#[derive(Debug, Serialize, ToSchema)]
pub struct Analysis {
    /// The moves, with the best first.
    pub moves: Vec<ScoredMove>,
    /// The plies searched.
    pub depth: u32,
    /// The positions searched.
    pub nodes: u64,
    /// In a backgammon match, the score and the cube that were supposed. Without it, the game is for money.
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub match_score: Option<MatchScore>,
    /// The time from the request to this answer.
    #[schema(value_type = f64)]
    pub elapsed_ms: Number,
    /// In Go, who is expected to hold each point at the end, in the board's order: from 1 for Black to -1 for White.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<Vec<f64>>, nullable = false)]
    pub ownership: Option<Vec<Number>>,
}

/// One move of a game, against the best one.
#[derive(Debug, Serialize, ToSchema)]
pub struct ReviewedMove {
    /// The move's number, from 0.
    pub ply: usize,
    pub side: Side,
    /// The position before the move.
    pub board: String,
    /// The move that was played.
    #[serde(rename = "move")]
    pub played: String,
    /// The engine's choice; the move played, where that is as good. In Go it is always the engine's choice.
    pub best: String,
    /// The play that is expected, beginning with `best`.
    pub pv: Vec<String>,
    /// The score of the move played, from the mover's side.
    #[schema(value_type = f64)]
    pub score: Number,
    /// How much more the best move scores. It is never negative.
    #[schema(value_type = f64)]
    pub loss: Number,
    /// The mover's expected result after the move played, from 0 to 1, a draw counting half.
    #[schema(value_type = f64)]
    pub win_probability: Number,
    /// How much higher that is after the best move: large for a move that lost the game, and about 0 once all
    /// is decided.
    #[schema(value_type = f64)]
    pub win_probability_loss: Number,
    /// Whether the loss is beyond the engine's own noise. It is never true in a review that has a `disagreement`.
    pub mistake: bool,
    /// In backgammon, the mover's chances of each ending after the move.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub probabilities: Option<Probabilities>,
    /// In a backgammon match, the mover's chance of winning the match after the move.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<f64>, nullable = false)]
    pub match_win_probability: Option<Number>,
    /// In Go, the mover's expected margin after the move played, komi included.
    #[schema(value_type = Option<f64>, nullable = false)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points: Option<Number>,
    /// True only where both scores are proven.
    pub exact: bool,
}

/// What each move of a game lost.
#[derive(Debug, Serialize, ToSchema)]
pub struct Review {
    /// The game's moves, in the order of play.
    pub moves: Vec<ReviewedMove>,
    /// In a backgammon match, the score and the cube that were supposed. Without it, the game is for money.
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub match_score: Option<MatchScore>,
    /// In Go, a sentence that is present where the engine's count of the last position disagrees with the game's
    /// result. Its scores are then in doubt, so no move is called a mistake.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub disagreement: Option<String>,
    /// The stretch in which the game turned, where the side that lost it made no clear mistake that mattered.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub turning: Option<Turning>,
}

/// The moves over which one side's chances fell for good.
#[derive(Debug, PartialEq, Serialize, ToSchema)]
pub struct Turning {
    /// The side whose chances fell.
    pub side: Side,
    /// The number of the stretch's first move, from 0.
    pub first_ply: usize,
    /// The number of its last move.
    pub last_ply: usize,
    /// That side's expected result before the stretch.
    #[schema(value_type = f64)]
    pub before: Number,
    /// Its expected result after the stretch.
    #[schema(value_type = f64)]
    pub after: Number,
}

/// What a streamed analysis or review sends before its last line.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Finding<'a> {
    Analysis(&'a Analysis),
    Move(&'a ReviewedMove),
}
