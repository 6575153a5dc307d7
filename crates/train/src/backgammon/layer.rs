//! A matrix of weights that is being trained.

use std::array::from_fn;

use outflank_compute::AlignedVec;
use outflank_compute::layers::add_scaled;
use outflank_rules::game::rng::Rng;

use crate::adam::{Adam, Parameters};

const ADAM: Adam =
    Adam { beta1: 0.9, beta2: 0.995, epsilon: 1e-4, weight_decay: 0.02, initial_variance: 0.0 };

pub(super) type Rows<const N: usize> = AlignedVec<[f32; N]>;
/// A row for each input, and a column for each of `N` units.
pub(super) type Layer<const N: usize> = Parameters<[f32; N]>;

impl<const N: usize> Layer<N> {
    /// Weights drawn evenly from `-limit..limit`.
    pub(super) fn random(rows: usize, limit: f32, rng: &mut Rng) -> Self {
        let random_row = |_| from_fn(|_| limit * (2.0 * rng.unit() as f32 - 1.0));
        Parameters::new(AlignedVec::from_fn(rows, random_row), ADAM)
    }

    /// Adds one sample's gradients to a dense layer, whose last row is its biases.
    #[inline(always)]
    pub(super) fn add_gradients(&mut self, inputs: &[f32], unit_gradients: &[f32; N]) {
        for (gradients, &input) in self.gradients.iter_mut().zip(inputs) {
            // Keeps the compiler from vectorising across the rows, with gathers.
            add_scaled(std::hint::black_box(gradients), input, unit_gradients);
        }
        add_scaled(&mut self.gradients[inputs.len()], 1.0, unit_gradients);
    }

    /// The weights of the first `INPUTS` rows, with a row for each unit.
    pub(super) fn transposed<const INPUTS: usize>(&self) -> Rows<INPUTS> {
        AlignedVec::from_fn(N, |unit| from_fn(|input| self.values[input][unit]))
    }
}

/// A row in the integers that the engine uses, where `one` stands for 1.
#[inline(always)]
pub(super) fn quantise<const N: usize>(row: &[f32; N], one: f32) -> [i16; N] {
    // Adding this leaves the nearest integer in a float's lowest bits. Unlike a cast, it vectorises.
    const ROUNDER: f32 = (3 << 22) as f32;
    let mut integers = [0; N];
    for (integer, weight) in integers.iter_mut().zip(row) {
        *integer = ((weight * one).clamp(-32767.0, 32767.0) + ROUNDER).to_bits() as i16;
    }
    integers
}
