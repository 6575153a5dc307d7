//! The network that values a position: two large layers in integers, then two small ones in floats.

use std::hint::black_box;

use super::chances::Chances;
use super::features::Inputs;
use super::simd::{Aligned, add_scaled, multiply_pairs, widest};
use crate::backgammon::position::Position;

/// The units of the first layer.
pub(crate) const WIDE: usize = 384;
/// The units of the second layer, and of the third.
pub(crate) const NARROW: usize = 32;
/// The five [`Chances`], padded to a vector.
pub(crate) const OUTPUTS: usize = 8;
/// The integer that stands for 1 in a first layer.
pub(crate) const UNIT: f32 = 1024.0;
/// The same in the second layer.
pub(crate) const SECOND_UNIT: f32 = 4096.0;
/// The slope of the narrow layers' activation below zero.
pub(crate) const LEAK: f32 = 1.0 / 16.0;

/// A layer in floats: a row of weights for each input, then the biases.
#[derive(Clone)]
pub(crate) struct Dense<const N: usize>(pub Vec<Aligned<f32, N>>);

impl<const N: usize> Dense<N> {
    #[inline(always)]
    pub(crate) fn apply<const INPUTS: usize>(&self, inputs: &[f32; INPUTS]) -> [f32; N] {
        // Two sums, so that neither waits for the other's additions.
        let (mut even, mut odd) = (self.0[INPUTS].0, [0.0; N]);
        for (inputs, rows) in inputs.as_chunks::<2>().0.iter().zip(self.0.as_chunks::<2>().0) {
            add_scaled(&mut even, inputs[0], &rows[0].0);
            add_scaled(&mut odd, inputs[1], &rows[1].0);
        }
        add_scaled(&mut even, 1.0, &odd);
        even
    }
}

/// The layers after the first.
#[derive(Clone)]
pub(crate) struct Head {
    /// A row for each two units of the first layer, with their weights side by side.
    pub second: Vec<Aligned<i16, { 2 * NARROW }>>,
    pub second_biases: Aligned<f32, NARROW>,
    pub third: Dense<NARROW>,
    pub output: Dense<OUTPUTS>,
}

#[derive(Clone)]
pub(crate) struct Network {
    /// A row for each level of each input, then the biases.
    pub first: Vec<Aligned<i16, WIDE>>,
    /// For positions with contact, and for races.
    pub heads: [Head; 2],
}

impl Network {
    pub(crate) fn evaluate(&self, position: Position) -> Chances {
        widest(
            #[inline(always)]
            || self.forward(position),
        )
    }

    /// As `evaluate`, in the caller's instruction set.
    #[inline(always)]
    pub(super) fn forward(&self, position: Position) -> Chances {
        let mut sums = self.first[self.first.len() - 1];
        for &[a, b, c, d] in Inputs::of(position).in_fours() {
            let row = |index: u16| &self.first[usize::from(index)].0;
            let (a, b, c, d) = (row(a), row(b), row(c), row(d));
            for (unit, sum) in sums.0.iter_mut().enumerate() {
                *sum = sum
                    .wrapping_add(a[unit].wrapping_add(b[unit]))
                    .wrapping_add(c[unit].wrapping_add(d[unit]));
            }
        }
        let head = &self.heads[usize::from(position.is_race())];
        for sum in &mut sums.0 {
            *sum = (*sum).max(0);
        }
        let mut second = head.second_biases.0;
        for (sum, product) in second.iter_mut().zip(multiply_pairs(&sums.0, &head.second)) {
            *sum += product as f32 / (UNIT * SECOND_UNIT);
        }
        let third = leaky(head.third.apply(&leaky(second)));
        chances(head.output.apply(&third), position)
    }
}

#[inline(always)]
pub(crate) fn leaky(mut sums: [f32; NARROW]) -> [f32; NARROW] {
    for sum in &mut sums {
        *sum = if *sum > 0.0 { *sum } else { *sum * LEAK };
    }
    sums
}

/// Turns the last layer's sums into chances, with none for an ending that the rules exclude.
#[inline(always)]
pub(crate) fn chances(sums: [f32; OUTPUTS], position: Position) -> Chances {
    // Were the optimiser to see that the padding is unused, it would break the vector up.
    let mut sums = black_box(sums);
    for sum in &mut sums {
        *sum = 1.0 / (1.0 + exp(-*sum));
    }
    black_box(&mut sums);
    let mut chances = [sums[0], 0.0, 0.0, 0.0, 0.0];
    for (loser, gammon) in [(position.opponent, 1), (position.mover, 3)] {
        let stake = loser.stake();
        if stake >= 2 {
            chances[gammon] = sums[gammon];
            chances[gammon + 1] = if stake == 3 || !position.is_race() { sums[gammon + 1] } else { 0.0 };
        }
    }
    Chances(chances)
}

/// Nearly e to the `power`, by squaring. A maths library would give other bits on other machines.
#[inline(always)]
pub(crate) fn exp(power: f32) -> f32 {
    let small = power.clamp(-30.0, 30.0) / 64.0;
    let mut value = 1.0 + small * (1.0 + small * (0.5 + small * (1.0 / 6.0)));
    for _ in 0..6 {
        value *= value;
    }
    value
}
