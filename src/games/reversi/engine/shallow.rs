//! The exact solver for about a dozen empty squares, where most of its time goes.
//!
//! Every search has a null window, `alpha..alpha + 1`, and scores are whole discs. These nodes are
//! too cheap for the evaluation, the shared table or the clock.

use super::last::NO_SCORE;
use super::move_list::{Candidate, MoveList};
use super::searcher::Searcher;

use crate::games::reversi::bits::{CORNERS, Discs, Kernel, NEXT_TO_CORNERS, compiled_for, stable_discs};
use crate::games::reversi::square::{Square, Squares};

/// From this many empty squares, sorting the moves saves more than it costs.
const SORTED_FROM: u32 = 7;
const CACHE_BITS: u32 = 13;

/// The quadrant that holds a square.
#[inline(always)]
fn quadrant(square: Square) -> u64 {
    0x0f0f_0f0f << (square.index() & 0b100_100)
}

#[derive(Clone, Copy, Default)]
struct Cached {
    discs: Discs,
    lower: i8,
    upper: i8,
    /// The last move to refute the position.
    best: Option<Square>,
}

/// One thread's recent results, small enough to stay in the processor's cache.
#[derive(Default)]
pub(super) struct Cache(Vec<Cached>);

impl Cache {
    #[inline(always)]
    fn slot(discs: Discs) -> usize {
        let hash = discs.own.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ discs.other.rotate_left(29);
        (hash.wrapping_mul(0xbf58_476d_1ce4_e5b9) >> (64 - CACHE_BITS)) as usize
    }
}

/// An upper bound from the other side's stable discs, where that shows `alpha` cannot be beaten.
#[inline(always)]
pub(super) fn stability_bound(discs: Discs, alpha: i32, empties: u32) -> Option<i32> {
    let bound_from = |stable: u64| 64 - 2 * stable.count_ones() as i32;
    // With many moves to come, few discs are stable yet, and only a high `alpha` is out of reach.
    if alpha < 2 * empties as i32 - 4 || bound_from(discs.other) > alpha - 8 {
        return None;
    }
    Some(bound_from(stable_discs(discs.passed()))).filter(|&bound| bound <= alpha)
}

impl<K: Kernel> Searcher<'_, K> {
    /// A bound on the final disc difference that shows whether it is above `alpha`.
    #[inline(always)]
    pub(super) fn shallow(&mut self, discs: Discs, moves: u64, alpha: i32) -> i32 {
        if self.cache.0.is_empty() {
            self.cache.0.resize(1 << CACHE_BITS, Cached::default());
        }
        let mut odd = 0;
        for square in Squares(discs.empty()) {
            odd ^= quadrant(square);
        }
        self.shallow_child(discs, moves, alpha, odd)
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

    /// Tries moves in odd quadrants first, and corners before the rest.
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
            let prefer = |set: u64, subset: u64| if set & subset != 0 { set & subset } else { set };
            let square = Square::first_of(prefer(prefer(prefer(moves, odd), !NEXT_TO_CORNERS), CORNERS));
            moves ^= square.bit();
            let (child, odd) =
                (discs.after(square, self.kernel.flips(discs, square)), odd ^ quadrant(square));
            let score = if empties == 5 {
                self.last_four(child, -alpha - 1, odd)
            } else {
                self.shallow_child(child, self.kernel.moves(child), -alpha - 1, odd)
            };
            best = best.max(-score);
        }
        best
    }

    /// Tries first the moves that leave the fewest replies, and caches the result.
    #[inline(always)]
    fn sorted(&mut self, discs: Discs, moves: u64, alpha: i32, odd: u64) -> i32 {
        self.nodes += 1;
        let slot = Cache::slot(discs);
        let mut known = self.cache.0[slot];
        if known.discs != discs {
            known = Cached { discs, lower: -64, upper: 64, best: None };
        }
        if i32::from(known.lower) > alpha {
            return known.lower.into();
        } else if i32::from(known.upper) <= alpha {
            return known.upper.into();
        } else if let Some(bound) = stability_bound(discs, alpha, discs.empty_count()) {
            return bound;
        } else if moves == 0 {
            return self.shallow_pass(discs, alpha, odd);
        }

        let mut list = MoveList::new();
        for square in Squares(moves) {
            let flips = self.kernel.flips(discs, square);
            let child = discs.after(square, flips);
            let replies = self.kernel.moves(child);
            let is_in = |set: u64| (set >> square.index() & 1) as i32;
            let promise = -16 * replies.count_ones() as i32 - 16 * (replies & CORNERS).count_ones() as i32
                + 8 * is_in(odd)
                + 10 * is_in(CORNERS)
                - 4 * is_in(NEXT_TO_CORNERS)
                + 200 * i32::from(known.best == Some(square));
            list.push(Candidate { square, flips, replies, estimate: 0, promise });
        }
        let mut best = NO_SCORE;
        while let Some(Candidate { square, flips, replies, .. }) = list.pop_best() {
            best = best.max(-self.shallow_child(
                discs.after(square, flips),
                replies,
                -alpha - 1,
                odd ^ quadrant(square),
            ));
            if best > alpha {
                self.cache.0[slot] = Cached { lower: best as i8, best: Some(square), ..known };
                return best;
            }
        }
        self.cache.0[slot] = Cached { upper: best as i8, ..known };
        best
    }
}
