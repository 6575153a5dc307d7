//! Go's trainers and measurements.

mod openings;
mod prior;
mod scoring;
mod speed;
mod start;

use crate::game::engine::Engine;
use crate::go::Go;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Learns the move priors from games against itself.
    Prior(prior::Options),
    /// Prints a list of balanced openings.
    Openings(openings::Options),
    /// Counts playouts a second from the empty board.
    Speed(speed::Options),
    /// Checks the marks of dead stones against positions with known owners.
    DeadStones(scoring::Options),
}

pub(super) fn run(command: Command) -> super::Outcome {
    Go::warm_up();
    match command {
        Command::Prior(options) => prior::train(&options),
        Command::Openings(options) => openings::list(&options),
        Command::Speed(options) => speed::measure(&options),
        Command::DeadStones(options) => scoring::check(&options),
    }
}
