//! A move, as the squares that its piece stands on.

use std::fmt;

use super::board::Action;
use super::square::Square;
use crate::game::Side;

/// A piece's jumps all pass over one set of nine inner squares.
pub(super) const MAX_PATH: usize = 10;

/// A step, a whole sequence of jumps, or the host's ruling of a draw. `Display` gives its notation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    squares: [Square; MAX_PATH],
    length: u8,
}

impl Move {
    /// The players' agreement to a draw, which the host records. It is never listed as legal.
    pub const DRAW: Move = Move { squares: [Square::new(1).unwrap(); MAX_PATH], length: 0 };

    #[doc(hidden)]
    pub fn of(action: Action, mover: Side) -> Move {
        let mut made = Move::DRAW;
        for (square, bit) in made.squares.iter_mut().zip(action.path()) {
            *square = Square::from_bit(bit, mover);
            made.length += 1;
        }
        made
    }

    /// The squares that the piece stands on, from first to last. A draw has none.
    pub fn path(&self) -> &[Square] {
        &self.squares[..usize::from(self.length)]
    }

    /// Whether it captures.
    pub fn is_jump(&self) -> bool {
        matches!(self.path(), [from, next, ..] if from.is_steps_from(*next, 2))
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((from, landings)) = self.path().split_first() else { return f.write_str("draw") };
        let separator = if self.is_jump() { 'x' } else { '-' };
        write!(f, "{from}")?;
        landings.iter().try_for_each(|square| write!(f, "{separator}{square}"))
    }
}
