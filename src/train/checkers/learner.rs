//! The network in floating point, fitted by Adam.

use super::selfplay::Sample;
use crate::game::rng::Rng;
use crate::games::checkers::engine::network::{
    FEATURE_ONE, FEATURES, HIDDEN, HIDDEN_WEIGHT_ONE, INPUT_SHIFT, INPUTS, Network, OUTPUT_WEIGHT_ONE,
    STAGES, each_input, inputs, stage,
};

/// The parameters lie in the order that [`Network::unpack`] reads.
const FIRST_HEAD: usize = (INPUTS + 1) * FEATURES;
const HEAD_SIZE: usize = (Network::SIZE - FIRST_HEAD) / STAGES;
const HIDDEN_BIASES: usize = FEATURES;
const OUTPUT_WEIGHTS: usize = FEATURES + 1;
const WEIGHT_DECAY: f32 = 0.02;

/// What is particular to a parameter's layer.
struct Layer {
    /// The integer that stands for 1.
    one: i32,
    /// The greatest size that the integer network can hold.
    limit: f32,
    /// The greatest size at the start.
    spread: f32,
}

fn layer_of(parameter: usize) -> Layer {
    match parameter.checked_sub(FIRST_HEAD).map(|offset| offset % HEAD_SIZE / HIDDEN) {
        None => Layer { one: FEATURE_ONE << INPUT_SHIFT, limit: 2.0, spread: 0.15 },
        Some(..=HIDDEN_BIASES) => Layer { one: HIDDEN_WEIGHT_ONE, limit: 0.99, spread: 0.1 },
        Some(_) => Layer { one: OUTPUT_WEIGHT_ONE, limit: 4.0, spread: 0.4 },
    }
}

#[inline(always)]
fn add_scaled<const N: usize>(total: &mut [f32; N], scale: f32, terms: &[f32; N]) {
    // Short rows are vectorised only when they are copied whole and kept in memory.
    let (mut sum, terms) = (*total, *terms);
    for n in 0..N {
        sum[n] += scale * terms[n];
    }
    *total = sum;
    if N == HIDDEN {
        std::hint::black_box(total);
    }
}

/// The slope of clipping to `0..1`, times `gradient`.
#[inline(always)]
fn through_clip(sum: f32, gradient: f32) -> f32 {
    if (sum > 0.0) & (sum < 1.0) { gradient } else { 0.0 }
}

/// Vector loads and stores are much quicker when they keep within cache lines.
#[repr(align(64))]
struct Aligned<T>(T);

pub(super) struct Learner {
    parameters: Box<Aligned<[f32; Network::SIZE]>>,
    limits: Vec<f32>,
    gradient: Box<Aligned<[f32; Network::SIZE]>>,
    momentum: Vec<f32>,
    variance: Vec<f32>,
    /// The hidden weights by stage and unit, so that the backward pass adds whole rows too.
    by_unit: Box<Aligned<[[f32; FEATURES]; STAGES * HIDDEN]>>,
}

impl Learner {
    pub(super) fn new(rng: &mut Rng) -> Learner {
        let at_random = |parameter| layer_of(parameter).spread * (2.0 * rng.unit() as f32 - 1.0);
        Learner {
            parameters: Box::new(Aligned(std::array::from_fn(at_random))),
            limits: (0..Network::SIZE).map(|parameter| layer_of(parameter).limit).collect(),
            gradient: Box::new(Aligned([0.0; Network::SIZE])),
            momentum: vec![0.0; Network::SIZE],
            variance: vec![1.0; Network::SIZE],
            by_unit: Box::new(Aligned([[0.0; FEATURES]; STAGES * HIDDEN])),
        }
    }

    /// The weights, as the engine reads them.
    pub(super) fn pack(&self) -> Vec<u8> {
        let whole = |(index, value): (usize, &f32)| (value * layer_of(index).one as f32).round() as i16;
        let bytes: Vec<u8> =
            self.parameters.0.iter().enumerate().map(whole).flat_map(i16::to_le_bytes).collect();
        miniz_oxide::deflate::compress_to_vec(&bytes, 6)
    }

    /// Takes one step, and returns the batch's mean squared error. No sum depends on the width of
    /// the vectors, so the result is the same with AVX-512 as without.
    #[allow(unsafe_code)]
    pub(super) fn learn(&mut self, batch: &[Sample], rate: f32) -> f32 {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx512f") {
            #[target_feature(enable = "avx512f")]
            fn wide(learner: &mut Learner, batch: &[Sample], rate: f32) -> f32 {
                learner.step(batch, rate)
            }
            // SAFETY: the processor has the feature.
            return unsafe { wide(self, batch, rate) };
        }
        self.step(batch, rate)
    }

    #[inline(always)]
    fn step(&mut self, batch: &[Sample], rate: f32) -> f32 {
        for (index, row) in self.by_unit.0.iter_mut().enumerate() {
            let head = self.parameters.0[FIRST_HEAD + index / HIDDEN * HEAD_SIZE..].as_chunks::<HIDDEN>().0;
            row.iter_mut().zip(head).for_each(|(weight, weights)| *weight = weights[index % HIDDEN]);
        }
        let mut loss = 0.0;
        for sample in batch {
            loss += self.add_gradient(sample);
        }
        let moments = self.momentum.iter_mut().zip(&mut self.variance);
        let parameters = self.parameters.0.iter_mut().zip(&self.limits);
        for (((value, &limit), gradient), (momentum, variance)) in
            parameters.zip(&mut self.gradient.0).zip(moments)
        {
            // The tiny terms keep idle parameters clear of subnormal numbers, which are slow.
            *momentum = 0.9 * *momentum + 0.1 * *gradient + 1e-20;
            *variance = 0.998 * *variance + 0.002 * *gradient * *gradient + 1e-10;
            *value = (*value - rate * (*momentum / variance.sqrt() + WEIGHT_DECAY * *value))
                .max(-limit)
                .min(limit);
            *gradient = 0.0;
        }
        loss / batch.len() as f32
    }

    #[inline(always)]
    fn add_gradient(&mut self, &Sample { board, label }: &Sample) -> f32 {
        let head_start = FIRST_HEAD + stage(board) * HEAD_SIZE;
        let rows = self.parameters.0.as_chunks::<FEATURES>().0;
        let head = self.parameters.0[head_start..][..HEAD_SIZE].as_chunks::<HIDDEN>().0;

        let mut sums = rows[INPUTS];
        for input in each_input(inputs(board)) {
            add_scaled(&mut sums, 1.0, &rows[input]);
        }
        let (mut active, mut count) = ([0; FEATURES], 0);
        for (feature, &sum) in sums.iter().enumerate() {
            active[count % FEATURES] = feature as u8;
            count += usize::from(sum > 0.0);
        }
        let active = active[..count]
            .iter()
            .map(|&feature| (usize::from(feature), sums[usize::from(feature)].min(1.0)));
        let Aligned(hidden) = &mut Aligned(head[HIDDEN_BIASES]);
        for (feature, value) in active.clone() {
            add_scaled(hidden, value, &head[feature]);
        }
        let mut clipped = *hidden;
        clipped.iter_mut().for_each(|sum| *sum = sum.clamp(0.0, 1.0));
        let output: f32 = clipped.iter().zip(&head[OUTPUT_WEIGHTS]).map(|(unit, weight)| unit * weight).sum();
        let expected = output.tanh();

        // Between squared error and cross-entropy: lopsided positions still count for something.
        let slope = (expected - label) * (1.0 - 0.7 * expected * expected);
        let mut hidden_slopes = [0.0; HIDDEN];
        for unit in 0..HIDDEN {
            hidden_slopes[unit] = through_clip(hidden[unit], slope * head[OUTPUT_WEIGHTS][unit]);
        }
        let head_gradient = self.gradient.0[head_start..][..HEAD_SIZE].as_chunks_mut::<HIDDEN>().0;
        add_scaled(&mut head_gradient[OUTPUT_WEIGHTS], slope, &clipped);
        add_scaled(&mut head_gradient[HIDDEN_BIASES], 1.0, &hidden_slopes);
        for (feature, value) in active {
            add_scaled(&mut head_gradient[feature], value, &hidden_slopes);
        }
        let mut feature_slopes = [0.0; FEATURES];
        for (&unit_slope, weights) in hidden_slopes.iter().zip(&self.by_unit.0[stage(board) * HIDDEN..]) {
            if unit_slope != 0.0 {
                add_scaled(&mut feature_slopes, unit_slope, weights);
            }
        }
        for feature in 0..FEATURES {
            feature_slopes[feature] = through_clip(sums[feature], feature_slopes[feature]);
        }
        let row_gradients = self.gradient.0.as_chunks_mut::<FEATURES>().0;
        for input in each_input(inputs(board)).chain([INPUTS]) {
            add_scaled(&mut row_gradients[input], 1.0, &feature_slopes);
        }
        (expected - label).powi(2)
    }
}
