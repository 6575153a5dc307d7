//! How a game ends.

use super::{BySide, Side};

/// The result of a finished game.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// The side that won. It is `None` for a tie, and for a game that the host abandoned.
    pub winner: Option<Side>,
    /// Why the game ended: `resign`, `timeout`, `forfeit`, `abandoned`, or one of the game's own reasons.
    pub reason: &'static str,
    /// The final score. It is present only where the game reached its own end and has a score.
    pub score: Option<BySide<f64>>,
    /// The kind of win, in a game that has several.
    pub margin: Option<&'static str>,
}

impl Outcome {
    #[doc(hidden)]
    pub fn new(winner: Option<Side>, reason: &'static str) -> Outcome {
        Outcome { winner, reason, score: None, margin: None }
    }

    /// Returns each side's place: 2 for the loser, and otherwise 1.
    pub fn places(&self) -> BySide<u8> {
        BySide::from_fn(|side| if self.winner == Some(!side) { 2 } else { 1 })
    }
}

/// An end to play that does not come from the board.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// This side gives up.
    Resign(Side),
    /// This side ran out of time.
    Timeout(Side),
    /// This side is disqualified, for the fault with this code.
    Forfeit(Side, String),
    /// The host ends the game with no winner.
    Abandon,
    /// This side has left the game, and loses it.
    AbandonedBy(Side),
}

impl Stop {
    pub(crate) fn outcome(&self) -> Outcome {
        match *self {
            Stop::Resign(loser) => Outcome::new(Some(!loser), "resign"),
            Stop::Timeout(loser) => Outcome::new(Some(!loser), "timeout"),
            Stop::Forfeit(loser, _) => Outcome::new(Some(!loser), "forfeit"),
            Stop::Abandon => Outcome::new(None, "abandoned"),
            Stop::AbandonedBy(loser) => Outcome::new(Some(!loser), "abandoned"),
        }
    }
}
