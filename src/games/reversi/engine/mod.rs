//! The Reversi engine.
//!
//! `player` takes a request and `deepen` plans its passes over the `root`. A pass is a `midgame`
//! search that ends in the trained evaluation (`patterns`, `weights`, `probcut`), or a search to
//! the end of the game: `endgame`, then `shallow`, then `last`.

pub(crate) mod book;
pub(crate) mod deepen;
mod endgame;
mod knowledge;
mod last;
mod levels;
mod midgame;
mod move_list;
pub(crate) mod pages;
pub(crate) mod patterns;
mod player;
pub(crate) mod probcut;
pub(crate) mod root;
pub(crate) mod searcher;
mod shallow;
pub(crate) mod solver;
pub(crate) mod table;
#[cfg(test)]
mod tests;
pub(crate) mod weights;

pub(crate) use knowledge::Knowledge;

/// One disc, in the units of the evaluation.
pub(crate) const DISC: i32 = 128;
/// Beyond every score.
const INFINITY: i32 = 65 * DISC;
