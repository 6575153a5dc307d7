//! The catalog: the one place that lists the games.

pub mod backgammon;
pub mod checkers;
pub mod go;
pub mod reversi;
