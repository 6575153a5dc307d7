//! One set of search slots, with its queue.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use outflank_engines::engine::StopFlag;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::sleep_until;

use crate::wire::Problem;

/// How many requests may wait for each slot. Any more are refused.
const QUEUE_PER_SLOT: usize = 32;
/// How many timed searches may share each slot's core, once they can wait no longer.
const TIMED_PER_SLOT: usize = 2;
/// How long fixed work waits for a slot before it shares a core.
const FIXED_WORK_WAIT: Duration = Duration::from_millis(20);

/// What a search does when every slot is taken.
#[derive(Clone, Copy)]
pub(super) enum Urgency {
    /// It waits, however long that takes.
    None,
    /// It is at a light level, so it soon shares a core, and its table is too small to count.
    Light,
    /// It is other fixed work, so it soon shares a core if there is memory for its table.
    Fixed,
    /// It shares a core once half of its time has gone, and is refused once all of it has.
    Timed { arrived: Instant, time: Duration },
}

/// A fixed number of slots, each of which stands for a core. A search that cannot wait for a slot may share a
/// core with others, as its [`Urgency`] says.
pub(super) struct Lane {
    size: usize,
    slots: Arc<Semaphore>,
    // Each kind of search shares cores apart from the others, so that a flood of one delays no other.
    sharing_light: Arc<Semaphore>,
    sharing_fixed: Arc<Semaphore>,
    sharing_timed: Arc<Semaphore>,
    /// This has a permit for each table that fits in memory, beyond one for each slot of each lane.
    spare_tables: Arc<Semaphore>,
    /// How many searches are running or waiting.
    load: AtomicUsize,
}

/// The right to search. It goes with the search's thread, which runs on for a moment after its caller has gone.
pub(super) struct Slot {
    _core: OwnedSemaphorePermit,
    _table: Option<OwnedSemaphorePermit>,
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
    pub(super) fn new(size: usize, spare_tables: Arc<Semaphore>) -> Lane {
        Lane {
            size,
            slots: Arc::new(Semaphore::new(size)),
            sharing_light: Arc::new(Semaphore::new(size)),
            sharing_fixed: Arc::new(Semaphore::new(size)),
            sharing_timed: Arc::new(Semaphore::new(size * TIMED_PER_SLOT)),
            spare_tables,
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

    /// Waits for a free slot or for a share of a core, whichever comes first.
    pub(super) async fn slot(&self, urgency: Urgency) -> Result<Slot, Problem> {
        tokio::select! {
            biased;
            core = acquire(&self.slots) => Ok(Slot { _core: core?, _table: None }),
            shared = self.shared_core(urgency) => shared,
            () = give_up(urgency) => Err(Problem::overloaded("searches")),
        }
    }

    async fn shared_core(&self, urgency: Urgency) -> Result<Slot, Problem> {
        let (sharing, from) = match urgency {
            Urgency::None => return std::future::pending().await,
            Urgency::Light => (&self.sharing_light, Instant::now() + FIXED_WORK_WAIT),
            Urgency::Fixed => (&self.sharing_fixed, Instant::now() + FIXED_WORK_WAIT),
            Urgency::Timed { arrived, time } => (&self.sharing_timed, arrived + time / 2),
        };
        sleep_until(from.into()).await;

        let core = acquire(sharing).await?;
        let table = match urgency {
            Urgency::Light => None,
            _ => Some(acquire(&self.spare_tables).await?),
        };
        Ok(Slot { _core: core, _table: table })
    }

    /// Returns when a search must end for its answer to be on time, and for the searches queued behind it to
    /// get their share.
    pub(super) fn deadline(&self, arrived: Instant, time: Duration) -> Instant {
        // The margin leaves time to stop the search and write the reply.
        let margin = (Duration::from_millis(3) + time / 25).min(Duration::from_millis(25)).min(time / 2);

        let now = Instant::now();
        let left = (arrived + time - margin).saturating_duration_since(now);
        let share = self.size as f64 / self.load().max(self.size) as f64;
        now + left.mul_f64(share)
    }
}

async fn give_up(urgency: Urgency) {
    match urgency {
        Urgency::Timed { arrived, time } => sleep_until((arrived + time).into()).await,
        _ => std::future::pending().await,
    }
}

async fn acquire(semaphore: &Arc<Semaphore>) -> Result<OwnedSemaphorePermit, Problem> {
    semaphore.clone().acquire_owned().await.map_err(|_| Problem::internal())
}
