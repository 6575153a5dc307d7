//! Games with their types erased, so that the operations and the referee are written once.
//!
//! Each trait here has one blanket implementation, over [`Hosted`](crate::game::hosted::Hosted). Moves
//! cross the boundary as text, in the game's notation.

mod kind;
mod position;
mod record;

pub(crate) use kind::{Kind, kind_of};
pub(crate) use position::AnyPosition;
pub(crate) use record::{AnyRecord, BoxedRecord, Decision, ForcedPass, Step};
