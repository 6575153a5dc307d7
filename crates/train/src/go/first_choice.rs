//! How often the engine's network has the move that was played as its first choice.

use std::path::PathBuf;

use outflank_compute::InstructionSet;
use outflank_engines::go::network::Network;
use outflank_engines::go::planes::ILLEGAL;

use super::samples::{Reader, SYMMETRIES, Sample, under_symmetry};
use super::start::load_network;
use crate::Outcome;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// A file of positions, such as `held-back-19.samples`.
    positions: PathBuf,
    /// The weights to measure, in place of the embedded ones.
    #[arg(long)]
    weights: Option<PathBuf>,
    /// One position in so many is taken.
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    one_in: u32,
}

pub(super) fn measure(options: &Options) -> Outcome {
    let network = load_network(options.weights.as_deref())?;
    let mut file = Reader::open(&options.positions)?;

    let (mut count, mut by_one, mut by_all) = (0, 0, 0);
    for index in (0..file.positions).step_by(options.one_in as usize) {
        let sample = file.read(index)?;
        let mut logits = vec![0.0; sample.len()];
        for symmetry in 0..SYMMETRIES {
            add_logits(network, &sample, symmetry, &mut logits);
            by_one += u32::from(symmetry == 0 && chooses_right(&sample, &logits));
        }
        by_all += u32::from(chooses_right(&sample, &logits));
        count += 1;
    }

    let [by_one, by_all] = [by_one, by_all].map(|right| 100.0 * f64::from(right) / f64::from(count));
    println!(
        "{count} positions: {by_one:.2}% in one pass, and {by_all:.2}% by the mean of the eight symmetries"
    );
    Ok(())
}

fn add_logits(network: &Network, sample: &Sample, symmetry: usize, logits: &mut [f32]) {
    let points = under_symmetry(&(0..sample.len()).collect::<Vec<_>>(), symmetry);
    let planes: Vec<_> = points.iter().map(|&point| sample[point].planes).collect();
    for (&point, logit) in points.iter().zip(network.predict(InstructionSet::best(), &planes).policy_logits) {
        logits[point] += logit;
    }
}

fn chooses_right(sample: &Sample, logits: &[f32]) -> bool {
    let legal = sample.iter().zip(logits).filter(|(point, _)| point.planes & ILLEGAL == 0);
    legal.max_by(|(_, a), (_, b)| a.total_cmp(b)).is_some_and(|(point, _)| point.policy > 0)
}
