//! Matches and tournaments: the schedule, the run, the journal and the statistics.

mod bradley_terry;
mod changes;
mod elo;
mod footprint;
pub(crate) mod journal;
mod openings;
pub(crate) mod plan;
mod queue;
pub(crate) mod run;
mod schedule;
mod sprt;
mod standings;
mod tally;
#[cfg(test)]
mod tests;
mod verify;
