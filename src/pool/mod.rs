//! Search slots and admission, for the routes and the built-in bots alike.
//!
//! Searches run on blocking threads, in two lanes, so that tournaments and reviews cannot take the
//! slots of single moves. A timed search that finds its lane full thinks for less, and stays on time.

mod job;
mod lane;

use std::time::Instant;

use crate::game::engine::{Effort, Ranking};
use crate::wire::Problem;
use crate::wire::engine::Strength;
pub(crate) use job::Job;
use lane::Lane;

pub(crate) struct Pool {
    slots: usize,
    threads_per_search: usize,
    /// Single moves and analyses, for which a caller waits.
    foreground: Lane,
    /// Built-in bots and reviews.
    background: Lane,
}

pub(crate) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

impl Pool {
    pub(crate) fn new(slots: usize, threads_per_search: usize) -> Pool {
        Pool { slots, threads_per_search, foreground: Lane::new(slots), background: Lane::new(slots) }
    }

    pub(crate) fn slots(&self) -> usize {
        self.slots
    }

    /// The searches that run or wait.
    pub(crate) fn load(&self) -> usize {
        self.foreground.load() + self.background.load()
    }

    /// Answers a caller who has been waiting since `arrived`, on idle cores too.
    pub(crate) async fn answer(&self, job: Job, arrived: Instant) -> Result<Ranking<String>, Problem> {
        if let Some(ranking) = job.baseline() {
            return Ok(ranking);
        }

        self.foreground.admit()?;
        // Boxed, so that a level 0 request does not carry the timers of a search in its future.
        Box::pin(self.search(&self.foreground, job, Some(arrived), self.threads_per_search)).await
    }

    /// Moves for a built-in bot, on one thread. Its time begins when it has a slot.
    pub(crate) async fn play(&self, job: Job) -> Result<Ranking<String>, Problem> {
        if let Some(ranking) = job.baseline() {
            // Otherwise a match of two such bots would never let its thread do anything else.
            tokio::task::coop::consume_budget().await;
            return Ok(ranking);
        }

        self.search(&self.background, job, None, 1).await
    }

    /// Refuses a series of searches, such as a review, that the server has no room to begin.
    pub(crate) fn admit_series(&self) -> Result<(), Problem> {
        self.background.admit()
    }

    /// Runs one search of an admitted series, on idle cores too. Its time begins when it has a slot.
    pub(crate) async fn search_in_series(&self, job: Job) -> Result<Ranking<String>, Problem> {
        self.search(&self.background, job, None, self.threads_per_search).await
    }

    /// A time in the job runs from `arrived`, or else from when it has a slot.
    async fn search(
        &self,
        lane: &Lane,
        job: Job,
        arrived: Option<Instant>,
        most_threads: usize,
    ) -> Result<Ranking<String>, Problem> {
        let ticket = lane.join();
        let slot = match (job.strength, arrived) {
            (Strength::Time(time), Some(arrived)) => lane.slot_within(arrived, time).await?,
            _ => lane.slot().await?,
        };

        let effort = match (job.strength, arrived) {
            // Level 0 has no scores of its own, and gives level 1's.
            (Strength::Level(level), _) => Effort::Level(level.max(1)),
            (Strength::Nodes(nodes), _) => Effort::Nodes(nodes.into()),
            (Strength::Time(time), Some(arrived)) => Effort::Until(lane.deadline(arrived, time)),
            (Strength::Time(time), None) => Effort::Until(Instant::now() + time),
        };
        let idle_slots = self.slots.saturating_sub(self.load());
        let threads = (1 + idle_slots).min(most_threads);

        // The slot goes with the thread, which runs on for a moment after its caller has gone.
        let stop = ticket.stop.clone();
        let searching = tokio::task::spawn_blocking(move || {
            let _slot = slot;
            job.search(effort, threads, stop)
        });
        searching.await.map_err(|_| Problem::internal())
    }
}
