//! Learning the move priors from nothing.
//!
//! Each generation plays 9x9 games with the priors so far. The weights are then fitted, by softmax
//! regression, to the share of the visits that the searches gave each move.

use std::path::PathBuf;

use super::start::new_game;
use crate::compute::weights::{self, Reader, Writer};
use crate::game::rng::Rng;
use crate::go::engine::features::{Features, WEIGHTS};
use crate::go::engine::prior::{DOUBLING, Prior};
use crate::go::engine::sample::{Candidate, Sample};
use crate::train::Outcome;
use crate::train::checkpoint::{Checkpoint, Resumable, write_whole};

const EPOCHS: usize = 6;
const LEARNING_RATE: f32 = 0.12;
/// A game ends once either side's expected result is below this: later moves teach nothing.
const HOPELESS: f32 = 0.13;
const MAX_PLIES: usize = 90;

#[derive(clap::Args)]
pub(in crate::train) struct Options {
    /// Where to write the weights, after each generation.
    #[arg(long)]
    out: PathBuf,
    /// The positions of each generation.
    #[arg(long, value_delimiter = ',', default_value = "600,1200,1800")]
    positions: Vec<usize>,
    /// The level of the searches.
    #[arg(long, default_value_t = 6)]
    level: u8,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    checkpoint: Checkpoint,
}

impl Options {
    fn command(&self) -> String {
        let positions: Vec<String> = self.positions.iter().map(usize::to_string).collect();
        format!(
            "outflank-train go prior --level {} --positions {} --seed {}",
            self.level,
            positions.join(","),
            self.seed
        )
    }
}

pub(super) fn train(options: &Options) -> Outcome {
    let command = options.command();
    let mut rng = Rng::new(options.seed);
    let mut trainer = Trainer::new();
    options.checkpoint.resume(&command, &mut trainer, &mut rng)?;

    while let Some(&positions) = options.positions.get(trainer.generations) {
        trainer.play_and_fit(positions, options.level, &mut rng)?;
        write_whole(&options.out, &trainer.prior.to_file(&command))?;
        options.checkpoint.save(&command, &trainer, &mut rng)?;
    }
    Ok(())
}

/// A position as the model sees it: each move's features, and the visits that the search gave it.
struct Example {
    features: Vec<Features>,
    visits: Vec<f32>,
}

impl Example {
    fn of(sample: &Sample) -> Example {
        let (features, visits) = sample.candidates.iter().map(|stone| (stone.features, stone.visits)).unzip();
        Example { features, visits }
    }

    /// Whether the prior's first choice is the search's.
    fn is_predicted_by(&self, prior: &Prior) -> bool {
        let moves = 0..self.visits.len();
        let predicted = moves.clone().max_by_key(|&index| prior.log_odds(&self.features[index]));
        predicted == moves.max_by(|&a, &b| self.visits[a].total_cmp(&self.visits[b]))
    }
}

struct Trainer {
    prior: Prior,
    examples: Vec<Example>,
    generations: usize,
}

impl Trainer {
    fn new() -> Trainer {
        Trainer { prior: Prior(vec![0; WEIGHTS]), examples: Vec::new(), generations: 0 }
    }

    fn play_and_fit(&mut self, positions: usize, level: u8, rng: &mut Rng) -> Outcome {
        let known = self.examples.len();
        while self.examples.len() < known + positions {
            self.play_game(level, rng)?;
        }

        let new = &self.examples[known..];
        let predicted = new.iter().filter(|example| example.is_predicted_by(&self.prior)).count();
        println!("{} new positions; the prior had the search's move first in {predicted}", new.len());

        self.prior = fit(&mut self.examples, rng);
        self.generations += 1;
        Ok(())
    }

    fn play_game(&mut self, level: u8, rng: &mut Rng) -> Outcome {
        let mut record = new_game(9)?;
        while let Some(turn) = record.turn()
            && record.plies().len() < MAX_PLIES
        {
            let Some(sample) = Sample::new(record.game(), &self.prior, level, rng.next_u64()) else { break };
            if sample.value.min(1.0 - sample.value) < HOPELESS {
                break;
            }

            // A few early moves are random, for variety.
            let is_random = record.plies().len() < 6 && rng.below(6) == 0;
            let candidates = &sample.candidates;
            let played =
                if is_random { &candidates[rng.below(candidates.len())] } else { most_visited(candidates) };
            record.play(turn, played.chosen)?;
            self.examples.push(Example::of(&sample));
        }
        Ok(())
    }
}

fn most_visited(candidates: &[Candidate]) -> &Candidate {
    candidates.iter().max_by(|a, b| a.visits.total_cmp(&b.visits)).expect("a sample has candidates")
}

/// Minimises the cross-entropy, with weights in doublings. The problem is convex and its features
/// are sparse, which suits AdaGrad: a rare feature keeps taking large steps, and no schedule is needed.
fn fit(examples: &mut [Example], rng: &mut Rng) -> Prior {
    let mut weights = vec![0.0_f32; WEIGHTS];
    let mut gradients = vec![0.0_f32; WEIGHTS];
    let mut squared_gradients = vec![0.1_f32; WEIGHTS];

    for _ in 0..EPOCHS {
        rng.shuffle(examples);
        for example in examples.iter() {
            add_gradients(example, &weights, &mut gradients);
            for index in example.features.as_flattened().iter().copied().map(usize::from) {
                let gradient = std::mem::take(&mut gradients[index]);
                if gradient != 0.0 {
                    squared_gradients[index] += gradient * gradient;
                    weights[index] -= LEARNING_RATE * gradient / squared_gradients[index].sqrt();
                }
            }
        }
    }
    Prior(weights.iter().map(|weight| (weight * DOUBLING as f32).round() as i16).collect())
}

/// For each feature of a move: the probability that the model gives the move, less its share of the visits.
fn add_gradients(Example { features, visits }: &Example, weights: &[f32], gradients: &mut [f32]) {
    let log_odds =
        |features: &Features| features.iter().map(|&index| weights[usize::from(index)]).sum::<f32>();
    let odds: Vec<f32> = features.iter().map(log_odds).map(f32::exp2).collect();
    let total_odds: f32 = odds.iter().sum();
    let total_visits: f32 = visits.iter().sum();

    for ((features, odds), visits) in features.iter().zip(odds).zip(visits) {
        for &index in features {
            gradients[usize::from(index)] += odds / total_odds - visits / total_visits;
        }
    }
}

/// The generations and the examples that a checkpoint holds.
type Progress = (usize, usize);

impl Resumable for Trainer {
    type Progress = Progress;

    fn save(&self, file: &mut Writer) -> Progress {
        file.tensor("weights", &self.prior.0);
        for example in &self.examples {
            file.tensor("features", &example.features);
            file.tensor("visits", &example.visits);
        }
        (self.generations, self.examples.len())
    }

    fn restore(
        &mut self,
        (generations, examples): Progress,
        file: &mut Reader,
    ) -> Result<(), weights::Error> {
        file.fill("weights", &mut self.prior.0)?;
        for _ in 0..examples {
            let features = file.list("features")?.to_vec();
            let visits = file.tensor("visits", features.len())?.to_vec();
            self.examples.push(Example { features, visits });
        }
        self.generations = generations;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    fn options(folder: &Path, positions: Vec<usize>) -> Options {
        let checkpoint = Checkpoint { path: Some(folder.join("checkpoint")) };
        Options { out: folder.join("weights"), positions, level: 3, seed: 1, checkpoint }
    }

    #[test]
    fn a_short_run_learns_to_predict_the_search_in_new_games() {
        let folder = tempfile::tempdir().unwrap();
        let options = options(folder.path(), vec![300]);
        train(&options).unwrap();
        let trained = Prior::read(&std::fs::read(options.out).unwrap()).unwrap();

        // The search that plays these games has flat priors, so it owes nothing to the trained ones.
        let mut held_out = Trainer::new();
        let mut rng = Rng::new(2);
        while held_out.examples.len() < 200 {
            held_out.play_game(3, &mut rng).unwrap();
        }

        let predicted = held_out.examples.iter().filter(|example| example.is_predicted_by(&trained)).count();
        let by_chance: f32 = held_out.examples.iter().map(|example| 1.0 / example.visits.len() as f32).sum();
        assert!(predicted as f32 > 3.0 * by_chance, "{predicted} against {by_chance} by chance");
    }

    #[test]
    fn an_interrupted_run_ends_with_the_same_weights() {
        let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let [whole, interrupted] = folders.each_ref().map(|folder| options(folder.path(), vec![10, 10]));

        let mut rng = Rng::new(interrupted.seed);
        let mut trainer = Trainer::new();
        trainer.play_and_fit(10, interrupted.level, &mut rng).unwrap();
        interrupted.checkpoint.save(&interrupted.command(), &trainer, &mut rng).unwrap();

        train(&whole).unwrap();
        train(&interrupted).unwrap();
        assert!(std::fs::read(whole.out).unwrap() == std::fs::read(interrupted.out).unwrap());
    }
}
