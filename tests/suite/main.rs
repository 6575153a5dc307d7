//! The library, the service and the command line, tested from outside.

mod backgammon;
mod checkers;
mod go;
mod released;
mod reversi;
#[cfg(feature = "service")]
mod service;
mod vectors;
