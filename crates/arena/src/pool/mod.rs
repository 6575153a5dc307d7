//! Search slots and memory, for the routes and the built-in bots alike.
//!
//! Searches run on blocking threads, in two lanes, so that tournaments and reviews cannot take the
//! slots of single moves. A timed search that finds its lane full thinks for less, and stays on time.

mod account;
mod job;
mod lane;
pub mod memory;
pub mod resources;

use std::sync::Arc;
use std::time::{Duration, Instant};

use outflank_engines::engine::{Effort, Ranking, StopFlag, TOP_LIGHT_LEVEL};
use tokio::time::sleep;

use crate::wire::Problem;
use crate::wire::engine::Strength;
pub use account::{Account, ThinkingTotal};
pub use job::{Job, JobWatcher};
use lane::{Lane, Slot, SpareTables, Ticket, Urgency};
use memory::{Allowance, Reservation};
use resources::Capacity;

/// A search that has a budget is charged this often, and stopped once the budget is used up.
const METER_TICK: Duration = Duration::from_millis(10);

/// Shares the process's cores and memory among all searches and requests. Each caller has a handle of its own on
/// the one pool, and its searches are charged to its account.
#[derive(Clone)]
pub struct Pool {
    slots: usize,
    threads_per_search: usize,
    /// This lane serves single moves and analyses, for which a caller waits.
    foreground: Arc<Lane>,
    /// This lane serves built-in bots and reviews.
    background: Arc<Lane>,
    pub memory: Arc<Allowance>,
    /// How many bots at URLs may each have a thread of their own.
    pub(crate) bot_threads: usize,
    account: Arc<Account>,
}

/// A slot, held for one search or for several in a row. Dropping it stops the one under way.
pub struct HeldSlot<'a> {
    pool: &'a Pool,
    ticket: Ticket<'a>,
    slot: Arc<Slot>,
}

/// What becomes of work during which its caller's budget runs out.
#[derive(Clone, Copy, PartialEq)]
enum Overrun {
    /// It ends, and answers with what it has found.
    Answer,
    /// It ends, and is refused, since fixed work that is cut short would give another answer.
    Refuse,
    /// It goes on, and the caller owes the time.
    Owe,
}

impl Pool {
    /// Makes a pool with `slots` in each lane, or with fewer where memory would not hold their tables and one
    /// to spare.
    pub fn new(slots: usize, threads_per_search: usize, capacity: Capacity) -> Pool {
        let slots = slots.min((capacity.searches - 1) / 2).max(1);
        let spare_tables = SpareTables::new(capacity.searches - 2 * slots);
        let [foreground, background] =
            [0, 1].map(|index| Arc::new(Lane::new(index, slots, spare_tables.clone())));
        Pool {
            slots,
            threads_per_search,
            foreground,
            background,
            memory: Allowance::new(capacity.request_bytes),
            bot_threads: capacity.bot_threads,
            account: Arc::default(),
        }
    }

    /// Returns a handle on this pool for the caller with this account.
    pub fn for_account(&self, account: Account) -> Pool {
        Pool { account: Arc::new(account), ..self.clone() }
    }

    pub fn account(&self) -> &Account {
        &self.account
    }

    /// Refuses a caller that has used its budget up.
    pub fn check_budget(&self) -> Result<(), Problem> {
        self.account.check()
    }

    /// Waits until the caller may think again.
    pub(crate) async fn await_budget(&self) {
        while let Some(wait) = self.account.wait() {
            sleep(wait).await;
        }
    }

    pub fn slots(&self) -> usize {
        self.slots
    }

    /// Counts the searches that are running or waiting.
    pub fn load(&self) -> usize {
        self.foreground.load() + self.background.load()
    }

    /// Whether single moves have to wait or to share cores.
    pub(crate) fn is_congested(&self) -> bool {
        self.foreground.load() > self.slots
    }

    pub fn empty_reservation(&self) -> Reservation {
        Reservation::empty(&self.memory)
    }

    /// Searches for a caller who has been waiting since `arrived`. The search may also use idle cores.
    pub async fn answer(&self, job: Job, arrived: Instant) -> Result<Ranking<String>, Problem> {
        if let Some(ranking) = job.baseline() {
            return Ok(ranking);
        }

        self.check_budget()?;
        self.foreground.admit(&self.account)?;
        // The search is boxed, so that a level 0 request does not carry its timers in its future.
        Box::pin(self.answer_by_search(job, arrived)).await
    }

    async fn answer_by_search(&self, job: Job, arrived: Instant) -> Result<Ranking<String>, Problem> {
        let urgency = match job.strength {
            Strength::Time(time) => Urgency::Timed { arrived, time },
            Strength::Level(..=TOP_LIGHT_LEVEL) => Urgency::Light,
            Strength::Elo(player) if player.stronger.level() <= TOP_LIGHT_LEVEL => Urgency::Light,
            Strength::Level(_) | Strength::Elo(_) => Urgency::Fixed { may_be_long: false },
            Strength::Nodes(_) => Urgency::Fixed { may_be_long: true },
        };
        let seat = self.seat(&self.foreground, urgency).await?;

        let effort = job.strength.effort(|time| seat.ticket.deadline(arrived, time));
        seat.run(job, effort).await
    }

    /// Moves for a built-in bot, on one thread. Its time begins when it has a slot. A budget never weakens the
    /// move, so the caller should [await](Pool::await_budget) one first.
    pub(crate) async fn play(&self, job: Job) -> Result<Ranking<String>, Problem> {
        if let Some(ranking) = job.baseline() {
            return Ok(ranking);
        }

        let seat = self.seat_in_turn().await?;
        let effort = job.strength.effort(|time| Instant::now() + time);
        seat.on_thread(Overrun::Owe, move |stop| job.search(effort, 1, stop)).await
    }

    /// Refuses a series of searches, such as a review, that the server has no room to begin.
    pub fn admit_series(&self) -> Result<(), Problem> {
        self.check_budget()?;
        self.background.admit(&self.account)
    }

    /// Waits for a background slot, however long that takes. An admitted series with no deadline takes one
    /// for each search, so that other work gets its turn in between.
    pub async fn seat_in_turn(&self) -> Result<HeldSlot<'_>, Problem> {
        self.seat(&self.background, Urgency::None).await
    }

    /// Takes one background slot for the whole of an admitted series that must end within `time` of
    /// `arrived`.
    pub async fn seat_within(&self, arrived: Instant, time: Duration) -> Result<HeldSlot<'_>, Problem> {
        self.seat(&self.background, Urgency::Timed { arrived, time }).await
    }

    async fn seat<'a>(&'a self, lane: &'a Lane, urgency: Urgency) -> Result<HeldSlot<'a>, Problem> {
        let ticket = lane.join(&self.account);
        let slot = Arc::new(ticket.slot(urgency).await?);
        Ok(HeldSlot { pool: self, ticket, slot })
    }
}

impl HeldSlot<'_> {
    /// Runs a search, which may also use idle cores. If the job has a time limit, that begins now.
    pub async fn search(&self, job: Job) -> Result<Ranking<String>, Problem> {
        let effort = job.strength.effort(|time| Instant::now() + time);
        self.run(job, effort).await
    }

    /// Runs `work` on a blocking thread, and gives it a function that searches there. This spares a run of
    /// quick searches the cost of changing threads for each.
    pub async fn work<T: Send + 'static>(
        &self,
        work: impl FnOnce(&dyn Fn(Job) -> Ranking<String>) -> T + Send + 'static,
    ) -> Result<T, Problem> {
        self.on_thread(Overrun::Refuse, |stop| {
            work(&|job| {
                let effort = job.strength.effort(|time| Instant::now() + time);
                job.baseline().unwrap_or_else(|| job.search(effort, 1, stop.clone()))
            })
        })
        .await
    }

    async fn run(&self, job: Job, effort: Effort) -> Result<Ranking<String>, Problem> {
        let idle_slots = self.pool.slots.saturating_sub(self.pool.load());
        let threads = (1 + idle_slots).min(self.pool.threads_per_search);
        let overrun =
            if matches!(job.strength, Strength::Time(_)) { Overrun::Answer } else { Overrun::Refuse };
        self.on_thread(overrun, move |stop| job.search(effort, threads, stop)).await
    }

    /// Runs `work`, and charges the caller for the time that passes, whatever idle cores it uses.
    async fn on_thread<T: Send + 'static>(
        &self,
        overrun: Overrun,
        work: impl FnOnce(StopFlag) -> T + Send + 'static,
    ) -> Result<T, Problem> {
        let account = &*self.pool.account;
        let may_be_cut = account.has_budget() && overrun != Overrun::Owe;
        if may_be_cut {
            account.check()?;
        }

        let slot = self.slot.clone();
        let stop = self.ticket.stop.clone();
        let mut meter = Meter { account, charged_until: Instant::now() };
        let mut working = tokio::task::spawn_blocking(move || {
            let _slot = slot;
            work(stop)
        });
        let wait = loop {
            tokio::select! {
                done = &mut working => return done.map_err(|_| Problem::internal()),
                () = sleep(METER_TICK), if may_be_cut => meter.charge(),
            }
            if let Some(wait) = account.wait() {
                break wait;
            }
        };

        self.ticket.stop.raise();
        let done = working.await.map_err(|_| Problem::internal())?;
        if overrun == Overrun::Answer { Ok(done) } else { Err(account::over_budget(wait)) }
    }
}

/// Charges an account for the time that passes. It does so when it is dropped too, so a caller cannot avoid
/// paying by leaving.
struct Meter<'a> {
    account: &'a Account,
    charged_until: Instant,
}

impl Meter<'_> {
    fn charge(&mut self) {
        let now = Instant::now();
        self.account.charge(now - std::mem::replace(&mut self.charged_until, now));
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.charge();
    }
}
