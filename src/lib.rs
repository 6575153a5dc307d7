//! The rules, notations and event logs of board games, as the Outflank service plays and referees them.
//!
//! Each game is a module, and [`game::Record`] keeps any of them from start to end.

// Every type in a public signature has a page in the docs.
#![warn(unnameable_types)]
// The engines and pictures are reached only through the service.
#![cfg_attr(not(feature = "service"), allow(dead_code, unused_imports))]

#[cfg(feature = "service")]
mod cli;
mod compute;
#[cfg(feature = "service")]
mod files;
#[cfg(any(fuzzing, all(test, feature = "service")))]
#[doc(hidden)]
pub mod fuzz;
pub mod game;
mod games;
#[cfg(feature = "service")]
mod http;
#[cfg(feature = "service")]
mod ops;
#[cfg(feature = "service")]
mod pool;
#[cfg(feature = "service")]
mod referee;
#[cfg(feature = "service")]
mod report;
#[cfg(feature = "service")]
mod tournament;
#[cfg(feature = "train")]
#[doc(hidden)]
pub mod train;
#[cfg(feature = "service")]
mod wire;

#[cfg(feature = "service")]
#[doc(hidden)]
pub use cli::main as run_command_line;
pub use games::{backgammon, checkers, go, reversi};
