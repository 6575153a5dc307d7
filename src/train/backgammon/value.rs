//! Fits the network to positions and their chances, by cross-entropy.

use super::layer::{Layer, Rows, quantised};
use crate::backgammon::engine::features::{HEIGHTS, Inputs, ROWS};
use crate::backgammon::engine::lookahead::Play;
use crate::backgammon::engine::network::{
    Dense, Head, LEAK, NARROW, Network, OUTPUTS, SECOND_UNIT, UNIT, WIDE, chances, leaky,
};
use crate::backgammon::engine::simd::{Aligned, add_scaled, widest};
use crate::game::rng::Rng;

pub(super) struct ValueLearner {
    /// What each level of a ladder adds to the one below, so that a rare level starts from its
    /// neighbour's knowledge.
    rungs: Layer<WIDE>,
    /// The running sums of `rungs`: the first layer as the engine has it.
    first: Rows<WIDE>,
    heads: [HeadLearner; 2],
}

impl ValueLearner {
    pub(super) fn new(rng: &mut Rng) -> ValueLearner {
        let mut learner = ValueLearner {
            rungs: Layer::random(ROWS + 1, 0.05, rng),
            first: vec![Aligned([0.0; WIDE]); ROWS + 1],
            heads: [HeadLearner::new(rng), HeadLearner::new(rng)],
        };
        // Most units start silent, and a silent unit costs no work.
        learner.rungs.weights[ROWS].0.fill(-0.3);
        learner.update_first(0.0);
        learner
    }

    pub(super) fn network(&self) -> Network {
        let mut first = Vec::with_capacity(self.first.len());
        widest(
            #[inline(always)]
            || {
                for row in &self.first {
                    first.push(quantised(row, UNIT));
                }
            },
        );
        Network { first, heads: self.heads.each_ref().map(HeadLearner::head) }
    }

    /// Takes one step. Returns the sum of the squared errors in equity, before it.
    pub(super) fn learn(&mut self, batch: &[Play], rate: f32) -> f32 {
        let passes = self.heads.each_ref().map(Pass::new);
        widest(
            #[inline(always)]
            || {
                let mut squares = 0.0;
                for sample in batch {
                    squares += self.blame(sample, &passes).powi(2);
                }
                self.update_first(rate);
                for head in &mut self.heads {
                    head.second.update(rate);
                    head.third.update(rate);
                    head.output.update(rate);
                }
                squares
            },
        )
    }

    /// Adds one sample's gradients, and returns its error in equity.
    #[inline(always)]
    fn blame(&mut self, sample: &Play, passes: &[Pass; 2]) -> f32 {
        let inputs = Inputs::of(sample.position);
        let mut sums = self.first[ROWS];
        for &[a, b, c, d] in inputs.in_fours() {
            let row = |index: u16| &self.first[usize::from(index)].0;
            let (a, b, c, d) = (row(a), row(b), row(c), row(d));
            for (unit, sum) in sums.0.iter_mut().enumerate() {
                *sum += (a[unit] + b[unit]) + (c[unit] + d[unit]);
            }
        }
        let kind = usize::from(sample.position.is_race());
        let (errors, miss) = self.heads[kind].blame(&passes[kind], &sums.0, sample);
        for &row in inputs.in_fours().as_flattened() {
            add_scaled(&mut self.rungs.gradients[usize::from(row)].0, 1.0, &errors.0);
        }
        add_scaled(&mut self.rungs.gradients[ROWS].0, 1.0, &errors.0);
        miss
    }

    #[inline(always)]
    fn update_first(&mut self, rate: f32) {
        self.rungs.gradients[0].0.fill(0.0);
        let mut bottom = 1;
        // The biases are the last ladder, of one rung.
        for height in HEIGHTS.into_iter().chain([1]).map(usize::from) {
            for row in (bottom + 1..bottom + height).rev() {
                let (below, above) = self.rungs.gradients.split_at_mut(row);
                add_scaled(&mut below[row - 1].0, 1.0, &above[0].0);
            }
            let mut sum = Aligned([0.0; WIDE]);
            for row in bottom..bottom + height {
                // The steps of a tall ladder's rungs add up, so each is smaller.
                self.rungs.update_row(row, rate * (8.0 / height as f32).min(1.0));
                add_scaled(&mut sum.0, 1.0, &self.rungs.weights[row].0);
                self.first[row] = sum;
            }
            bottom += height;
        }
    }
}

struct HeadLearner {
    second: Layer<NARROW>,
    third: Layer<NARROW>,
    output: Layer<OUTPUTS>,
}

/// A head's weights for one batch, as they are needed forwards and backwards.
struct Pass {
    head: Head,
    second_back: Rows<WIDE>,
    third_back: Rows<NARROW>,
    output_back: Rows<NARROW>,
}

impl Pass {
    fn new(learner: &HeadLearner) -> Pass {
        Pass {
            head: learner.head(),
            second_back: learner.second.transposed(),
            third_back: learner.third.transposed(),
            output_back: learner.output.transposed(),
        }
    }
}

impl HeadLearner {
    fn new(rng: &mut Rng) -> HeadLearner {
        HeadLearner {
            second: Layer::random(WIDE + 1, 0.1, rng),
            third: Layer::random(NARROW + 1, 0.3, rng),
            output: Layer::random(NARROW + 1, 0.1, rng),
        }
    }

    fn head(&self) -> Head {
        let side_by_side = |pair: &[_; 2]| {
            let pair = pair.each_ref().map(|row| quantised(row, SECOND_UNIT));
            Aligned(std::array::from_fn(|index| pair[index % 2].0[index / 2]))
        };
        Head {
            second: self.second.weights.as_chunks().0.iter().map(side_by_side).collect(),
            second_biases: self.second.weights[WIDE],
            third: Dense(self.third.weights.clone()),
            output: Dense(self.output.weights.clone()),
        }
    }

    /// Adds one sample's gradients. Returns the errors of the first layer's sums, and of the equity.
    #[inline(always)]
    fn blame(&mut self, pass: &Pass, sums: &[f32; WIDE], sample: &Play) -> (Aligned<f32, WIDE>, f32) {
        let (mut units, mut count) = ([0u16; WIDE + 1], 0);
        for (unit, &sum) in sums.iter().enumerate() {
            units[count] = unit as u16;
            count += usize::from(sum > 0.0);
        }
        let firing = units[..count].iter().copied().map(usize::from);

        let mut second = self.second.weights[WIDE].0;
        for unit in firing.clone() {
            add_scaled(&mut second, sums[unit], &self.second.weights[unit].0);
        }
        let second = leaky(second);
        let third = leaky(pass.head.third.apply(&second));
        let guess = chances(pass.head.output.apply(&third), sample.position);

        let mut output_errors = [0.0; OUTPUTS];
        for ((error, guess), truth) in output_errors.iter_mut().zip(guess.0).zip(sample.chances.0) {
            *error = if guess > 0.0 { guess - truth } else { 0.0 };
        }
        self.output.blame(&third, &output_errors);
        let third_errors = through_leaky(&pass.output_back, &output_errors, &third);
        self.third.blame(&second, &third_errors);
        let second_errors = through_leaky(&pass.third_back, &third_errors, &second);
        for unit in firing {
            add_scaled(&mut self.second.gradients[unit].0, sums[unit], &second_errors);
        }
        add_scaled(&mut self.second.gradients[WIDE].0, 1.0, &second_errors);

        let mut errors = Aligned([0.0; WIDE]);
        for ([a, b, c, d], by) in pass.second_back.as_chunks().0.iter().zip(second_errors.as_chunks::<4>().0)
        {
            for (unit, error) in errors.0.iter_mut().enumerate() {
                *error += (by[0] * a.0[unit] + by[1] * b.0[unit]) + (by[2] * c.0[unit] + by[3] * d.0[unit]);
            }
        }
        for (error, &sum) in errors.0.iter_mut().zip(sums) {
            *error = if sum > 0.0 { *error } else { 0.0 };
        }
        (errors, guess.equity() - sample.chances.equity())
    }
}

/// The errors of a narrow layer's sums, given its `outputs` and the `errors` of the next layer.
#[inline(always)]
fn through_leaky(back: &Rows<NARROW>, errors: &[f32], outputs: &[f32; NARROW]) -> [f32; NARROW] {
    let mut sums = [0.0; NARROW];
    for (row, &error) in back.iter().zip(errors) {
        add_scaled(&mut sums, error, &row.0);
    }
    for (sum, &output) in sums.iter_mut().zip(outputs) {
        *sum *= if output > 0.0 { 1.0 } else { LEAK };
    }
    sums
}
