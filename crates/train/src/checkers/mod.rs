//! Checkers's trainers.

mod learner;
mod material;
mod openings;
mod selfplay;
mod versus;
mod weights;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Trains the evaluation by self-play.
    Weights(weights::Options),
    /// Prints the three-move openings that are near level.
    Openings(openings::Options),
    /// Plays two settings of the engine against each other.
    Match(versus::Options),
}

pub(super) fn run(command: Command) -> super::Outcome {
    match command {
        Command::Weights(options) => weights::run(options),
        Command::Openings(options) => openings::run(options),
        Command::Match(options) => versus::run(options),
    }
}
