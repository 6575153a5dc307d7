//! Timing a bot, and nothing but the bot.
//!
//! Calls to bots run on threads that only send and receive. Each bot at a URL has its own, and programs and
//! look-ups of names share the thread for calls. Even these can stall, as when the machine is overloaded or
//! the process is paused, and a heartbeat on the thread for calls measures each stall. A [`Stopwatch`] runs
//! on through a stall, since the bot can think meanwhile. The stall only casts doubt on the time, which the
//! referee settles by asking again.

use std::ops::RangeInclusive;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use parking_lot::{Mutex, MutexGuard};
use tokio::runtime::{Builder, Handle, Runtime};
use tokio::time::{sleep_until, timeout};
use tokio_util::task::AbortOnDropHandle;

use crate::wire::Problem;

const HEARTBEAT: Duration = Duration::from_millis(5);
/// A timer is up to a millisecond late by design.
const USUAL_LATENESS: Duration = Duration::from_millis(2);
/// A reply that is noticed no later than this after its deadline counts as on time.
const TOLERANCE: Duration = Duration::from_millis(5);
/// The time for a reply that arrived during a stall to be read.
pub(super) const LAST_LOOK: Duration = Duration::from_millis(1);
/// Stalls are long if they take a quarter of the move's time, or failing that, the end of this range.
const LONG_STALL: RangeInclusive<Duration> = Duration::from_millis(50)..=Duration::from_secs(1);
/// Each look-up of a name takes a thread. On Windows, so does each pipe of a program.
const BLOCKING_THREADS: usize = if cfg!(windows) { 4096 } else { 32 };
pub(super) const STACK_BYTES: usize = 512 << 10;

static CALLS: LazyLock<Runtime> = LazyLock::new(|| {
    Builder::new_multi_thread()
        .worker_threads(1)
        .max_blocking_threads(BLOCKING_THREADS)
        .thread_stack_size(STACK_BYTES)
        .thread_name("bot-calls")
        .enable_all()
        .build()
        .expect("the process can start a thread")
});

/// Returns the runtime of the thread for calls, and starts it if need be. What runs there must never compute
/// for long.
pub(super) fn calls_thread() -> &'static Handle {
    CALLS.handle()
}

/// Runs `work`, which must never compute for long, on the thread for calls. Dropping this stops it.
pub(super) async fn on_calls_thread<T: Send + 'static>(
    work: impl Future<Output = T> + Send + 'static,
) -> Result<T, Problem> {
    AbortOnDropHandle::new(CALLS.spawn(work)).await.map_err(|_| Problem::internal())
}

/// A timer that ticks on the thread for calls. Whenever a tick is late, the thread has stalled.
struct Heartbeat {
    /// How many stopwatches are running. The heartbeat stops while there are none.
    stopwatches: usize,
    next_beat: Option<Instant>,
    /// The lateness of all its beats so far.
    stalled: Duration,
}

impl Heartbeat {
    fn lock() -> MutexGuard<'static, Heartbeat> {
        static SHARED: Mutex<Heartbeat> =
            Mutex::new(Heartbeat { stopwatches: 0, next_beat: None, stalled: Duration::ZERO });
        SHARED.lock()
    }

    /// Returns the total length of the stalls up to `now`. An overdue beat counts already, since its task may
    /// not be the first to run after a stall.
    fn stalled_by(&self, now: Instant) -> Duration {
        let overdue = self.next_beat.map(|due| now.saturating_duration_since(due + USUAL_LATENESS));
        self.stalled + overdue.unwrap_or_default()
    }
}

async fn beat(first: Instant) {
    let mut next_beat = Some(first);
    while let Some(due) = next_beat {
        sleep_until(due.into()).await;

        let mut heartbeat = Heartbeat::lock();
        let now = Instant::now();
        next_beat = (heartbeat.stopwatches > 0).then_some(now + HEARTBEAT);
        heartbeat.stalled = heartbeat.stalled_by(now);
        heartbeat.next_beat = next_beat;
    }
}

/// How the referee's own stalls bear on the time that a call took.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Stall {
    #[default]
    Negligible,
    /// They make up much of the time.
    Long,
    /// One lasted past the deadline, and then the reply was there. Nobody knows when it came.
    OverDeadline,
}

/// How long a call took.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Timing {
    pub taken: Duration,
    pub stall: Stall,
}

impl Timing {
    fn of(elapsed: Duration, stalled: Duration, limit: Duration, is_answered: bool) -> Timing {
        if is_answered && elapsed > limit + TOLERANCE {
            return Timing { taken: elapsed, stall: Stall::OverDeadline };
        }
        let is_long = stalled >= (limit / 4).clamp(*LONG_STALL.start(), *LONG_STALL.end());
        Timing { taken: elapsed.min(limit), stall: if is_long { Stall::Long } else { Stall::Negligible } }
    }

    /// Whether the reply cannot count, since it was not seen in time.
    pub(super) fn is_late(&self) -> bool {
        self.stall == Stall::OverDeadline
    }
}

/// Measures the time that a bot has had.
pub(super) struct Stopwatch {
    began: Instant,
    /// The time on it when it was started.
    used: Duration,
    stalled_before: Duration,
}

impl Stopwatch {
    /// Starts a stopwatch that has `used` on it already.
    pub(super) fn resume(used: Duration) -> Stopwatch {
        let mut heartbeat = Heartbeat::lock();
        let began = Instant::now();
        heartbeat.stopwatches += 1;
        if heartbeat.next_beat.is_none() {
            heartbeat.next_beat = Some(began + HEARTBEAT);
            CALLS.spawn(beat(began + HEARTBEAT));
        }
        Stopwatch { began, used, stalled_before: heartbeat.stalled_by(began) }
    }

    pub(super) fn elapsed(&self) -> Duration {
        self.used + self.began.elapsed()
    }

    /// Returns the timing of a call that had `limit`, and has now been answered or given up.
    pub(super) fn stop(&self, limit: Duration, is_answered: bool) -> Timing {
        let stalled = Heartbeat::lock().stalled_by(Instant::now()).saturating_sub(self.stalled_before);
        Timing::of(self.elapsed(), stalled, limit, is_answered)
    }

    /// Returns the outcome of `work`, or `None` if the stopwatch reaches `limit` first.
    pub(super) async fn within<T>(&self, limit: Duration, work: impl Future<Output = T>) -> Option<T> {
        let mut work = std::pin::pin!(work);
        match timeout(limit.saturating_sub(self.elapsed()), &mut work).await {
            Ok(outcome) => Some(outcome),
            Err(_) if self.has_overslept(limit) => timeout(LAST_LOOK, work).await.ok(),
            Err(_) => None,
        }
    }

    /// Whether `limit` has passed by so much that the referee must have stalled.
    pub(super) fn has_overslept(&self, limit: Duration) -> bool {
        self.elapsed() > limit + TOLERANCE
    }
}

impl Drop for Stopwatch {
    fn drop(&mut self) {
        Heartbeat::lock().stopwatches -= 1;
    }
}

#[cfg(test)]
mod tests {
    use outflank_rules::game::rng::Rng;

    use super::*;

    #[test]
    fn no_stall_takes_time_off_a_move_or_lets_a_late_reply_count() {
        let mut rng = Rng::new(2);
        for _ in 0..10_000 {
            let [elapsed, limit] = [(); 2].map(|()| Duration::from_millis(rng.below(300) as u64));
            let timing = Timing::of(elapsed, elapsed.mul_f64(rng.unit()), limit, true);
            assert!(timing.taken >= elapsed.min(limit), "{timing:?} of {elapsed:?}");
            assert_eq!(timing.is_late(), elapsed > limit + TOLERANCE);
        }
    }
}
