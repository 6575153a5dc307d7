//! Matches and tournaments.
//!
//! The [`journal`] is the tournament, and `state` works out from it alone where the tournament stands. A request
//! and a journal are checked into a [`Tournament`], whose [`run`] only adds lines to that journal. [`records`]
//! reports on journals without a run. On the way, `formats` says who meets whom, and `standings` ranks the bots.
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
mod ladder;
pub mod league;
mod lineup;
#[cfg(test)]
mod model_test;
mod openings;
pub mod plan;
pub mod players;
mod queue;
pub mod rating_run;
pub mod records;
mod request;
mod resume;
pub mod run;
mod sequential_test;
pub(crate) mod standings;
mod state;
#[cfg(test)]
mod tests;
mod verify;
mod versions;

pub use contest::Games;
pub use resume::Tournament;
