//! The residual network, in integers. `train/go/backprop.rs` is the same in floating point.

use std::array::from_fn;
use std::sync::LazyLock;

use outflank_compute::convolution::{CHANNELS, Image, convolve};
use outflank_compute::{InstructionSet, Simd, compiled_for, math, weights, with_simd};
use outflank_rules::go::point::Size;

use super::planes::Planes;
use super::pooling::{FIRST_POOLED, POOLED, Pooling, chain_leaders};
use super::weights::{
    HEAD_OUTPUTS, LAYERS, MIN_VARIANCE, ONE, OWNERSHIP, POINTS_PER_SCORE, POLICY, SCORE, SHIFTS, SPREAD,
    Weights,
};

/// The trunk has this many more bits after the point than an activation: as many as every kernel has.
const TRUNK_BITS: u32 = *SHIFTS.start() as u32;
/// Where the clipped ReLU stops, at the trunk's precision.
const CEILING: i32 = 127 << TRUNK_BITS;
/// A weight of 1.0 in the head.
const HEAD_ONE: f32 = 2048.0;

/// Whether a board is one of those on which the small network plays.
pub(super) fn is_small(size: Size) -> bool {
    size.lines() <= 10
}

/// The two networks have one shape. Each has learned from boards of its own sizes.
static SMALL: LazyLock<Network> = LazyLock::new(|| Network::built_in(include_bytes!("small.bin")));
static LARGE: LazyLock<Network> = LazyLock::new(|| Network::built_in(include_bytes!("large.bin")));

pub struct Network {
    pub weights: Weights,
    head: [[i16; CHANNELS]; HEAD_OUTPUTS],
}

/// What the network makes of a position, for the side to move. A list has an entry for each point.
#[derive(Clone, Debug, PartialEq)]
pub struct Prediction {
    /// The logarithm of each move's odds.
    pub policy_logits: Vec<f32>,
    /// From 1 for a point that will be the mover's to -1 for the other side's.
    pub ownership: Vec<f32>,
    /// The expected lead in area, without komi.
    pub area_lead: f32,
    /// How unsure that lead is: the scale of a logistic distribution, in points.
    pub spread: f32,
}

impl Network {
    /// The network that plays on boards of this size.
    pub fn embedded(size: Size) -> &'static Network {
        if is_small(size) { &SMALL } else { &LARGE }
    }

    fn built_in(file: &[u8]) -> Network {
        Network::read(file).expect("the embedded weights fit the network")
    }

    pub fn read(file: &[u8]) -> Result<Network, weights::Error> {
        Weights::read(file).map(Network::new)
    }

    pub fn new(weights: Weights) -> Network {
        let head = from_fn(|output| weights.head[output].map(|weight| (weight * HEAD_ONE).round() as i16));
        Network { weights, head }
    }

    /// `planes` has an entry for each point of a square board.
    pub fn predict(&self, set: InstructionSet, planes: &[Planes]) -> Prediction {
        with_simd!(set, |simd| compiled_for!(simd, self.read_head(&self.trunk(simd, planes))))
    }

    #[inline(always)]
    fn trunk<S: Simd>(&self, simd: S, planes: &[Planes]) -> Vec<[i32; CHANNELS]> {
        let lines = planes.len().isqrt();
        let mut image = Image::new(lines);
        for (point, &bits) in planes.iter().enumerate() {
            for (plane, channel) in image.point_mut(point).iter_mut().enumerate() {
                *channel = (bits >> plane & 1) as u8 * ONE;
            }
        }

        let Weights { kernels, biases, shifts, .. } = &self.weights;
        let leaders = chain_leaders(planes);
        let mut trunk = vec![[0; CHANNELS]; planes.len()];
        let mut sums = trunk.clone();
        for layer in 0..LAYERS {
            convolve(simd, &image, &kernels[layer], &biases[layer], &mut sums);

            let shift = u32::from(shifts[layer]) - TRUNK_BITS;
            let rows = trunk.chunks_mut(lines).zip(sums.chunks(lines));
            for (channels, (trunk, sums)) in image.rows_mut().zip(rows) {
                let outputs = channels.as_flattened_mut().iter_mut().zip(sums.as_flattened());
                // The stem, and the second layer of each block, add to the trunk, which the next layer reads.
                if layer.is_multiple_of(2) {
                    for ((channel, &sum), trunk) in outputs.zip(trunk.as_flattened_mut()) {
                        *trunk += rounded_off(sum, shift);
                        *channel = activation(*trunk);
                    }
                } else {
                    for (channel, &sum) in outputs {
                        *channel = activation(rounded_off(sum, shift));
                    }
                }
            }

            match Pooling::after(layer) {
                Some(Pooling::BoardMean) => pool_means(&mut image, planes.len()),
                Some(pooling) => pool_maxima(&mut image, pooling, &leaders),
                None => {}
            }
        }
        trunk
    }

    #[inline(always)]
    fn read_head(&self, trunk: &[[i32; CHANNELS]]) -> Prediction {
        const PRODUCT_ONE: f32 = ((ONE as u32) << TRUNK_BITS) as f32 * HEAD_ONE;

        let mut policy_logits = Vec::with_capacity(trunk.len());
        let mut ownership = Vec::with_capacity(trunk.len());
        let mut score = 0.0;
        let mut variance = MIN_VARIANCE;
        for channels in trunk {
            let mut outputs = [0.0; HEAD_OUTPUTS];
            for output in [POLICY, OWNERSHIP, SCORE, SPREAD] {
                let mut sum = 0_i32;
                for (channel, &weight) in channels.iter().zip(&self.head[output]) {
                    sum = sum.wrapping_add((*channel).clamp(0, CEILING) * i32::from(weight));
                }
                outputs[output] = self.weights.head_biases[output] + sum as f32 / PRODUCT_ONE;
            }

            policy_logits.push(outputs[POLICY]);
            ownership.push(outputs[OWNERSHIP]);
            score += outputs[SCORE];
            variance += outputs[SPREAD] * outputs[SPREAD];
        }

        for owner in &mut ownership {
            *owner = math::tanh(*owner);
        }
        let area_lead = ownership.iter().sum::<f32>() + POINTS_PER_SCORE * score;
        Prediction { policy_logits, ownership, area_lead, spread: variance.sqrt() }
    }
}

/// Drops the lowest `bits` of a number, rounding to the nearest.
#[inline(always)]
fn rounded_off(number: i32, bits: u32) -> i32 {
    (number + (1 << bits >> 1)) >> bits
}

/// The clipped ReLU of a number at the trunk's precision, rounded to the nearest byte.
#[inline(always)]
fn activation(number: i32) -> u8 {
    rounded_off(number.clamp(0, CEILING), TRUNK_BITS) as u8
}

#[inline(always)]
fn pool_maxima(image: &mut Image, pooling: Pooling, leaders: &[usize]) {
    let mut maxima = vec![[0; POOLED]; leaders.len()];
    for point in 0..leaders.len() {
        let group = &mut maxima[pooling.group_of(point, leaders)];
        for (maximum, &channel) in group.iter_mut().zip(&image.point_mut(point)[FIRST_POOLED..]) {
            *maximum = channel.max(*maximum);
        }
    }
    for point in 0..leaders.len() {
        image.point_mut(point)[FIRST_POOLED..].copy_from_slice(&maxima[pooling.group_of(point, leaders)]);
    }
}

/// Rounding a mean to a byte would give every point the same error, and the lead would add them all up. So
/// each point passes its remainder on to the next.
#[inline(always)]
fn pool_means(image: &mut Image, area: usize) {
    const FRACTION_BITS: u32 = 8;

    let mut totals = [0_u32; POOLED];
    for point in 0..area {
        for (total, &channel) in totals.iter_mut().zip(&image.point_mut(point)[FIRST_POOLED..]) {
            *total += u32::from(channel);
        }
    }

    let means = totals.map(|total| (total << FRACTION_BITS) / area as u32);
    let mut owed = [1 << FRACTION_BITS >> 1; POOLED];
    for point in 0..area {
        let channels = &mut image.point_mut(point)[FIRST_POOLED..];
        for ((channel, owed), mean) in channels.iter_mut().zip(&mut owed).zip(means) {
            *owed += mean;
            *channel = (*owed >> FRACTION_BITS) as u8;
            *owed %= 1 << FRACTION_BITS;
        }
    }
}

#[cfg(test)]
mod tests {
    use outflank_rules::game::rng::Rng;

    use super::*;

    #[test]
    fn every_instruction_set_gives_the_same_numbers() {
        let mut rng = Rng::new(1);
        for size in [5, 8, 19].into_iter().filter_map(Size::with_lines) {
            let sparse_bits = |_| rng.next_u64() & rng.next_u64() & rng.next_u64();
            let planes: Vec<Planes> = (0..size.area()).map(sparse_bits).collect();
            let network = Network::embedded(size);
            let portable = network.predict(InstructionSet::Portable, &planes);
            for set in InstructionSet::all_paths() {
                assert_eq!(network.predict(set, &planes), portable, "{set:?}");
            }
        }
    }

    #[test]
    fn the_weights_take_under_three_megabytes() {
        assert!(include_bytes!("small.bin").len() + include_bytes!("large.bin").len() < 3_000_000);
    }
}
