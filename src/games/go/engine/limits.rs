//! How long a search goes on.

use std::time::{Duration, Instant};

use crate::game::engine::{Budget, Effort};
use crate::games::go::point::Size;

/// The playouts of levels 1 to 10 on 9x9.
const LEVEL_PLAYOUTS: [u32; 10] = [6, 60, 130, 260, 520, 1_000, 2_000, 5_000, 12_000, 40_000];
/// Visits are counted in `f32`, which is exact up to 2^24.
const MAX_PLAYOUTS: u32 = 16_000_000;

/// The limits of one thread's search.
#[derive(Clone, Copy)]
pub(super) struct Limits<'a> {
    budget: &'a Budget,
    started: Instant,
    ownership_playouts: u32,
    /// Of the tree search.
    pub max_playouts: u32,
}

impl<'a> Limits<'a> {
    pub(super) fn new(budget: &'a Budget, size: Size) -> Limits<'a> {
        let playouts = match budget.effort {
            Effort::Level(level) => {
                let on_nine = LEVEL_PLAYOUTS[usize::from(level.clamp(1, 10)) - 1];
                // Larger boards get fewer of their longer playouts, so that a level takes about as long.
                (on_nine * 81 / size.area() as u32).max(u32::from(level) * 4)
            }
            Effort::Until(_) => MAX_PLAYOUTS,
            Effort::Nodes(nodes) => nodes.min(MAX_PLAYOUTS.into()) as u32,
        };
        let ownership_playouts = (playouts / 8).clamp(32, 256);

        // A count of nodes covers both kinds of playout.
        let max_playouts = match budget.effort {
            Effort::Nodes(_) => playouts.saturating_sub(ownership_playouts).max(1),
            Effort::Level(_) | Effort::Until(_) => playouts,
        };
        Limits { budget, started: Instant::now(), ownership_playouts, max_playouts }
    }

    /// Whether the estimate of ownership, which comes before the tree search, needs more than `done`.
    pub(super) fn wants_ownership_playout(&self, done: u32) -> bool {
        done < 3 || done < self.ownership_playouts && self.has_time_for(3.0)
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
        let by_count = self.max_playouts.saturating_sub(done) as f32;
        if !matches!(self.budget.effort, Effort::Until(_)) {
            return by_count;
        }

        // The playouts to come are taken to be as quick as those so far.
        let time_to_free_tree = Duration::from_nanos(4 * nodes as u64);
        let time_left = self.time_left().saturating_sub(time_to_free_tree);
        let time_gone = self.started.elapsed().max(Duration::from_micros(1));
        by_count.min((done + 1) as f32 * time_left.div_duration_f32(time_gone))
    }

    fn time_left(&self) -> Duration {
        match self.budget.effort {
            Effort::Level(_) | Effort::Nodes(_) => Duration::MAX,
            Effort::Until(deadline) => deadline.saturating_duration_since(Instant::now()),
        }
    }
}
