//! The Reversi engine.
//!
//! `player` takes a request, and `search` deepens iteratively from the `root`. An iteration is a
//! `midgame` search that ends in the evaluation (`patterns`, `network`), or a search to the end of
//! the game: `endgame`, then `shallow`, then `last`. Both kinds prune by `probcut`.

mod abdada;
pub(crate) mod book;
mod endgame;
mod endgame_cache;
pub(crate) mod iteration;
mod last;
mod levels;
mod midgame;
pub(crate) mod model;
mod move_list;
pub(crate) mod network;
mod node;
pub(crate) mod patterns;
mod player;
pub(crate) mod probcut;
pub(crate) mod root;
pub(crate) mod score;
pub(crate) mod search;
mod searcher;
mod shallow;
pub(crate) mod solver;
pub(crate) mod table;
#[cfg(test)]
mod tests;
