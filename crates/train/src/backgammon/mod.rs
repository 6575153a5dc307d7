//! Backgammon's trainers.

mod layer;
mod network;
mod ranking;
mod selfplay;
mod value;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Trains the network and the move filter by self-play, from random weights.
    Network(network::Options),
}

pub(super) fn run(command: Command) -> super::Outcome {
    match command {
        Command::Network(options) => network::run(&options),
    }
}
