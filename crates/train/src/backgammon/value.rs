//! Fits the network to positions and their chances, by cross-entropy.

use outflank_compute::layers::add_scaled;
use outflank_compute::weights::{self, Reader, Writer};
use outflank_compute::{Aligned, AlignedVec, vectorised};
use outflank_engines::backgammon::features::{Inputs, MAX_LEVELS, ROWS};
use outflank_engines::backgammon::lookahead::Play;
use outflank_engines::backgammon::network::{
    Dense, FIRST_ONE, FIRST_UNITS, HEAD_UNITS, Head, LEAK, Network, OUTPUTS, SECOND_ONE, chances, leaky_relu,
};
use outflank_rules::game::rng::Rng;

use super::layer::{Layer, Rows, quantise};

/// The first layer's last row.
const BIAS_ROW: usize = ROWS;

pub(super) struct ValueLearner {
    /// The first layer in thermometer encoding: what each level of an input adds to the level below.
    /// A rare level thus starts from its neighbour's knowledge.
    increments: Layer<FIRST_UNITS>,
    /// The running sums of `increments`: the one-hot first layer that the engine has.
    first: Rows<FIRST_UNITS>,
    heads: [HeadLearner; 2],
}

impl ValueLearner {
    pub(super) fn new(rng: &mut Rng) -> ValueLearner {
        let mut learner = ValueLearner {
            increments: Layer::random(ROWS + 1, 0.05, rng),
            first: AlignedVec::zeroed(ROWS + 1),
            heads: [HeadLearner::new(rng), HeadLearner::new(rng)],
        };
        // Most units start inactive, and an inactive unit costs no work.
        learner.increments.values[BIAS_ROW].fill(-0.3);
        learner.step_first_layer(0.0);
        learner
    }

    pub(super) fn network(&self) -> Network {
        let first = vectorised!(AlignedVec::from_fn(
            self.first.len(),
            #[inline(always)]
            |row| quantise(&self.first[row], FIRST_ONE),
        ));
        Network { first, heads: self.heads.each_ref().map(HeadLearner::head) }
    }

    pub(super) fn save(&self, file: &mut Writer) {
        self.increments.save("increments", file);
        file.tensor("first", &self.first);
        for (index, head) in self.heads.iter().enumerate() {
            head.second.save(&format!("head{index}.second"), file);
            head.third.save(&format!("head{index}.third"), file);
            head.output.save(&format!("head{index}.output"), file);
        }
    }

    pub(super) fn restore(&mut self, file: &mut Reader) -> Result<(), weights::Error> {
        self.increments.restore("increments", file)?;
        file.fill("first", &mut self.first)?;
        for (index, head) in self.heads.iter_mut().enumerate() {
            head.second.restore(&format!("head{index}.second"), file)?;
            head.third.restore(&format!("head{index}.third"), file)?;
            head.output.restore(&format!("head{index}.output"), file)?;
        }
        Ok(())
    }

    /// Takes one step. Returns the sum of the squared errors in equity, before it.
    pub(super) fn learn(&mut self, batch: &[Play], rate: f32) -> f32 {
        let snapshots = self.heads.each_ref().map(Snapshot::new);
        let mut squared_error = 0.0;
        vectorised!({
            for sample in batch {
                squared_error += self.backpropagate(sample, &snapshots).powi(2);
            }
            self.step_first_layer(rate);
        });

        for head in &mut self.heads {
            head.second.step(rate);
            head.third.step(rate);
            head.output.step(rate);
        }
        squared_error
    }

    /// Adds one sample's gradients, and returns its error in equity.
    #[inline(always)]
    fn backpropagate(&mut self, sample: &Play, snapshots: &[Snapshot; 2]) -> f32 {
        let inputs = Inputs::of(sample.position);
        let mut sums = Aligned(self.first[BIAS_ROW]);
        for &[a, b, c, d] in inputs.in_fours() {
            let row = |index: u16| &self.first[usize::from(index)];
            let [a, b, c, d] = [row(a), row(b), row(c), row(d)];
            for (unit, sum) in sums.iter_mut().enumerate() {
                *sum += (a[unit] + b[unit]) + (c[unit] + d[unit]);
            }
        }

        let head = usize::from(sample.position.is_race());
        let (gradients, error) = self.heads[head].backpropagate(&snapshots[head], &sums, sample);

        // Only the level that is on gets the gradient here; `step_first_layer` passes it down.
        for &row in inputs.in_fours().as_flattened() {
            add_scaled(&mut self.increments.gradients[usize::from(row)], 1.0, &gradients);
        }
        add_scaled(&mut self.increments.gradients[BIAS_ROW], 1.0, &gradients);
        error
    }

    /// Takes a step in `increments`, and makes `first` their running sums again.
    #[inline(always)]
    fn step_first_layer(&mut self, rate: f32) {
        // Row 0 is padding, and stays zero.
        self.increments.gradients[0].fill(0.0);

        // The biases are treated as one more input, of one level.
        let mut lowest = 1;
        for levels in MAX_LEVELS.into_iter().chain([1]).map(usize::from) {
            // An increment is part of every level from its own up, so it gets all their gradients.
            for row in (lowest + 1..lowest + levels).rev() {
                let (below, above) = self.increments.gradients.split_at_mut(row);
                add_scaled(&mut below[row - 1], 1.0, &above[0]);
            }

            // The steps of an input's increments add up, so with many levels each is smaller.
            let rows = lowest..lowest + levels;
            self.increments.step_rows(rows.clone(), rate * (8.0 / levels as f32).min(1.0));

            let mut sum = Aligned([0.0; FIRST_UNITS]);
            for row in rows {
                add_scaled(&mut sum, 1.0, &self.increments.values[row]);
                self.first[row] = *sum;
            }
            lowest += levels;
        }
    }
}

struct HeadLearner {
    second: Layer<HEAD_UNITS>,
    third: Layer<HEAD_UNITS>,
    output: Layer<OUTPUTS>,
}

/// A head's weights for one batch: as the engine has them, and transposed for the backward pass.
struct Snapshot {
    head: Head,
    second_transposed: Rows<FIRST_UNITS>,
    third_transposed: Rows<HEAD_UNITS>,
    output_transposed: Rows<HEAD_UNITS>,
}

impl Snapshot {
    fn new(learner: &HeadLearner) -> Snapshot {
        Snapshot {
            head: learner.head(),
            second_transposed: learner.second.transposed(),
            third_transposed: learner.third.transposed(),
            output_transposed: learner.output.transposed(),
        }
    }
}

impl HeadLearner {
    fn new(rng: &mut Rng) -> HeadLearner {
        HeadLearner {
            second: Layer::random(FIRST_UNITS + 1, 0.1, rng),
            third: Layer::random(HEAD_UNITS + 1, 0.3, rng),
            output: Layer::random(HEAD_UNITS + 1, 0.1, rng),
        }
    }

    fn head(&self) -> Head {
        let side_by_side = |pair: usize| {
            let even = quantise(&self.second.values[2 * pair], SECOND_ONE);
            let odd = quantise(&self.second.values[2 * pair + 1], SECOND_ONE);
            std::array::from_fn(|unit| [even[unit], odd[unit]])
        };
        Head {
            second: AlignedVec::from_fn(FIRST_UNITS / 2, side_by_side),
            second_biases: self.second.values[FIRST_UNITS],
            third: Dense(self.third.values.clone()),
            output: Dense(self.output.values.clone()),
        }
    }

    /// Adds one sample's gradients. Returns those of the first layer's `sums`, and the error in equity.
    #[inline(always)]
    fn backpropagate(
        &mut self,
        snapshot: &Snapshot,
        sums: &[f32; FIRST_UNITS],
        sample: &Play,
    ) -> (Aligned<[f32; FIRST_UNITS]>, f32) {
        // Forwards. The ReLU leaves few units active, so they are listed, without a branch.
        let mut active = [0u16; FIRST_UNITS + 1];
        let mut active_count = 0;
        for (unit, &sum) in sums.iter().enumerate() {
            active[active_count] = unit as u16;
            active_count += usize::from(sum > 0.0);
        }
        let active = active[..active_count].iter().copied().map(usize::from);

        let mut second = self.second.values[FIRST_UNITS];
        for unit in active.clone() {
            add_scaled(&mut second, sums[unit], &self.second.values[unit]);
        }
        let second = leaky_relu(second);
        let third = leaky_relu(snapshot.head.third.apply(&second));
        let prediction = chances(snapshot.head.output.apply(&third), sample.position);

        // Backwards. Cross-entropy through a sigmoid has the plain error as its gradient. An ending
        // that the rules exclude has none.
        let mut output_gradients = [0.0; OUTPUTS];
        for ((gradient, predicted), target) in
            output_gradients.iter_mut().zip(prediction.0).zip(sample.chances.0)
        {
            *gradient = if predicted > 0.0 { predicted - target } else { 0.0 };
        }
        self.output.add_gradients(&third, &output_gradients);

        let third_gradients = through_leaky_relu(&snapshot.output_transposed, &output_gradients, &third);
        self.third.add_gradients(&second, &third_gradients);

        let second_gradients = through_leaky_relu(&snapshot.third_transposed, &third_gradients, &second);
        for unit in active {
            add_scaled(&mut self.second.gradients[unit], sums[unit], &second_gradients);
        }
        add_scaled(&mut self.second.gradients[FIRST_UNITS], 1.0, &second_gradients);

        // Four rows at a time, so that the long sum is stored less often.
        let mut first_gradients = Aligned([0.0; FIRST_UNITS]);
        let rows = snapshot.second_transposed.as_chunks().0;
        for ([a, b, c, d], by) in rows.iter().zip(second_gradients.as_chunks::<4>().0) {
            for (unit, gradient) in first_gradients.iter_mut().enumerate() {
                *gradient += (by[0] * a[unit] + by[1] * b[unit]) + (by[2] * c[unit] + by[3] * d[unit]);
            }
        }
        for (gradient, &sum) in first_gradients.iter_mut().zip(sums) {
            *gradient = if sum > 0.0 { *gradient } else { 0.0 };
        }
        (first_gradients, prediction.equity() - sample.chances.equity())
    }
}

/// The gradients of a layer's sums, given its `outputs`, and the next layer's weights and gradients.
#[inline(always)]
fn through_leaky_relu(
    next_transposed: &Rows<HEAD_UNITS>,
    next_gradients: &[f32],
    outputs: &[f32; HEAD_UNITS],
) -> [f32; HEAD_UNITS] {
    let mut gradients = [0.0; HEAD_UNITS];
    for (row, &next_gradient) in next_transposed.iter().zip(next_gradients) {
        add_scaled(&mut gradients, next_gradient, row);
    }
    for (gradient, &output) in gradients.iter_mut().zip(outputs) {
        *gradient *= if output > 0.0 { 1.0 } else { LEAK };
    }
    gradients
}
