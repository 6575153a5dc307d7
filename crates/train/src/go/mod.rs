//! Go's trainers and measurements.

mod archive;
mod backprop;
mod count;
mod duel;
mod finish;
mod first_choice;
mod fit;
mod labelled;
mod learner;
mod loss;
mod matrix;
mod model;
mod muon;
mod openings;
mod pooling;
mod records;
mod sample;
mod scoring;
mod selfplay;
mod source;
mod speed;
mod start;
#[cfg(test)]
mod tests;
mod winograd;

use outflank_engines::engine::Engine;
use outflank_rules::go::Go;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Turns a folder of SGF files into games for the network to learn from.
    Records(records::Options),
    /// Fits the network to such games, and to its own.
    Fit(fit::Options),
    /// Compares the engine's count of finished games with their recorded margins.
    Count(count::Options),
    /// Counts how often the network's first choice is the move that was played.
    FirstChoice(first_choice::Options),
    /// Plays two networks, or two settings of the search, against each other.
    Duel(duel::Options),
    /// Tunes the search's constants together by games (SPSA), and prints a setting.
    Tune(duel::TuningOptions),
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
        Command::Count(options) => count::measure(&options),
        Command::Tune(options) => duel::tune(&options),
        Command::Fit(options) => fit::fit(&options),
        Command::FirstChoice(options) => first_choice::measure(&options),
        Command::Duel(options) => duel::play(&options),
        Command::Records(options) => records::extract(&options),
        Command::Openings(options) => openings::list(&options),
        Command::Speed(options) => speed::measure(&options),
        Command::DeadStones(options) => scoring::check(&options),
    }
}
