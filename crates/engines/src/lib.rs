//! An engine for each game, the line protocols that engines speak, and the catalog of games.
//!
//! Everything above this crate reaches a game through the [`catalog`], with its type [`erased`].

pub mod backgammon;
pub mod calibration;
pub mod catalog;
pub mod checkers;
pub mod choice;
pub mod clock;
pub mod engine;
pub mod erased;
pub mod go;
pub mod protocols;
pub mod reversi;
pub mod scale;
pub mod strength;
pub mod tuning;

/// This changes with any change to the engines' code or weights.
pub const DIGEST: &str = env!("ENGINES_DIGEST");
