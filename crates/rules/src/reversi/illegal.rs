//! The ways in which a move can break the rules of Reversi.

use crate::game::Cause;

pub(super) const HAS_MOVE: Cause = Cause::Rule("has_move");
pub(super) const NOT_CENTRE: Cause = Cause::Rule("not_centre");
pub(super) const SQUARE_TAKEN: Cause = Cause::Rule("square_taken");
pub(super) const NO_FLIP: Cause = Cause::Rule("no_flip");

pub(super) const ALL: &[Cause] = &[HAS_MOVE, NOT_CENTRE, SQUARE_TAKEN, NO_FLIP];
