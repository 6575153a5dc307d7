//! The real binary, serving on port 0, with mocks on loopback for remote bots.

mod bot;
mod bots;
mod command_line;
mod every_game;
pub(crate) mod harness;
mod layers;
mod nodes;
mod operation;
mod referee;
mod routes;
mod tournament;
