//! The 32 dark squares, and what can stand on them.

use std::fmt;

use super::board::{bit_at, column_of, row_of};
use crate::game::Side;

/// A dark square, numbered from 1 (b8, at the top left) to 32 (g1).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Square(u8);

impl Square {
    /// The square with this number, if it is from 1 to 32.
    pub const fn new(number: u8) -> Option<Square> {
        if matches!(number, 1..=32) { Some(Square(number)) } else { None }
    }

    /// Every square, in ascending order.
    pub fn all() -> impl Iterator<Item = Square> {
        (1..=32).map(Square)
    }

    /// Its number, from 1 to 32.
    pub const fn number(self) -> u8 {
        self.0
    }

    /// Its row, from 0 at the top, where Black starts.
    pub const fn row(self) -> u8 {
        (self.0 - 1) / 4
    }

    /// Its column, from 0 at the left.
    pub const fn column(self) -> u8 {
        (self.0 - 1) % 4 * 2 + 1 - self.row() % 2
    }

    fn at(row: u8, column: u8) -> Square {
        Square(4 * row + column / 2 + 1)
    }

    /// Reads a number, such as `11`.
    pub(super) fn from_number(text: &str) -> Option<Square> {
        // `parse` alone would take a sign.
        let is_digits = text.bytes().all(|byte| byte.is_ascii_digit());
        if is_digits { Square::new(text.parse().ok()?) } else { None }
    }

    /// Reads an algebraic name, such as `f6`.
    pub(super) fn from_algebraic(text: &str) -> Option<Square> {
        let &[file @ b'a'..=b'h', rank @ b'1'..=b'8'] = text.to_ascii_lowercase().as_bytes() else {
            return None;
        };
        let (row, column) = (b'8' - rank, file - b'a');
        ((row + column) % 2 == 1).then(|| Square::at(row, column))
    }

    /// Reads a number or an algebraic name.
    pub(super) fn read(text: &str) -> Option<Square> {
        Square::from_number(text).or_else(|| Square::from_algebraic(text))
    }

    /// Returns this square as it is numbered on a board that is turned half round.
    pub(super) fn turned(self) -> Square {
        Square(33 - self.0)
    }

    /// Whether `other` is so many steps away along a diagonal.
    pub(super) fn is_steps_from(self, other: Square, steps: u8) -> bool {
        self.row().abs_diff(other.row()) == steps && self.column().abs_diff(other.column()) == steps
    }

    /// Its bit on a board that `viewer` sees.
    pub(super) fn bit(self, viewer: Side) -> u8 {
        as_seen_by(viewer, bit_at(self.row(), self.column()))
    }

    pub(super) fn from_bit(bit: u8, viewer: Side) -> Square {
        let bit = as_seen_by(viewer, bit);
        Square::at(row_of(bit), column_of(bit))
    }
}

/// Converts between Black's bits and the viewer's, either way.
fn as_seen_by(viewer: Side, bit: u8) -> u8 {
    if viewer == Side::Black { bit } else { 31 - bit }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// What stands on a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Piece {
    /// A man of this side, which moves forwards only.
    Man(Side),
    /// A king of this side.
    King(Side),
}

impl Piece {
    /// Whose it is.
    pub const fn side(self) -> Side {
        let (Piece::Man(side) | Piece::King(side)) = self;
        side
    }

    /// Whether it has been crowned.
    pub const fn is_king(self) -> bool {
        matches!(self, Piece::King(_))
    }
}
