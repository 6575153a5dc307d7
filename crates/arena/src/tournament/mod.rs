//! Matches and tournaments: the formats, the run, the journal and the statistics.

mod bracket;
mod bradley_terry;
mod changes;
mod contest;
mod draw;
mod elo;
mod estimate;
mod footprint;
#[cfg(test)]
mod format_tests;
pub mod journal;
mod knockout;
mod openings;
mod outcome;
mod pairings;
pub mod plan;
mod queue;
mod ranking;
pub mod rating;
pub mod records;
pub mod run;
mod schedule;
mod sprt;
mod standings;
mod swiss;
mod tally;
#[cfg(test)]
mod tests;
mod verify;

pub use contest::Games;
pub(crate) use ranking::tiebreak_name;
