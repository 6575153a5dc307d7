//! Fits the network to files of positions.

use std::error::Error;
use std::path::PathBuf;
use std::time::Instant;

use outflank_engines::go::planes::HISTORY;
use outflank_rules::game::rng::Rng;

use super::backprop::BATCH_POINTS;
use super::learner::Learner;
use super::loss::Losses;
use super::model::Model;
use super::samples::{Reader, SYMMETRIES, Sample, under_symmetry};
use super::start::load_network;
use crate::Outcome;
use crate::checkpoint::{Checkpoint, write_whole};

const WARM_UP_STEPS: f32 = 200.0;
const STEPS_PER_CHECKPOINT: u32 = 1000;
/// A board that a request gives has no history, so this share of the positions is learned without theirs.
const WITHOUT_HISTORY: f64 = 0.05;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Files of positions, each with its share of the steps.
    #[arg(required = true, value_name = "FILE=SHARE", value_parser = source)]
    sources: Vec<Source>,
    /// A file of other positions, on which the result is measured.
    #[arg(long)]
    held_back: PathBuf,
    /// The file for the weights. It is rewritten at each checkpoint.
    #[arg(long)]
    out: PathBuf,
    /// The weights to start from, in place of random ones.
    #[arg(long)]
    from: Option<PathBuf>,
    /// Each learns from 32 positions of 19x19, or as many points of a smaller size.
    #[arg(long)]
    steps: u32,
    /// The first learning rate, which falls evenly to 0.
    #[arg(long, default_value_t = 0.002)]
    rate: f32,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    checkpoint: Checkpoint,
}

#[derive(Clone)]
struct Source {
    path: PathBuf,
    share: f32,
}

fn source(text: &str) -> Result<Source, &'static str> {
    let expected = "expected a file and a share above 0, such as records-19.samples=0.9";
    let (path, share) = text.rsplit_once('=').ok_or(expected)?;
    let share = share.parse().ok().filter(|share: &f32| share.is_finite() && *share > 0.0).ok_or(expected)?;
    Ok(Source { path: path.into(), share })
}

pub(super) fn fit(options: &Options) -> Outcome {
    let mut held_back = Reader::open(&options.held_back)?;
    let files = options.sources.iter().map(|source| Reader::open(&source.path));
    let mut files = files.collect::<Result<Vec<_>, _>>()?;
    let shares: Vec<f32> = options.sources.iter().map(|source| source.share).collect();

    let mut rng = Rng::new(options.seed);
    let (model, provenance) = match &options.from {
        Some(path) => {
            let weights = &load_network(Some(path))?.weights;
            (
                Model::from_weights(weights),
                format!("{}; then {}", weights.provenance, describe(options, &files)),
            )
        }
        None => (Model::random(&mut rng), describe(options, &files)),
    };
    let mut learner = Learner::new(model);
    options.checkpoint.resume(&provenance, &mut learner, &mut rng)?;

    let started = Instant::now();
    let mut losses = Losses::default();
    while learner.steps < options.steps {
        let batch = draw_batch(&mut files[rng.weighted(&shares)], &mut rng)?;
        let warmth = ((learner.steps + 1) as f32 / WARM_UP_STEPS).min(1.0);
        let left = 1.0 - learner.steps as f32 / options.steps as f32;
        losses += learner.learn(&batch, options.rate * warmth * left);

        if learner.steps.is_multiple_of(STEPS_PER_CHECKPOINT) || learner.steps == options.steps {
            println!("{} steps, {} s: {losses}", learner.steps, started.elapsed().as_secs());
            losses = Losses::default();
            write_whole(&options.out, &learner.model.to_weights(provenance.clone()).to_file())?;
            options.checkpoint.save(&provenance, &learner, &mut rng)?;
        }
    }

    println!("held back: {}", measure(&mut learner, &mut held_back)?);
    Ok(())
}

fn describe(options: &Options, files: &[Reader]) -> String {
    let Options { steps, rate, seed, sources, .. } = options;
    let source = |(source, file): (&Source, &Reader)| {
        let name = source.path.file_name().unwrap_or_default().display();
        format!("{name} ({} positions) x {}", file.positions, source.share)
    };
    let sources: Vec<String> = sources.iter().zip(files).map(source).collect();
    format!("{steps} steps from rate {rate}, seed {seed}, on {}", sources.join(", "))
}

/// Random positions, each under a random symmetry.
fn draw_batch(file: &mut Reader, rng: &mut Rng) -> Result<Vec<Sample>, String> {
    let mut batch = Vec::new();
    for _ in 0..BATCH_POINTS / file.area() {
        let mut sample = under_symmetry(&file.read(rng.below(file.positions))?, rng.below(SYMMETRIES));
        if rng.unit() < WITHOUT_HISTORY {
            sample.iter_mut().for_each(|point| point.planes &= !HISTORY);
        }
        batch.push(sample);
    }
    Ok(batch)
}

fn measure(learner: &mut Learner, file: &mut Reader) -> Result<Losses, Box<dyn Error>> {
    let mut losses = Losses::default();
    let indices: Vec<usize> = (0..file.positions).collect();
    for indices in indices.chunks(BATCH_POINTS / file.area()) {
        let batch: Vec<Sample> = indices.iter().map(|&index| file.read(index)).collect::<Result<_, _>>()?;
        losses += learner.measure(&batch);
    }
    Ok(losses)
}
