//! The last four empty squares, with no move generation and no lists.
//!
//! Like the rest of the solver, each function answers one question: is the final disc difference
//! above `alpha`? It returns a bound on the difference that says which.

use outflank_rules::reversi::bits::Discs;
use outflank_rules::reversi::square::Square;

use super::kernels::{Kernel, count_last_flips};
use super::score::NO_SCORE;
use super::searcher::Searcher;
use super::shallow::{neighbourhood, stability_bound};

/// By square: it and its neighbours. A move needs one of the other side's discs there.
static NEIGHBOURS: [u64; 64] = {
    let mut neighbours = [0; 64];
    let mut square = 0;
    while square < 64 {
        neighbours[square] = neighbourhood(1 << square);
        square += 1;
    }
    neighbours
};

/// Tries each `$square` with `$solve` on the `$rest`; where none is legal, the other side does.
macro_rules! best_of {
    ($self:ident, $discs:ident, $alpha:ident, $solve:ident, $($square:ident => $rest:expr),+) => {{
        let (mut discs, mut alpha) = ($discs, $alpha);
        let mut sign = 1;
        loop {
            $self.nodes += 1;
            let mut best = NO_SCORE;
            $(if let Some(child) = $self.try_move(discs, $square) {
                best = best.max(-$self.$solve(child, -alpha - 1, $rest));
                if best > alpha {
                    break sign * best;
                }
            })+
            if best != NO_SCORE {
                break sign * best;
            } else if sign < 0 {
                break -discs.final_score();
            }
            (discs, alpha, sign) = (discs.passed(), -alpha - 1, -1);
        }
    }};
}

impl<K: Kernel> Searcher<'_, K> {
    #[inline(always)]
    fn try_move(&self, discs: Discs, square: Square) -> Option<Discs> {
        // With the widest vectors, finding the flips costs less than this branch does.
        if !K::HAS_EIGHT_LANES && NEIGHBOURS[square.index()] & discs.other == 0 {
            return None;
        }
        let flips = self.kernel.flips(discs, square);
        if flips == 0 { None } else { Some(discs.after(square, flips)) }
    }

    #[inline(always)]
    fn last_one(&mut self, discs: Discs, alpha: i32, square: Square) -> i32 {
        self.nodes += 1;
        // The difference if the mover took the square and flipped nothing.
        let taken = 2 * discs.own.count_ones() as i32 - 62;
        let gained = count_last_flips(discs.own, square);
        if gained > 0 {
            return taken + 2 * gained;
        }

        // The mover must pass. If the other side cannot move either, the square goes to the winner.
        let unplayed = if taken > 0 { taken } else { taken - 2 };
        if unplayed <= alpha {
            return unplayed;
        }
        match count_last_flips(discs.other, square) {
            0 => unplayed,
            lost => taken - 2 - 2 * lost,
        }
    }

    #[inline(always)]
    fn last_two(&mut self, discs: Discs, alpha: i32, [a, b]: [Square; 2]) -> i32 {
        best_of!(self, discs, alpha, last_one, a => b, b => a)
    }

    #[inline(always)]
    fn last_three(&mut self, discs: Discs, alpha: i32, [a, b, c]: [Square; 3]) -> i32 {
        best_of!(self, discs, alpha, last_two, a => [b, c], b => [a, c], c => [a, b])
    }

    /// `odd` is the quadrants with an odd number of empty squares. Those are tried first, since
    /// the last move in a region tends to keep its discs.
    #[inline(always)]
    pub(super) fn last_four(&mut self, discs: Discs, alpha: i32, odd: u64) -> i32 {
        if let Some(bound) = stability_bound(discs, alpha, 4) {
            return bound;
        }
        let (mut first, mut second) = (discs.empty() & odd, discs.empty() & !odd);
        let mut next = || {
            let set = if first != 0 { first } else { second };
            let lowest = set & set.wrapping_neg();
            (first, second) = (first & !lowest, second & !lowest);
            Square::first_of(lowest)
        };
        let [a, b, c, d] = [next(), next(), next(), next()];
        best_of!(self, discs, alpha, last_three, a => [b, c, d], b => [a, c, d], c => [d, a, b], d => [c, a, b])
    }
}
