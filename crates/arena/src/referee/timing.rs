//! Timing a bot, and nothing but the bot.
//!
//! Calls to bots run on one thread that only sends and receives. Even that can stall, as when the
//! machine is overloaded or the process is paused. A heartbeat on it measures each stall, and a
//! [`Stopwatch`] stands still for as long.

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
/// Each look-up of a name takes a thread. On Windows, so does each pipe of a program.
const BLOCKING_THREADS: usize = if cfg!(windows) { 4096 } else { 32 };
const STACK_BYTES: usize = 512 << 10;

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

/// Measures the time in which the referee could have received a reply.
pub(super) struct Stopwatch {
    began: Instant,
    stalled_before: Duration,
}

impl Stopwatch {
    pub(super) fn start() -> Stopwatch {
        let mut heartbeat = Heartbeat::lock();
        let began = Instant::now();
        heartbeat.stopwatches += 1;
        if heartbeat.next_beat.is_none() {
            heartbeat.next_beat = Some(began + HEARTBEAT);
            CALLS.spawn(beat(began + HEARTBEAT));
        }
        Stopwatch { began, stalled_before: heartbeat.stalled_by(began) }
    }

    pub(super) fn elapsed(&self) -> Duration {
        let heartbeat = Heartbeat::lock();
        let now = Instant::now();
        let stalled = heartbeat.stalled_by(now).saturating_sub(self.stalled_before);
        (now - self.began).saturating_sub(stalled)
    }

    /// Returns the outcome of `work`, or `None` if the stopwatch reaches `limit` first.
    pub(super) async fn within<T>(&self, limit: Duration, work: impl Future<Output = T>) -> Option<T> {
        let mut work = std::pin::pin!(work);
        let mut time_left = limit.saturating_sub(self.began.elapsed());
        loop {
            if let Ok(outcome) = timeout(time_left, &mut work).await {
                return Some(outcome);
            }
            time_left = limit.checked_sub(self.elapsed())?;
        }
    }
}

impl Drop for Stopwatch {
    fn drop(&mut self) {
        Heartbeat::lock().stopwatches -= 1;
    }
}
