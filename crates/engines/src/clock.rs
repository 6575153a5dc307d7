//! The time that a player has.

use std::time::Duration;

/// What a player is told about its time.
#[derive(Clone, Copy, Debug)]
pub struct TimeLeft {
    /// The most that this move may take.
    pub for_move: Duration,
    /// The clocks, which are present where the whole game is timed.
    pub clocks: Option<GameClocks>,
}

/// Both sides' Fischer clocks, as the mover sees them.
#[derive(Clone, Copy, Debug)]
pub struct GameClocks {
    pub own: Duration,
    /// The opponent's clock, or `None` where the opponent has only a limit on each move.
    pub opponent: Option<Duration>,
    /// The time that is added after each move.
    pub increment: Duration,
}

impl TimeLeft {
    /// Makes the time for a game that has no clocks, only a limit on each move.
    pub fn for_move(time: Duration) -> TimeLeft {
        TimeLeft { for_move: time, clocks: None }
    }

    /// Returns the time that this move should take, for the clock to last `moves_left` moves and a few more.
    pub fn share(self, moves_left: u32) -> Duration {
        match self.clocks {
            Some(clocks) => self.for_move.min(clocks.own / (moves_left + 2) + clocks.increment),
            None => self.for_move,
        }
    }

    /// Returns the mover's clock less a margin, for an engine that budgets its own time. Returns `None` where
    /// the limit on this move is tighter than the clock, since such an engine might exceed that limit.
    pub(crate) fn clock_to_budget(self) -> Option<Duration> {
        let own = self.clocks.filter(|clocks| clocks.own <= self.for_move)?.own;
        Some((own - own / 20).saturating_sub(Duration::from_millis(250)))
    }
}
