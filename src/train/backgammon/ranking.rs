//! Fits the move filter to the network's ranking of the plays of one roll.

use super::layer::{Layer, quantised};
use crate::backgammon::engine::filter::{CHECKER_ROWS, FILTER_UNITS, Filter, OUTPUT_UNIT, for_each_row};
use crate::backgammon::engine::lookahead::Play;
use crate::backgammon::engine::network::{UNIT, exp};
use crate::backgammon::engine::simd::{add_scaled, widest};
use crate::game::rng::Rng;

/// A play that is worse by this much equity should be e times less likely.
const TEMPERATURE: f32 = 0.015;
const BIASES: usize = CHECKER_ROWS;
const OUTPUT: usize = CHECKER_ROWS + 1;

pub(super) struct RankingLearner(Layer<FILTER_UNITS>);

impl RankingLearner {
    pub(super) fn new(rng: &mut Rng) -> RankingLearner {
        let mut layer = Layer::random(CHECKER_ROWS + 2, 0.1, rng);
        layer.weights[OUTPUT].0 = std::array::from_fn(|unit| if unit % 2 == 0 { 1.0 } else { -1.0 });
        RankingLearner(layer)
    }

    pub(super) fn filter(&self) -> Filter {
        let unit = |row| if row == OUTPUT { OUTPUT_UNIT } else { UNIT };
        Filter(
            self.0.weights.iter().enumerate().map(|(row, weights)| quantised(weights, unit(row))).collect(),
        )
    }

    /// Takes one step, on groups of rival plays.
    pub(super) fn learn(&mut self, groups: &[Vec<Play>], rate: f32) {
        widest(
            #[inline(always)]
            || {
                for rivals in groups {
                    self.blame(rivals);
                }
                self.0.update(rate);
            },
        );
    }

    #[inline(always)]
    fn blame(&mut self, rivals: &[Play]) {
        let Layer { weights, gradients, .. } = &mut self.0;
        let output = &weights[OUTPUT].0;
        let mut hidden = vec![weights[BIASES].0; rivals.len()];
        for (play, units) in rivals.iter().zip(&mut hidden) {
            let mut sums = *units;
            for_each_row(
                play.position.flipped(),
                #[inline(always)]
                |row| add_scaled(&mut sums, 1.0, &weights[row].0),
            );
            *units = sums.map(|sum| sum.max(0.0));
        }
        let guesses = softmax(hidden.iter().map(|units| units.iter().zip(output).map(|(a, b)| a * b).sum()));
        let truths = softmax(rivals.iter().map(|play| -play.chances.equity() / TEMPERATURE));
        for (index, (play, units)) in rivals.iter().zip(&hidden).enumerate() {
            let error = guesses[index] - truths[index];
            let mut slopes = *output;
            for (slope, &unit) in slopes.iter_mut().zip(units) {
                *slope = if unit > 0.0 { *slope } else { 0.0 };
            }
            add_scaled(&mut gradients[OUTPUT].0, error, units);
            add_scaled(&mut gradients[BIASES].0, error, &slopes);
            for_each_row(
                play.position.flipped(),
                #[inline(always)]
                |row| add_scaled(&mut gradients[row].0, error, &slopes),
            );
        }
    }
}

fn softmax(scores: impl Iterator<Item = f32>) -> Vec<f32> {
    let mut shares: Vec<f32> = scores.collect();
    let top = shares.iter().copied().fold(f32::MIN, f32::max);
    shares.iter_mut().for_each(|share| *share = exp(*share - top));
    let total: f32 = shares.iter().sum();
    shares.iter_mut().for_each(|share| *share /= total);
    shares
}
