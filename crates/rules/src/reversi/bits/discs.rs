//! A position as two bitboards.

use super::geometry::{CENTRE, reflect};
use super::portable;
use crate::reversi::square::Square;

/// A position as the side to move sees it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Discs {
    pub own: u64,
    pub other: u64,
}

impl Discs {
    /// The start of Othello, for Black.
    pub const OTHELLO: Discs = Discs { own: 0x0000_0008_1000_0000, other: 0x0000_0010_0800_0000 };

    #[inline(always)]
    pub const fn empty(self) -> u64 {
        !(self.own | self.other)
    }

    #[inline(always)]
    pub const fn empty_count(self) -> u32 {
        self.empty().count_ones()
    }

    /// The centre squares that have to be filled before any disc can flip.
    #[inline(always)]
    pub const fn free_centre(self) -> u64 {
        self.empty() & CENTRE
    }

    /// The position after a move that is known to be legal, for the other side.
    #[inline(always)]
    pub const fn after(self, square: Square, flips: u64) -> Discs {
        Discs { own: self.other ^ flips, other: self.own ^ flips ^ square.bit() }
    }

    /// Returns the discs as the other side sees them after a pass.
    #[inline(always)]
    pub const fn passed(self) -> Discs {
        Discs { own: self.other, other: self.own }
    }

    /// The disc difference of a finished game, with the empty squares given to the winner.
    #[inline(always)]
    pub const fn final_score(self) -> i32 {
        let lead = self.own.count_ones() as i32 - self.other.count_ones() as i32;
        lead + lead.signum() * self.empty_count() as i32
    }

    /// The legal squares, the opening's placements included.
    #[inline]
    pub fn legal(self) -> u64 {
        if self.free_centre() != 0 { self.free_centre() } else { portable::moves(self.own, self.other) }
    }

    /// The discs that a move flips: none for a placement.
    #[inline]
    pub fn flipped_by(self, square: Square) -> u64 {
        if self.free_centre() != 0 { 0 } else { portable::flips(self.own, self.other, square) }
    }

    /// The position after a move or placement that is known to be legal, for the other side.
    #[inline]
    pub fn played(self, square: Square) -> Discs {
        self.after(square, self.flipped_by(square))
    }

    /// The least of the position's eight images, and the symmetry that gives it.
    #[inline]
    pub fn canonical(self) -> (Discs, u8) {
        (1..8).map(|symmetry| (self.reflected(symmetry), symmetry)).fold((self, 0), Ord::min)
    }

    #[inline]
    pub const fn reflected(self, symmetry: u8) -> Discs {
        Discs { own: reflect(self.own, symmetry), other: reflect(self.other, symmetry) }
    }
}
