//! The moves of a node near the end of the game, ranked eight at a time.
//!
//! Such a node has about four moves. A loop over just those would end at a branch that cannot be predicted, which
//! costs as much as the work. So a batch always has eight places, which wide vectors fill all at once.

use outflank_rules::reversi::bits::{CORNERS, Discs, portable};
use outflank_rules::reversi::square::Square;

use super::kernels::Kernel;
use super::shallow::neighbourhood;

const PLACES: usize = 8;
/// The key of a place that has no move, or whose move has been taken.
const VACANT: u16 = u16::MAX;
/// The squares that touch a corner diagonally.
const X_SQUARES: u64 = 0x0042_0000_0000_4200;

/// What is known beforehand of the best move's square.
#[derive(Clone, Copy)]
pub(super) struct Hints {
    /// The quadrants with an odd number of empty squares.
    pub odd: u64,
    /// The move that was best before, if any.
    pub remembered: u64,
}

pub(super) struct Batch {
    discs: Discs,
    /// Each place's square, as a set.
    bits: [u64; PLACES],
    flips: [u64; PLACES],
    replies: [u64; PLACES],
    /// Each place's cost, and in the lowest bits its number.
    keys: [u16; PLACES],
}

/// A move, and the position that it leads to.
#[derive(Debug, PartialEq)]
pub(super) struct Child {
    pub square: Square,
    pub discs: Discs,
    pub moves: u64,
}

impl Batch {
    /// Takes the first eight of `moves` out of it, or all if there are fewer.
    #[inline(always)]
    pub(super) fn take<K: Kernel>(kernel: K, discs: Discs, moves: &mut u64, hints: Hints) -> Batch {
        let mut batch = Batch { discs, bits: [0; _], flips: [0; _], replies: [0; _], keys: [VACANT; _] };
        let count = (moves.count_ones() as usize).min(PLACES);
        for bit in &mut batch.bits {
            *bit = *moves & moves.wrapping_neg();
            *moves ^= *bit;
        }

        if K::HAS_EIGHT_LANES {
            for place in 0..PLACES {
                batch.flips[place] = portable::flips_by_shifts(discs.own, discs.other, batch.bits[place]);
                let child = batch.child(place);
                batch.replies[place] = portable::moves(child.own, child.other);
                batch.keys[place] = if batch.bits[place] == 0 { VACANT } else { batch.key(place, hints) };
            }
        } else {
            for place in 0..count {
                batch.flips[place] = kernel.flips(discs, Square::first_of(batch.bits[place]));
                batch.replies[place] = kernel.moves(batch.child(place));
                batch.keys[place] = batch.key(place, hints);
            }
        }
        batch
    }

    /// The position after the move in a place. For a vacant place, it is that after a pass.
    #[inline(always)]
    pub(super) fn child(&self, place: usize) -> Discs {
        let flips = self.flips[place];
        Discs { own: self.discs.other ^ flips, other: self.discs.own | flips | self.bits[place] }
    }

    /// Fastest first: a move that leaves few replies is the cheapest to search, and often the best. So is one that
    /// flips few discs beside the empty squares, since those open replies later. Parity and the kind of square settle
    /// close cases. The weights were tuned to the fewest nodes.
    #[inline(always)]
    fn key(&self, place: usize, hints: Hints) -> u16 {
        let (bit, replies) = (self.bits[place], self.replies[place]);
        let unless_in = |set: u64, cost: u64| if bit & set == 0 { cost } else { 0 };
        let count = |set: u64| u64::from(set.count_ones());

        let mobility = count(replies) + count(replies & CORNERS);
        let exposed = count(self.flips[place] & neighbourhood(self.discs.empty() ^ bit));
        let square = unless_in(hints.odd, 8) + unless_in(CORNERS, 9) + unless_in(!X_SQUARES, 6);
        let cost = 16 * mobility + 3 * exposed + square + unless_in(hints.remembered, 200);
        (cost * PLACES as u64 + place as u64) as u16
    }
}

impl Iterator for Batch {
    type Item = Child;

    /// The cheapest move that is left.
    #[inline(always)]
    fn next(&mut self) -> Option<Child> {
        let least = self.keys.into_iter().fold(VACANT, u16::min);
        if least == VACANT {
            return None;
        }
        let place = usize::from(least) % PLACES;
        self.keys[place] = VACANT;
        Some(Child {
            square: Square::first_of(self.bits[place]),
            discs: self.child(place),
            moves: self.replies[place],
        })
    }
}
