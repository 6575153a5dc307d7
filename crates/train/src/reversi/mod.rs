//! Reversi's trainers.

mod book;
mod contestant;
mod duel;
mod endings;
mod fit;
mod learner;
mod openings;
mod player;
mod probcut;
mod problems;
mod samples;
mod selfplay;
#[cfg(test)]
mod tests;
mod tune;

use std::path::PathBuf;

use outflank_engines::reversi::model::Model;
use outflank_rules::reversi::bits::Discs;

use crate::Outcome;
use player::Player;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Plays games into a folder, a batch to a file. Files that are there already are kept, so it resumes.
    Selfplay(selfplay::Options),
    /// Fits the network to the games in some folders. With none, it writes the weights that it began from.
    Fit(fit::Options),
    /// Plays two weights files, or two settings of the search, against each other with equal work.
    Duel(duel::Options),
    /// Tunes the search's constants together by SPSA, and prints them.
    Tune(tune::Options),
    /// Prints midgame positions with deep scores for their moves, which `tune` and `quiz` read.
    Problems(problems::Options),
    /// Marks some settings of the search on a file of problems.
    Quiz(problems::QuizOptions),
    /// Prints ProbCut's error model for the embedded weights.
    Probcut {
        #[arg(long, default_value_t = 900)]
        positions: u32,
        #[arg(long, default_value_t = 1)]
        seed: u64,
    },
    /// Grows a book file to this many positions, saving as it goes.
    Book(book::Options),
    /// Prints how many of some games are still in a book after each number of moves.
    Coverage {
        book: PathBuf,
        #[arg(required = true)]
        games: Vec<PathBuf>,
    },
    /// Prints a list of level openings.
    Openings {
        /// Begin on the empty board.
        #[arg(long)]
        historic: bool,
        #[arg(long, default_value_t = 2048)]
        count: usize,
        #[arg(long, default_value_t = 1)]
        seed: u64,
    },
    /// Prints positions from self-play as an OBF file, for tuning and timing the solver.
    Endings(endings::Options),
    /// Solves positions from self-play, and prints the discs that each iteration's move would lose.
    Iterations(endings::Options),
}

pub(super) fn run(command: Command) -> Outcome {
    let embedded = || Player::new(Model::embedded(), 64);
    match command {
        Command::Selfplay(options) => selfplay::run(&options)?,
        Command::Fit(options) => fit::run(&options)?,
        Command::Duel(options) => duel::print(&duel::run(&options)?, &options),
        Command::Tune(options) => println!("{}", tune::run(&options)?),
        Command::Problems(options) => print!("{}", book::text(&problems::make(&mut embedded(), &options)?)),
        Command::Quiz(options) => problems::quiz(&options)?,
        Command::Probcut { positions, seed } => {
            println!("{}", serde_json::to_string(&probcut::fit(&mut embedded(), positions, seed))?);
        }
        Command::Book(options) => book::grow_file(&options, &mut embedded())?,
        Command::Coverage { book, games } => book::print_coverage(&book, &games)?,
        Command::Openings { historic, count, seed } => {
            let start = if historic { Discs::default() } else { Discs::OTHELLO };
            println!("{}", openings::generate(&mut embedded(), start, count, seed).join("\n"));
        }
        Command::Endings(options) => endings::print(&mut embedded(), &options),
        Command::Iterations(options) => endings::print_iterations(&mut embedded(), &options),
    }
    Ok(())
}
