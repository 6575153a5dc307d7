//! Sets of cells.
//!
//! A cell numbers a point as the event log does: row by row from the top left, on a board with a
//! border one point wide. The neighbours of a point are thus at ±1 and ± the stride.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use crate::game::rng::mix;

/// Enough for the cells of the largest board.
const WORDS: usize = 7;

/// A set of cells on a board of any size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cells([u64; WORDS]);

impl Cells {
    pub const NONE: Self = Cells([0; WORDS]);

    #[inline]
    pub const fn only(cell: usize) -> Self {
        Self::NONE.with(cell)
    }

    /// Returns this set with `cell` added.
    #[inline]
    pub const fn with(mut self, cell: usize) -> Self {
        self.insert(cell);
        self
    }

    #[inline]
    pub fn contains(&self, cell: usize) -> bool {
        self.0.get(cell / 64).is_some_and(|word| word >> (cell % 64) & 1 == 1)
    }

    #[inline]
    pub const fn insert(&mut self, cell: usize) {
        self.0[cell / 64] |= 1 << (cell % 64);
    }

    #[inline]
    pub fn remove(&mut self, cell: usize) {
        self.0[cell / 64] &= !(1 << (cell % 64));
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    #[inline]
    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    #[inline]
    pub fn len(&self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    /// Whether there are two cells or more, which is quicker to tell than their number.
    #[inline]
    pub fn has_several(&self) -> bool {
        let occupied_words = self.0.iter().filter(|&&word| word != 0).count();
        let beyond_lowest_bits = self.0.iter().fold(0, |rest, word| rest | word & word.wrapping_sub(1));
        (occupied_words > 1) | (beyond_lowest_bits != 0)
    }

    /// The lowest cell.
    #[inline]
    pub fn first(&self) -> Option<usize> {
        // A mask of the words that are not empty finds the first of them without a branch.
        let occupied = (0..WORDS).fold(0_u32, |mask, index| mask | u32::from(self.0[index] != 0) << index);
        let index = occupied.trailing_zeros() as usize;
        self.0.get(index).map(|word| 64 * index + word.trailing_zeros() as usize)
    }

    /// The cells, lowest first.
    #[inline]
    pub fn iter(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || self.first().inspect(|&cell| self.remove(cell)))
    }

    pub(crate) fn to_vec(self) -> Vec<usize> {
        self.iter().collect()
    }

    /// These cells and their neighbours, those on the border included: a shift each way, with the carries
    /// between words.
    pub(crate) fn dilate(self, stride: usize) -> Self {
        Cells(std::array::from_fn(|index| {
            let word = self.0[index];
            let below = if index > 0 { self.0[index - 1] } else { 0 };
            let above = self.0.get(index + 1).copied().unwrap_or(0);
            let by = |step: usize| word << step | below >> (64 - step) | word >> step | above << (64 - step);
            word | by(1) | by(stride)
        }))
    }

    /// Folds the set into a hash.
    pub(crate) fn hash_into(&self, hash: u64) -> u64 {
        self.0.iter().fold(hash, |hash, &word| mix(hash ^ word))
    }

    #[inline]
    fn combine(self, other: Self, words: impl Fn(u64, u64) -> u64) -> Self {
        Cells(std::array::from_fn(|index| words(self.0[index], other.0[index])))
    }
}

impl BitOr for Cells {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        self.combine(other, |a, b| a | b)
    }
}

impl BitOrAssign for Cells {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl BitAnd for Cells {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        self.combine(other, |a, b| a & b)
    }
}

impl Sub for Cells {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.combine(other, |a, b| a & !b)
    }
}

impl FromIterator<usize> for Cells {
    fn from_iter<I: IntoIterator<Item = usize>>(cells: I) -> Self {
        let mut set = Self::NONE;
        cells.into_iter().for_each(|cell| set.insert(cell));
        set
    }
}

/// The union of some sets.
impl FromIterator<Cells> for Cells {
    fn from_iter<I: IntoIterator<Item = Self>>(sets: I) -> Self {
        sets.into_iter().fold(Self::NONE, BitOr::bitor)
    }
}
