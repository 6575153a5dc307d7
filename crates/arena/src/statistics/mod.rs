//! The statistics of match results, as functions of numbers. Nothing here knows of moves, bots or JSON.
//!
//! - [`evidence`] weighs a pair's rounds, where some repeat others.
//! - [`elo`] estimates one player's lead on another.
//! - [`bradley_terry`] rates a whole field together.
//! - [`posterior`] rates one player against opponents whose ratings are known.
//! - [`sprt`] decides between two hypotheses about a lead.

pub(crate) mod bradley_terry;
pub(crate) mod elo;
pub(crate) mod evidence;
pub(crate) mod placing;
pub(crate) mod posterior;
#[cfg(test)]
mod simulations;
pub(crate) mod sprt;
