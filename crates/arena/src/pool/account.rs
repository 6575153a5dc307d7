//! One caller's share of the engine: its budget of thinking time, and the searches that it has under way.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::wire::{ErrorCode, Problem};

const MINUTE: Duration = Duration::from_secs(60);
/// Charges this close together are kept as one, so that a minute has few of them.
const GRAIN: Duration = Duration::from_secs(1);

/// Whoever a search is for. The default has no budget.
#[derive(Default)]
pub struct Account {
    budget: Option<Mutex<Budget>>,
    total: Arc<ThinkingTotal>,
    /// How many of its searches are running or waiting in each of the pool's lanes.
    pub(super) loads: [AtomicUsize; 2],
}

/// All the thinking time that one or more accounts have had.
#[derive(Default)]
pub struct ThinkingTotal(AtomicU64);

impl ThinkingTotal {
    pub fn get(&self) -> Duration {
        Duration::from_micros(self.0.load(Relaxed))
    }
}

impl Account {
    /// Makes an account that may think for `per_minute` in any minute, and whose thinking adds to `total`.
    pub fn new(per_minute: Option<Duration>, total: Arc<ThinkingTotal>) -> Account {
        let budget = per_minute.map(|per_minute| Mutex::new(Budget::new(per_minute)));
        Account { budget, total, loads: Default::default() }
    }

    pub(super) fn has_budget(&self) -> bool {
        self.budget.is_some()
    }

    /// Whether forgetting the account would give its caller no thinking time that it does not have.
    pub fn is_settled(&self) -> bool {
        self.budget.as_ref().is_none_or(|budget| budget.lock().spent(Instant::now()).is_zero())
    }

    pub(super) fn charge(&self, time: Duration) {
        self.total.0.fetch_add(time.as_micros() as u64, Relaxed);
        if let Some(budget) = &self.budget {
            budget.lock().charge(time, Instant::now());
        }
    }

    /// Returns how long the caller has to wait before it may think again, if it has to.
    pub(super) fn wait(&self) -> Option<Duration> {
        self.budget.as_ref()?.lock().wait(Instant::now())
    }

    /// Refuses a caller that has used its budget up.
    pub(super) fn check(&self) -> Result<(), Problem> {
        self.wait().map_or(Ok(()), |wait| Err(over_budget(wait)))
    }
}

pub(super) fn over_budget(wait: Duration) -> Problem {
    let seconds = wait.as_secs_f64().ceil().max(1.0) as u32;
    let detail =
        format!("The engine has thought for as long as your budget allows: try again in {seconds} s.");
    Problem::new(ErrorCode::OverBudget { retry_after_seconds: seconds }, detail)
}

/// A sliding window of a minute. Thinking that did not fit in it is owed, and fills it again as it empties.
struct Budget {
    per_minute: Duration,
    /// When each charge of the last minute was made, and its amount, with the oldest first.
    charges: VecDeque<(Instant, Duration)>,
    owed: Duration,
}

impl Budget {
    fn new(per_minute: Duration) -> Budget {
        Budget { per_minute, charges: VecDeque::new(), owed: Duration::ZERO }
    }

    /// Returns what counts against the minute that ends `now`.
    fn spent(&mut self, now: Instant) -> Duration {
        while let Some((made, amount)) = self.charges.pop_front_if(|(made, _)| *made + MINUTE <= now) {
            let repaid = amount.min(self.owed);
            self.owed -= repaid;
            if !repaid.is_zero() {
                self.charges.push_back((made + MINUTE, repaid));
            }
        }
        self.charges.iter().map(|&(_, amount)| amount).sum()
    }

    fn charge(&mut self, time: Duration, now: Instant) {
        let fitting = time.min(self.per_minute.saturating_sub(self.spent(now)));
        self.owed += time - fitting;
        match self.charges.back_mut() {
            Some((made, amount)) if now < *made + GRAIN => *amount += fitting,
            _ if fitting.is_zero() => {}
            _ => self.charges.push_back((now, fitting)),
        }
    }

    fn wait(&mut self, now: Instant) -> Option<Duration> {
        if self.spent(now) < self.per_minute {
            return None;
        }
        // The window is full, so each further minute repays one whole budget.
        let whole_minutes =
            self.owed.as_micros().checked_div(self.per_minute.as_micros()).unwrap_or(0) as u32;
        let mut owed = self.owed - self.per_minute * whole_minutes;
        let frees_room = |&&(_, amount): &&(Instant, Duration)| {
            let is_more_than_owed = amount > owed;
            owed = owed.saturating_sub(amount);
            is_more_than_owed
        };
        let expiry = self.charges.iter().find(frees_room).map_or(now, |&(made, _)| made) + MINUTE;
        Some(expiry - now + MINUTE * whole_minutes)
    }
}

#[cfg(test)]
mod tests {
    use outflank_rules::game::rng::Rng;

    use super::*;

    /// However much a caller overdraws at a time, it gets its budget, and `wait` is when it may next think.
    #[test]
    fn a_greedy_caller_gets_its_budget_and_no_more() {
        let mut rng = Rng::new(30);
        for _ in 0..50 {
            let per_minute = Duration::from_millis(100 + rng.below(10_000) as u64);
            let largest = 1 + rng.below(3 * per_minute.as_millis() as usize);
            let (mut budget, start) = (Budget::new(per_minute), Instant::now());

            let (mut now, mut thought) = (start, Duration::ZERO);
            while now < start + 100 * MINUTE {
                if let Some(wait) = budget.wait(now) {
                    assert!(budget.wait(now + wait - Duration::from_micros(1)).is_some());
                    now += wait;
                    assert_eq!(budget.wait(now), None);
                }
                let time = Duration::from_millis(1 + rng.below(largest) as u64);
                budget.charge(time, now);
                thought += time;
                now += Duration::from_millis(rng.below(50) as u64);
            }
            let share = thought.as_secs_f64() / (100 * per_minute).as_secs_f64();
            assert!((0.95..1.08).contains(&share), "{share} of {per_minute:?}");
        }
    }
}
