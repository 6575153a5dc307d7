//! Counting the flips of the game's last move by table, without making it.

use outflank_rules::reversi::bits::geometry::{COLUMN_A, RAYS, Rays};
use outflank_rules::reversi::square::Square;

/// By the place of a move in an otherwise full line, and the mover's discs in it: how many flip.
static LAST_FLIPS: [[u8; 256]; 8] = {
    let mut counts = [[0; 256]; 8];
    let mut entry = 0;
    while entry < 8 * 256 {
        let place = entry / 256;
        let own = entry as u32 % 256;
        let above = own >> (place + 1);
        let below = own & ((1 << place) - 1);

        let upward = if above == 0 { 0 } else { above.trailing_zeros() };
        let downward = if below == 0 { 0 } else { place as u32 - 1 - below.ilog2() };
        counts[place][own as usize] = (upward + downward) as u8;
        entry += 1;
    }
    counts
};

/// How many discs a move on the last empty square flips.
#[inline(always)]
pub(crate) fn count_last_flips(own: u64, square: Square) -> i32 {
    let Rays { up, down } = &RAYS[square.index()];
    let (column, row) = (square.column(), square.row());

    // Each product gathers one line into the top byte.
    let diagonal = |axis: usize| ((own & (up[axis] | down[axis])).wrapping_mul(COLUMN_A) >> 56) as usize;
    let vertical = ((own >> column & COLUMN_A).wrapping_mul(0x0102_0408_1020_4080) >> 56) as usize;

    let by_column = &LAST_FLIPS[column];
    let across = by_column[(own >> (row * 8) & 0xff) as usize];
    i32::from(across + by_column[diagonal(2)] + by_column[diagonal(3)] + LAST_FLIPS[row][vertical])
}
