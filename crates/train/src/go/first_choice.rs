//! How often the engine's network has the move that was played as its first choice.

use std::path::PathBuf;

use outflank_compute::InstructionSet;
use outflank_engines::go::labels::{self, Replay, SYMMETRIES};
use outflank_engines::go::network::Network;
use outflank_engines::go::planes::{ILLEGAL, Planes};
use outflank_rules::game::Game;

use super::archive;
use super::records::up_to_last_stone;
use super::sample::turned;
use super::start::Networks;
use crate::Outcome;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// A folder of SGF files, such as the `held-back` that `records` makes. Only 19x19 is measured.
    games: PathBuf,
    /// The weights to measure, in place of the embedded ones.
    #[arg(long)]
    weights: Option<PathBuf>,
    /// One position in so many is taken.
    #[arg(long, default_value_t = 31, value_parser = clap::value_parser!(u32).range(1..))]
    one_in: u32,
}

pub(super) fn measure(options: &Options) -> Outcome {
    let networks = Networks::load(options.weights.as_deref())?;
    let (mut seen, mut count, mut by_one, mut by_all) = (0_u32, 0, 0, 0);
    for game in archive::read(&options.games)? {
        let Some(record) = up_to_last_stone(&game?.record).filter(|record| record.game().size() == 19) else {
            continue;
        };
        let first = record.first_position();
        let mut replay = Replay::new(&first.board, first.turn().ok_or("a game is over as it begins")?);
        for ply in record.plies() {
            let played = labels::index(first, ply.played);
            seen += 1;
            if played.is_some() && seen.is_multiple_of(options.one_in) {
                let [one, all] = first_choices(networks.for_game(&record), &replay.planes());
                by_one += u32::from(one == played);
                by_all += u32::from(all == played);
                count += 1;
            }
            replay.play(played);
        }
    }

    let [by_one, by_all] = [by_one, by_all].map(|right| 100.0 * f64::from(right) / f64::from(count));
    println!(
        "{count} positions: {by_one:.1}% in one pass, and {by_all:.1}% by the mean of the eight symmetries"
    );
    Ok(())
}

/// The network's first choice under one symmetry, and under the mean of them all.
fn first_choices(network: &Network, planes: &[Planes]) -> [Option<usize>; 2] {
    let points: Vec<usize> = (0..planes.len()).collect();
    let mut logits = vec![0.0; planes.len()];
    let choices: [_; SYMMETRIES] = std::array::from_fn(|symmetry| {
        let prediction = network.predict(InstructionSet::best(), &turned(planes, symmetry));
        for (point, logit) in turned(&points, symmetry).into_iter().zip(prediction.policy_logits) {
            logits[point] += logit;
        }
        let legal = points.iter().copied().filter(|&point| planes[point] & ILLEGAL == 0);
        legal.max_by(|&a, &b| f32::total_cmp(&logits[a], &logits[b]))
    });
    [choices[0], choices[SYMMETRIES - 1]]
}
