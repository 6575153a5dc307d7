//! Time limits.

use std::time::Duration;

use crate::wire::limits::millis;
use crate::wire::referee::ClockSpec;
use crate::wire::{Limits, Problem};

const DEFAULT_MOVE_TIME: Duration = Duration::from_secs(2);
/// Long enough for a free host to start a sleeping bot.
pub(crate) const DEFAULT_WARM_UP: Duration = Duration::from_secs(30);

/// One side's clock: a limit for each move, a Fischer clock, or both. An absent limit is `Duration::MAX`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clock {
    per_move: Duration,
    remaining: Duration,
    increment: Duration,
    /// Zero for no warm-up call.
    pub warm_up: Duration,
}

impl Clock {
    pub(crate) fn new(spec: ClockSpec, default_warm_up: Duration, limits: &Limits) -> Result<Clock, Problem> {
        let per_move = millis("time_ms", spec.time_ms, 1..=limits.clock_ms)?;
        let total = millis("clock_ms", spec.clock_ms, 1..=limits.clock_ms)?;
        let increment = millis("increment_ms", spec.increment_ms, 0..=limits.clock_ms)?.unwrap_or_default();
        if total.is_none() && !increment.is_zero() {
            return Err(Problem::bad_request("`increment_ms` needs a `clock_ms` to add to."));
        }

        let default_per_move = if total.is_some() { Duration::MAX } else { DEFAULT_MOVE_TIME };
        Ok(Clock {
            per_move: per_move.unwrap_or(default_per_move),
            remaining: total.unwrap_or(Duration::MAX),
            increment,
            warm_up: millis("warmup_ms", spec.warmup_ms, 0..=limits.clock_ms)?.unwrap_or(default_warm_up),
        })
    }

    /// The time that the next move may take.
    pub(crate) fn allowance(&self) -> Duration {
        self.per_move.min(self.remaining)
    }

    /// Takes a move's time off the clock, and adds the increment.
    pub(super) fn charge(&mut self, taken: Duration) {
        self.remaining = self.remaining.saturating_sub(taken).saturating_add(self.increment);
    }
}
