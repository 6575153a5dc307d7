//! Move generation, as each instruction set provides it.

use outflank_compute::{Portable, Simd};
use outflank_rules::reversi::bits::{Discs, portable};
use outflank_rules::reversi::square::Square;

/// It knows nothing of the historic opening's placements.
pub trait Kernel: Simd {
    /// Whether one register holds eight bitboards, so that eight moves cost little more than one.
    const HAS_EIGHT_LANES: bool = false;

    /// The empty squares on which the side to move would flip a disc.
    fn moves(self, discs: Discs) -> u64;

    /// The discs that a move on an empty square flips.
    fn flips(self, discs: Discs, square: Square) -> u64;
}

impl Kernel for Portable {
    #[inline(always)]
    fn moves(self, discs: Discs) -> u64 {
        portable::moves(discs.own, discs.other)
    }

    #[inline(always)]
    fn flips(self, discs: Discs, square: Square) -> u64 {
        portable::flips(discs.own, discs.other, square)
    }
}
