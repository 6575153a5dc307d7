//! One thread's recent results near the end of the game: a transposition table that is small enough
//! to stay in the processor's cache.

use outflank_compute::prefetch;
use outflank_rules::reversi::bits::Discs;
use outflank_rules::reversi::square::Square;

const MAX_BITS: u32 = 14;

/// Proven bounds on a position's final disc difference.
#[derive(Clone, Copy, Default)]
pub(super) struct Bounds {
    pub discs: Discs,
    pub lower: i8,
    pub upper: i8,
    /// The last move to cause a cut-off.
    pub best: Option<Square>,
}

pub(super) struct EndgameCache {
    /// Empty until `allocate`, since most searches never reach the endgame.
    slots: Vec<Bounds>,
    bits: u32,
}

impl EndgameCache {
    /// A search from a few `empties` gets few slots, as clearing more would cost more than the search.
    pub(super) fn new(empties: u32) -> EndgameCache {
        EndgameCache { slots: Vec::new(), bits: empties.saturating_sub(4).clamp(1, MAX_BITS) }
    }

    #[inline(always)]
    pub(super) fn allocate(&mut self) {
        if self.slots.is_empty() {
            self.slots.resize(1 << self.bits, Bounds::default());
        }
    }

    #[inline(always)]
    pub(super) fn slot(&self, discs: Discs) -> usize {
        let hash = discs.own.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ discs.other.rotate_left(29);
        (hash.wrapping_mul(0xbf58_476d_1ce4_e5b9) >> (64 - self.bits)) as usize
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, discs: Discs) {
        prefetch(&self.slots[self.slot(discs)]);
    }

    /// What is known of `discs`, which is nothing if the slot holds another position.
    #[inline(always)]
    pub(super) fn get(&self, slot: usize, discs: Discs) -> Bounds {
        let stored = self.slots[slot];
        if stored.discs == discs { stored } else { Bounds { discs, lower: -64, upper: 64, best: None } }
    }

    #[inline(always)]
    pub(super) fn set(&mut self, slot: usize, bounds: Bounds) {
        self.slots[slot] = bounds;
    }
}
