//! Reversi's trainers.

mod book;
mod errors;
mod fit;
mod openings;
mod player;
mod selfplay;

use std::path::PathBuf;

use super::Outcome;
use super::duel::Duel;
use crate::game::engine::Goal;
use crate::game::hosted::Hosted;
use crate::game::rng::{Rng, mix};
use crate::game::{Record, Settings, Setup};
use crate::games::reversi::bits::Discs;
use crate::games::reversi::engine::Knowledge;
use crate::games::reversi::engine::book::Book;
use crate::games::reversi::engine::deepen::Reach;
use crate::games::reversi::{Move, Reversi};
use player::Player;

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Plays games into a folder, 5,000 to a file. Files that are there already are kept, so it resumes.
    Selfplay {
        #[arg(long)]
        weights: PathBuf,
        #[arg(long)]
        out: PathBuf,
        #[arg(long)]
        batches: u64,
        #[arg(long)]
        depth: u32,
        /// The empty squares from which play is perfect.
        #[arg(long)]
        solve: u32,
        #[arg(long)]
        seed: u64,
    },
    /// Fits weights to the games in some folders. With none, every weight is zero.
    Fit {
        folders: Vec<PathBuf>,
        /// Weights to begin from, in place of zeros.
        #[arg(long)]
        from: Option<PathBuf>,
        #[arg(long)]
        out: PathBuf,
        #[arg(long, default_value_t = 5)]
        epochs: u32,
        #[arg(long, default_value_t = 0.003)]
        rate: f32,
        #[arg(long, default_value_t = 1)]
        seed: u64,
    },
    /// Plays two weights files against each other, with the same nodes for each move.
    Duel {
        first: PathBuf,
        second: PathBuf,
        #[arg(long, default_value_t = 500)]
        rounds: usize,
        #[arg(long, default_value_t = 10_000)]
        nodes: u64,
    },
    /// Prints ProbCut's error model for the embedded weights.
    Probcut {
        #[arg(long, default_value_t = 900)]
        positions: u32,
        #[arg(long, default_value_t = 1)]
        seed: u64,
    },
    /// Grows a book file to this many positions, saving as it goes.
    Book {
        file: PathBuf,
        #[arg(long)]
        positions: usize,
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
    Endings {
        #[arg(long)]
        empties: u32,
        #[arg(long)]
        count: usize,
        #[arg(long, default_value_t = 1)]
        seed: u64,
    },
}

pub(super) fn run(command: Command) -> Outcome {
    let embedded = || Player::new(Knowledge::embedded(), 64);
    match command {
        Command::Selfplay { weights, out, batches, depth, solve, seed } => {
            let knowledge = player::load(&weights)?;
            std::fs::create_dir_all(&out)?;
            for batch in 0..batches {
                let path = out.join(format!("{batch:05}.samples"));
                if !path.exists() {
                    selfplay::play_batch(&knowledge, depth, solve, mix(seed) ^ batch, &path)?;
                    eprintln!("{} games", (batch + 1) * selfplay::GAMES_PER_BATCH);
                }
            }
        }
        Command::Fit { folders, from, out, epochs, rate, seed } => {
            let mut samples = Vec::new();
            for folder in folders {
                let mut paths =
                    folder.read_dir()?.map(|file| Ok(file?.path())).collect::<std::io::Result<Vec<_>>>()?;
                paths.sort();
                for path in paths.iter().filter(|path| path.extension().is_some_and(|kind| kind == "samples"))
                {
                    samples.extend(selfplay::Sample::read_all(path)?);
                }
            }
            eprintln!("{} positions", samples.len());
            let mut model = match from {
                Some(path) => {
                    fit::Model::from_weights(&std::fs::read(path)?).ok_or("--from is not weights")?
                }
                None => fit::Model::new(),
            };
            model.train(&mut samples, epochs, rate, seed);
            std::fs::write(out, model.weights_file())?;
        }
        Command::Duel { first, second, rounds, nodes } => {
            println!("{}", duel(&player::load(&first)?, &player::load(&second)?, rounds, nodes)?);
        }
        Command::Probcut { positions, seed } => {
            println!("{}", serde_json::to_string(&errors::fit(&mut embedded(), positions, seed))?);
        }
        Command::Book { file, positions } => {
            let text = if file.exists() { std::fs::read_to_string(&file)? } else { String::new() };
            let (mut book, mut player) = (Book::read(&text).ok_or("the file is not a book")?, embedded());
            player.budget.goal = Goal::EveryMove;
            for _ in book.0.len()..positions {
                book::grow(&mut book, &mut player);
                std::fs::write(&file, book::text(&book))?;
            }
        }
        Command::Openings { historic, count, seed } => {
            let start = if historic { Discs::default() } else { Discs::OTHELLO };
            println!("{}", openings::generate(&mut embedded(), start, count, seed).join("\n"));
        }
        Command::Endings { empties, count, seed } => {
            let (player, mut rng) = (embedded(), Rng::new(seed));
            for discs in (0..count).map(|_| player.sample_position(empties, &mut rng)) {
                let letter = |index: u32| {
                    ['-', 'X', 'O'][((discs.own >> index & 1) + 2 * (discs.other >> index & 1)) as usize]
                };
                println!("{} X;", (0..64).map(letter).collect::<String>());
            }
        }
    }
    Ok(())
}

fn duel(
    first: &Knowledge,
    second: &Knowledge,
    rounds: usize,
    nodes: u64,
) -> Result<Duel, crate::game::Refusal> {
    let chooser = |knowledge| {
        let mut player = Player::new(knowledge, 4);
        move |game: &Reversi| {
            player.table.age();
            Move::Place(player.search(game.discs(), Reach { nodes, ..Reach::UNLIMITED }).moves[0].square)
        }
    };
    let (mut first, mut second, mut duel) = (chooser(first), chooser(second), Duel::default());
    // The historic list, so that the Othello one stays fresh for the matches that are reported.
    let historic = Settings { variant: Some("historic".to_owned()), ..Settings::default() };
    for opening in Reversi::openings(&historic).lines.lines().take(rounds) {
        duel.play_round(&Record::from_transcript(opening, &Setup::default())?, &mut first, &mut second);
    }
    Ok(duel)
}
