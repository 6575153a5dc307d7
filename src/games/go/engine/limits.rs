//! How long a search goes on.

use std::time::{Duration, Instant};

use crate::game::engine::{Budget, Effort};
use crate::games::go::point::Size;

/// The playouts of levels 1 to 10 on 9x9.
const LEVEL_PLAYOUTS: [u32; 10] = [6, 60, 130, 260, 520, 1_000, 2_000, 5_000, 12_000, 40_000];
/// Tallies are `f32`, which counts exactly up to 2^24.
const MOST_PLAYOUTS: u32 = 16_000_000;

/// The limits of one thread's search.
#[derive(Clone, Copy)]
pub(super) struct Pace<'a> {
    budget: &'a Budget,
    started: Instant,
    pub most_playouts: u32,
}

impl<'a> Pace<'a> {
    pub(super) fn new(budget: &'a Budget, size: Size) -> Pace<'a> {
        let most_playouts = match budget.effort {
            Effort::Level(level) => {
                let on_nine = LEVEL_PLAYOUTS[usize::from(level.clamp(1, 10)) - 1];
                // Larger boards get fewer of their longer playouts, so that a level takes about as long.
                (on_nine * 81 / size.area() as u32).max(u32::from(level) * 4)
            }
            Effort::Until(_) => MOST_PLAYOUTS,
        };
        Pace { budget, started: Instant::now(), most_playouts }
    }

    /// Whether the survey of ownership should have another playout after `done`.
    pub(super) fn surveys_on(&self, done: u32) -> bool {
        done < 3 || done < (self.most_playouts / 8).clamp(32, 256) && self.has_time_for(3.0)
    }

    /// Whether the time that is left is this many times the time that has gone.
    pub(super) fn has_time_for(&self, times: f32) -> bool {
        !self.budget.stop.is_raised() && self.time_left() > self.started.elapsed().mul_f32(times)
    }

    /// About how many more playouts there is room for after `done`, with a tree of this many nodes.
    pub(super) fn playouts_left(&self, done: u32, nodes: usize) -> f32 {
        if self.budget.stop.is_raised() {
            return 0.0;
        }
        let by_count = self.most_playouts.saturating_sub(done) as f32;
        if matches!(self.budget.effort, Effort::Level(_)) {
            return by_count;
        }
        let time_to_free = Duration::from_nanos(4 * nodes as u64);
        let share_left = self
            .time_left()
            .saturating_sub(time_to_free)
            .div_duration_f32(self.started.elapsed().max(Duration::from_micros(1)));
        by_count.min((done + 1) as f32 * share_left)
    }

    fn time_left(&self) -> Duration {
        match self.budget.effort {
            Effort::Level(_) => Duration::MAX,
            Effort::Until(deadline) => deadline.saturating_duration_since(Instant::now()),
        }
    }
}
