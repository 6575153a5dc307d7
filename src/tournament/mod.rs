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
pub(crate) mod journal;
mod knockout;
mod openings;
mod outcome;
mod pairings;
pub(crate) mod plan;
mod queue;
mod ranking;
pub(crate) mod rating;
pub(crate) mod records;
pub(crate) mod run;
mod schedule;
mod sprt;
mod standings;
mod swiss;
mod tally;
#[cfg(test)]
mod tests;
mod verify;

pub(crate) use contest::Games;
pub(crate) use ranking::tiebreak_name;
