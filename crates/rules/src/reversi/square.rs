//! The 64 squares.

use std::fmt;
use std::str::FromStr;

use crate::game::Refusal;
use crate::game::text::{quote, tidy};

/// A square, written `a1` (top left) to `h8` (bottom right).
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Square(u8);

impl Square {
    /// The square at this index of the board text: a1 is 0, b1 is 1, and h8 is 63.
    #[inline]
    pub const fn from_index(index: usize) -> Option<Square> {
        if index < 64 { Some(Square(index as u8)) } else { None }
    }

    /// The square's index in the board text.
    #[inline(always)]
    pub const fn index(self) -> usize {
        // The mask lets the compiler drop bounds checks on tables of 64.
        (self.0 & 63) as usize
    }

    /// The column, from 0 for `a`.
    #[inline(always)]
    pub const fn column(self) -> usize {
        self.index() % 8
    }

    /// The row, from 0 for `1`.
    #[inline(always)]
    pub const fn row(self) -> usize {
        self.index() / 8
    }

    #[inline(always)]
    #[doc(hidden)]
    pub const fn bit(self) -> u64 {
        1 << self.index()
    }

    /// The lowest square of a set that is not empty.
    #[inline(always)]
    #[doc(hidden)]
    pub const fn first_of(set: u64) -> Square {
        Square(set.trailing_zeros() as u8 & 63)
    }

    /// The square that two characters such as `f5` name.
    #[inline]
    pub(super) fn from_ascii(column: u8, row: u8) -> Option<Square> {
        let (column, row) = (column.to_ascii_lowercase().wrapping_sub(b'a'), row.wrapping_sub(b'1'));
        (column < 8 && row < 8).then(|| Square(row * 8 + column))
    }
}

/// The squares of a bitboard, lowest first.
#[derive(Clone, Copy)]
pub struct Squares(pub u64);

impl Iterator for Squares {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        if self.0 == 0 {
            return None;
        }
        let square = Square::first_of(self.0);
        self.0 &= self.0 - 1;
        Some(square)
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Write::write_char(f, char::from(b'a' + self.0 % 8))?;
        fmt::Write::write_char(f, char::from(b'1' + self.0 / 8))
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Square {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Square, Refusal> {
        let square = match *tidy(text).as_bytes() {
            [column, row] | [column, b' ', row] => Square::from_ascii(column, row),
            _ => None,
        };
        square.ok_or_else(|| Refusal::not_a_move(format!("{} is not a square from a1 to h8.", quote(text))))
    }
}
