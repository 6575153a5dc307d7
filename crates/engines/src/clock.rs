//! The time that a player has.

use std::time::Duration;

/// What a player is told about its time.
#[derive(Clone, Copy, Debug)]
pub struct TimeLeft {
    /// The most that this move may take.
    pub for_move: Duration,
    /// Present where the whole game is timed.
    pub clocks: Option<GameClocks>,
}

/// Both sides' Fischer clocks, as the mover sees them.
#[derive(Clone, Copy, Debug)]
pub struct GameClocks {
    pub own: Duration,
    /// `None` where the opponent has only a limit on each move.
    pub opponent: Option<Duration>,
    /// Added after each move.
    pub increment: Duration,
}

impl TimeLeft {
    /// In a game with no clocks.
    pub fn for_move(time: Duration) -> TimeLeft {
        TimeLeft { for_move: time, clocks: None }
    }

    /// What this move should take, for the clock to last `moves_left` moves and a few more.
    pub fn share(self, moves_left: u32) -> Duration {
        match self.clocks {
            Some(clocks) => self.for_move.min(clocks.own / (moves_left + 2) + clocks.increment),
            None => self.for_move,
        }
    }

    /// The mover's clock less a margin, for an engine that budgets its own time. `None` where the
    /// limit on this move is the tighter one, since such an engine might spend more than that.
    pub(crate) fn clock_to_budget(self) -> Option<Duration> {
        let own = self.clocks.filter(|clocks| clocks.own <= self.for_move)?.own;
        Some((own - own / 20).saturating_sub(Duration::from_millis(250)))
    }
}
