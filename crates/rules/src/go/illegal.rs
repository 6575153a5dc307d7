//! The ways in which a move can break the rules of Go.

use crate::game::Cause;

pub(super) const OFF_BOARD: Cause = Cause::Rule("off_board");
pub(super) const POINT_TAKEN: Cause = Cause::Rule("point_taken");
pub(super) const IS_KO: Cause = Cause::Rule("is_ko");
pub(super) const IS_SUICIDE: Cause = Cause::Rule("is_suicide");
pub(super) const IS_REPEAT: Cause = Cause::Rule("is_repeat");
pub(super) const NOT_MARKING: Cause = Cause::Rule("not_marking");
pub(super) const STILL_MARKING: Cause = Cause::Rule("still_marking");
pub(super) const NOT_A_CHAIN: Cause = Cause::Rule("not_a_chain");
pub(super) const ALIVE_CHAIN: Cause = Cause::Rule("alive_chain");

pub(super) const ALL: &[Cause] = &[
    OFF_BOARD,
    POINT_TAKEN,
    IS_KO,
    IS_SUICIDE,
    IS_REPEAT,
    NOT_MARKING,
    STILL_MARKING,
    NOT_A_CHAIN,
    ALIVE_CHAIN,
];
