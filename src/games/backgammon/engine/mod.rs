//! The engine: a neural network and a bear-off table, under an expectimax search.

mod bearoff;
pub(crate) mod chances;
pub(crate) mod features;
pub(crate) mod filter;
pub(crate) mod lookahead;
pub(crate) mod network;
pub(crate) mod plays;
mod search;
#[cfg(test)]
mod tests;
pub(crate) mod weights;
