//! Search slots and memory, for the routes and the built-in bots alike.
//!
//! Searches run on blocking threads, in two lanes, so that tournaments and reviews cannot take the
//! slots of single moves. A timed search that finds its lane full thinks for less, and stays on time.

mod job;
mod lane;
pub mod memory;
pub mod resources;

use std::sync::Arc;
use std::time::{Duration, Instant};

use outflank_engines::engine::{Effort, Ranking, StopFlag, TOP_LIGHT_LEVEL};
use tokio::sync::Semaphore;

use crate::wire::Problem;
use crate::wire::engine::Strength;
pub use job::{Job, JobWatcher};
use lane::{Lane, Slot, Ticket, Urgency};
use memory::{Allowance, Reservation};
use resources::Capacity;

/// Shares the process's cores and memory among all searches and requests.
pub struct Pool {
    slots: usize,
    threads_per_search: usize,
    /// This lane serves single moves and analyses, for which a caller waits.
    foreground: Lane,
    /// This lane serves built-in bots and reviews.
    background: Lane,
    pub memory: Arc<Allowance>,
    /// How many bots at URLs may each have a thread of their own.
    pub(crate) bot_threads: usize,
}

/// A slot, held for one search or for several in a row. Dropping it stops the one under way.
pub struct HeldSlot<'a> {
    pool: &'a Pool,
    ticket: Ticket<'a>,
    slot: Arc<Slot>,
}

impl Pool {
    /// Makes a pool with `slots` in each lane, or with fewer where memory would not hold their tables and one
    /// to spare.
    pub fn new(slots: usize, threads_per_search: usize, capacity: Capacity) -> Pool {
        let slots = slots.min((capacity.searches - 1) / 2).max(1);
        let spare_tables = Arc::new(Semaphore::new(capacity.searches - 2 * slots));
        Pool {
            slots,
            threads_per_search,
            foreground: Lane::new(slots, spare_tables.clone()),
            background: Lane::new(slots, spare_tables),
            memory: Allowance::new(capacity.request_bytes),
            bot_threads: capacity.bot_threads,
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

        self.foreground.admit()?;
        // The search is boxed, so that a level 0 request does not carry its timers in its future.
        Box::pin(self.answer_by_search(job, arrived)).await
    }

    async fn answer_by_search(&self, job: Job, arrived: Instant) -> Result<Ranking<String>, Problem> {
        let urgency = match job.strength {
            Strength::Time(time) => Urgency::Timed { arrived, time },
            Strength::Level(..=TOP_LIGHT_LEVEL) => Urgency::Light,
            Strength::Elo(player) if player.stronger.level() <= TOP_LIGHT_LEVEL => Urgency::Light,
            Strength::Level(_) | Strength::Nodes(_) | Strength::Elo(_) => Urgency::Fixed,
        };
        let seat = self.seat(&self.foreground, urgency).await?;

        let effort = job.strength.effort(|time| self.foreground.deadline(arrived, time));
        seat.run(job, effort, self.threads_per_search).await
    }

    /// Moves for a built-in bot, on one thread. Its time begins when it has a slot.
    pub(crate) async fn play(&self, job: Job) -> Result<Ranking<String>, Problem> {
        if let Some(ranking) = job.baseline() {
            return Ok(ranking);
        }

        let seat = self.seat_in_turn().await?;
        let effort = job.strength.effort(|time| Instant::now() + time);
        seat.run(job, effort, 1).await
    }

    /// Refuses a series of searches, such as a review, that the server has no room to begin.
    pub fn admit_series(&self) -> Result<(), Problem> {
        self.background.admit()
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
        let ticket = lane.join();
        Ok(HeldSlot { pool: self, ticket, slot: Arc::new(lane.slot(urgency).await?) })
    }
}

impl HeldSlot<'_> {
    /// Runs a search, which may also use idle cores. If the job has a time limit, that begins now.
    pub async fn search(&self, job: Job) -> Result<Ranking<String>, Problem> {
        let effort = job.strength.effort(|time| Instant::now() + time);
        self.run(job, effort, self.pool.threads_per_search).await
    }

    /// Runs `work` on a blocking thread, and gives it a function that searches there. This spares a run of
    /// quick searches the cost of changing threads for each.
    pub async fn work<T: Send + 'static>(
        &self,
        work: impl FnOnce(&dyn Fn(Job) -> Ranking<String>) -> T + Send + 'static,
    ) -> Result<T, Problem> {
        self.on_thread(|stop| {
            work(&|job| {
                let effort = job.strength.effort(|time| Instant::now() + time);
                job.baseline().unwrap_or_else(|| job.search(effort, 1, stop.clone()))
            })
        })
        .await
    }

    async fn run(&self, job: Job, effort: Effort, max_threads: usize) -> Result<Ranking<String>, Problem> {
        let idle_slots = self.pool.slots.saturating_sub(self.pool.load());
        let threads = (1 + idle_slots).min(max_threads);
        self.on_thread(move |stop| job.search(effort, threads, stop)).await
    }

    async fn on_thread<T: Send + 'static>(
        &self,
        work: impl FnOnce(StopFlag) -> T + Send + 'static,
    ) -> Result<T, Problem> {
        let slot = self.slot.clone();
        let stop = self.ticket.stop.clone();
        let working = tokio::task::spawn_blocking(move || {
            let _slot = slot;
            work(stop)
        });
        working.await.map_err(|_| Problem::internal())
    }
}
