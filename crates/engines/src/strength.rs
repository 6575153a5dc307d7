//! How hard the engine thinks.

use std::fmt;
use std::time::{Duration, Instant};

use crate::engine::Effort;
use crate::scale::RatedPlayer;

/// The ways in which a caller can set the engine's strength.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Strength {
    Level(u8),
    Time(Duration),
    Nodes(u32),
    Elo(RatedPlayer),
}

impl Strength {
    /// The strength for a single move, where the caller names none.
    pub const DEFAULT: Strength = Strength::Time(Duration::from_millis(100));
    /// Level 0, which chooses without a search, and so has no scores.
    pub const BASELINE: Strength = Strength::Level(0);

    /// Returns the most work that a search at this strength may do. `deadline` turns a thinking time into the
    /// instant at which it is up.
    pub fn effort(self, deadline: impl FnOnce(Duration) -> Instant) -> Effort {
        match self {
            // Level 0 has no scores of its own, and gives level 1's.
            Strength::Level(level) => Effort::Level(level.max(1)),
            Strength::Elo(player) => Effort::Level(player.stronger.level()),
            Strength::Nodes(nodes) => Effort::Nodes(nodes.into()),
            Strength::Time(time) => Effort::Until(deadline(time)),
        }
    }
}

/// The default name of a built-in bot.
impl fmt::Display for Strength {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Strength::Level(level) => write!(f, "level {level}"),
            Strength::Time(time) => write!(f, "{} ms", time.as_millis()),
            Strength::Nodes(nodes) => write!(f, "{nodes} nodes"),
            Strength::Elo(player) => write!(f, "{} Elo", player.elo),
        }
    }
}
