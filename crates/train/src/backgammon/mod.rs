//! Backgammon's trainers.

mod layer;
mod match_equity;
mod network;
mod ranking;
mod selfplay;
mod value;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Trains the network and the move filter by self-play, from random weights.
    Network(network::Options),
    /// Prints the match equity table that follows from the embedded network.
    MatchEquity,
}

pub(super) fn run(command: Command) -> super::Outcome {
    match command {
        Command::Network(options) => network::run(&options),
        Command::MatchEquity => {
            println!("{}", match_equity::json());
            Ok(())
        }
    }
}
