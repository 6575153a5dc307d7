//! How long a search goes on.

use std::time::{Duration, Instant};

use outflank_rules::go::point::Size;

use super::network::is_small;
use super::temperature::Temperature;
use crate::engine::{Budget, Effort, Goal};

/// What a level does.
#[derive(Clone, Copy)]
enum Level {
    /// It draws a move by the network's priors, at a temperature in sixteenths. Each network has its own, since
    /// their priors differ in sharpness.
    Draws { small: u8, large: u8 },
    /// It searches, with this many visits.
    Searches(u32),
}

const LEVELS: [Level; 10] = [
    Level::Draws { small: 3, large: 3 },
    Level::Draws { small: 4, large: 4 },
    Level::Draws { small: 5, large: 6 },
    Level::Draws { small: 7, large: 9 },
    Level::Draws { small: 12, large: 15 },
    Level::Searches(30),
    Level::Searches(100),
    Level::Searches(300),
    Level::Searches(900),
    Level::Searches(3000),
];
/// The visits of a level that draws its moves, where it has to search: to pass, or to score every move.
const FEW_VISITS: u32 = 8;
/// Each symmetry that a search uses takes two evaluations before its first visit, so it must serve this many.
const VISITS_PER_SYMMETRY: u32 = 24;
/// A mean in `f32` takes in enough of each visit up to here.
const MAX_VISITS: u32 = 1 << 20;

impl Level {
    fn numbered(level: u8) -> Level {
        LEVELS[usize::from(level.clamp(1, 10)) - 1]
    }
}

/// The temperature at which the move is drawn at random, if it is.
pub(super) fn temperature(effort: Effort, size: Size) -> Option<Temperature> {
    let Effort::Level(level) = effort else { return None };
    let Level::Draws { small, large } = Level::numbered(level) else { return None };
    Some(Temperature { sixteenths: if is_small(size) { small } else { large } })
}

/// The limits of a search.
pub(super) struct Limits<'a> {
    pub budget: &'a Budget,
    started: Instant,
    pub max_visits: u32,
}

impl<'a> Limits<'a> {
    pub(super) fn new(budget: &'a Budget) -> Limits<'a> {
        let max_visits = match budget.effort {
            Effort::Level(level) => match Level::numbered(level) {
                Level::Draws { .. } => FEW_VISITS,
                Level::Searches(visits) => visits,
            },
            Effort::Until(_) => MAX_VISITS,
            Effort::Nodes(nodes) => nodes.clamp(1, MAX_VISITS.into()) as u32,
        };
        Limits { budget, started: Instant::now(), max_visits }
    }

    /// Whether the root is worth evaluating under more than `done` symmetries: a small part of the work.
    pub(super) fn wants_root_symmetry(&self, done: usize) -> bool {
        done == 0
            || VISITS_PER_SYMMETRY * done as u32 <= self.max_visits
                && self.has_time_for(VISITS_PER_SYMMETRY as f32)
    }

    /// Whether the time that is left is this many times the time that has gone.
    pub(super) fn has_time_for(&self, times: f32) -> bool {
        !self.budget.stop.is_raised() && self.time_left() > self.started.elapsed().mul_f32(times)
    }

    /// About how many more visits there is room for, after `done` that began at `since`.
    pub(super) fn visits_left(&self, done: u32, since: Instant) -> u32 {
        if self.budget.stop.is_raised() {
            return 0;
        }
        let by_count = self.max_visits.saturating_sub(done);
        if !matches!(self.budget.effort, Effort::Until(_)) {
            return by_count;
        }

        // The visits to come are taken to be as quick as those so far, and the first as quick as the root.
        let pace = if done == 0 { self.started.elapsed() } else { since.elapsed() / done };
        let by_time = self.time_left().div_duration_f32(pace.max(Duration::from_micros(1)));
        // Each other thread has a visit under way.
        let under_way = self.budget.threads as u32 - 1;
        // A score for a move with no visit may take one more evaluation when the search is over.
        let afterwards = u32::from(self.budget.goal != Goal::BestMove && self.budget.focus.is_none());
        by_count.min((by_time as u32).saturating_sub(under_way + afterwards))
    }

    fn time_left(&self) -> Duration {
        match self.budget.effort {
            Effort::Level(_) | Effort::Nodes(_) => Duration::MAX,
            Effort::Until(deadline) => deadline.saturating_duration_since(Instant::now()),
        }
    }
}
