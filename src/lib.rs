//! The rules, notations and event logs of board games, as the Outflank service plays and referees them.
//!
//! Each game is a module, and [`game::Record`] keeps any of them from start to end. With
//! `default-features = false`, the package is these modules alone, with no engine and no HTTP stack.

#[cfg(feature = "service")]
mod cli;
#[cfg(any(fuzzing, all(test, feature = "service")))]
#[doc(hidden)]
pub mod fuzz;
#[cfg(feature = "service")]
mod http;
#[cfg(feature = "service")]
mod ops;

#[cfg(feature = "service")]
#[doc(hidden)]
pub use cli::main as run_command_line;
#[doc(inline)]
pub use outflank_rules::{backgammon, checkers, game, go, reversi};
