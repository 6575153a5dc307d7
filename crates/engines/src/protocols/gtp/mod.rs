//! The parts of the Go Text Protocol that are the same for every game.

mod analysis;
mod clock;
pub(super) mod controller;
pub(super) mod engine;
pub(super) mod server;
