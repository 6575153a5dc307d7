//! Backgammon's trainers.

mod layer;
mod ranking;
mod selfplay;
mod value;

use std::path::PathBuf;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Trains the network and the move filter by self-play, from random weights.
    Network {
        #[arg(long, default_value_t = 1)]
        seed: u64,
        /// The positions to play.
        #[arg(long)]
        positions: usize,
        /// The file for the weights.
        #[arg(long)]
        out: PathBuf,
    },
}

pub(super) fn run(command: Command) -> super::Outcome {
    match command {
        Command::Network { seed, positions, out } => Ok(selfplay::train(seed, positions, &out)?),
    }
}
