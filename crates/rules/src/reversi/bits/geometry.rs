//! The board's fixed sets of squares, its rays and its symmetries.

pub const CENTRE: u64 = 0x0000_0018_1800_0000;
pub const CORNERS: u64 = 0x8100_0000_0000_0081;
/// The squares that touch a corner, beside it or diagonally.
pub const NEXT_TO_CORNERS: u64 = 0x42c3_0000_0000_c342;
/// Every square but those of columns a and h.
pub const INNER_COLUMNS: u64 = 0x7e7e_7e7e_7e7e_7e7e;
pub const COLUMN_A: u64 = 0x0101_0101_0101_0101;

/// The index steps of the four axes: across, down, and the two diagonals.
pub const STEPS: [u64; 4] = [1, 8, 9, 7];

/// The squares beyond one square, along each axis of [`STEPS`].
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Rays {
    /// Towards higher indices.
    pub up: [u64; 4],
    /// Towards lower indices.
    pub down: [u64; 4],
}

pub static RAYS: [Rays; 64] = {
    #[inline]
    const fn ray(square: usize, across: i32, down: i32) -> u64 {
        let (mut column, mut row) = (square as i32 % 8 + across, square as i32 / 8 + down);
        let mut set = 0;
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

/// One of the board's eight symmetries, numbered from 0 for the identity. Its bits say, in turn, whether
/// to mirror left and right, to flip top and bottom, and to transpose.
#[inline(always)]
pub const fn reflect(mut set: u64, symmetry: u8) -> u64 {
    /// The delta swap: exchanges the bits of `mask` with those `distance` above them.
    #[inline]
    const fn swap(set: u64, mask: u64, distance: u32) -> u64 {
        let differing = (set ^ set >> distance) & mask;
        set ^ differing ^ differing << distance
    }

    if symmetry & 1 != 0 {
        set = set.reverse_bits().swap_bytes();
    }
    if symmetry & 2 != 0 {
        set = set.swap_bytes();
    }
    if symmetry & 4 != 0 {
        set = swap(set, 0x00aa_00aa_00aa_00aa, 7);
        set = swap(set, 0x0000_cccc_0000_cccc, 14);
        set = swap(set, 0x0000_0000_f0f0_f0f0, 28);
    }
    set
}
