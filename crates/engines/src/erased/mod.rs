//! Games with their types erased, so that the operations and the referee are written once.
//!
//! Each trait here has one blanket implementation, over every [`Playable`] game. Moves cross the boundary as
//! text, in the game's notation.

mod game_type;
mod position;
mod record;

pub use game_type::{AnyRules, CatalogEntry, GameType, OpeningNamer, Openings, Playable, Probe};
pub use position::AnyPosition;
pub use record::{AnyRecord, BoxedRecord, Decision, ForcedPass, Step, Tallies};
