//! Fits the move filter to the network's ranking of the plays of one roll: distillation, by the
//! cross-entropy between two softmaxes.

use outflank_compute::layers::add_scaled;
use outflank_compute::{AlignedVec, vectorised};
use outflank_engines::backgammon::filter::{
    BIAS_ROW, FILTER_ROWS, FILTER_UNITS, Filter, OUTPUT_ONE, OUTPUT_ROW, for_each_row,
};
use outflank_engines::backgammon::lookahead::Play;
use outflank_engines::backgammon::network::{FIRST_ONE, exp};
use outflank_rules::game::rng::Rng;

use super::layer::{Layer, quantise};

/// A play that is worse by this much equity should be e times less likely.
const TEMPERATURE: f32 = 0.015;

pub(super) struct RankingLearner(pub Layer<FILTER_UNITS>);

impl RankingLearner {
    pub(super) fn new(rng: &mut Rng) -> RankingLearner {
        let mut layer = Layer::random(FILTER_ROWS, 0.1, rng);
        layer.values[OUTPUT_ROW] = std::array::from_fn(|unit| if unit % 2 == 0 { 1.0 } else { -1.0 });
        RankingLearner(layer)
    }

    pub(super) fn filter(&self) -> Filter {
        let one = |row| if row == OUTPUT_ROW { OUTPUT_ONE } else { FIRST_ONE };
        Filter(AlignedVec::from_fn(FILTER_ROWS, |row| quantise(&self.0.values[row], one(row))))
    }

    /// Takes one step, on groups of rival plays.
    pub(super) fn learn(&mut self, groups: &[Vec<Play>], rate: f32) {
        vectorised!(for rivals in groups {
            self.backpropagate(rivals);
        });
        self.0.step(rate);
    }

    #[inline(always)]
    fn backpropagate(&mut self, rivals: &[Play]) {
        let Layer { values: weights, gradients, .. } = &mut self.0;
        let output_weights = &weights[OUTPUT_ROW];

        let mut hidden = Vec::with_capacity(rivals.len());
        for play in rivals {
            let mut sums = weights[BIAS_ROW];
            for_each_row(
                play.position.flipped(),
                #[inline(always)]
                |row| add_scaled(&mut sums, 1.0, &weights[row]),
            );
            hidden.push(sums.map(|sum| sum.max(0.0)));
        }
        let score = |units: &[f32; FILTER_UNITS]| units.iter().zip(output_weights).map(|(a, b)| a * b).sum();
        let predictions = softmax(hidden.iter().map(score));
        let targets = softmax(rivals.iter().map(|play| -play.chances.equity() / TEMPERATURE));

        for (index, (play, units)) in rivals.iter().zip(&hidden).enumerate() {
            let error = predictions[index] - targets[index];
            let mut slopes = *output_weights;
            for (slope, &unit) in slopes.iter_mut().zip(units) {
                *slope = if unit > 0.0 { *slope } else { 0.0 };
            }

            add_scaled(&mut gradients[OUTPUT_ROW], error, units);
            add_scaled(&mut gradients[BIAS_ROW], error, &slopes);
            for_each_row(
                play.position.flipped(),
                #[inline(always)]
                |row| add_scaled(&mut gradients[row], error, &slopes),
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
