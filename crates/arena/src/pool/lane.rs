//! One set of search slots, with its queue.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use outflank_engines::engine::StopFlag;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::sleep_until;

use super::account::Account;
use crate::wire::Problem;

/// How many requests may wait for each slot. Any more are refused.
const QUEUE_PER_SLOT: usize = 32;
/// How many timed searches may share each slot's core, once they can wait no longer.
const TIMED_PER_SLOT: usize = 2;
/// How long fixed work waits for a slot before it shares a core.
const FIXED_WORK_WAIT: Duration = Duration::from_millis(20);
/// How long a modest caller's series of searches waits behind other callers' before it shares a core.
const SERIES_WAIT: Duration = Duration::from_secs(1);
/// How many searches of modest callers may share each slot's core.
const MODEST_PER_SLOT: usize = 2;
/// A timed search of more than this is a long one.
const LONG: Duration = Duration::from_secs(1);

/// What a search does when every slot is taken.
#[derive(Clone, Copy)]
pub(super) enum Urgency {
    /// It waits, however long that takes.
    None,
    /// It is at a light level, so it soon shares a core, and its table is too small to count.
    Light,
    /// It is other fixed work, so it soon shares a core if there is memory for its table.
    Fixed { may_be_long: bool },
    /// It shares a core once half of its time has gone, and is refused once all of it has.
    Timed { arrived: Instant, time: Duration },
}

/// A fixed number of slots, each of which stands for a core. A search that cannot wait for a slot may share a
/// core with others, as its [`Urgency`] says.
///
/// A caller is modest while it has no more searches in the lane than the lane has slots. Room in the queue,
/// shares of the cores and a table are kept for modest callers, so that no other can shut them out.
pub(super) struct Lane {
    size: usize,
    slots: Arc<Semaphore>,
    // Each kind of search shares cores apart from the others, so that a flood of one delays no other.
    sharing_light: Arc<Semaphore>,
    sharing_fixed: Arc<Semaphore>,
    sharing_timed: Arc<Semaphore>,
    sharing_modest: Arc<Semaphore>,
    spare_tables: SpareTables,
    /// Which of an account's loads is the one in this lane.
    index: usize,
    /// How many searches are running or waiting, and how many of those are modest callers'.
    load: AtomicUsize,
    modest_load: AtomicUsize,
}

/// The tables that fit in memory, beyond one for each slot of each lane.
#[derive(Clone)]
pub(super) struct SpareTables {
    all: Arc<Semaphore>,
    /// The long searches of callers who are not modest have to leave one.
    for_long_searches: Arc<Semaphore>,
}

impl SpareTables {
    pub(super) fn new(count: usize) -> SpareTables {
        let permits = |count| Arc::new(Semaphore::new(count));
        SpareTables { all: permits(count), for_long_searches: permits(count.saturating_sub(1)) }
    }
}

/// The right to search. It goes with the search's thread, which runs on for a moment after its caller has gone.
pub(super) struct Slot {
    _permits: Vec<OwnedSemaphorePermit>,
}

/// Counts a search in its lane's load. It is dropped when the caller goes away, which stops the search.
pub(super) struct Ticket<'a> {
    lane: &'a Lane,
    callers_load: &'a AtomicUsize,
    is_modest: bool,
    pub stop: StopFlag,
}

impl Drop for Ticket<'_> {
    fn drop(&mut self) {
        self.stop.raise();
        self.lane.load.fetch_sub(1, Relaxed);
        self.lane.modest_load.fetch_sub(self.is_modest.into(), Relaxed);
        self.callers_load.fetch_sub(1, Relaxed);
    }
}

impl Lane {
    pub(super) fn new(index: usize, size: usize, spare_tables: SpareTables) -> Lane {
        Lane {
            size,
            slots: Arc::new(Semaphore::new(size)),
            sharing_light: Arc::new(Semaphore::new(size)),
            sharing_fixed: Arc::new(Semaphore::new(size)),
            sharing_timed: Arc::new(Semaphore::new(size * TIMED_PER_SLOT)),
            sharing_modest: Arc::new(Semaphore::new(size * MODEST_PER_SLOT)),
            spare_tables,
            index,
            load: AtomicUsize::new(0),
            modest_load: AtomicUsize::new(0),
        }
    }

    pub(super) fn load(&self) -> usize {
        self.load.load(Relaxed)
    }

    /// Refuses new work while the queue is full. For a modest caller, only others like it count.
    pub(super) fn admit(&self, account: &Account) -> Result<(), Problem> {
        let is_modest = account.loads[self.index].load(Relaxed) < self.size;
        if self.load_of_peers(is_modest) >= self.size * (1 + QUEUE_PER_SLOT) {
            return Err(Problem::overloaded("searches"));
        }
        Ok(())
    }

    fn load_of_peers(&self, is_modest: bool) -> usize {
        if is_modest { self.modest_load.load(Relaxed) } else { self.load() }
    }

    pub(super) fn join<'a>(&'a self, account: &'a Account) -> Ticket<'a> {
        let callers_load = &account.loads[self.index];
        let is_modest = callers_load.fetch_add(1, Relaxed) < self.size;
        self.load.fetch_add(1, Relaxed);
        self.modest_load.fetch_add(is_modest.into(), Relaxed);
        Ticket { lane: self, callers_load, is_modest, stop: StopFlag::default() }
    }
}

impl Ticket<'_> {
    /// Waits for a free slot or for a share of a core, whichever comes first.
    pub(super) async fn slot(&self, urgency: Urgency) -> Result<Slot, Problem> {
        tokio::select! {
            biased;
            core = acquire(&self.lane.slots) => Ok(Slot { _permits: vec![core?] }),
            shared = self.shared_core(urgency) => shared,
            () = give_up(urgency) => Err(Problem::overloaded("searches")),
        }
    }

    /// Whether it is a modest caller's, and other callers have searches in the lane.
    fn is_favoured(&self) -> bool {
        self.is_modest && self.lane.load() > self.callers_load.load(Relaxed)
    }

    async fn shared_core(&self, urgency: Urgency) -> Result<Slot, Problem> {
        let (lane, now, is_favoured) = (self.lane, Instant::now(), self.is_favoured());
        let (sharing, from, is_long) = match urgency {
            Urgency::None if is_favoured => (&lane.sharing_modest, now + SERIES_WAIT, false),
            Urgency::None => return std::future::pending().await,
            Urgency::Light => (&lane.sharing_light, now + FIXED_WORK_WAIT, false),
            Urgency::Fixed { .. } if is_favoured => (&lane.sharing_modest, now + FIXED_WORK_WAIT, false),
            Urgency::Fixed { may_be_long } => (&lane.sharing_fixed, now + FIXED_WORK_WAIT, may_be_long),
            Urgency::Timed { arrived, time } if is_favoured => {
                (&lane.sharing_modest, arrived + FIXED_WORK_WAIT.min(time / 2), false)
            }
            Urgency::Timed { arrived, time } => (&lane.sharing_timed, arrived + time / 2, time > LONG),
        };
        sleep_until(from.into()).await;

        let mut permits = vec![acquire(sharing).await?];
        if is_long {
            permits.push(acquire(&lane.spare_tables.for_long_searches).await?);
        }
        if !matches!(urgency, Urgency::Light) {
            permits.push(acquire(&lane.spare_tables.all).await?);
        }
        Ok(Slot { _permits: permits })
    }

    /// Returns when a search must end for its answer to be on time, and for the searches queued behind it to
    /// get their share.
    pub(super) fn deadline(&self, arrived: Instant, time: Duration) -> Instant {
        // The margin leaves time to stop the search and write the reply.
        let margin = (Duration::from_millis(3) + time / 25).min(Duration::from_millis(25)).min(time / 2);

        let now = Instant::now();
        let left = (arrived + time - margin).saturating_duration_since(now);
        let size = self.lane.size;
        let share = size as f64 / self.lane.load_of_peers(self.is_favoured()).max(size) as f64;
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
