//! A match between two networks, each with the same search.

use std::path::PathBuf;

use outflank_engines::engine::{Budget, Effort};
use outflank_engines::go::labels::{self, Temperature};
use outflank_engines::go::network::Network;
use outflank_engines::go::rank_with;
use outflank_rules::game::Game;
use outflank_rules::game::rng::{Rng, mix};
use outflank_rules::go::Go;

use super::start::{load_network, new_game};
use crate::Outcome;
use crate::duel::Duel;

/// The moves of an opening, which the second network draws by its priors.
const OPENING_MOVES: usize = 4;

#[derive(clap::Args)]
pub(crate) struct Options {
    first: PathBuf,
    second: PathBuf,
    #[arg(long, default_value_t = 9)]
    size: u8,
    /// Each is an opening, played with both colours.
    #[arg(long, default_value_t = 100)]
    rounds: u64,
    /// The visits for each move.
    #[arg(long, default_value_t = 50)]
    nodes: u64,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

pub(super) fn play(options: &Options) -> Outcome {
    let first = load_network(Some(&options.first))?;
    let second = load_network(Some(&options.second))?;
    let budget = Budget::new(Effort::Nodes(options.nodes));
    let choose =
        |network: &Network, game: &Go| rank_with(network, game, &game.legal(), &budget).moves[0].chosen;

    let mut duel = Duel::default();
    for round in 0..options.rounds {
        let mut rng = Rng::new(mix(mix(options.seed) ^ round));
        let mut opening = new_game(options.size)?;
        for _ in 0..OPENING_MOVES {
            let turn = opening.require_turn()?;
            let stone =
                labels::drawn_move(opening.game(), turn, second, Temperature { eighths: 6 }, &mut rng);
            opening.play(turn, stone.ok_or("an opening has no move")?)?;
        }
        duel.play_round(&opening, &mut |game| choose(first, game), &mut |game| choose(second, game));
    }
    println!("{}: {duel}", options.first.display());
    Ok(())
}
