//! The network in floating point, and its backpropagation.

use std::array::from_fn;

use outflank_compute::weights::{self, Reader, Writer};
use outflank_compute::{Aligned, AlignedVec, vectorised};
use outflank_engines::checkers::network::{
    FEATURE_ONE, FEATURES, HIDDEN, HIDDEN_WEIGHT_ONE, INPUT_SHIFT, INPUTS, Network, OUTPUT_WEIGHT_ONE,
    STAGES, each_input, inputs, stage,
};
use outflank_rules::game::rng::Rng;

use super::selfplay::Sample;
use crate::adam::{Adam, Parameters};

const ADAM: Adam =
    Adam { beta1: 0.9, beta2: 0.998, epsilon: 2e-4, weight_decay: 0.02, initial_variance: 1.0 };

/// The first layer has a row for each input, and then this one.
const FEATURE_BIASES: usize = INPUTS;
/// A head has a row for each feature, and then these two.
const HIDDEN_BIASES: usize = FEATURES;
const OUTPUT_WEIGHTS: usize = FEATURES + 1;
const HEAD_ROWS: usize = FEATURES + 2;

/// The range of one layer's weights.
struct Scale {
    /// The integer that stands for 1.
    one: i32,
    /// The greatest size that the integer network can hold.
    limit: f32,
    /// The greatest size at the start.
    initial_limit: f32,
}

const INPUT_SCALE: Scale = Scale { one: FEATURE_ONE << INPUT_SHIFT, limit: 2.0, initial_limit: 0.15 };
const HIDDEN_SCALE: Scale = Scale { one: HIDDEN_WEIGHT_ONE, limit: 0.99, initial_limit: 0.1 };
const OUTPUT_SCALE: Scale = Scale { one: OUTPUT_WEIGHT_ONE, limit: 4.0, initial_limit: 0.4 };

impl Scale {
    fn of_head_row(row: usize) -> Scale {
        if row % HEAD_ROWS == OUTPUT_WEIGHTS { OUTPUT_SCALE } else { HIDDEN_SCALE }
    }

    fn random_row<const N: usize>(&self, rng: &mut Rng) -> [f32; N] {
        from_fn(|_| self.initial_limit * (2.0 * rng.unit() as f32 - 1.0))
    }

    #[inline(always)]
    fn clip(&self, weights: &mut [f32]) {
        for weight in weights {
            *weight = weight.clamp(-self.limit, self.limit);
        }
    }

    fn quantise(&self, weight: f32) -> i16 {
        (weight * self.one as f32).round() as i16
    }
}

pub(super) struct Learner {
    first_layer: Parameters<[f32; FEATURES]>,
    /// Each stage's head, end to end.
    heads: Parameters<[f32; HIDDEN]>,
    /// The hidden weights by stage and unit, so that the backward pass adds whole rows too.
    transposed: AlignedVec<[f32; FEATURES]>,
}

impl Learner {
    pub(super) fn new(rng: &mut Rng) -> Learner {
        let first_layer = AlignedVec::from_fn(INPUTS + 1, |_| INPUT_SCALE.random_row(rng));
        let heads = AlignedVec::from_fn(STAGES * HEAD_ROWS, |row| Scale::of_head_row(row).random_row(rng));
        Learner {
            first_layer: Parameters::new(first_layer, ADAM),
            heads: Parameters::new(heads, ADAM),
            transposed: AlignedVec::zeroed(STAGES * HIDDEN),
        }
    }

    /// The weights, quantised as the engine uses them.
    pub(super) fn network(&self) -> Network {
        let mut network = Network::zeroed();
        let input_row = |row: usize| self.first_layer.values[row].map(|weight| INPUT_SCALE.quantise(weight));
        network.input_weights = AlignedVec::from_fn(INPUTS, input_row);
        network.feature_biases = input_row(FEATURE_BIASES);

        for (head, rows) in network.heads.iter_mut().zip(self.heads.values.chunks(HEAD_ROWS)) {
            for (feature, row) in rows[..FEATURES].iter().enumerate() {
                for (unit, &weight) in row.iter().enumerate() {
                    head.hidden_weights[feature / 4][unit][feature % 4] = HIDDEN_SCALE.quantise(weight) as i8;
                }
            }
            head.hidden_biases =
                rows[HIDDEN_BIASES].map(|bias| i32::from(HIDDEN_SCALE.quantise(bias)) * FEATURE_ONE);
            head.output_weights = rows[OUTPUT_WEIGHTS].map(|weight| OUTPUT_SCALE.quantise(weight).into());
        }
        network
    }

    pub(super) fn save(&self, file: &mut Writer) {
        self.first_layer.save("first_layer", file);
        self.heads.save("heads", file);
    }

    pub(super) fn restore(&mut self, file: &mut Reader) -> Result<(), weights::Error> {
        self.first_layer.restore("first_layer", file)?;
        self.heads.restore("heads", file)
    }

    /// Takes one step, and returns the batch's mean squared error before it.
    pub(super) fn learn(&mut self, batch: &[Sample], rate: f32) -> f32 {
        self.transpose_heads();
        let mut squared_error = 0.0;
        vectorised!(for sample in batch {
            squared_error += self.backpropagate(sample).powi(2);
        });

        self.first_layer.step(rate);
        self.heads.step(rate);
        vectorised!(self.clip_weights());
        squared_error / batch.len() as f32
    }

    fn transpose_heads(&mut self) {
        for (units, head) in self.transposed.chunks_mut(HIDDEN).zip(self.heads.values.chunks(HEAD_ROWS)) {
            for (unit, weights) in units.iter_mut().enumerate() {
                for (weight, row) in weights.iter_mut().zip(head) {
                    *weight = row[unit];
                }
            }
        }
    }

    #[inline(always)]
    fn clip_weights(&mut self) {
        INPUT_SCALE.clip(self.first_layer.values.as_flattened_mut());
        for (row, weights) in self.heads.values.iter_mut().enumerate() {
            Scale::of_head_row(row).clip(weights);
        }
    }

    /// Adds one sample's gradients, and returns its error.
    #[inline(always)]
    fn backpropagate(&mut self, &Sample { board, label }: &Sample) -> f32 {
        let stage = stage(board);
        let head = &self.heads.values[stage * HEAD_ROWS..][..HEAD_ROWS];

        // Forwards. Most features are clipped to zero, so the others are listed, without a branch.
        let mut sums = self.first_layer.values[FEATURE_BIASES];
        for input in each_input(inputs(board)) {
            add_scaled(&mut sums, 1.0, &self.first_layer.values[input]);
        }
        let mut active = [0_u8; FEATURES];
        let mut active_count = 0;
        for (feature, &sum) in sums.iter().enumerate() {
            active[active_count % FEATURES] = feature as u8;
            active_count += usize::from(sum > 0.0);
        }
        let active = active[..active_count].iter().copied().map(usize::from);

        let Aligned(hidden_sums) = &mut Aligned(head[HIDDEN_BIASES]);
        for feature in active.clone() {
            add_scaled(hidden_sums, sums[feature].min(1.0), &head[feature]);
        }
        let mut hidden = *hidden_sums;
        hidden.iter_mut().for_each(|sum| *sum = sum.clamp(0.0, 1.0));
        let output: f32 = hidden.iter().zip(&head[OUTPUT_WEIGHTS]).map(|(unit, weight)| unit * weight).sum();
        let prediction = output.tanh();

        // Backwards. The loss is between squared error (a factor of 1 here) and cross-entropy (0), so
        // that lopsided positions still count for something.
        let output_gradient = (prediction - label) * (1.0 - 0.7 * prediction * prediction);
        let mut hidden_gradients = [0.0; HIDDEN];
        for unit in 0..HIDDEN {
            hidden_gradients[unit] =
                through_clip(hidden_sums[unit], output_gradient * head[OUTPUT_WEIGHTS][unit]);
        }

        let head_gradients = &mut self.heads.gradients[stage * HEAD_ROWS..][..HEAD_ROWS];
        add_scaled(&mut head_gradients[OUTPUT_WEIGHTS], output_gradient, &hidden);
        add_scaled(&mut head_gradients[HIDDEN_BIASES], 1.0, &hidden_gradients);
        for feature in active {
            add_scaled(&mut head_gradients[feature], sums[feature].min(1.0), &hidden_gradients);
        }

        let mut feature_gradients = [0.0; FEATURES];
        for (&gradient, weights) in hidden_gradients.iter().zip(&self.transposed[stage * HIDDEN..]) {
            if gradient != 0.0 {
                add_scaled(&mut feature_gradients, gradient, weights);
            }
        }
        for feature in 0..FEATURES {
            feature_gradients[feature] = through_clip(sums[feature], feature_gradients[feature]);
        }
        for row in each_input(inputs(board)).chain([FEATURE_BIASES]) {
            add_scaled(&mut self.first_layer.gradients[row], 1.0, &feature_gradients);
        }
        prediction - label
    }
}

/// This follows its counterpart in `outflank_compute::layers`, but is for rows that the compiler vectorises
/// only when they are copied whole and, if short, kept in memory.
#[inline(always)]
fn add_scaled<const N: usize>(sums: &mut [f32; N], factor: f32, &row: &[f32; N]) {
    let mut copy = *sums;
    outflank_compute::layers::add_scaled(&mut copy, factor, &row);
    *sums = copy;
    if N == HIDDEN {
        std::hint::black_box(sums);
    }
}

/// Passes a gradient back through the clipping of `sum` to `0..1`.
#[inline(always)]
fn through_clip(sum: f32, gradient: f32) -> f32 {
    if (sum > 0.0) & (sum < 1.0) { gradient } else { 0.0 }
}
