//! The ways in which a move can break the rules of checkers.

use crate::game::Cause;

pub(super) const NOT_YOUR_PIECE: Cause = Cause::Rule("not_your_piece");
pub(super) const OCCUPIED: Cause = Cause::Rule("occupied");
pub(super) const WRONG_DIRECTION: Cause = Cause::Rule("wrong_direction");
pub(super) const MUST_CAPTURE: Cause = Cause::Rule("must_capture");

pub(super) const ALL: &[Cause] = &[NOT_YOUR_PIECE, OCCUPIED, WRONG_DIRECTION, MUST_CAPTURE];
