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

/// The time that the engine gives itself for one move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Allowance {
    /// What the move may take at most.
    pub most: Duration,
    /// What it should take as a rule, where a clock keeps whatever is saved. The search then takes less for an
    /// obvious move, and more for an unsettled one.
    pub usual: Option<Duration>,
}

impl Allowance {
    /// A time that is lost if it is not used.
    pub fn fixed(time: Duration) -> Allowance {
        Allowance { most: time, usual: None }
    }

    /// Changes both times alike, as to leave a margin.
    pub fn map(self, change: impl Fn(Duration) -> Duration) -> Allowance {
        Allowance { most: change(self.most), usual: self.usual.map(change) }
    }

    /// The same, with no more than `limit` for the move. A limit below the usual time leaves no need to save any.
    pub fn within(self, limit: Duration) -> Allowance {
        Allowance { most: self.most.min(limit), usual: self.usual.filter(|&usual| usual < limit) }
    }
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
