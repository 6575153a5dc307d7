//! Who plays whom, and in what order, in a round robin, a gauntlet, a Swiss or a knockout.
//!
//! The [`pairer`] is the way in. It has [`swiss`] or [`knockout`] pair each stage, respects the [`pairings`]
//! that earlier runs have stored, and lays a stage's games out as a [`schedule`].

mod bracket;
mod knockout;
pub(super) mod pairer;
pub(super) mod pairings;
pub(super) mod schedule;
mod swiss;
#[cfg(test)]
mod tests;
