//! The network's weights in floating point, and their way to and from the engine's integers.

use std::array::from_fn;

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};
use outflank_compute::AlignedVec;
use outflank_compute::convolution::CHANNELS;
use outflank_engines::go::weights::{HEAD_OUTPUTS, LAYERS, ONE, POLICY, SHIFTS, SPREAD, Weights};
use outflank_rules::game::rng::Rng;

use super::matrix::Channels;
use super::winograd::Kernel;
use crate::adam::{Adam, Parameters};

const ADAM: Adam = Adam { beta1: 0.9, beta2: 0.99, epsilon: 1e-8, weight_decay: 0.0, initial_variance: 0.0 };

pub(super) struct Model {
    pub kernels: AlignedVec<Kernel>,
    pub biases: Parameters<Channels>,
    pub head: Parameters<Channels>,
    pub head_biases: Parameters<f32>,
}

impl Model {
    /// He's initialisation, with blocks that at first add nothing.
    pub(super) fn random(rng: &mut Rng) -> Model {
        let mut row = |deviation: f32| from_fn(|_| deviation * 12_f32.sqrt() * (rng.unit() as f32 - 0.5));
        let deviation = (2.0 / (9 * CHANNELS) as f32).sqrt();
        let kernels = AlignedVec::from_fn(LAYERS, |layer| {
            let ends_block = layer > 0 && layer % 2 == 0;
            if ends_block { Kernel::zeroed() } else { from_fn(|_| from_fn(|_| row(deviation))) }
        });
        let head = AlignedVec::from_fn(HEAD_OUTPUTS, |output| row(if output == POLICY { 0.2 } else { 0.01 }));
        let head_biases =
            AlignedVec::from_fn(HEAD_OUTPUTS, |output| if output == SPREAD { 0.8 } else { 0.0 });
        Model {
            kernels,
            biases: Parameters::new(AlignedVec::zeroed(LAYERS), ADAM),
            head: Parameters::new(head, ADAM),
            head_biases: Parameters::new(head_biases, ADAM),
        }
    }

    pub(super) fn from_weights(weights: &Weights) -> Model {
        let scale = |layer: usize| scale_of(weights.shifts[layer]);
        let kernels = AlignedVec::from_fn(LAYERS, |layer| {
            let bytes: &[i8] = cast_slice(&weights.kernels[layer]);
            let weight = |tap, input, output| f32::from(bytes[byte_index(tap, input, output)]) / scale(layer);
            from_fn(|tap| from_fn(|input| from_fn(|output| weight(tap, input, output))))
        });
        let biases = AlignedVec::from_fn(LAYERS, |layer| {
            weights.biases[layer].map(|bias| bias as f32 / f32::from(ONE) / scale(layer))
        });
        Model {
            kernels,
            biases: Parameters::new(biases, ADAM),
            head: Parameters::new(weights.head.clone(), ADAM),
            head_biases: Parameters::new(weights.head_biases.clone(), ADAM),
        }
    }

    pub(super) fn to_weights(&self, provenance: String) -> Weights {
        let shifts = AlignedVec::from_fn(LAYERS, |layer| shift_for(&self.kernels[layer]));
        let mut kernels = AlignedVec::zeroed(LAYERS);
        let mut biases = AlignedVec::zeroed(LAYERS);
        for layer in 0..LAYERS {
            let scale = scale_of(shifts[layer]);
            let bytes: &mut [i8] = cast_slice_mut(&mut kernels[layer..=layer]);
            for (row, weights) in rounded(&self.kernels[layer]).as_flattened().iter().enumerate() {
                for (output, weight) in weights.iter().enumerate() {
                    bytes[byte_index(row / CHANNELS, row % CHANNELS, output)] = (weight * scale) as i8;
                }
            }
            biases[layer] =
                self.biases.values[layer].map(|bias| (bias * f32::from(ONE) * scale).round() as i32);
        }

        let head = self.head.values.clone();
        Weights { kernels, biases, shifts, head, head_biases: self.head_biases.values.clone(), provenance }
    }
}

/// The kernel as the engine will hold it. Training passes gradients straight through this rounding.
#[inline(always)]
pub(super) fn rounded(kernel: &Kernel) -> Kernel {
    let scale = scale_of(shift_for(kernel));
    let mut rounded = *kernel;
    for weight in rounded.as_flattened_mut().as_flattened_mut() {
        *weight = (*weight * scale).round_ties_even().clamp(-127.0, 127.0) / scale;
    }
    rounded
}

/// The most bits after the point with which every weight fits a byte.
#[inline(always)]
fn shift_for(kernel: &Kernel) -> u8 {
    let largest =
        kernel.as_flattened().as_flattened().iter().fold(0.0, |most, weight| weight.abs().max(most));
    SHIFTS.rev().find(|&shift| largest * scale_of(shift) <= 127.0).unwrap_or(*SHIFTS.start())
}

fn scale_of(shift: u8) -> f32 {
    f32::from(1_u16 << shift)
}

/// The engine keeps each four inputs' weights in an output together.
fn byte_index(tap: usize, input: usize, output: usize) -> usize {
    ((tap * CHANNELS + input) / 4 * CHANNELS + output) * 4 + input % 4
}
