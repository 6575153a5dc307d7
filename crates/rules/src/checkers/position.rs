//! The pieces and the side to move.

use super::board::{Action, Board};
use super::{Move, Piece, Square};
use crate::game::Side;

/// The pieces and the side to move, with no history. `Display` gives its FEN.
///
/// ```
/// use outflank_rules::checkers::{Piece, Position, Square};
/// use outflank_rules::game::Side;
///
/// let position = Position::from_fen("W:BK7:W21-23")?;
/// assert_eq!(position.to_string(), "W:W21,22,23:BK7");
/// assert_eq!(position.piece_at(Square::new(7).unwrap()), Some(Piece::King(Side::Black)));
/// assert_eq!((position.men(Side::White), position.kings(Side::White)), (3, 0));
/// assert_eq!(position.to_array()[21], -1);
/// # Ok::<(), outflank_rules::game::Refusal>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    #[doc(hidden)]
    pub board: Board,
    #[doc(hidden)]
    pub turn: Side,
}

impl Position {
    /// Black on 1 to 12 and to move, White on 21 to 32.
    pub const START: Position = Position { board: Board::START, turn: Side::Black };

    pub(super) fn empty(turn: Side) -> Position {
        Position { board: Board { own: 0, foe: 0, kings: 0 }, turn }
    }

    /// Puts a piece on an empty square.
    pub(super) fn put(&mut self, square: Square, piece: Piece) {
        let bit = 1 << square.bit(self.turn);
        let pieces = if piece.side() == self.turn { &mut self.board.own } else { &mut self.board.foe };
        *pieces |= bit;
        if piece.is_king() {
            self.board.kings |= bit;
        }
    }

    /// Turns the board half round, and exchanges the colours.
    pub(super) fn turned(self) -> Position {
        // The board is stored as the side to move sees it, which does not change.
        Position { turn: !self.turn, ..self }
    }

    /// The side to move.
    pub fn turn(&self) -> Side {
        self.turn
    }

    /// What stands on a square.
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        let bit = 1 << square.bit(self.turn);
        let side = Side::BOTH.into_iter().find(|&side| self.bits_of(side) & bit != 0)?;
        Some(if self.board.kings & bit != 0 { Piece::King(side) } else { Piece::Man(side) })
    }

    /// A side's pieces, by ascending square.
    pub fn pieces(&self, side: Side) -> impl Iterator<Item = (Square, Piece)> + use<> {
        let position = *self;
        let all = Square::all().filter_map(move |square| Some((square, position.piece_at(square)?)));
        all.filter(move |(_, piece)| piece.side() == side)
    }

    /// How many men a side has.
    pub fn men(&self, side: Side) -> u32 {
        (self.bits_of(side) & !self.board.kings).count_ones()
    }

    /// How many kings a side has.
    pub fn kings(&self, side: Side) -> u32 {
        (self.bits_of(side) & self.board.kings).count_ones()
    }

    /// The pieces by square number: 1 for a black man, 2 for a black king, -1 and -2 for White's, and
    /// 0 for none. Index 0 is unused.
    pub fn to_array(&self) -> [i8; 33] {
        let mut array = [0; 33];
        for (side, sign) in [(Side::Black, 1), (Side::White, -1)] {
            for (square, piece) in self.pieces(side) {
                array[usize::from(square.number())] = sign * (1 + i8::from(piece.is_king()));
            }
        }
        array
    }

    /// The legal moves, in the order of their squares.
    pub fn legal(&self) -> Vec<Move> {
        let mut moves = Vec::new();
        self.board.for_each_action(|action| moves.push(Move::of(action, self.turn)));
        moves.sort_unstable_by(|a, b| a.path().cmp(b.path()));
        moves
    }

    /// The action that makes a move, if the move is legal.
    pub(super) fn action_of(&self, chosen: &Move) -> Option<Action> {
        self.board.actions().into_iter().find(|&action| Move::of(action, self.turn) == *chosen)
    }

    fn bits_of(&self, side: Side) -> u32 {
        if side == self.turn { self.board.own } else { self.board.foe }
    }
}
