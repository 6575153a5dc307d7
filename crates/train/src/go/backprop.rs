//! The forward and backward passes of a batch.

use bytemuck::Zeroable;
use outflank_compute::{AlignedVec, Simd};
use outflank_engines::go::pooling::{Pooling, chain_leaders};
use outflank_engines::go::weights::{LAYERS, ONE};

use super::loss::{Losses, Outputs};
use super::matrix::{Channels, accumulate, dot, prefetch_row};
use super::model::{Model, rounded};
use super::pooling::{Pooled, pool, pooled_part, unpool};
use super::sample::Sample;
use super::winograd::{Images, Kernel, Winograd, reversed};

/// The most points in a batch: 32 positions of 19x19, or more of a smaller size.
pub(super) const BATCH_POINTS: usize = 32 * 361;
/// How far ahead of its use a point is fetched.
const LOOKAHEAD: usize = 361;
/// Where the clipped ReLU stops.
const CEILING: f32 = 127.0 / ONE as f32;

/// What a batch leaves on its way. Each list has an entry for every point of every position.
pub(super) struct Passes {
    lines: usize,
    /// Each layer's inputs, and then the head's.
    activations: Vec<AlignedVec<Channels>>,
    /// What each layer's pooled outputs were before their pooling. It is empty for a layer that has none.
    unpooled: Vec<AlignedVec<Pooled>>,
    /// For each position, the leaders of its chains.
    leaders: Vec<Vec<usize>>,
    /// The trunk on the way forward, and its gradients on the way back.
    trunk: AlignedVec<Channels>,
    /// The gradients between a block's two layers.
    inner_gradients: AlignedVec<Channels>,
    pub outputs: Vec<Outputs>,
    output_gradients: Vec<Outputs>,
    pub kernel_gradients: AlignedVec<Kernel>,
    winograd: Winograd,
}

impl Passes {
    pub(super) fn new() -> Passes {
        Passes {
            lines: 0,
            activations: vec![AlignedVec::zeroed(BATCH_POINTS); LAYERS + 1],
            unpooled: (0..LAYERS)
                .map(|layer| AlignedVec::zeroed(Pooling::after(layer).map_or(0, |_| BATCH_POINTS)))
                .collect(),
            leaders: Vec::new(),
            trunk: AlignedVec::zeroed(BATCH_POINTS),
            inner_gradients: AlignedVec::zeroed(BATCH_POINTS),
            outputs: Vec::new(),
            output_gradients: Vec::new(),
            kernel_gradients: AlignedVec::zeroed(LAYERS),
            winograd: Winograd::new(),
        }
    }

    /// `batch` has at least one position, all of one size, and at most `BATCH_POINTS` points.
    #[inline(always)]
    pub(super) fn forward<S: Simd>(&mut self, simd: S, model: &Model, batch: &[Sample]) -> Losses {
        let area = batch[0].planes.len();
        let points = batch.len() * area;
        self.lines = area.isqrt();
        self.leaders = batch.iter().map(|sample| chain_leaders(&sample.planes)).collect();
        for (inputs, planes) in
            self.activations[0].iter_mut().zip(batch.iter().flat_map(|sample| &sample.planes))
        {
            for (plane, input) in inputs.iter_mut().enumerate() {
                *input = ((planes >> plane) as i32 & 1) as f32;
            }
        }

        self.trunk.fill(Channels::zeroed());
        for layer in 0..LAYERS {
            self.forward_through(simd, model, layer, points);
        }

        self.outputs.clear();
        for activations in &self.activations[LAYERS][..points] {
            let mut outputs = Outputs::default();
            for (output, sum) in outputs.iter_mut().enumerate() {
                *sum = model.head_biases.values[output] + dot(activations, &model.head.values[output]);
            }
            self.outputs.push(outputs);
        }

        let mut losses = Losses::default();
        self.output_gradients.resize(points, Outputs::default());
        let heads = self.outputs.chunks(area).zip(self.output_gradients.chunks_mut(area));
        for (sample, (outputs, gradients)) in batch.iter().zip(heads) {
            losses += Losses::of(sample, outputs, gradients);
        }
        losses
    }

    #[inline(always)]
    fn forward_through<S: Simd>(&mut self, simd: S, model: &Model, layer: usize, points: usize) {
        let (earlier, later) = self.activations.split_at_mut(layer + 1);
        let inputs = Images { lines: self.lines, points: &earlier[layer][..points] };
        let (activations, trunk) = (&mut *later[0], &mut *self.trunk);
        self.winograd.convolve(
            simd,
            &rounded(&model.kernels[layer]),
            inputs,
            #[inline(always)]
            |point, &sums| {
                prefetch_row(activations, point + LOOKAHEAD);
                let mut sums = sums;
                accumulate(simd, &mut sums, 1.0, model.biases.values[layer]);
                // The stem, and the second layer of each block, add to the trunk, which the next layer reads.
                if layer.is_multiple_of(2) {
                    prefetch_row(trunk, point + LOOKAHEAD);
                    accumulate(simd, &mut sums, 1.0, trunk[point]);
                    trunk[point] = sums;
                }
                activations[point] = clipped_relu(sums);
            },
        );

        if let Some(pooling) = Pooling::after(layer) {
            let area = self.lines.pow(2);
            let positions = activations.chunks_mut(area).zip(self.unpooled[layer].chunks_mut(area));
            for (leaders, (activations, unpooled)) in self.leaders.iter().zip(positions) {
                pool(pooling, leaders, activations, unpooled);
            }
        }
    }

    /// Finds the gradients of the last batch's mean loss. The kernels' stay here, and the others go to `model`.
    #[inline(always)]
    pub(super) fn backward<S: Simd>(&mut self, simd: S, model: &mut Model) {
        self.backward_through_head(simd, model);

        let (lines, points) = (self.lines, self.outputs.len());
        for layer in (0..LAYERS).rev() {
            let writes_trunk = layer.is_multiple_of(2);
            let (above, below) = if writes_trunk {
                (&*self.trunk, &mut *self.inner_gradients)
            } else {
                (&*self.inner_gradients, &mut *self.trunk)
            };
            let inputs = Images { lines, points: &self.activations[layer][..points] };
            let above = Images { lines, points: &above[..points] };
            let biases = &mut model.biases.gradients[layer];
            self.winograd.gradients(simd, inputs, above, &mut self.kernel_gradients[layer], biases);
            if layer == 0 {
                break;
            }

            self.winograd.convolve(
                simd,
                &reversed(&rounded(&model.kernels[layer])),
                above,
                #[inline(always)]
                |point, &gradients| {
                    prefetch_row(inputs.points, point + LOOKAHEAD);
                    prefetch_row(below, point + LOOKAHEAD);
                    let gradients = through_clipped_relu(gradients, inputs.points[point]);
                    if writes_trunk {
                        below[point] = gradients;
                    } else {
                        accumulate(simd, &mut below[point], 1.0, gradients);
                    }
                },
            );
            self.backward_through_pooling(layer - 1);
        }
    }

    /// Carries the gradients between a block's layers back through any pooling of `layer`'s outputs.
    #[inline(always)]
    fn backward_through_pooling(&mut self, layer: usize) {
        let Some(pooling) = Pooling::after(layer) else { return };
        let area = self.lines.pow(2);
        let forward = self.activations[layer + 1].chunks(area).zip(self.unpooled[layer].chunks(area));
        for ((leaders, (activations, unpooled)), gradients) in
            self.leaders.iter().zip(forward).zip(self.inner_gradients.chunks_mut(area))
        {
            unpool(pooling, leaders, activations, unpooled, gradients);
            for (gradients, &unpooled) in gradients.iter_mut().zip(unpooled) {
                *pooled_part(gradients) = through_clipped_relu(*pooled_part(gradients), unpooled);
            }
        }
    }

    /// The share of the first few positions' points at which each output of `layer` was active.
    #[inline(always)]
    pub(super) fn activity(&self, layer: usize) -> Channels {
        let points = self.outputs.len().min(4 * 361);
        let mut shares = Channels::zeroed();
        for (point, &(mut activations)) in self.activations[layer + 1][..points].iter().enumerate() {
            if let Some(&unpooled) = self.unpooled[layer].get(point) {
                *pooled_part(&mut activations) = unpooled;
            }
            for (share, activation) in shares.iter_mut().zip(activations) {
                *share += if activation > 0.0 { 1.0 / points as f32 } else { 0.0 };
            }
        }
        shares
    }

    #[inline(always)]
    fn backward_through_head<S: Simd>(&mut self, simd: S, model: &mut Model) {
        let positions = self.outputs.len() / self.lines.pow(2);
        for (point, output_gradients) in self.output_gradients.iter().enumerate() {
            let activations = self.activations[LAYERS][point];
            let mut gradients = Channels::zeroed();
            for (output, gradient) in output_gradients.iter().enumerate() {
                let gradient = gradient / positions as f32;
                model.head_biases.gradients[output] += gradient;
                accumulate(simd, &mut model.head.gradients[output], gradient, activations);
                accumulate(simd, &mut gradients, gradient, model.head.values[output]);
            }
            self.trunk[point] = through_clipped_relu(gradients, activations);
        }
    }
}

#[inline(always)]
fn clipped_relu(mut sums: Channels) -> Channels {
    for sum in &mut sums {
        *sum = sum.clamp(0.0, CEILING);
    }
    sums
}

/// No gradient passes where the activation was clipped.
#[inline(always)]
fn through_clipped_relu<const N: usize>(mut gradients: [f32; N], activations: [f32; N]) -> [f32; N] {
    for (gradient, &activation) in gradients.iter_mut().zip(&activations) {
        *gradient = if activation > 0.0 && activation < CEILING { *gradient } else { 0.0 };
    }
    gradients
}
