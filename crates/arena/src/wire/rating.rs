//! What `outflank rate` and `outflank suite` find.

use outflank_rules::game::Side;
use serde::Serialize;

use super::json::Number;
use super::referee::Fault;

/// A bot's place on its game's scale.
#[derive(Serialize)]
pub struct Rating {
    pub name: String,
    pub elo: i32,
    /// The ends of the 95% interval.
    pub elo_low: i32,
    pub elo_high: i32,
    pub games: u32,
    /// The games that it lost by a fault.
    pub faults: u32,
    pub first_fault: Option<Box<Fault>>,
    pub seed: String,
    pub notices: Vec<String>,
}

/// How a bot did in a file of positions.
#[derive(Serialize)]
pub struct SuiteReport {
    pub positions: usize,
    /// The positions in which its move lost nothing.
    pub best: usize,
    /// The mean loss over the positions without a fault, in the game's unit. It is null where there are none.
    pub mean_loss: Option<Number>,
    pub faults: usize,
    pub first_fault: Option<Box<Fault>>,
    /// The moves that lost most, with the worst first.
    pub worst: Vec<Miss>,
    pub notices: Vec<String>,
}

/// A position in which a bot's move was not the best.
#[derive(Serialize)]
pub struct Miss {
    /// Where the position is in the file.
    pub place: String,
    pub board: String,
    #[serde(skip)]
    pub diagram: String,
    pub turn: Side,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dice: Option<[u8; 2]>,
    #[serde(rename = "move")]
    pub played: String,
    pub best: String,
    pub loss: Number,
}
