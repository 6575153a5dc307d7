//! The network that values a position: two large layers in integers, then two small ones in floats.

use std::hint::black_box;

use outflank_compute::layers::{DENSE_OUTPUTS, WordRow, add_scaled, dense_words};
use outflank_compute::{Aligned, AlignedVec, InstructionSet, Simd, compiled_for, with_simd};
use outflank_rules::backgammon::position::Position;

use super::chances::Chances;
use super::features::Inputs;

/// The units of the first layer.
pub const FIRST_UNITS: usize = 384;
/// The units of the second layer, and of the third.
pub const HEAD_UNITS: usize = DENSE_OUTPUTS;
/// The five [`Chances`], padded to a vector.
pub const OUTPUTS: usize = 8;
/// The integer that stands for 1 in the first layer, here and in the move filter.
pub const FIRST_ONE: f32 = 1024.0;
/// The integer that stands for 1 in the second layer.
pub const SECOND_ONE: f32 = 4096.0;
/// The slope of the leaky ReLU below zero.
pub const LEAK: f32 = 1.0 / 16.0;

/// A layer in floats: a row of weights for each input, then the biases.
pub struct Dense<const N: usize>(pub AlignedVec<[f32; N]>);

impl<const N: usize> Dense<N> {
    #[inline(always)]
    pub fn apply<const INPUTS: usize>(&self, inputs: &[f32; INPUTS]) -> [f32; N] {
        // Two sums, so that neither waits for the other's additions.
        let mut even = self.0[INPUTS];
        let mut odd = [0.0; N];
        for (inputs, rows) in inputs.as_chunks::<2>().0.iter().zip(self.0.as_chunks::<2>().0) {
            add_scaled(&mut even, inputs[0], &rows[0]);
            add_scaled(&mut odd, inputs[1], &rows[1]);
        }
        add_scaled(&mut even, 1.0, &odd);
        even
    }
}

/// The layers after the first.
pub struct Head {
    /// A row for each two units of the first layer, with their weights side by side.
    pub second: AlignedVec<WordRow>,
    pub second_biases: [f32; HEAD_UNITS],
    pub third: Dense<HEAD_UNITS>,
    pub output: Dense<OUTPUTS>,
}

pub struct Network {
    /// A row for each level of each input, then the biases.
    pub first: AlignedVec<[i16; FIRST_UNITS]>,
    /// One head is for positions with contact, and the other is for races.
    pub heads: [Head; 2],
}

impl Network {
    pub(crate) fn evaluate(&self, position: Position) -> Chances {
        self.evaluate_with(InstructionSet::best(), position)
    }

    pub(super) fn evaluate_with(&self, set: InstructionSet, position: Position) -> Chances {
        with_simd!(set, |simd| compiled_for!(simd, self.forward(simd, position)))
    }

    #[inline(always)]
    fn forward(&self, simd: impl Simd, position: Position) -> Chances {
        // The inputs are one-hot, so the first layer is a sum of rows, and then a ReLU.
        let mut first = Aligned(self.first[self.first.len() - 1]);
        for &[a, b, c, d] in Inputs::of(position).in_fours() {
            let row = |index: u16| &self.first[usize::from(index)];
            let [a, b, c, d] = [row(a), row(b), row(c), row(d)];
            for (unit, sum) in first.iter_mut().enumerate() {
                *sum = sum
                    .wrapping_add(a[unit].wrapping_add(b[unit]))
                    .wrapping_add(c[unit].wrapping_add(d[unit]));
            }
        }
        for sum in first.iter_mut() {
            *sum = (*sum).max(0);
        }

        let head = &self.heads[usize::from(position.is_race())];
        let mut second = head.second_biases;
        for (sum, product) in second.iter_mut().zip(dense_words(simd, &*first, &head.second)) {
            *sum += product as f32 / (FIRST_ONE * SECOND_ONE);
        }

        let third = leaky_relu(head.third.apply(&leaky_relu(second)));
        chances(head.output.apply(&third), position)
    }
}

#[inline(always)]
pub fn leaky_relu(mut sums: [f32; HEAD_UNITS]) -> [f32; HEAD_UNITS] {
    for sum in &mut sums {
        *sum = if *sum > 0.0 { *sum } else { *sum * LEAK };
    }
    sums
}

/// Turns the last layer's sums into chances by the sigmoid, with none for an ending that the rules exclude.
#[inline(always)]
pub fn chances(sums: [f32; OUTPUTS], position: Position) -> Chances {
    // Were the optimiser to see that the padding is unused, it would break the vector up.
    let mut sums = black_box(sums);
    for sum in &mut sums {
        *sum = 1.0 / (1.0 + exp(-*sum));
    }
    black_box(&mut sums);

    // A side that has borne off a checker cannot be gammoned. In a race, one that has left the other's
    // home board cannot be backgammoned.
    let mut chances = [sums[0], 0.0, 0.0, 0.0, 0.0];
    for (loser, gammon) in [(position.opponent, 1), (position.mover, 3)] {
        let points_lost = loser.points_lost();
        if points_lost >= 2 {
            chances[gammon] = sums[gammon];
            chances[gammon + 1] =
                if points_lost == 3 || !position.is_race() { sums[gammon + 1] } else { 0.0 };
        }
    }
    Chances(chances)
}

/// Nearly e to the `power`, by squaring. A maths library would give other bits on other machines.
#[inline(always)]
pub fn exp(power: f32) -> f32 {
    let small = power.clamp(-30.0, 30.0) / 64.0;
    let mut value = 1.0 + small * (1.0 + small * (0.5 + small * (1.0 / 6.0)));
    for _ in 0..6 {
        value *= value;
    }
    value
}
