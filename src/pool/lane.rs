//! One set of search slots, with its queue.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::sleep_until;

use crate::game::engine::StopFlag;
use crate::wire::Problem;

/// The requests that may wait for each slot. Beyond them, a request is refused.
const QUEUE_PER_SLOT: usize = 32;
/// The further searches that may share each slot's core, when timed ones can wait no longer.
const OVERFLOW_PER_SLOT: usize = 2;

pub(super) struct Lane {
    size: usize,
    slots: Arc<Semaphore>,
    overflow: Arc<Semaphore>,
    /// The searches that run or wait.
    load: AtomicUsize,
}

/// Counts a search in its lane's load. It is dropped when the caller goes away, which stops the search.
pub(super) struct Ticket<'a> {
    lane: &'a Lane,
    pub stop: StopFlag,
}

impl Drop for Ticket<'_> {
    fn drop(&mut self) {
        self.stop.raise();
        self.lane.load.fetch_sub(1, Relaxed);
    }
}

impl Lane {
    pub(super) fn new(size: usize) -> Lane {
        Lane {
            size,
            slots: Arc::new(Semaphore::new(size)),
            overflow: Arc::new(Semaphore::new(size * OVERFLOW_PER_SLOT)),
            load: AtomicUsize::new(0),
        }
    }

    pub(super) fn load(&self) -> usize {
        self.load.load(Relaxed)
    }

    /// Refuses new work while the queue is full.
    pub(super) fn admit(&self) -> Result<(), Problem> {
        if self.load() >= self.size * (1 + QUEUE_PER_SLOT) {
            return Err(Problem::overloaded("searches"));
        }
        Ok(())
    }

    pub(super) fn join(&self) -> Ticket<'_> {
        self.load.fetch_add(1, Relaxed);
        Ticket { lane: self, stop: StopFlag::default() }
    }

    /// Waits for a slot, however long it takes.
    pub(super) async fn slot(&self) -> Result<OwnedSemaphorePermit, Problem> {
        acquire(&self.slots).await
    }

    /// Waits for a slot for a search that must be answered within `time` of `arrived`. From half time
    /// it will share a core, and at full time it is refused.
    pub(super) async fn slot_within(
        &self,
        arrived: Instant,
        time: Duration,
    ) -> Result<OwnedSemaphorePermit, Problem> {
        let shared_core = async {
            sleep_until((arrived + time / 2).into()).await;
            acquire(&self.overflow).await
        };
        tokio::select! {
            biased;
            permit = self.slot() => permit,
            permit = shared_core => permit,
            () = sleep_until((arrived + time).into()) => Err(Problem::overloaded("searches")),
        }
    }

    /// When a search must end for its answer to be on time, and for those queued behind it to get a share.
    pub(super) fn deadline(&self, arrived: Instant, time: Duration) -> Instant {
        // For stopping the search and writing the reply.
        let margin = (Duration::from_millis(3) + time / 25).min(Duration::from_millis(25)).min(time / 2);

        let now = Instant::now();
        let left = (arrived + time - margin).saturating_duration_since(now);
        let share = self.size as f64 / self.load().max(self.size) as f64;
        now + left.mul_f64(share)
    }
}

async fn acquire(semaphore: &Arc<Semaphore>) -> Result<OwnedSemaphorePermit, Problem> {
    semaphore.clone().acquire_owned().await.map_err(|_| Problem::internal())
}
