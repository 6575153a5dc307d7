//! Go's trainers and measurements.

mod measure;
mod openings;
mod peer;
mod prior;
mod scoring;

use crate::game::engine::{Budget, Effort, Engine};
use crate::game::hosted::Hosted;
use crate::game::{Game, Record, Refusal, Settings, Setup};
use crate::go::{Go, Move};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Learns the move priors from games against itself.
    Prior(prior::Options),
    /// Prints a list of balanced openings.
    Openings(openings::Options),
    /// Plays each level against the one below it.
    Ladder(measure::Ladder),
    /// Counts playouts a second from the empty board.
    Speed(measure::Speed),
    /// Plays a match against a GTP engine.
    Match(peer::Options),
    /// Checks the marks of dead stones against positions with known owners.
    DeadStones(scoring::Options),
}

pub(super) fn run(command: Command) -> super::Outcome {
    Go::warm_up();
    match command {
        Command::Prior(options) => prior::train(&options),
        Command::Openings(options) => openings::list(&options),
        Command::Ladder(options) => measure::ladder(&options),
        Command::Speed(options) => measure::speed(&options),
        Command::Match(options) => peer::play_match(&options),
        Command::DeadStones(options) => scoring::check(&options),
    }
}

/// An even game with komi 6.5.
fn new_game(size: u8) -> Result<Record<Go>, Refusal> {
    Record::start(&Setup {
        settings: Settings { size: Some(size), ..Settings::default() },
        ..Setup::default()
    })
}

/// The move that the engine makes under a referee.
fn engine_move(game: &Go, effort: Effort, variety: u64) -> Move {
    let legal = game.legal();
    game.automatic_move().unwrap_or_else(|| match effort {
        Effort::Level(0) => legal[game.baseline(&legal)],
        _ => game.search(&legal, &Budget { variety: Some(variety), ..Budget::new(effort) }).moves[0].chosen,
    })
}
