//! Checkers, or English draughts.
//!
//! ```
//! use outflank_rules::checkers::Checkers;
//! use outflank_rules::game::{Game, Record, Setup};
//!
//! let mut record = Record::<Checkers>::from_transcript("1. 11-15 22-18", &Setup::default())?;
//! assert_eq!(record.play_text(None, "9-13").unwrap_err().code, "must_capture");
//! record.play_text(None, "15x22")?;
//! assert_eq!(record.game().counts().white, 11);
//! assert!(record.transcript().ends_with("1. 11-15 22-18 2. 15x22 *\n"));
//! # Ok::<(), outflank_rules::game::Refusal>(())
//! ```

#[doc(hidden)]
pub mod board;
mod fen;
#[doc(hidden)]
pub mod history;
mod illegal;
mod moves;
mod notation;
mod pdn;
mod position;
mod rules;
mod square;
mod state;

pub use moves::Move;
pub use position::Position;
pub use square::{Piece, Square};
pub use state::Checkers;
