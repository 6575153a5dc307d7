//! Reversi, with its historic opening or as Othello.
//!
//! ```
//! use outflank::game::{Game, Record, Setup, Side};
//! use outflank::reversi::{Reversi, Variant};
//!
//! let mut record = Record::<Reversi>::start(&Setup::default().with_variant(Variant::Othello))?;
//! record.play_text(None, "f5")?;
//! assert_eq!(record.game().disc("e5".parse()?), Some(Side::Black));
//! assert_eq!(record.play_text(None, "a1").unwrap_err().code, "no_flip");
//!
//! let copy = Record::<Reversi>::from_events(record.events(), None)?;
//! assert_eq!(copy.transcript(), "f5");
//! assert_eq!(copy.game().counts().black, 4);
//! # Ok::<(), outflank::game::Refusal>(())
//! ```

pub(crate) mod bits;
mod board;
mod dialects;
pub(crate) mod engine;
mod files;
mod fragment;
mod gtp_table;
mod hosted;
mod illegal;
mod log;
mod moves;
mod nboard_engine;
pub(crate) mod perft;
mod picture;
mod position;
pub(crate) mod problem;
mod rules;
pub(crate) mod square;
mod table;
mod transcript;
mod variant;

pub use moves::Move;
pub use position::Reversi;
pub use square::Square;
pub use variant::Variant;
