//! The exact solver for up to a dozen empty squares, where most of its time goes.
//!
//! Every search has a null window, `alpha..alpha + 1`, and scores are whole discs. These nodes are
//! too cheap for the evaluation, the shared table or the clock.

use outflank_compute::compiled_for;
use outflank_rules::reversi::bits::{CORNERS, Discs, NEXT_TO_CORNERS};
use outflank_rules::reversi::square::{Square, Squares};

use super::batch::{Batch, Hints};
use super::endgame_cache::Bounds;
use super::kernels::{Kernel, stable_discs};
use super::move_list::first_preferring;
use super::score::NO_SCORE;
use super::searcher::Searcher;

/// From this many empty squares, sorting the moves saves more than it costs.
const SORTED_FROM: u32 = 6;
/// The positions after so many of a batch's moves are fetched from the cache ahead. Most batches have no more.
const PREFETCHED: usize = 4;

/// The quadrant that holds a square.
#[inline(always)]
fn quadrant(square: Square) -> u64 {
    0x0f0f_0f0f << (square.index() & 0b100_100)
}

/// The quadrants with an odd number of empty squares.
#[inline(always)]
fn odd_quadrants(discs: Discs) -> u64 {
    let mut odd = 0;
    for corner in Squares(CORNERS) {
        let quadrant = quadrant(corner);
        odd |= quadrant * u64::from((discs.empty() & quadrant).count_ones() % 2);
    }
    odd
}

/// The stability cut-off: the mover can never win the other side's stable discs. It gives that
/// upper bound, where it shows that `alpha` cannot be beaten.
#[inline(always)]
pub(super) fn stability_bound(discs: Discs, alpha: i32, empties: u32) -> Option<i32> {
    let bound_from = |stable: u64| 64 - 2 * stable.count_ones() as i32;
    // With many moves to come, few discs are stable yet, and only a high `alpha` is out of reach. The two tests
    // share one branch, since neither can be predicted.
    if (alpha < 2 * empties as i32 - 8) | (bound_from(discs.other) > alpha - 12) {
        return None;
    }
    Some(bound_from(stable_discs(discs.passed()))).filter(|&bound| bound <= alpha)
}

/// The squares that touch one of `set`, and `set` itself.
#[inline(always)]
pub(super) const fn neighbourhood(set: u64) -> u64 {
    let row = set | (set << 1 & 0xfefe_fefe_fefe_fefe) | (set >> 1 & 0x7f7f_7f7f_7f7f_7f7f);
    row | row << 8 | row >> 8
}

impl<K: Kernel> Searcher<'_, K> {
    /// A bound on the final disc difference that shows whether it is above `alpha`.
    #[inline(always)]
    pub(super) fn shallow(&mut self, discs: Discs, moves: u64, alpha: i32) -> i32 {
        self.endgame_cache.allocate();
        self.shallow_child(discs, moves, alpha, odd_quadrants(discs))
    }

    /// `odd` is the quadrants with an odd number of empty squares.
    #[inline(always)]
    fn shallow_child(&mut self, discs: Discs, moves: u64, alpha: i32, odd: u64) -> i32 {
        if discs.empty_count() >= SORTED_FROM {
            compiled_for!(self.kernel, self.sorted(discs, moves, alpha, odd))
        } else {
            compiled_for!(self.kernel, self.by_parity(discs, moves, alpha, odd))
        }
    }

    #[inline(always)]
    fn shallow_pass(&mut self, discs: Discs, alpha: i32, odd: u64) -> i32 {
        match self.kernel.moves(discs.passed()) {
            0 => discs.final_score(),
            replies => -self.shallow_child(discs.passed(), replies, -alpha - 1, odd),
        }
    }

    /// Parity ordering: moves in odd quadrants come first, and within those, corners.
    #[inline(always)]
    fn by_parity(&mut self, discs: Discs, mut moves: u64, alpha: i32, odd: u64) -> i32 {
        self.nodes += 1;
        let empties = discs.empty_count();
        if let Some(bound) = stability_bound(discs, alpha, empties) {
            return bound;
        } else if moves == 0 {
            return self.shallow_pass(discs, alpha, odd);
        }

        let mut best = NO_SCORE;
        while moves != 0 && best <= alpha {
            let square = first_preferring(moves, [odd, !NEXT_TO_CORNERS, CORNERS]);
            moves ^= square.bit();

            let child = discs.after(square, self.kernel.flips(discs, square));
            let child_odd = odd ^ quadrant(square);
            let score = if empties == 5 {
                self.last_four(child, -alpha - 1, child_odd)
            } else {
                self.shallow_child(child, self.kernel.moves(child), -alpha - 1, child_odd)
            };
            best = best.max(-score);
        }
        best
    }

    /// Tries the moves in the order of their [`Batch`], and caches the result.
    #[inline(always)]
    fn sorted(&mut self, discs: Discs, mut moves: u64, alpha: i32, odd: u64) -> i32 {
        self.nodes += 1;
        let slot = self.endgame_cache.slot(discs);
        let known = self.endgame_cache.get(slot, discs);
        if i32::from(known.lower) > alpha {
            return known.lower.into();
        } else if i32::from(known.upper) <= alpha {
            return known.upper.into();
        } else if let Some(bound) = stability_bound(discs, alpha, discs.empty_count()) {
            return bound;
        } else if moves == 0 {
            return self.shallow_pass(discs, alpha, odd);
        }

        let hints = Hints { odd, remembered: known.best.map_or(0, Square::bit) };
        let mut best = NO_SCORE;
        while moves != 0 {
            let mut batch = Batch::take(self.kernel, discs, &mut moves, hints);
            if discs.empty_count() > SORTED_FROM {
                (0..PREFETCHED).for_each(|place| self.endgame_cache.prefetch(batch.child(place)));
            }

            for child in &mut batch {
                let child_odd = odd ^ quadrant(child.square);
                best = best.max(-self.shallow_child(child.discs, child.moves, -alpha - 1, child_odd));
                if best > alpha {
                    let bounds = Bounds { lower: best as i8, best: Some(child.square), ..known };
                    self.endgame_cache.set(slot, bounds);
                    return best;
                }
            }
        }
        self.endgame_cache.set(slot, Bounds { upper: best as i8, ..known });
        best
    }
}
