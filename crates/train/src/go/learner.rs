//! A network that is being trained, with its optimisers.

use outflank_compute::weights::{self, Reader, Writer};
use outflank_compute::{AlignedVec, InstructionSet, compiled_for, vectorised, with_simd};
use outflank_engines::go::weights::LAYERS;

use super::backprop::Passes;
use super::loss::Losses;
use super::matrix::Channels;
use super::model::Model;
use super::muon;
use super::sample::Sample;
use super::winograd::Kernel;
use crate::checkpoint::Resumable;

/// Adam's rate, as a share of Muon's.
const ADAM_SHARE: f32 = 0.4;
/// A channel that is active at fewer of the points than this is nearly dead. No gradient reaches a dead one, so
/// its bias is raised at each step, by this multiple of the rate, until it is active again.
const LEAST_ACTIVITY: f32 = 0.002;
const REVIVAL: f32 = 1.5;
/// How much of its running mean a channel's activity keeps at each step.
const ACTIVITY_KEPT: f32 = 0.9;

pub(super) struct Learner {
    pub model: Model,
    pub passes: Passes,
    /// Muon's momentum for each kernel.
    momenta: AlignedVec<Kernel>,
    /// The share of the points at which each layer's outputs have lately been active.
    activity: AlignedVec<Channels>,
    pub steps: u32,
}

impl Learner {
    pub(super) fn new(model: Model) -> Learner {
        let activity = AlignedVec::from_fn(LAYERS, |_| [LEAST_ACTIVITY * 2.0; _]);
        Learner { model, passes: Passes::new(), momenta: AlignedVec::zeroed(LAYERS), activity, steps: 0 }
    }

    pub(super) fn measure(&mut self, batch: &[Sample]) -> Losses {
        let Learner { model, passes, .. } = self;
        with_simd!(InstructionSet::best(), |simd| compiled_for!(simd, passes.forward(simd, model, batch)))
    }

    /// Finds the gradients of the batch that was measured last.
    pub(super) fn find_gradients(&mut self) {
        let Learner { model, passes, .. } = self;
        with_simd!(InstructionSet::best(), |simd| compiled_for!(simd, passes.backward(simd, model)));
    }

    /// Takes one step, and returns the losses from before it.
    pub(super) fn learn(&mut self, batch: &[Sample], rate: f32) -> Losses {
        let losses = self.measure(batch);
        self.find_gradients();

        let kernels = self.model.kernels.iter_mut().zip(self.momenta.iter_mut());
        for ((kernel, momentum), gradient) in kernels.zip(self.passes.kernel_gradients.iter()) {
            with_simd!(InstructionSet::best(), |simd| {
                compiled_for!(simd, muon::step(simd, kernel, momentum, gradient, rate));
            });
        }
        self.model.biases.step(ADAM_SHARE * rate);
        self.model.head.step(ADAM_SHARE * rate);
        self.model.head_biases.step(ADAM_SHARE * rate);
        vectorised!(self.revive(rate));
        self.steps += 1;
        losses
    }

    /// Only a block's inner channels are revived. One of the trunk may rest in some layers, and serve later ones.
    #[inline(always)]
    fn revive(&mut self, rate: f32) {
        for layer in (1..LAYERS).step_by(2) {
            let channels = self.activity[layer].iter_mut().zip(&mut self.model.biases.values[layer]);
            for ((activity, bias), now) in channels.zip(self.passes.activity(layer)) {
                // The floor keeps a dead channel's mean out of the subnormal numbers, which are slow.
                *activity = (ACTIVITY_KEPT * *activity + (1.0 - ACTIVITY_KEPT) * now).max(1e-9);
                *bias += if *activity < LEAST_ACTIVITY { REVIVAL * rate } else { 0.0 };
            }
        }
    }

    /// The number of inner channels that are nearly dead.
    pub(super) fn dead_channels(&self) -> usize {
        self.activity.as_flattened().iter().filter(|&&activity| activity < LEAST_ACTIVITY / 2.0).count()
    }
}

impl Resumable for Learner {
    type Progress = u32;

    fn save(&self, file: &mut Writer) -> u32 {
        file.tensor("kernels", &self.model.kernels);
        file.tensor("kernels.momenta", &self.momenta);
        file.tensor("activity", &self.activity);
        self.model.biases.save("biases", file);
        self.model.head.save("head", file);
        self.model.head_biases.save("head biases", file);
        self.steps
    }

    fn restore(&mut self, steps: u32, file: &mut Reader) -> Result<(), weights::Error> {
        self.steps = steps;
        file.fill("kernels", &mut self.model.kernels)?;
        file.fill("kernels.momenta", &mut self.momenta)?;
        file.fill("activity", &mut self.activity)?;
        self.model.biases.restore("biases", file)?;
        self.model.head.restore("head", file)?;
        self.model.head_biases.restore("head biases", file)
    }
}
