//! Matches and tournaments.
//!
//! A request is checked into a [`plan::Plan`], and [`run`] plays the plan's games into a report. On the way,
//! `formats` says who meets whom, the [`journal`] stores each game so that a later run can resume, and
//! `standings` ranks the bots. [`records`] makes the same report from stored games alone.
//!
//! A *round* is two games between one pair of bots, from one opening, with the colours swapped. A *stage* is
//! one set of pairings: a Swiss or a knockout has several, and the other formats have one. Inside this
//! module a bot is known by its *place* in the field, which is its position in the order of entry.

mod changes;
mod contest;
mod draft;
mod footprint;
mod formats;
pub mod journal;
mod openings;
pub mod plan;
mod queue;
pub mod rating_run;
pub mod records;
mod request;
pub mod run;
mod sequential_test;
pub(crate) mod standings;
#[cfg(test)]
mod tests;
mod verify;

pub use contest::Games;
