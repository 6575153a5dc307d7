//! Reinforcement learning of the network: rounds of self-play, each followed by fitting.

use std::path::PathBuf;

use super::learner::Learner;
use super::material::Material;
use super::selfplay::{self, Sample};
use crate::game::rng::Rng;
use crate::games::checkers::engine::network::Network;
use crate::train::Outcome;

const BATCH: usize = 1024;
/// How many times a sample is learned, on average, before the last fit.
const REUSE: usize = 10;
const RATE: f32 = 0.002;

#[derive(clap::Args)]
pub(in crate::train) struct Options {
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[arg(long, default_value_t = 95)]
    rounds: usize,
    /// New positions in each round.
    #[arg(long, default_value_t = 100_000)]
    positions: usize,
    /// The nodes for a move in the last round. The first has a quarter as many.
    #[arg(long, default_value_t = 360)]
    nodes: u64,
    /// Written after every round.
    #[arg(long)]
    out: PathBuf,
}

/// Learns `count` random samples, at a rate that falls evenly. Returns the mean squared error.
fn fit(learner: &mut Learner, samples: &[Sample], count: usize, rates: [f32; 2], rng: &mut Rng) -> f32 {
    let steps = count.div_ceil(BATCH);
    let losses = (0..steps).map(|step| {
        let batch: Vec<Sample> = (0..BATCH).map(|_| samples[rng.below(samples.len())]).collect();
        learner.learn(&batch, rates[0] + (rates[1] - rates[0]) * step as f32 / steps as f32)
    });
    losses.sum::<f32>() / steps as f32
}

/// The samples worth learning: the older ones were labelled by a weaker network.
fn recent(samples: &[Sample]) -> &[Sample] {
    &samples[samples.len() * 2 / 5..]
}

pub(super) fn run(Options { seed, rounds, positions, nodes, out }: Options) -> Outcome {
    if rounds == 0 || positions == 0 {
        return Err("--rounds and --positions must be at least 1".into());
    }
    let mut rng = Rng::new(seed);
    let mut learner = Learner::new(&mut rng);
    let mut network: Option<Network> = None;
    let mut samples = Vec::new();
    let save = |learner: &Learner| -> Result<Option<Network>, String> {
        let packed = learner.pack();
        std::fs::write(&out, &packed).map_err(|error| format!("{}: {error}", out.display()))?;
        Ok(Network::unpack(&packed))
    };
    for round in 1..=rounds {
        let nodes = nodes * (rounds + 3 * round) as u64 / (4 * rounds) as u64;
        let (mut games, began) = (0, std::time::Instant::now());
        while samples.len() < round * positions {
            match &network {
                Some(network) => selfplay::play(network.evaluator(), nodes, &mut rng, &mut samples),
                None => selfplay::play(Material, nodes, &mut rng, &mut samples),
            }
            games += 1;
        }
        let played = began.elapsed();
        let loss = fit(&mut learner, recent(&samples), REUSE * positions, [RATE, RATE / 8.0], &mut rng);
        network = save(&learner)?;
        eprintln!(
            "round {round}: {games} games in {played:.1?}, error {loss:.5}, {:.1?} in all",
            began.elapsed()
        );
    }
    let loss = fit(&mut learner, recent(&samples), REUSE * samples.len() / 2, [RATE / 2.0, 0.0], &mut rng);
    eprintln!("last fit: error {loss:.5}");
    save(&learner)?;
    Ok(())
}
