//! Fitting the network to labelled positions.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use outflank_compute::weights::{self, Reader, Writer};
use outflank_engines::reversi::network::Network;
use outflank_engines::reversi::score::DISC;
use outflank_rules::game::rng::Rng;
use outflank_rules::reversi::bits::Discs;

use super::learner::Learner;
use super::player::{self, static_eval};
use super::samples::{self, Sample};
use crate::Outcome;
use crate::checkpoint::{Checkpoint, Resumable, write_whole};

const BATCH: usize = 2048;
/// The batches between two checkpoints: about a minute's worth.
const BATCHES_PER_ROUND: usize = 10_000;
/// The share of the run over which the rate rises from nothing. It then falls back, to the end.
const WARM_UP: f32 = 0.02;
/// Outside these counts of empty squares, a quarter of the samples is enough: the openings repeat,
/// and the last moves are solved.
const FULLY_SAMPLED: RangeInclusive<u32> = 7..=48;
/// So it is of positions that the first weights score beyond this, since they decide no games.
const LOPSIDED: i32 = 24 * DISC;
/// The ranges of empty squares for which the error is reported.
const BANDS: [RangeInclusive<u32>; 5] = [7..=12, 13..=17, 18..=22, 23..=30, 31..=48];

#[derive(clap::Args)]
pub(crate) struct Options {
    pub folders: Vec<PathBuf>,
    /// Weights to begin from, in place of random ones.
    #[arg(long)]
    pub from: Option<PathBuf>,
    #[arg(long)]
    pub out: PathBuf,
    /// Games on which to report the error [default: the last hundredth of the others].
    #[arg(long, value_name = "FOLDER")]
    pub held_out: Option<PathBuf>,
    #[arg(long, default_value_t = 1)]
    pub epochs: u32,
    #[arg(long, default_value_t = 0.002)]
    pub rate: f32,
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    #[command(flatten)]
    pub checkpoint: Checkpoint,
}

impl Options {
    /// The command, with every option that affects the weights.
    fn command(&self) -> String {
        let name = |path: &PathBuf| path.file_name().unwrap_or_default().display().to_string();
        let folders: Vec<String> = self.folders.iter().map(name).collect();
        let from = self.from.as_ref().map_or(String::new(), |path| format!(" --from {}", name(path)));
        let held_out =
            self.held_out.as_ref().map_or(String::new(), |path| format!(" --held-out {}", name(path)));
        let Options { epochs, rate, seed, .. } = self;
        format!(
            "reversi fit {}{from}{held_out} --epochs {epochs} --rate {rate} --seed {seed}",
            folders.join(" ")
        )
    }
}

struct Run {
    learner: Learner,
    batches_done: usize,
}

impl Resumable for Run {
    type Progress = usize;

    fn save(&self, file: &mut Writer) -> usize {
        self.learner.save(file);
        self.batches_done
    }

    fn restore(&mut self, batches_done: usize, file: &mut Reader) -> Result<(), weights::Error> {
        self.batches_done = batches_done;
        self.learner.restore(file)
    }
}

pub(super) fn run(options: &Options) -> Outcome {
    let mut training = samples::read_folders(&options.folders)?;
    let held_out = match &options.held_out {
        Some(folder) => samples::read_folders(std::slice::from_ref(folder))?,
        None => training.split_off(training.len() / 100 * 99),
    };
    let mut rng = Rng::new(options.seed);
    let learner = match &options.from {
        Some(path) => Learner::from_weights(&player::read_weights(path)?),
        None => Learner::random(&mut rng),
    };

    // A label is never a reason to drop a sample, as that would bias what is learned.
    let network = Network::new(learner.quantised());
    let matters = |discs: Discs| {
        FULLY_SAMPLED.contains(&discs.empty_count()) && static_eval(&network, discs).abs() < LOPSIDED
    };
    training.retain(|sample| rng.below(4) == 0 || matters(sample.discs));
    eprintln!("{} positions", training.len());

    report("before", &learner, &held_out);
    let learner = train(learner, &mut training, options, &mut rng)?;
    report("after", &learner, &held_out);
    Ok(write_whole(&options.out, &learner.quantised().to_file(&options.command()))?)
}

fn train(
    learner: Learner,
    samples: &mut [Sample],
    options: &Options,
    rng: &mut Rng,
) -> Result<Learner, Box<dyn std::error::Error>> {
    // A resumed run repeats the shuffles, and skips the batches that are done. The shuffles thus
    // have a generator of their own, which a checkpoint does not reseed.
    let mut shuffler = Rng::new(rng.next_u64());
    let command = format!("{} on {} positions", options.command(), samples.len());
    let mut run = Run { learner, batches_done: 0 };
    options.checkpoint.resume(&command, &mut run, rng)?;

    let batches_per_epoch = samples.len().div_ceil(BATCH);
    let total = batches_per_epoch * options.epochs as usize;
    let mut squared_errors = 0.0;
    for epoch in 0..options.epochs as usize {
        shuffler.shuffle(samples);
        for batch in samples.chunks(BATCH).skip(run.batches_done.saturating_sub(epoch * batches_per_epoch)) {
            let progress = (run.batches_done as f32 + 0.5) / total as f32;
            let rate = options.rate * (progress / WARM_UP).min(1.0 - progress);
            squared_errors += run.learner.train(batch, rate);
            run.batches_done += 1;

            if run.batches_done.is_multiple_of(BATCHES_PER_ROUND) || run.batches_done == total {
                options.checkpoint.save(&command, &run, rng)?;
            }
            if run.batches_done.is_multiple_of(BATCHES_PER_ROUND) {
                let error = (std::mem::take(&mut squared_errors) / (BATCHES_PER_ROUND * BATCH) as f64).sqrt();
                eprintln!("{:.0}%: training error {error:.3} discs", 100.0 * progress);
            }
        }
    }
    Ok(run.learner)
}

/// The root mean square error, in discs, of the network as the engine runs it.
pub(super) fn error<'a>(network: &Network, samples: impl Iterator<Item = &'a Sample>) -> Option<f64> {
    let mut squared_errors = 0.0;
    let mut count = 0.0;
    for &Sample { discs, label } in samples {
        squared_errors +=
            (f64::from(static_eval(network, discs)) / f64::from(DISC) - f64::from(label)).powi(2);
        count += 1.0;
    }
    (count > 0.0).then(|| (squared_errors / count).sqrt())
}

fn report(when: &str, learner: &Learner, held_out: &[Sample]) {
    let network = Network::new(learner.quantised());
    eprint!("{when}: held-out error in discs, by empty squares:");
    for band in BANDS {
        let samples = held_out.iter().filter(|&&Sample { discs, .. }| band.contains(&discs.empty_count()));
        if let Some(error) = error(&network, samples) {
            eprint!("  {}-{}: {error:.3}", band.start(), band.end());
        }
    }
    eprintln!();
}
