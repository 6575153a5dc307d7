//! A network that is being trained, with its optimisers.

use outflank_compute::weights::{self, Reader, Writer};
use outflank_compute::{AlignedVec, InstructionSet, compiled_for, with_simd};
use outflank_engines::go::weights::LAYERS;

use super::backprop::Passes;
use super::loss::Losses;
use super::model::Model;
use super::muon;
use super::samples::Sample;
use super::winograd::Kernel;
use crate::checkpoint::Resumable;

/// Adam's rate, as a share of Muon's.
const ADAM_SHARE: f32 = 0.4;

pub(super) struct Learner {
    pub model: Model,
    pub passes: Passes,
    /// Muon's momentum for each kernel.
    momenta: AlignedVec<Kernel>,
    pub steps: u32,
}

impl Learner {
    pub(super) fn new(model: Model) -> Learner {
        Learner { model, passes: Passes::new(), momenta: AlignedVec::zeroed(LAYERS), steps: 0 }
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
        self.steps += 1;
        losses
    }
}

impl Resumable for Learner {
    type Progress = u32;

    fn save(&self, file: &mut Writer) -> u32 {
        file.tensor("kernels", &self.model.kernels);
        file.tensor("kernels.momenta", &self.momenta);
        self.model.biases.save("biases", file);
        self.model.head.save("head", file);
        self.model.head_biases.save("head biases", file);
        self.steps
    }

    fn restore(&mut self, steps: u32, file: &mut Reader) -> Result<(), weights::Error> {
        self.steps = steps;
        file.fill("kernels", &mut self.model.kernels)?;
        file.fill("kernels.momenta", &mut self.momenta)?;
        self.model.biases.restore("biases", file)?;
        self.model.head.restore("head", file)?;
        self.model.head_biases.restore("head biases", file)
    }
}
