//! The statistics of match results, as functions of numbers. Nothing here knows of games, bots or JSON.
//!
//! - [`elo`] estimates one player's lead on another.
//! - [`bradley_terry`] rates a whole field together.
//! - [`posterior`] rates one player against opponents whose ratings are known.
//! - [`sprt`] decides between two hypotheses about a lead.

pub(crate) mod bradley_terry;
pub(crate) mod elo;
pub(crate) mod posterior;
pub(crate) mod sprt;
