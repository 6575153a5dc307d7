//! The rules, notations and event logs of board games, as the Outflank service plays and referees them.
//!
//! Each game is a module, and [`game::Record`] keeps any of them from start to end.

// The engines and pictures are reached only through the service.
#![cfg_attr(not(feature = "service"), allow(dead_code))]

pub mod game;
mod games;
#[cfg(feature = "train")]
#[doc(hidden)]
pub mod train;

pub use games::{backgammon, checkers, go, reversi};
