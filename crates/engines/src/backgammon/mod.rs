//! The engine: a neural network and a bear-off table, under an expectimax search.

mod bearoff;
pub mod chances;
pub mod features;
pub mod filter;
pub mod lookahead;
pub mod match_equity;
pub mod network;
pub mod plays;
pub mod search;
#[cfg(test)]
mod tests;
pub mod weights;
