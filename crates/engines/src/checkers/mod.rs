//! The checkers engine: alpha-beta search with a neural evaluation, and a tablebase for small endings.

mod limits;
pub mod network;
mod ordering;
mod perfect;
pub(crate) mod perft;
pub mod ranking;
pub mod root;
pub mod score;
pub mod search;
pub mod tablebase;
#[cfg(test)]
mod tests;
mod transposition;
