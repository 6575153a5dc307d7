//! The board's lines: rays from each square, flips of the last move, and stable discs.

use super::{Discs, INNER_COLUMNS};
use crate::games::reversi::square::Square;

/// The index steps of the four axes: across, down, and the two diagonals.
pub(super) const STEPS: [u64; 4] = [1, 8, 9, 7];

/// The squares beyond one square, along each axis of [`STEPS`].
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Rays {
    /// Towards higher indices.
    pub up: [u64; 4],
    /// Towards lower indices.
    pub down: [u64; 4],
}

pub(super) static RAYS: [Rays; 64] = {
    const fn ray(square: usize, across: i32, down: i32) -> u64 {
        let (mut column, mut row, mut set) = (square as i32 % 8 + across, square as i32 / 8 + down, 0);
        while 0 <= column && column < 8 && 0 <= row && row < 8 {
            set |= 1 << (row * 8 + column);
            (column, row) = (column + across, row + down);
        }
        set
    }
    let mut rays = [Rays { up: [0; 4], down: [0; 4] }; 64];
    let mut at = 0;
    while at < 64 {
        rays[at].up = [ray(at, 1, 0), ray(at, 0, 1), ray(at, 1, 1), ray(at, -1, 1)];
        rays[at].down = [ray(at, -1, 0), ray(at, 0, -1), ray(at, -1, -1), ray(at, 1, -1)];
        at += 1;
    }
    rays
};

/// By the place of a move in an otherwise full line, and the mover's discs in it: how many flip.
static LAST_FLIPS: [[u8; 256]; 8] = {
    let mut counts = [[0; 256]; 8];
    let mut entry = 0;
    while entry < 8 * 256 {
        let (place, own) = (entry / 256, entry as u32 % 256);
        let (above, below) = (own >> (place + 1), own & ((1 << place) - 1));
        let upward = if above == 0 { 0 } else { above.trailing_zeros() };
        let downward = if below == 0 { 0 } else { place as u32 - 1 - below.ilog2() };
        counts[place][own as usize] = (upward + downward) as u8;
        entry += 1;
    }
    counts
};

const COLUMN_A: u64 = 0x0101_0101_0101_0101;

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

/// Some of the discs of the side to move that can never be flipped.
#[inline(always)]
pub(crate) fn stable_discs(discs: Discs) -> u64 {
    const BORDER: u64 = 0xff81_8181_8181_81ff;
    let empty = discs.empty();
    // Spreads the empty squares along an axis; what they do not reach is a full line.
    let full = |step: u32, keep_up: [u64; 3], keep_down: [u64; 3]| {
        let (mut up, mut down) = (empty, empty);
        for round in 0..3 {
            up |= up << (step << round) & keep_up[round];
            down |= down >> (step << round) & keep_down[round];
        }
        !(up | down)
    };
    let rightward = [COLUMN_A * 0xfe, COLUMN_A * 0xfc, COLUMN_A * 0xf0];
    let leftward = [COLUMN_A * 0x7f, COLUMN_A * 0x3f, COLUMN_A * 0x0f];
    let across = full(1, rightward, leftward) | !INNER_COLUMNS;
    let vertical = full(8, [!0; 3], [!0; 3]) | 0xff00_0000_0000_00ff;
    let falling = full(9, rightward, leftward) | BORDER;
    let rising = full(7, leftward, rightward) | BORDER;

    // A disc is safe on an axis that is full, or where it leans on the border or a stable friend.
    let mut stable = 0;
    loop {
        let beside = |step: u32| stable << step | stable >> step;
        let grown = discs.own
            & (across | beside(1))
            & (vertical | beside(8))
            & (falling | beside(9))
            & (rising | beside(7));
        if grown == stable {
            return stable;
        }
        stable = grown;
    }
}
