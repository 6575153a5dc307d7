//! Move generation in plain integer arithmetic.

use super::geometry::{INNER_COLUMNS, RAYS};
use crate::reversi::square::Square;

/// The squares just beyond each run of `flippable` discs that begins beside one of `own`.
#[inline(always)]
fn beyond_runs(own: u64, flippable: u64, step: u32) -> u64 {
    let mut up = flippable & own << step;
    let mut down = flippable & own >> step;
    up |= flippable & up << step;
    down |= flippable & down >> step;

    // A parallel prefix: the runs now grow by two squares at a time, to the longest of six.
    let pairs = flippable & flippable << step;
    for _ in 0..2 {
        up |= pairs & up << (2 * step);
        down |= pairs >> step & down >> (2 * step);
    }
    up << step | down >> step
}

#[inline(always)]
pub fn moves(own: u64, other: u64) -> u64 {
    // Leaving out the outer columns keeps a run from wrapping into the next row.
    let inner = other & INNER_COLUMNS;
    let straight = beyond_runs(own, inner, 1) | beyond_runs(own, other, 8);
    let diagonal = beyond_runs(own, inner, 7) | beyond_runs(own, inner, 9);
    (straight | diagonal) & !(own | other)
}

#[inline(always)]
pub fn flips(own: u64, other: u64, square: Square) -> u64 {
    let rays = &RAYS[square.index()];
    let mut flips = 0;
    for (up, down) in rays.up.into_iter().zip(rays.down) {
        // On each ray, the nearest square that is not the other side's ends the run.
        let stops = up & !other;
        let end = stops & stops.wrapping_neg() & own;
        flips |= end.saturating_sub(1) & up;

        let end = 1 << (down & !other | 1).ilog2() & own & down;
        flips |= (end.wrapping_neg() << 1) & down;
    }
    flips
}
