//! The history heuristic: a square that has caused cut-offs in this search is likely to cause more.

use outflank_rules::reversi::bits::Discs;
use outflank_rules::reversi::square::{Square, Squares};

/// A square's record stays within this of zero.
const LIMIT: i32 = 1024;
/// What a cut-off earns for each ply of its depth, and the most that it earns.
const BONUS_PER_PLY: i32 = 25;
const GREATEST_BONUS: i32 = LIMIT / 2;

/// By side and square. Passes are rare, so the parity of the empty squares stands for the side.
pub(super) struct History([[i16; 64]; 2]);

impl History {
    pub(super) fn new() -> History {
        History([[0; 64]; 2])
    }

    /// A move's record, scaled to lie between `-weight` and `weight`.
    #[inline(always)]
    pub(super) fn weighted(&self, discs: Discs, square: Square, weight: i32) -> i32 {
        i32::from(self.0[side(discs)][square.index()]) * weight / LIMIT
    }

    /// Rewards the move that caused a cut-off, and punishes those that `failed` before it.
    #[inline(always)]
    pub(super) fn record(&mut self, discs: Discs, depth: u32, cut_off: Square, failed: u64) {
        let bonus = (depth as i32 * BONUS_PER_PLY).min(GREATEST_BONUS);
        // Each change also wears the record down, so that recent ones count most.
        let mut add = |square: Square, change: i32| {
            let record = &mut self.0[side(discs)][square.index()];
            *record += (change - i32::from(*record) * bonus / LIMIT) as i16;
        };
        add(cut_off, bonus);
        for square in Squares(failed) {
            add(square, -bonus);
        }
    }
}

#[inline(always)]
fn side(discs: Discs) -> usize {
    discs.empty_count() as usize % 2
}
