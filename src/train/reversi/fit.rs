//! Fitting the pattern weights to labelled positions, by stochastic gradient descent.
//!
//! Each weight is a smooth function of the stage: the sum of a constant, a coarse curve, a fine
//! curve and a parity term. A pattern that is rare at one stage thus borrows from the others.

use super::selfplay::Sample;
use crate::game::rng::Rng;
use crate::games::reversi::bits::{InstructionSet, Kernel, compiled_for, with_kernel};
use crate::games::reversi::engine::pages::large_table;
use crate::games::reversi::engine::patterns::{ACTIVE_ENTRIES, Features, Parameters};
use crate::games::reversi::engine::weights::{FILE_UNITS_PER_DISC, Weights, stage_of};

const BASES: usize = 16;
/// The heights of the fine curve and of the parity term, which set how fast each learns.
const FINE: f32 = 0.55;
const PARITY: f32 = 0.3;

/// One weight's coefficients, in one cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Curve([f32; BASES]);

impl Curve {
    /// How much each coefficient counts at a stage.
    fn basis(step: usize, parity: usize) -> Curve {
        let tent = |peak: usize, width: f32| (1.0 - step.abs_diff(peak) as f32 / width).max(0.0);
        Curve(std::array::from_fn(|index| match index {
            0 => 0.8,
            1..=3 => 0.8 * tent((index - 1) * 8, 8.0),
            4..=12 => FINE * tent((index - 4) * 2, 2.0),
            _ => [PARITY, -PARITY][parity] * tent((index - 13) * 8, 8.0),
        }))
    }

    /// The curve with these values, by parity and anchor, given that some curve has them.
    fn through(value: impl Fn(usize, usize) -> f32) -> Curve {
        Curve(std::array::from_fn(|index| match index {
            0..=3 => 0.0,
            4..=12 => (value(0, index - 4) + value(1, index - 4)) / (2.0 * FINE),
            _ => (value(0, (index - 13) * 4) - value(1, (index - 13) * 4)) / (2.0 * PARITY),
        }))
    }

    #[inline(always)]
    fn add(&mut self, other: &Curve, times: f32) {
        for (own, other) in self.0.iter_mut().zip(&other.0) {
            *own += other * times;
        }
    }

    #[inline(always)]
    fn dot(&self, other: &Curve) -> f32 {
        self.0.iter().zip(&other.0).map(|(own, other)| own * other).sum()
    }
}

pub(super) struct Model {
    parameters: Parameters,
    curves: Vec<Curve>,
}

impl Model {
    /// Every weight is zero.
    pub(super) fn new() -> Model {
        let parameters = Parameters::new();
        Model { curves: large_table(parameters.count), parameters }
    }

    /// Goes on from a weights file, so that patterns which new games rarely show keep what they learned.
    pub(super) fn from_weights(file: &[u8]) -> Option<Model> {
        let mut model = Model::new();
        let anchors = Weights::read_anchors(file, model.curves.len())?;
        for (number, curve) in model.curves.iter_mut().enumerate() {
            *curve = Curve::through(|parity, anchor| {
                f32::from(anchors[parity][anchor][number]) / FILE_UNITS_PER_DISC as f32
            });
        }
        Some(model)
    }

    /// Trains with a rate that falls from `rate` to nothing. The last hundredth of the samples is
    /// held out, and its error is reported.
    pub(super) fn train(&mut self, samples: &mut [Sample], epochs: u32, rate: f32, seed: u64) {
        let (training, held_out) = samples.split_at_mut(samples.len() / 100 * 99);
        let mut rng = Rng::new(seed);
        eprintln!("before: held-out error {:.3} discs", self.descend(held_out, 0.0));
        for epoch in 0..epochs {
            rng.shuffle(training);
            let chunks = training.chunks(10_000);
            let count = chunks.len() as f32;
            for (index, chunk) in chunks.enumerate() {
                self.descend(chunk, rate * (1.0 - (epoch as f32 + index as f32 / count) / epochs as f32));
            }
            eprintln!("epoch {}: held-out error {:.3} discs", epoch + 1, self.descend(held_out, 0.0));
        }
    }

    /// Takes a step for each sample, and returns the root mean square of the errors before it.
    fn descend(&mut self, samples: &[Sample], rate: f32) -> f64 {
        let bases: Vec<Curve> =
            (0..=64).map(stage_of).map(|(step, parity)| Curve::basis(step, parity)).collect();
        with_kernel!(InstructionSet::best(), |kernel| compiled_for!(kernel, {
            let mut squared_error = 0.0;
            for &Sample { discs, label } in samples {
                let (mut active, mut count) = ([0; ACTIVE_ENTRIES], 0);
                let moves = [kernel.moves(discs), kernel.moves(discs.passed())];
                Features::of(discs).for_each_entry(moves, discs.empty_count(), |entry| {
                    active[count] = self.parameters.numbers[entry] as usize;
                    count += 1;
                });
                let mut sum = Curve::default();
                for &number in &active {
                    sum.add(&self.curves[number], 1.0);
                }
                let basis = bases[discs.empty_count() as usize];
                let error = label - sum.dot(&basis);
                squared_error += f64::from(error * error);
                // Clipping keeps one wild game from dragging the common patterns about.
                let step = rate * error.clamp(-12.0, 12.0);
                for &number in &active {
                    self.curves[number].add(&basis, step);
                }
            }
            (squared_error / samples.len() as f64).sqrt()
        }))
    }

    pub(super) fn weights_file(&self) -> Vec<u8> {
        Weights::pack(self.curves.len(), |parity, anchor, number| {
            self.curves[number].dot(&Curve::basis(2 * anchor, parity))
        })
    }
}
