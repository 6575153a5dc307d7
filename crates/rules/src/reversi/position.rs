//! A position, and which moves it allows.

use super::bits::{CENTRE, Discs};
use super::board::Board;
use super::square::{Square, Squares};
use super::{Move, Variant, illegal};
use crate::game::rules::check_turn;
use crate::game::{Refusal, Side};

/// A Reversi position. Unless the game is over, the side to move has a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reversi {
    pub(super) board: Board,
    pub(super) turn: Option<Side>,
    pub(super) variant: Variant,
}

impl Reversi {
    /// `asked` gets the turn if it can move.
    pub(super) fn new(board: Board, asked: Side, variant: Variant) -> Reversi {
        let turn = [asked, !asked].into_iter().find(|&side| board.seen_by(side).legal() != 0);
        Reversi { board, turn, variant }
    }

    /// Whose disc is on a square.
    pub fn disc(&self, square: Square) -> Option<Side> {
        self.board.disc(square)
    }

    /// The game's variant.
    pub fn variant(&self) -> Variant {
        self.variant
    }

    /// The discs that the side to move would flip by playing on `square`.
    pub fn flips(&self, square: Square) -> Vec<Square> {
        let discs = self.discs();
        let is_legal = discs.legal() & square.bit() != 0;
        if is_legal { Squares(discs.flipped_by(square)).collect() } else { Vec::new() }
    }

    /// The position as the side to move sees it.
    #[doc(hidden)]
    pub fn discs(&self) -> Discs {
        self.board.seen_by(self.turn.unwrap_or(Side::Black))
    }

    pub(super) fn check_move(&self, side: Side, chosen: Move) -> Result<Square, Refusal> {
        check_turn(side, self.turn.ok_or_else(Refusal::game_over)?)?;

        let discs = self.discs();
        let refuse = |cause, detail: String| Err(Refusal::new(cause, detail));
        match chosen {
            Move::Pass => refuse(illegal::HAS_MOVE, format!("There is a move for {side}, who may not pass.")),
            Move::Place(square) if discs.legal() & square.bit() != 0 => Ok(square),
            Move::Place(square) if discs.free_centre() != 0 && square.bit() & CENTRE == 0 => refuse(
                illegal::NOT_CENTRE,
                format!("The centre is filled first, and {square} is not d4, e4, d5 or e5."),
            ),
            Move::Place(square) if self.disc(square).is_some() => {
                refuse(illegal::SQUARE_TAKEN, format!("There is a disc on {square} already."))
            }
            Move::Place(square) => {
                refuse(illegal::NO_FLIP, format!("A {side} disc on {square} would flip nothing."))
            }
        }
    }
}
