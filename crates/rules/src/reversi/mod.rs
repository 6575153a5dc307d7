//! Reversi, with its historic opening or as Othello.
//!
//! ```
//! use outflank_rules::game::{Game, Record, Setup, Side};
//! use outflank_rules::reversi::{Reversi, Variant};
//!
//! let mut record = Record::<Reversi>::start(&Setup::default().with_variant(Variant::Othello))?;
//! record.play_text(None, "f5")?;
//! assert_eq!(record.game().disc("e5".parse()?), Some(Side::Black));
//! assert_eq!(record.play_text(None, "a1").unwrap_err().code, "no_flip");
//!
//! let copy = Record::<Reversi>::from_events(record.events(), None)?;
//! assert_eq!(copy.transcript(), "f5");
//! assert_eq!(copy.game().counts().black, 4);
//! # Ok::<(), outflank_rules::game::Refusal>(())
//! ```

#[doc(hidden)]
pub mod bits;
#[doc(hidden)]
pub mod board;
mod claim;
mod files;
mod illegal;
mod log;
mod moves;
mod position;
mod rules;
#[doc(hidden)]
pub mod square;
mod transcript;
mod variant;
mod wthor;

pub use moves::Move;
pub use position::Reversi;
pub use square::Square;
pub use variant::Variant;
