//! The Reversi engine.
//!
//! `player` takes a request, and `search` deepens iteratively from the `root`. An iteration is a
//! `midgame` search that ends in the evaluation (`patterns`, `network`), or a search to the end of
//! the game: `endgame`, then `shallow`, then `last`. Both kinds prune by `probcut`'s statistics, and
//! `tuning` has their constants.

mod abdada;
mod batch;
mod blend;
pub mod book;
mod endgame;
mod endgame_cache;
mod history;
pub mod iteration;
pub mod kernels;
mod last;
mod levels;
mod midgame;
pub mod model;
mod move_list;
pub(crate) mod names;
pub mod network;
mod node;
pub mod pace;
pub mod patterns;
pub mod perft;
mod player;
pub mod probcut;
pub mod problem;
mod pruning;
pub mod root;
pub mod score;
pub mod search;
mod searcher;
mod shallow;
pub mod solver;
pub mod table;
#[cfg(test)]
mod tests;
pub mod tuning;
