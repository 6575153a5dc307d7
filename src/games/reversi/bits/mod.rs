//! Bitboards: bit `i` is the square at index `i` of the board text.
//!
//! Move generation has a [`Kernel`] for each instruction set. They all give the same results.

#[cfg(target_arch = "x86_64")]
pub(crate) mod avx2;
#[cfg(target_arch = "x86_64")]
pub(crate) mod avx512;
mod lines;
pub(crate) mod portable;
#[cfg(test)]
mod tests;

pub(crate) use lines::{count_last_flips, stable_discs};

use super::square::Square;

pub(crate) const CENTRE: u64 = 0x0000_0018_1800_0000;
pub(crate) const CORNERS: u64 = 0x8100_0000_0000_0081;
/// The squares that touch a corner, beside it or diagonally.
pub(crate) const NEXT_TO_CORNERS: u64 = 0x42c3_0000_0000_c342;
/// Every square but those of columns a and h.
const INNER_COLUMNS: u64 = 0x7e7e_7e7e_7e7e_7e7e;

/// A position as the side to move sees it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Discs {
    pub own: u64,
    pub other: u64,
}

impl Discs {
    /// The start of Othello, for Black.
    pub(crate) const OTHELLO: Discs = Discs { own: 0x0000_0008_1000_0000, other: 0x0000_0010_0800_0000 };

    #[inline(always)]
    pub(crate) const fn empty(self) -> u64 {
        !(self.own | self.other)
    }

    #[inline(always)]
    pub(crate) const fn empty_count(self) -> u32 {
        self.empty().count_ones()
    }

    /// The centre squares that have to be filled before any disc can flip.
    #[inline(always)]
    pub(crate) const fn free_centre(self) -> u64 {
        self.empty() & CENTRE
    }

    /// The position after a move that is known to be legal, for the other side.
    #[inline(always)]
    pub(crate) const fn after(self, square: Square, flips: u64) -> Discs {
        Discs { own: self.other ^ flips, other: self.own ^ flips ^ square.bit() }
    }

    /// The same discs, for the other side.
    #[inline(always)]
    pub(crate) const fn passed(self) -> Discs {
        Discs { own: self.other, other: self.own }
    }

    /// The disc difference of a finished game, with the empty squares given to the winner.
    #[inline(always)]
    pub(crate) const fn final_score(self) -> i32 {
        let lead = self.own.count_ones() as i32 - self.other.count_ones() as i32;
        lead + lead.signum() * self.empty_count() as i32
    }

    /// The legal squares, the opening's placements included.
    pub(crate) fn legal(self) -> u64 {
        if self.free_centre() != 0 { self.free_centre() } else { portable::Portable.moves(self) }
    }

    /// The discs that a move flips: none for a placement.
    pub(crate) fn flipped_by(self, square: Square) -> u64 {
        if self.free_centre() != 0 { 0 } else { portable::Portable.flips(self, square) }
    }

    /// The position after a move or placement that is known to be legal, for the other side.
    pub(crate) fn played(self, square: Square) -> Discs {
        self.after(square, self.flipped_by(square))
    }

    /// The least of the position's eight images, and the symmetry that gives it.
    pub(crate) fn canonical(self) -> (Discs, u8) {
        let image =
            |symmetry| Discs { own: reflect(self.own, symmetry), other: reflect(self.other, symmetry) };
        (1..8).map(|symmetry| (image(symmetry), symmetry)).fold((self, 0), Ord::min)
    }
}

/// One of the board's eight symmetries, numbered from 0 for the identity.
pub(crate) const fn reflect(mut set: u64, symmetry: u8) -> u64 {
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

/// Move generation on one instruction set. A value of the type proves that the processor has it.
pub(crate) trait Kernel: Copy + Send + Sync {
    /// Runs `work` in a function that is compiled for this instruction set. Only code that is
    /// inlined into `work` gains, so each recursive function of a search wraps its body in this.
    fn enable<R>(self, work: impl FnOnce() -> R) -> R;

    /// The empty squares on which the side to move would flip a disc.
    fn moves(self, discs: Discs) -> u64;

    /// The discs that a move on an empty square flips.
    fn flips(self, discs: Discs, square: Square) -> u64;
}

/// A kernel that this processor can run.
#[derive(Clone, Copy, Debug)]
pub(crate) enum InstructionSet {
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    Portable,
}

impl InstructionSet {
    /// Fastest first.
    pub(crate) fn available() -> Vec<InstructionSet> {
        let sets = [
            #[cfg(target_arch = "x86_64")]
            avx512::Avx512::detect().map(InstructionSet::Avx512),
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(InstructionSet::Avx2),
            Some(InstructionSet::Portable),
        ];
        sets.into_iter().flatten().collect()
    }

    pub(crate) fn best() -> InstructionSet {
        InstructionSet::available()[0]
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512(_) => "avx512",
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2(_) => "avx2",
            InstructionSet::Portable => "portable",
        }
    }
}

/// Evaluates `$work` with `$kernel` bound to an instruction set's [`Kernel`].
macro_rules! with_kernel {
    ($set:expr, |$kernel:ident| $work:expr) => {
        match $set {
            #[cfg(target_arch = "x86_64")]
            $crate::games::reversi::bits::InstructionSet::Avx512($kernel) => $work,
            #[cfg(target_arch = "x86_64")]
            $crate::games::reversi::bits::InstructionSet::Avx2($kernel) => $work,
            $crate::games::reversi::bits::InstructionSet::Portable => {
                let $kernel = $crate::games::reversi::bits::portable::Portable;
                $work
            }
        }
    };
}
pub(crate) use with_kernel;

/// Compiles `$body` for `$kernel`'s instruction set: see [`Kernel::enable`].
macro_rules! compiled_for {
    ($kernel:expr, $body:expr) => {
        $kernel.enable(
            #[inline(always)]
            move || $body,
        )
    };
}
pub(crate) use compiled_for;
