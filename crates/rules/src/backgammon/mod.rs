//! Backgammon without the cube, with dice that anyone can verify.
//!
//! A move is a whole [`Turn`]. A game with a seed rolls its own [`Dice`], and its transcript lets
//! anyone check them:
//!
//! ```
//! use outflank_rules::backgammon::Backgammon;
//! use outflank_rules::game::{Game, Record, Setup, Side};
//!
//! let mut record = Record::<Backgammon>::start(&Setup::default().with_seed([0; 32].into()))?;
//! assert_eq!((record.turn(), record.game().dice()), (Some(Side::Black), Some([6, 3])));
//! record.play_text(None, "24/15")?;
//! assert!(record.transcript().ends_with("1. black 63: 24/18 18/15\n"));
//!
//! let forged = record.transcript().replace("63: 24/18 18/15", "31: 8/5 6/5");
//! assert!(Record::<Backgammon>::from_transcript(&forged, &Setup::default()).is_err());
//! # Ok::<(), outflank_rules::game::Refusal>(())
//! ```
//!
//! A game without one is given each roll:
//!
//! ```
//! # use outflank_rules::backgammon::Backgammon;
//! # use outflank_rules::game::{Game, Record, Setup, Side};
//! let mut record = Record::<Backgammon>::start(&Setup::from_board("4HPwATDgc/ABMA", Side::White))?;
//! record.give_dice([3, 1])?;
//! assert_eq!(record.legal().len(), 16);
//! record.play_text(None, "8/5 6/5")?;
//! assert_eq!(record.game().position_id(), "sGfwATDgc/ABMA");
//! # Ok::<(), outflank_rules::game::Refusal>(())
//! ```

mod board;
mod diagram;
mod dice;
mod files;
mod listing;
mod mat;
mod mat_export;
mod notation;
#[doc(hidden)]
pub mod position;
mod rules;
mod sgf;
mod state;
mod transcript;
#[doc(hidden)]
pub mod turn;

pub use dice::{Dice, Opening};
pub use state::Backgammon;
pub use turn::{Step, Turn};
