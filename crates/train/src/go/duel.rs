//! Matches between two networks, or two settings of the search, and tuning by such matches.

use std::path::PathBuf;

use outflank_engines::engine::{Budget, Effort};
use outflank_engines::go::Player;
use outflank_engines::go::labels::{self, Manner, Temperature, for_side};
use outflank_engines::go::network::Network;
use outflank_engines::go::tuning::Tuning;
use outflank_rules::game::rng::{Rng, mix};
use outflank_rules::game::{Record, Refusal, Side};
use outflank_rules::go::Go;

use super::start::{Networks, new_game};
use crate::Outcome;
use crate::duel::Duel;
use crate::tuning::{Tuner, parse_tuning};

/// The moves of an opening, and how the embedded network draws them.
const OPENING_MOVES: usize = 4;
const OPENING: Manner = Manner::Drawn(Temperature { sixteenths: 12 });
/// A game is over once both sides' scores have been beyond this, for the same side, for some moves in a row.
const DECIDED: f64 = 0.9;
const DECIDED_MOVES: usize = 6;
/// About what twice the visits add to the share of a round's points.
const SHARE_PER_DOUBLING: f64 = 0.2;

#[derive(clap::Args)]
pub(crate) struct Games {
    #[arg(long, default_value_t = 9)]
    size: u8,
    /// The visits for each move.
    #[arg(long, default_value_t = 50)]
    nodes: u64,
    /// Chooses the openings. Confirm a result with a seed that did not help to find it.
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

#[derive(clap::Args)]
pub(crate) struct Options {
    /// The first side's weights [default: the embedded ones].
    first: Option<PathBuf>,
    /// The second side's weights [default: the embedded ones].
    second: Option<PathBuf>,
    /// Changes to the first side's constants.
    #[arg(long, value_name = "NAME=VALUE,...", default_value = "", value_parser = parse_tuning::<Tuning>)]
    first_with: Tuning,
    /// Changes to the second side's constants.
    #[arg(long, value_name = "NAME=VALUE,...", default_value = "", value_parser = parse_tuning::<Tuning>)]
    second_with: Tuning,
    /// Each is an opening, played with both colours.
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u64).range(2..))]
    rounds: u64,
    #[command(flatten)]
    games: Games,
}

#[derive(clap::Args)]
pub(crate) struct TuningOptions {
    #[command(flatten)]
    tuner: Tuner<Tuning>,
    /// The weights that play, in place of the embedded ones.
    #[arg(long)]
    weights: Option<PathBuf>,
    #[command(flatten)]
    games: Games,
}

pub(super) fn play(options: &Options) -> Outcome {
    let start = new_game(options.games.size)?;
    let networks = [Networks::load(options.first.as_deref())?, Networks::load(options.second.as_deref())?];
    let first = Player { network: networks[0].for_game(&start), tuning: options.first_with };
    let second = Player { network: networks[1].for_game(&start), tuning: options.second_with };
    let mut duel = Duel::default();
    for round in 0..options.rounds {
        duel.add_round(options.games.round(&start, round, [first, second]));
    }
    let [low, elo, high] = duel.elo();
    println!("{duel}: {elo:+.0} Elo ({low:+.0} to {high:+.0})");
    Ok(())
}

pub(super) fn tune(options: &TuningOptions) -> Outcome {
    let start = new_game(options.games.size)?;
    let networks = Networks::load(options.weights.as_deref())?;
    let network = networks.for_game(&start);
    let mut round = 0;
    let compare = |settings: [Tuning; 2]| {
        round += 1;
        let share = options.games.round(&start, round, settings.map(|tuning| Player { network, tuning }));
        (share - 0.5) / SHARE_PER_DOUBLING
    };
    println!("{}", options.tuner.tune(&mut Rng::new(options.games.seed), compare));
    Ok(())
}

impl Games {
    /// Plays an opening with both colours, and returns the first player's share of the points.
    fn round(&self, start: &Record<Go>, number: u64, [first, second]: [Player; 2]) -> f64 {
        let play = || {
            let opening = opening(start, &mut Rng::new(mix(mix(self.seed) ^ number)))?;
            let as_black = self.blacks_points(opening.clone(), [first, second])?;
            Ok::<_, Refusal>((as_black + 1.0 - self.blacks_points(opening, [second, first])?) / 2.0)
        };
        play().expect("an engine plays legal moves")
    }

    fn blacks_points(&self, mut record: Record<Go>, players: [Player; 2]) -> Result<f64, Refusal> {
        let budget = Budget::new(Effort::Nodes(self.nodes));
        let mut blacks_scores = Vec::new();
        while let Some(turn) = record.turn() {
            let best = players[turn as usize]
                .rank(record.game(), &record.legal(), &budget, None)
                .moves
                .swap_remove(0);
            blacks_scores.push(f64::from(for_side(turn, 1.0)) * best.score);
            if let Some(latest) = blacks_scores.last_chunk::<DECIDED_MOVES>()
                && latest.iter().all(|score| score * latest[0].signum() > DECIDED)
            {
                return Ok(f64::from(latest[0] > 0.0));
            }
            record.play(turn, best.chosen)?;
        }
        let winner = record.outcome().and_then(|outcome| outcome.winner);
        Ok(winner.map_or(0.5, |winner| f64::from(winner == Side::Black)))
    }
}

fn opening(start: &Record<Go>, rng: &mut Rng) -> Result<Record<Go>, Refusal> {
    let network = Network::embedded(start.game().terms.size);
    let mut record = start.clone();
    for _ in 0..OPENING_MOVES {
        let turn = record.require_turn()?;
        if let Some(stone) = labels::study(record.game(), turn, network, OPENING, rng).stone {
            record.play(turn, stone)?;
        }
    }
    Ok(record)
}
