//! The residual network, in integers. `train/go/backprop.rs` is the same in floating point.

use std::array::from_fn;
use std::sync::LazyLock;

use bytemuck::must_cast;
use outflank_compute::convolution::{CHANNELS, Image, Layer, convolve};
use outflank_compute::{InstructionSet, Simd, compiled_for, math, weights, with_simd};

use super::planes::Planes;
use super::weights::{HEAD_OUTPUTS, LAYERS, MIN_VARIANCE, ONE, SHIFTS, Weights};

/// The trunk has this many more bits after the point than an activation: as many as every kernel has.
const TRUNK_BITS: u32 = *SHIFTS.start() as u32;
/// A weight of 1.0 in the head.
const HEAD_ONE: f32 = 2048.0;

pub static EMBEDDED: LazyLock<Network> = LazyLock::new(|| {
    Network::read(include_bytes!("network.bin")).expect("the embedded weights fit the network")
});

pub struct Network {
    pub weights: Weights,
    head: [[i16; CHANNELS]; HEAD_OUTPUTS],
}

/// What the network makes of a position, for the side to move. A list has an entry for each point.
#[derive(Clone, Debug, PartialEq)]
pub struct Prediction {
    /// The logarithm of each move's odds.
    pub policy_logits: Vec<f32>,
    /// From 1 for a point that will be the mover's to -1 for the other side's. The sum is the lead in area.
    pub ownership: Vec<f32>,
    /// How unsure that lead is: the scale of a logistic distribution, in points.
    pub spread: f32,
}

impl Network {
    pub fn read(file: &[u8]) -> Result<Network, weights::Error> {
        let weights = Weights::read(file)?;
        let head = from_fn(|output| weights.head[output].map(|weight| (weight * HEAD_ONE).round() as i16));
        Ok(Network { weights, head })
    }

    /// `planes` has an entry for each point of a square board.
    pub fn predict(&self, set: InstructionSet, planes: &[Planes]) -> Prediction {
        with_simd!(set, |simd| compiled_for!(simd, self.read_head(simd, &self.trunk(simd, planes))))
    }

    #[inline(always)]
    fn trunk<S: Simd>(&self, simd: S, planes: &[Planes]) -> Vec<[i16; CHANNELS]> {
        let lines = planes.len().isqrt();
        let mut image = Image::new(lines);
        for (channels, &bits) in image.rows_mut().flatten().zip(planes) {
            *channels = from_fn(|plane| (bits >> plane & 1) as u8 * ONE);
        }

        let Weights { kernels, biases, shifts, .. } = &self.weights;
        let mut trunk = vec![[0; CHANNELS]; planes.len()];
        let mut outputs = trunk.clone();
        for index in 0..LAYERS {
            let shift = u32::from(shifts[index]) - TRUNK_BITS;
            let layer = Layer { kernel: &kernels[index], biases: &biases[index], shift };
            convolve(simd, &image, &layer, &mut outputs);

            // The stem, and the second layer of each block, add to the trunk, which the next layer reads.
            if index % 2 == 0 {
                for (trunk, output) in trunk.iter_mut().zip(&outputs) {
                    simd.store(trunk, simd.add_i16(simd.load(trunk), simd.load(output)));
                }
            }
            let next_inputs = if index % 2 == 0 { &trunk } else { &outputs };
            for (row, inputs) in image.rows_mut().zip(next_inputs.chunks(lines)) {
                for (channels, input) in row.iter_mut().zip(inputs) {
                    *channels = activation(simd, input);
                }
            }
        }
        trunk
    }

    #[inline(always)]
    fn read_head<S: Simd>(&self, simd: S, trunk: &[[i16; CHANNELS]]) -> Prediction {
        const PRODUCT_ONE: f32 = ((ONE as u32) << TRUNK_BITS) as f32 * HEAD_ONE;

        let head_biases: [f32; HEAD_OUTPUTS] = from_fn(|output| self.weights.head_biases[output]);
        let mut policy_logits = Vec::with_capacity(trunk.len());
        let mut ownership = Vec::with_capacity(trunk.len());
        let mut variance = MIN_VARIANCE;
        for channels in trunk {
            let activations = clipped_relu(simd, channels);
            let mut outputs = head_biases;
            for (output, weights) in outputs.iter_mut().zip(&self.head) {
                *output += simd.sum_i32(simd.dot_pairs(activations, simd.load(weights))) as f32 / PRODUCT_ONE;
            }

            let [policy, owner, spread] = outputs;
            policy_logits.push(policy);
            ownership.push(owner);
            variance += spread * spread;
        }

        for owner in &mut ownership {
            *owner = math::tanh(*owner);
        }
        Prediction { policy_logits, ownership, spread: f32::sqrt(variance) }
    }
}

/// At the trunk's precision.
#[inline(always)]
fn clipped_relu<S: Simd>(simd: S, channels: &[i16; CHANNELS]) -> S::Vector {
    simd.min_i16(simd.max_i16(simd.load(channels), simd.zero()), simd.splat_i16(127 << TRUNK_BITS))
}

/// The clipped ReLU, rounded to the nearest byte.
#[inline(always)]
fn activation<S: Simd>(simd: S, channels: &[i16; CHANNELS]) -> [u8; CHANNELS] {
    let half = simd.splat_i16(1 << (TRUNK_BITS - 1));
    let rounded = simd.shift_right_i16(simd.add_i16(clipped_relu(simd, channels), half), TRUNK_BITS);
    let [bytes, _]: [[u8; CHANNELS]; 2] = must_cast(simd.pack_i16_to_u8(rounded, rounded));
    bytes
}

#[cfg(test)]
mod tests {
    use outflank_rules::game::rng::Rng;
    use outflank_rules::go::point::Size;

    use super::*;

    #[test]
    fn every_instruction_set_gives_the_same_numbers() {
        let mut rng = Rng::new(1);
        for size in Size::ALL {
            let sparse_bits = |_| (rng.next_u64() & rng.next_u64() & rng.next_u64()) as Planes;
            let planes: Vec<Planes> = (0..size.area()).map(sparse_bits).collect();
            let portable = EMBEDDED.predict(InstructionSet::Portable, &planes);
            for set in InstructionSet::all_paths() {
                assert_eq!(EMBEDDED.predict(set, &planes), portable, "{set:?}");
            }
        }
    }

    #[test]
    fn the_weights_take_under_a_megabyte() {
        assert!(include_bytes!("network.bin").len() < 1_000_000);
    }
}
