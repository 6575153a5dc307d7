//! Matches and tournaments: the schedule, the run, the journal and the statistics.

mod bradley_terry;
mod elo;
pub(crate) mod journal;
mod openings;
pub(crate) mod plan;
pub(crate) mod run;
mod schedule;
mod sprt;
mod standings;
mod tally;
#[cfg(test)]
mod tests;
mod verify;
