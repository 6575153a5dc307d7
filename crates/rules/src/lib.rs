//! The rules, notations and event logs of board games, as the Outflank service plays and referees them.
//!
//! Each game is a module, and [`game::Record`] keeps any of them from start to end. The crate has no engine,
//! and reads no file or clock. The `outflank` package exports the same modules.
//!
//! An item that is hidden from these pages is for Outflank's other crates, and may change in any release.

#![warn(missing_docs)]

pub mod backgammon;
pub mod checkers;
#[cfg(feature = "encodings")]
#[doc(hidden)]
pub mod encoding;
pub mod game;
pub mod go;
pub mod reversi;
