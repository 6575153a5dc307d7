//! Positions from games, with the engine's scores: training data.

use outflank_rules::game::Side;
use serde::Serialize;

use super::engine::Analysis;
use super::state::GameResult;

/// Where a position comes from, and what came of it.
#[derive(Serialize)]
pub struct GamePosition {
    /// Which game of the file it is from, counting from 1.
    pub number: usize,
    /// How many moves the players had made.
    pub ply: usize,
    pub board: String,
    pub turn: Side,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dice: Option<[u8; 2]>,
    /// The move that was played, as the list of legal moves spells it. The last position has none.
    pub played: Option<String>,
    /// How the game ended, by its moves or else by its file's word.
    pub result: Option<GameResult>,
}

/// A line of `outflank analyse --every-position`.
#[derive(Serialize)]
pub struct LabelledPosition {
    #[serde(flatten)]
    pub position: GamePosition,
    #[serde(flatten)]
    pub analysis: Analysis,
}
