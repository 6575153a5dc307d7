//! Learning the move priors from nothing.
//!
//! Each generation plays 9x9 games with the priors so far. The weights are then fitted, by softmax
//! regression, to the share of the visits that the searches gave each move.

use std::path::PathBuf;

use crate::game::rng::Rng;
use crate::go::engine::features::WEIGHTS;
use crate::go::engine::lesson::{Example, Lesson};
use crate::go::engine::prior::{DOUBLING, Prior};
use crate::train::Outcome;

const EPOCHS: usize = 6;
const LEARNING_RATE: f32 = 0.12;
/// A game ends once either side's expected result is below this: later moves teach nothing.
const HOPELESS: f32 = 0.13;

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
}

pub(super) fn train(options: &Options) -> Outcome {
    let mut rng = Rng::new(options.seed);
    let mut prior = Prior(vec![0; WEIGHTS]);
    let mut lessons = Vec::new();
    for &positions in &options.positions {
        let known = lessons.len();
        while lessons.len() < known + positions {
            play_game(&prior, options.level, &mut rng, &mut lessons)?;
        }
        let guessed = lessons[known..].iter().filter(|lesson| guesses(&prior, lesson)).count();
        println!(
            "{} new positions; the prior had the search's move first in {guessed}",
            lessons.len() - known
        );
        prior = fit(&mut lessons, &mut rng);
        std::fs::write(
            &options.out,
            prior.0.iter().flat_map(|weight| weight.to_le_bytes()).collect::<Vec<_>>(),
        )?;
    }
    Ok(())
}

fn play_game(prior: &Prior, level: u8, rng: &mut Rng, lessons: &mut Vec<Lesson>) -> Outcome {
    let mut record = super::new_game(9)?;
    while let Some(turn) = record.turn().filter(|_| record.plies().len() < 90) {
        let Some(lesson) = Lesson::new(record.game(), prior, level, rng.next_u64()) else { break };
        if lesson.value.min(1.0 - lesson.value) < HOPELESS {
            break;
        }
        // A few early moves are random, for variety.
        let is_random = record.plies().len() < 6 && rng.below(6) == 0;
        let example =
            if is_random { &lesson.examples[rng.below(lesson.examples.len())] } else { favourite(&lesson) };
        record.play(turn, example.chosen)?;
        lessons.push(lesson);
    }
    Ok(())
}

fn favourite(lesson: &Lesson) -> &Example {
    lesson.examples.iter().max_by(|a, b| a.visits.total_cmp(&b.visits)).expect("a lesson has examples")
}

fn guesses(prior: &Prior, lesson: &Lesson) -> bool {
    let sum = |example: &&Example| {
        example.features.iter().map(|&index| i32::from(prior.0[usize::from(index)])).sum::<i32>()
    };
    lesson.examples.iter().max_by_key(sum).is_some_and(|guess| guess.chosen == favourite(lesson).chosen)
}

/// AdaGrad on the cross-entropy, with weights in doublings.
fn fit(lessons: &mut [Lesson], rng: &mut Rng) -> Prior {
    let (mut weights, mut squares) = (vec![0.0_f32; WEIGHTS], vec![0.1_f32; WEIGHTS]);
    let mut gradient = vec![0.0_f32; WEIGHTS];
    for _ in 0..EPOCHS {
        rng.shuffle(lessons);
        for Lesson { examples, .. } in lessons.iter() {
            let odds = |example: &Example| {
                example.features.iter().map(|&index| weights[usize::from(index)]).sum::<f32>().exp2()
            };
            let odds: Vec<f32> = examples.iter().map(odds).collect();
            let all_odds: f32 = odds.iter().sum();
            let all_visits: f32 = examples.iter().map(|example| example.visits).sum();
            for (example, odds) in examples.iter().zip(odds) {
                for index in example.features {
                    gradient[usize::from(index)] += odds / all_odds - example.visits / all_visits;
                }
            }
            for index in examples.iter().flat_map(|example| example.features).map(usize::from) {
                if gradient[index] != 0.0 {
                    let slope = std::mem::take(&mut gradient[index]);
                    squares[index] += slope * slope;
                    weights[index] -= LEARNING_RATE * slope / squares[index].sqrt();
                }
            }
        }
    }
    Prior(weights.iter().map(|weight| (weight * DOUBLING as f32).round() as i16).collect())
}
