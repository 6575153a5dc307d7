//! Move generation in plain integer arithmetic.

use super::lines::RAYS;
use super::{Discs, INNER_COLUMNS, Kernel};
use crate::games::reversi::square::Square;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Portable;

/// The squares just beyond each run of `flippable` discs that begins beside one of `own`.
#[inline(always)]
fn beyond_runs(own: u64, flippable: u64, step: u32) -> u64 {
    let (mut up, mut down) = (flippable & own << step, flippable & own >> step);
    up |= flippable & up << step;
    down |= flippable & down >> step;
    let pairs = flippable & flippable << step;
    for _ in 0..2 {
        up |= pairs & up << (2 * step);
        down |= pairs >> step & down >> (2 * step);
    }
    up << step | down >> step
}

impl Kernel for Portable {
    #[inline(always)]
    fn enable<R>(self, work: impl FnOnce() -> R) -> R {
        #[inline(never)]
        fn run<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        run(work)
    }

    #[inline(always)]
    fn moves(self, discs: Discs) -> u64 {
        let (own, inner) = (discs.own, discs.other & INNER_COLUMNS);
        let straight = beyond_runs(own, inner, 1) | beyond_runs(own, discs.other, 8);
        (straight | beyond_runs(own, inner, 7) | beyond_runs(own, inner, 9)) & discs.empty()
    }

    #[inline(always)]
    fn flips(self, discs: Discs, square: Square) -> u64 {
        let rays = &RAYS[square.index()];
        let mut flips = 0;
        for (up, down) in rays.up.into_iter().zip(rays.down) {
            // On each ray, the nearest square that is not the other side's ends the run.
            let stops = up & !discs.other;
            let end = stops & stops.wrapping_neg() & discs.own;
            flips |= end.saturating_sub(1) & up;
            let end = 1 << (down & !discs.other | 1).ilog2() & discs.own & down;
            flips |= (end.wrapping_neg() << 1) & down;
        }
        flips
    }
}
