//! Go's trainers and measurements.

mod backprop;
mod duel;
mod first_choice;
mod fit;
mod learner;
mod loss;
mod matrix;
mod model;
mod muon;
mod openings;
mod records;
mod samples;
mod scoring;
mod selfplay;
mod speed;
mod start;
#[cfg(test)]
mod tests;
mod winograd;

use outflank_engines::engine::Engine;
use outflank_rules::go::Go;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Turns a folder of SGF files into positions for the network to learn from.
    Records(records::Options),
    /// Plays games against itself, for the network to learn from.
    Selfplay(selfplay::Options),
    /// Fits the network to such positions.
    Fit(fit::Options),
    /// Counts how often the network's first choice is the move that was played.
    FirstChoice(first_choice::Options),
    /// Plays two networks against each other.
    Duel(duel::Options),
    /// Prints a list of balanced openings.
    Openings(openings::Options),
    /// Counts visits a second from the empty board.
    Speed(speed::Options),
    /// Checks the marks of dead stones against positions with known owners.
    DeadStones(scoring::Options),
}

pub(super) fn run(command: Command) -> super::Outcome {
    Go::load();
    match command {
        Command::Selfplay(options) => selfplay::play(&options),
        Command::Fit(options) => fit::fit(&options),
        Command::FirstChoice(options) => first_choice::measure(&options),
        Command::Duel(options) => duel::play(&options),
        Command::Records(options) => records::extract(&options),
        Command::Openings(options) => openings::list(&options),
        Command::Speed(options) => speed::measure(&options),
        Command::DeadStones(options) => scoring::check(&options),
    }
}
