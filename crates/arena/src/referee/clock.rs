//! The players' clocks, and the time that each move is given.

use std::time::Duration;

use outflank_engines::clock::{GameClocks, TimeLeft};

use crate::wire::conditions::TimeControl;
use crate::wire::limits::millis;
use crate::wire::referee::{BotClock, ClockSpec};
use crate::wire::{Limits, Problem};

const DEFAULT_MOVE_TIME: Duration = Duration::from_secs(2);
/// The default time for a warm-up call is long enough for a free host to start a sleeping bot.
pub const DEFAULT_WARM_UP: Duration = Duration::from_secs(30);

/// The time for one move.
#[derive(Clone, Copy)]
pub struct MoveTime {
    /// What the player is told that it has.
    pub told: TimeLeft,
    /// How long it is really waited for.
    pub allowed: Duration,
}

/// One side's clock: a limit for each move, a Fischer clock, or both. An absent limit is `Duration::MAX`.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    per_move: Duration,
    remaining: Duration,
    increment: Duration,
    /// The time for the warm-up call. Zero means that there is no such call.
    pub warm_up: Duration,
    /// The extra time that each move is given, which the player is not told of.
    margin: Duration,
}

impl Clock {
    pub fn new(spec: ClockSpec, default_warm_up: Duration, limits: &Limits) -> Result<Clock, Problem> {
        let per_move = millis("time_ms", spec.time_ms, 1..=limits.clock_ms)?;
        let total = millis("clock_ms", spec.clock_ms, 1..=limits.clock_ms)?;
        let increment = millis("increment_ms", spec.increment_ms, 0..=limits.clock_ms)?.unwrap_or_default();
        if total.is_none() && !increment.is_zero() {
            return Err(Problem::bad_field("increment_ms", "needs a `clock_ms` to add to."));
        }

        let default_per_move = if total.is_some() { Duration::MAX } else { DEFAULT_MOVE_TIME };
        Ok(Clock {
            per_move: per_move.unwrap_or(default_per_move),
            remaining: total.unwrap_or(Duration::MAX),
            increment,
            warm_up: millis("warmup_ms", spec.warmup_ms, 0..=limits.clock_ms)?.unwrap_or(default_warm_up),
            margin: millis("margin_ms", spec.margin_ms, 0..=limits.clock_ms)?.unwrap_or_default(),
        })
    }

    /// Checks the `clock` that a bot has been given for itself.
    pub(super) fn of_bot(own: BotClock, limits: &Limits) -> Result<Clock, Problem> {
        let BotClock { time_ms, clock_ms, increment_ms } = own;
        let spec = ClockSpec { time_ms, clock_ms, increment_ms, ..ClockSpec::default() };
        Clock::new(spec, Duration::ZERO, limits).map_err(|problem| problem.under("clock"))
    }

    /// Returns this clock with the warm-up time and the margin of `shared`, which are the same for every bot.
    pub(super) fn among(self, shared: Clock) -> Clock {
        Clock { warm_up: shared.warm_up, margin: shared.margin, ..self }
    }

    /// Describes the clock as it stands, with its defaults filled in, for storing with a game.
    pub(crate) fn time_control(&self) -> TimeControl {
        let millis = |time: Duration| u32::try_from(time.as_millis()).ok().filter(|&ms| ms > 0);
        TimeControl {
            time_ms: millis(self.per_move),
            clock_ms: millis(self.remaining),
            increment_ms: millis(self.increment),
            margin_ms: millis(self.margin),
        }
    }

    /// The time that the next move may take.
    pub fn allowance(&self) -> Duration {
        self.per_move.min(self.remaining)
    }

    /// Returns the time for the next move of the side on this clock.
    pub fn move_time(&self, opponent: &Clock) -> MoveTime {
        let clocks = self.game_time().map(|own| GameClocks {
            own,
            opponent: opponent.game_time(),
            increment: self.increment,
        });
        MoveTime {
            told: TimeLeft { for_move: self.allowance(), clocks },
            allowed: self.allowance() + self.margin,
        }
    }

    /// Returns the time that is left for all of this side's moves, if that is limited.
    fn game_time(&self) -> Option<Duration> {
        (self.remaining != Duration::MAX).then_some(self.remaining)
    }

    /// Takes a move's time off the clock, and adds the increment.
    pub(super) fn charge(&mut self, taken: Duration) {
        if self.remaining != Duration::MAX {
            self.remaining = self.remaining.saturating_sub(taken).saturating_add(self.increment);
        }
    }
}
