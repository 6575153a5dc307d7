//! Move generation in plain integer arithmetic.

use super::geometry::{INNER_COLUMNS, RAYS};
use crate::reversi::square::Square;

/// The runs of `flippable` discs that begin beside one of `from`: those that go up by `step`, and those that go down.
#[inline(always)]
fn runs(from: u64, flippable: u64, step: u32) -> (u64, u64) {
    let mut up = flippable & from << step;
    let mut down = flippable & from >> step;
    up |= flippable & up << step;
    down |= flippable & down >> step;

    // A parallel prefix: the runs now grow by two squares at a time, to the longest of six.
    let pairs = flippable & flippable << step;
    for _ in 0..2 {
        up |= pairs & up << (2 * step);
        down |= pairs >> step & down >> (2 * step);
    }
    (up, down)
}

/// Each axis's step, with the discs of `other` that can be flipped along it. Leaving out the outer columns keeps a
/// run from wrapping into the next row.
#[inline(always)]
fn axes(other: u64) -> [(u32, u64); 4] {
    let inner = other & INNER_COLUMNS;
    [(1, inner), (8, other), (7, inner), (9, inner)]
}

#[inline(always)]
pub fn moves(own: u64, other: u64) -> u64 {
    let mut beyond_runs = 0;
    for (step, flippable) in axes(other) {
        let (up, down) = runs(own, flippable, step);
        beyond_runs |= up << step | down >> step;
    }
    beyond_runs & !(own | other)
}

/// As [`flips`], for the square of one `bit`. It takes more steps, but reads no table, so the compiler can do it
/// for many moves at once.
#[inline(always)]
pub fn flips_by_shifts(own: u64, other: u64, bit: u64) -> u64 {
    let mut flips = 0;
    for (step, flippable) in axes(other) {
        let (up, down) = runs(bit, flippable, step);
        flips |= if up << step & own == 0 { 0 } else { up };
        flips |= if down >> step & own == 0 { 0 } else { down };
    }
    flips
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
