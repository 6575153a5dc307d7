//! Search slots and admission, for the routes and the built-in bots alike.
//!
//! Searches run on blocking threads, in two lanes, so that tournaments and reviews cannot take the
//! slots of single moves. A timed search that finds its lane full thinks for less, and stays on time.

mod review;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use tokio::sync::Semaphore;

use crate::game::engine::{Budget, Effort, Goal, Ranked, Ranking, StopFlag};
use crate::games::any::{AnyPosition, AnyRecord};
use crate::wire::Problem;
use crate::wire::engine::Strength;

/// The requests that may wait for each slot. Beyond them, a request is refused.
const QUEUE_PER_SLOT: usize = 32;
/// The searches that may share each slot's core, when timed ones can wait no longer.
const CROWD_PER_SLOT: usize = 3;

/// Something for the engine to think about.
pub(crate) struct Job {
    pub position: Box<dyn AnyPosition>,
    /// The moves to choose among; empty for all.
    pub only: Vec<String>,
    pub strength: Strength,
    pub goal: Goal,
    pub variety: Option<u64>,
    pub book: bool,
}

impl Job {
    /// The best move in a game whose side to move has one. A seed that rolls dice is never looked at.
    pub(crate) fn new(record: &dyn AnyRecord, strength: Strength) -> Job {
        let seed = record.seed().filter(|_| !record.kind().facts().rolls_dice);
        let variety = seed.map(|seed| seed.number("variety"));
        Job {
            position: record.position(),
            only: Vec::new(),
            strength,
            goal: Goal::BestMove,
            variety,
            book: true,
        }
    }

    /// Level 0's move, which needs no search and has no score.
    fn baseline(&self) -> Option<Ranking<String>> {
        (self.strength == Strength::Level(0) && self.goal == Goal::BestMove).then(|| {
            let chosen = self.position.baseline(&self.only);
            Ranking {
                moves: vec![Ranked { line: vec![chosen.clone()], chosen, score: 0.0, exact: false }],
                depth: 0,
                nodes: 0,
            }
        })
    }
}

struct Lane {
    slots: Arc<Semaphore>,
    /// Further places, for timed searches that have waited half their time.
    crowd: Arc<Semaphore>,
    /// The searches that run or wait.
    load: AtomicUsize,
}

/// Counts a search in its lane's load, and stops it when its caller goes away.
struct Ticket<'a> {
    lane: &'a Lane,
    stop: StopFlag,
}

impl Drop for Ticket<'_> {
    fn drop(&mut self) {
        self.stop.raise();
        self.lane.load.fetch_sub(1, Relaxed);
    }
}

pub(crate) struct Pool {
    slots: usize,
    threads_per_search: usize,
    foreground: Lane,
    background: Lane,
}

pub(crate) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

impl Pool {
    pub(crate) fn new(slots: usize, threads_per_search: usize) -> Pool {
        let lane = || Lane {
            slots: Arc::new(Semaphore::new(slots)),
            crowd: Arc::new(Semaphore::new(slots * (CROWD_PER_SLOT - 1))),
            load: AtomicUsize::new(0),
        };
        Pool { slots, threads_per_search, foreground: lane(), background: lane() }
    }

    pub(crate) fn slots(&self) -> usize {
        self.slots
    }

    /// The searches that run or wait.
    pub(crate) fn load(&self) -> usize {
        self.foreground.load.load(Relaxed) + self.background.load.load(Relaxed)
    }

    /// Answers a caller who has been waiting since `arrived`, on idle cores too.
    pub(crate) async fn answer(&self, job: Job, arrived: Instant) -> Result<Ranking<String>, Problem> {
        if let Some(ranking) = job.baseline() {
            return Ok(ranking);
        }
        self.admit(&self.foreground)?;
        self.search(&self.foreground, job, Some(arrived), self.threads_per_search).await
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

    fn admit(&self, lane: &Lane) -> Result<(), Problem> {
        if lane.load.load(Relaxed) < self.slots * (1 + QUEUE_PER_SLOT) {
            Ok(())
        } else {
            Err(Problem::overloaded("searches"))
        }
    }

    async fn search(
        &self,
        lane: &Lane,
        job: Job,
        arrived: Option<Instant>,
        most_threads: usize,
    ) -> Result<Ranking<String>, Problem> {
        lane.load.fetch_add(1, Relaxed);
        let ticket = Ticket { lane, stop: StopFlag::default() };
        let slot = lane.slots.clone().acquire_owned();
        let permit = match (job.strength, arrived) {
            (Strength::Time(time), Some(arrived)) => {
                let crowding = async {
                    tokio::time::sleep_until((arrived + time / 2).into()).await;
                    lane.crowd.clone().acquire_owned().await
                };
                tokio::select! {
                    biased;
                    permit = slot => permit,
                    permit = crowding => permit,
                    () = tokio::time::sleep_until((arrived + time).into()) => return Err(Problem::overloaded("searches")),
                }
            }
            _ => slot.await,
        };
        let effort = match (job.strength, arrived) {
            (Strength::Level(level), _) => Effort::Level(level.max(1)),
            (Strength::Time(time), None) => Effort::Until(Instant::now() + time),
            (Strength::Time(time), Some(arrived)) => Effort::Until(self.deadline(lane, arrived, time)),
        };
        let threads = (self.slots + 1).saturating_sub(self.load()).clamp(1, most_threads);
        let budget = Budget {
            effort,
            goal: job.goal,
            threads,
            variety: job.variety,
            book: job.book,
            stop: ticket.stop.clone(),
        };
        let searching = tokio::task::spawn_blocking(move || {
            let _held_until_done = permit;
            job.position.search(&job.only, &budget)
        });
        searching.await.map_err(|_| Problem::internal())
    }

    /// When a search must end for its answer to be on time, and for those queued behind it to get a share.
    fn deadline(&self, lane: &Lane, arrived: Instant, time: Duration) -> Instant {
        let margin = (Duration::from_millis(3) + time / 25).min(Duration::from_millis(25)).min(time / 2);
        let now = Instant::now();
        let share = self.slots as f64 / lane.load.load(Relaxed).max(self.slots) as f64;
        now + (arrived + time - margin).saturating_duration_since(now).mul_f64(share)
    }
}
