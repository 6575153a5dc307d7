//! A matrix of weights that is being trained, by Adam with weight decay.

use crate::backgammon::engine::simd::{Aligned, add_scaled};
use crate::game::rng::Rng;

const MOMENTUM: f32 = 0.9;
const MEMORY: f32 = 0.995;
const DECAY: f32 = 0.02;

pub(super) type Rows<const N: usize> = Vec<Aligned<f32, N>>;

pub(super) struct Layer<const N: usize> {
    pub weights: Rows<N>,
    /// Summed over the samples since the last update.
    pub gradients: Rows<N>,
    means: Rows<N>,
    squares: Rows<N>,
}

impl<const N: usize> Layer<N> {
    /// Weights drawn evenly from `-spread..spread`.
    pub(super) fn random(rows: usize, spread: f32, rng: &mut Rng) -> Self {
        let mut draw = |_| spread * (2.0 * rng.unit() as f32 - 1.0);
        let weights = (0..rows).map(|_| Aligned(std::array::from_fn(&mut draw))).collect();
        let zeros = vec![Aligned([0.0; N]); rows];
        Layer { weights, gradients: zeros.clone(), means: zeros.clone(), squares: zeros }
    }

    /// Notes the error of one sample in a dense layer, whose last row is its biases.
    #[inline(always)]
    pub(super) fn blame(&mut self, inputs: &[f32], errors: &[f32; N]) {
        for (gradients, &input) in self.gradients.iter_mut().zip(inputs) {
            // Keeps the optimiser from vectorising across the rows, with gathers.
            add_scaled(&mut std::hint::black_box(gradients).0, input, errors);
        }
        add_scaled(&mut self.gradients[inputs.len()].0, 1.0, errors);
    }

    #[inline(always)]
    pub(super) fn update(&mut self, rate: f32) {
        for row in 0..self.weights.len() {
            self.update_row(row, rate);
        }
    }

    /// Takes one step against a row's gradients, and clears them.
    #[inline(always)]
    pub(super) fn update_row(&mut self, row: usize, rate: f32) {
        let (weights, gradients) = (&mut self.weights[row].0, &mut self.gradients[row].0);
        let (means, squares) = (&mut self.means[row].0, &mut self.squares[row].0);
        for unit in 0..N {
            // The constant keeps the moments of an idle weight out of the slow subnormal range.
            let gradient = std::mem::take(&mut gradients[unit]) + 1e-12;
            means[unit] = MOMENTUM * means[unit] + (1.0 - MOMENTUM) * gradient;
            squares[unit] = MEMORY * squares[unit] + (1.0 - MEMORY) * gradient * gradient;
            weights[unit] -= rate * (means[unit] / (squares[unit].sqrt() + 1e-4) + DECAY * weights[unit]);
        }
    }

    /// The weights of the first `INPUTS` rows, with a row for each output.
    pub(super) fn transposed<const INPUTS: usize>(&self) -> Rows<INPUTS> {
        (0..N).map(|unit| Aligned(std::array::from_fn(|input| self.weights[input].0[unit]))).collect()
    }
}

/// A row in the integers that the engine uses, where `unit` stands for 1.
#[inline(always)]
pub(super) fn quantised<const N: usize>(row: &Aligned<f32, N>, unit: f32) -> Aligned<i16, N> {
    // Adding this leaves the nearest integer in a float's lowest bits.
    const ROUNDER: f32 = (3 << 22) as f32;
    let mut integers = Aligned([0; N]);
    for (integer, weight) in integers.0.iter_mut().zip(&row.0) {
        *integer = ((weight * unit).clamp(-32767.0, 32767.0) + ROUNDER).to_bits() as i16;
    }
    integers
}
