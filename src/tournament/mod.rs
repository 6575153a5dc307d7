//! Matches and tournaments: the schedule, the run, and the statistics.

mod elo;
mod finished;
mod openings;
pub(crate) mod plan;
mod report;
pub(crate) mod run;
mod schedule;
mod sprt;
mod tally;
#[cfg(test)]
mod tests;
