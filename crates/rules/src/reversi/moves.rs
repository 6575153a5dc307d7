//! A move, and its notation.

use std::fmt;
use std::str::FromStr;

use super::square::Square;
use crate::game::Refusal;
use crate::game::text::tidy;

/// What a player may try.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// Puts a disc on a square.
    Place(Square),
    /// Never legal, since a side with no move loses its turn automatically.
    Pass,
}

impl Move {
    /// The square, unless it is a pass.
    pub fn square(self) -> Option<Square> {
        match self {
            Move::Place(square) => Some(square),
            Move::Pass => None,
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Move::Place(square) => square.fmt(f),
            Move::Pass => f.write_str("pass"),
        }
    }
}

impl FromStr for Move {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Move, Refusal> {
        let is_pass = ["pass", "pa", "--"].iter().any(|word| tidy(text).eq_ignore_ascii_case(word));
        if is_pass { Ok(Move::Pass) } else { text.parse().map(Move::Place) }
    }
}
