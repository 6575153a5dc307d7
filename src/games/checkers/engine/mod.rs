//! The checkers engine: alpha-beta search with a neural evaluation, and a tablebase for small endings.

mod limits;
pub(crate) mod network;
mod ordering;
mod perfect;
mod ranking;
pub(crate) mod root;
pub(crate) mod score;
pub(crate) mod search;
pub(crate) mod tablebase;
#[cfg(test)]
mod tests;
mod transposition;
