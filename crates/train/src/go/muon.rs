//! The kernels' optimiser: Muon, which orthogonalises each step (Jordan and others, 2024).

use bytemuck::{Zeroable, cast_mut, cast_ref};
use outflank_compute::Simd;
use outflank_compute::convolution::CHANNELS;

use super::matrix::{Channels, accumulate, multiply};
use super::winograd::Kernel;

const MOMENTUM: f32 = 0.95;
const WEIGHT_DECAY: f32 = 0.04;
const NEWTON_SCHULZ_STEPS: usize = 5;
/// Each of those takes a singular value `s` to `a s + b s³ + c s⁵`.
const COEFFICIENTS: [f32; 3] = [3.4445, -4.7750, 2.0315];

const ROWS: usize = 9 * CHANNELS;
/// A kernel, with a row for each tap's input.
type Matrix = [Channels; ROWS];
type Flat = [f32; ROWS * CHANNELS];

#[inline(always)]
pub(super) fn step<S: Simd>(
    simd: S,
    kernel: &mut Kernel,
    momentum: &mut Kernel,
    gradient: &Kernel,
    rate: f32,
) {
    let mut direction = Matrix::zeroed();
    let gradients = cast_ref::<_, Flat>(gradient).iter().zip(cast_mut::<_, Flat>(momentum));
    for (direction, (gradient, momentum)) in direction.as_flattened_mut().iter_mut().zip(gradients) {
        *momentum = MOMENTUM * *momentum + gradient;
        // Nesterov's momentum.
        *direction = MOMENTUM * *momentum + gradient;
    }

    orthogonalise(simd, &mut direction);
    for (weight, direction) in cast_mut::<_, Flat>(kernel).iter_mut().zip(direction.as_flattened()) {
        *weight -= rate * (direction + WEIGHT_DECAY * *weight);
    }
}

/// Brings the singular values near 1.
#[inline(always)]
fn orthogonalise<S: Simd>(simd: S, matrix: &mut Matrix) {
    let [a, b, c] = COEFFICIENTS;
    let norm = matrix.as_flattened().iter().map(|entry| entry * entry).sum::<f32>().sqrt() + 1e-12;
    for entry in matrix.as_flattened_mut() {
        *entry /= norm;
    }

    for _ in 0..NEWTON_SCHULZ_STEPS {
        let before = *matrix;
        let mut gram = [Channels::zeroed(); CHANNELS];
        multiply::<S, CHANNELS, ROWS>(
            simd,
            |row, inner| before[inner][row],
            |inner| before[inner],
            |row, product| gram[row] = product,
        );

        let mut polynomial = [Channels::zeroed(); CHANNELS];
        multiply::<S, CHANNELS, CHANNELS>(
            simd,
            |row, inner| gram[row][inner],
            |inner| gram[inner],
            #[inline(always)]
            |row, square| {
                polynomial[row][row] = a;
                accumulate(simd, &mut polynomial[row], b, gram[row]);
                accumulate(simd, &mut polynomial[row], c, square);
            },
        );

        multiply::<S, ROWS, CHANNELS>(
            simd,
            |row, inner| before[row][inner],
            |inner| polynomial[inner],
            |row, product| matrix[row] = product,
        );
    }
}

#[cfg(test)]
mod tests {
    use outflank_compute::Portable;

    use super::*;

    #[test]
    fn singular_values_a_hundred_times_apart_end_near_1() {
        let mut matrix = Matrix::zeroed();
        matrix[7][0] = 500.0;
        matrix[100][1] = -5.0;
        orthogonalise(Portable, &mut matrix);

        assert!((0.6..1.3).contains(&matrix[7][0]) && (0.6..1.3).contains(&-matrix[100][1]));
        assert_eq!(matrix.as_flattened().iter().filter(|&&entry| entry != 0.0).count(), 2);
    }
}
