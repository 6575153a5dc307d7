//! Go on any square board from 5x5 to 19x19, with territory or area scoring and a confirmation phase.
//!
//! Two passes stop play. Whoever passed first marks the dead chains and says `done`, and the other
//! side says `accept`, which scores the game, or `dispute`, which resumes it.
//!
//! ```
//! use outflank_rules::game::{Record, Setup, Side};
//! use outflank_rules::go::{Go, Move};
//!
//! let mut record = Record::<Go>::from_transcript("(;SZ[9]KM[6.5];B[ee];W[aa])", &Setup::default())?;
//! record.play(Side::Black, Move::Pass)?;
//! record.play(Side::White, Move::Pass)?;
//! record.play(Side::Black, Move::Mark("A9".parse()?))?;
//! record.play(Side::Black, Move::Done)?;
//! record.play(Side::White, Move::Accept)?;
//!
//! let score = record.game().score().expect("the game is counted");
//! assert_eq!((score.totals.black, score.totals.white), (80.0, 5.5));
//! # Ok::<(), outflank_rules::game::Refusal>(())
//! ```

mod benson;
#[doc(hidden)]
pub mod board;
#[doc(hidden)]
pub mod cells;
#[doc(hidden)]
pub mod confirmation;
mod files;
mod illegal;
mod log;
mod move_list;
mod moves;
#[doc(hidden)]
pub mod point;
#[doc(hidden)]
pub mod position;
#[doc(hidden)]
pub mod rule_set;
mod rules;
#[doc(hidden)]
pub mod score;
mod sgf;
mod terms;
mod transcript;

pub use moves::{Action, Move};
pub use point::Point;
pub use position::Go;
pub use score::{Counting, Score};
