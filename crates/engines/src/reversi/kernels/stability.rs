//! Stable discs, which bound the final score.

use outflank_rules::reversi::bits::Discs;
use outflank_rules::reversi::bits::geometry::{COLUMN_A, INNER_COLUMNS};

/// Some of the discs of the side to move that can never be flipped.
#[inline(always)]
pub(crate) fn stable_discs(discs: Discs) -> u64 {
    const BORDER: u64 = 0xff81_8181_8181_81ff;
    let empty = discs.empty();

    // A Kogge-Stone fill spreads the empty squares along an axis; what they do not reach is a full line.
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
