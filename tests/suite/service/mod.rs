//! The real binary, serving on port 0, with mocks on loopback for remote bots.

mod blame;
mod bot;
mod bots;
mod bounds;
mod command_line;
mod contests;
mod entrants;
mod every_game;
mod files;
pub(crate) mod harness;
mod layers;
mod nodes;
mod operation;
mod programs;
mod referee;
mod reports;
mod resuming;
mod rosters;
mod routes;
mod standards;
mod tournament;
