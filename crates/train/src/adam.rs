//! The optimiser: Adam with decoupled weight decay (AdamW).

use std::ops::Range;

use bytemuck::cast_slice_mut;
use outflank_compute::weights::{self, Reader, Row, Writer};
use outflank_compute::{AlignedVec, vectorised};

/// Added to every gradient. The moments of an idle weight would otherwise decay into subnormal
/// numbers, on which arithmetic is many times slower.
const GRADIENT_FLOOR: f32 = 1e-12;

/// Adam's hyperparameters. The moments have no bias correction, which lets rows take their steps
/// independently. To keep the first steps small, warm the rate up or set `initial_variance`.
#[derive(Clone, Copy)]
pub(super) struct Adam {
    /// How much of the gradients' running mean each step keeps.
    pub beta1: f32,
    /// How much of the running mean of the gradients' squares each step keeps.
    pub beta2: f32,
    pub epsilon: f32,
    pub weight_decay: f32,
    /// Where the running mean of squares starts.
    pub initial_variance: f32,
}

/// A tensor that is being trained. `R` is `f32`, or a row such as `[f32; 32]`.
pub(super) struct Parameters<R> {
    pub values: AlignedVec<R>,
    /// Summed by the caller over a batch, and cleared by each step.
    pub gradients: AlignedVec<R>,
    means: AlignedVec<R>,
    variances: AlignedVec<R>,
    adam: Adam,
}

impl<R: Row<Element = f32>> Parameters<R> {
    pub(super) fn new(values: AlignedVec<R>, adam: Adam) -> Self {
        let zeros = || AlignedVec::<R>::zeroed(values.len());
        let mut variances = zeros();
        cast_slice_mut(&mut variances).fill(adam.initial_variance);
        Parameters { gradients: zeros(), means: zeros(), variances, values, adam }
    }

    /// Takes one step against the gradients.
    pub(super) fn step(&mut self, rate: f32) {
        let rows = self.values.len();
        vectorised!(self.step_rows(0..rows, rate));
    }

    /// Takes one step in some rows alone, in the caller's instruction set.
    #[inline(always)]
    pub(super) fn step_rows(&mut self, rows: Range<usize>, rate: f32) {
        let Adam { beta1, beta2, epsilon, weight_decay, .. } = self.adam;
        let values: &mut [f32] = cast_slice_mut(&mut self.values[rows.clone()]);
        let gradients: &mut [f32] = cast_slice_mut(&mut self.gradients[rows.clone()]);
        let means: &mut [f32] = cast_slice_mut(&mut self.means[rows.clone()]);
        let variances: &mut [f32] = cast_slice_mut(&mut self.variances[rows]);

        let moments = means.iter_mut().zip(variances);
        for ((value, gradient), (mean, variance)) in values.iter_mut().zip(gradients).zip(moments) {
            let gradient = std::mem::take(gradient) + GRADIENT_FLOOR;
            *mean = beta1 * *mean + (1.0 - beta1) * gradient;
            *variance = beta2 * *variance + (1.0 - beta2) * gradient * gradient;
            *value -= rate * (*mean / (variance.sqrt() + epsilon) + weight_decay * *value);
        }
    }

    /// Adds the values and the optimiser's state to a checkpoint. Call it between batches.
    pub(super) fn save(&self, name: &str, file: &mut Writer) {
        file.tensor(name, &self.values);
        file.tensor(&format!("{name}.means"), &self.means);
        file.tensor(&format!("{name}.variances"), &self.variances);
    }

    pub(super) fn restore(&mut self, name: &str, file: &mut Reader) -> Result<(), weights::Error> {
        file.fill(name, &mut self.values)?;
        file.fill(&format!("{name}.means"), &mut self.means)?;
        file.fill(&format!("{name}.variances"), &mut self.variances)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ADAM: Adam =
        Adam { beta1: 0.9, beta2: 0.99, epsilon: 1e-8, weight_decay: 0.0, initial_variance: 0.0 };

    #[test]
    fn it_finds_a_minimum_whatever_the_scale_of_the_gradients() {
        let targets = [3.0, -2.0, 0.5];
        let scales = [1e-3, 1.0, 1e3];
        let mut parameters = Parameters::<f32>::new(AlignedVec::zeroed(3), ADAM);
        for step in 0..1000 {
            for index in 0..3 {
                parameters.gradients[index] = scales[index] * (parameters.values[index] - targets[index]);
            }
            parameters.step(0.05 * (1.0 - step as f32 / 1000.0));
        }

        for (value, target) in parameters.values.iter().zip(targets) {
            assert!((value - target).abs() < 1e-3, "{value} is not {target}");
        }
    }

    #[test]
    fn a_step_in_one_row_decays_that_row_alone() {
        let adam = Adam { weight_decay: 0.5, epsilon: 1.0, ..ADAM };
        let mut parameters = Parameters::new(AlignedVec::from_fn(2, |_| [1.0; 2]), adam);
        parameters.step_rows(1..2, 0.5);
        assert_eq!(*parameters.values, [[1.0; 2], [0.75; 2]]);
    }
}
