//! The players' clocks, and the time that each move is given.

use std::time::Duration;

use outflank_engines::clock::{GameClocks, TimeLeft};

use crate::wire::conditions::TimeControl;
use crate::wire::limits::millis;
use crate::wire::referee::{BotClock, ClockSpec};
use crate::wire::{Limits, Problem};

const DEFAULT_MOVE_TIME: Duration = Duration::from_secs(2);
/// The default time for a warm-up call is long enough for a free host to start a sleeping bot.
pub const DEFAULT_WARM_UP: Duration = Duration::from_secs(90);
/// The default time for a program to load.
pub const DEFAULT_LOAD_TIME: Duration = Duration::from_secs(30);
/// How often a player is asked again, where a stall of the referee's has cast doubt on its time. These bound
/// what a bot could gain if it found a way to cause stalls.
const SECOND_CHANCES_IN_A_GAME: u32 = 8;
pub(super) const SECOND_CHANCES_IN_A_MOVE: u32 = 2;

/// The time for a warm-up call. Zero means that there is no such call.
#[derive(Clone, Copy, Debug)]
pub enum WarmUp {
    /// The user chose this time, so all of it is waited.
    Given(Duration),
    /// This is the most that is waited. A bot that is not likely to wake gets less.
    Default(Duration),
}

impl WarmUp {
    pub fn longest(self) -> Duration {
        self.at_most_by_default(Duration::MAX)
    }

    pub(super) fn at_most_by_default(self, max: Duration) -> Duration {
        match self {
            WarmUp::Given(time) => time,
            WarmUp::Default(time) => time.min(max),
        }
    }
}

/// The time for one move.
#[derive(Clone, Copy)]
pub struct MoveTime {
    /// What the player is told that it has.
    pub told: TimeLeft,
    /// How long it is really waited for.
    pub allowed: Duration,
    /// How often it may be asked again after a stall of the referee's.
    pub(super) second_chances: u32,
    /// The time for a program to load again before that.
    pub(super) warm_up: WarmUp,
}

impl MoveTime {
    /// Makes the time for a question that is put only once.
    pub fn once(told: TimeLeft, allowed: Duration) -> MoveTime {
        MoveTime { told, allowed, second_chances: 0, warm_up: WarmUp::Given(Duration::ZERO) }
    }

    /// Returns what is left after the player has `used` some.
    pub(super) fn less(self, used: Duration) -> MoveTime {
        let clocks =
            self.told.clocks.map(|clocks| GameClocks { own: clocks.own.saturating_sub(used), ..clocks });
        let told = TimeLeft { for_move: self.told.for_move.saturating_sub(used), clocks };
        MoveTime { told, allowed: self.allowed.saturating_sub(used), ..self }
    }
}

/// One side's clock: a limit for each move, a Fischer clock, or both. An absent limit is `Duration::MAX`.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    per_move: Duration,
    remaining: Duration,
    increment: Duration,
    pub warm_up: WarmUp,
    /// The extra time that each move is given, which the player is not told of.
    margin: Duration,
    second_chances: u32,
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
            warm_up: millis("warmup_ms", spec.warmup_ms, 0..=limits.clock_ms)?
                .map_or(WarmUp::Default(default_warm_up), WarmUp::Given),
            second_chances: SECOND_CHANCES_IN_A_GAME,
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
            second_chances: self.second_chances.min(SECOND_CHANCES_IN_A_MOVE),
            warm_up: self.warm_up,
        }
    }

    /// Returns the time that is left for all of this side's moves, if that is limited.
    fn game_time(&self) -> Option<Duration> {
        (self.remaining != Duration::MAX).then_some(self.remaining)
    }

    /// Takes a move's time and the second chances that it had off the clock, and adds the increment.
    pub(super) fn charge(&mut self, taken: Duration, second_chances: u32) {
        self.second_chances -= second_chances;
        if self.remaining != Duration::MAX {
            self.remaining = self.remaining.saturating_sub(taken).saturating_add(self.increment);
        }
    }
}
