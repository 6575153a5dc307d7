//! The network's shape, and its weights as a file holds them.

use std::ops::RangeInclusive;

use outflank_compute::AlignedVec;
use outflank_compute::convolution::{CHANNELS, Kernel};
use outflank_compute::weights::{Error, Reader};

const NAME: &str = "go network";
const BLOCKS: usize = 8;
/// The 3x3 convolutions: a stem, and two for each pre-activation residual block.
pub const LAYERS: usize = 1 + 2 * BLOCKS;

// What the head says of each point.
/// The logarithm of the odds of a move there.
pub const POLICY: usize = 0;
/// Half the logarithm of the odds that the mover will own it.
pub const OWNERSHIP: usize = 1;
/// What it adds to the lead, beyond its ownership.
pub const SCORE: usize = 2;
/// The square root of what it adds to the variance of the lead. That and the lead give the chance of a win.
pub const SPREAD: usize = 3;
/// The logarithm of the odds that the other side's reply is there. Only training uses it, to learn more
/// from each position.
pub const REPLY: usize = 4;
pub const HEAD_OUTPUTS: usize = 5;

/// The points of the lead that a [`SCORE`] of 1 stands for.
pub const POINTS_PER_SCORE: f32 = 0.125;
/// Added to the variance of the lead, so that the spread is never near 0.
pub const MIN_VARIANCE: f32 = 0.1;
/// An activation of 1.0. The clipped ReLU stops at 127.
pub const ONE: u8 = 32;
/// The bits after the point that a layer's kernel may have.
pub const SHIFTS: RangeInclusive<u8> = 4..=12;

pub struct Weights {
    /// A layer's weight of 1.0 is `1 << shift`.
    pub kernels: AlignedVec<Kernel>,
    /// A layer's bias of 1.0 is `ONE << shift`.
    pub biases: AlignedVec<[i32; CHANNELS]>,
    pub shifts: AlignedVec<u8>,
    pub head: AlignedVec<[f32; CHANNELS]>,
    pub head_biases: AlignedVec<f32>,
    /// How they were made.
    pub provenance: String,
}

impl Weights {
    pub(crate) fn read(file: &[u8]) -> Result<Weights, Error> {
        let weights = Reader::read_file(file, NAME, |file| {
            Ok(Weights {
                kernels: file.tensor("kernels", LAYERS)?,
                biases: file.tensor("biases", LAYERS)?,
                shifts: file.tensor("shifts", LAYERS)?,
                head: file.tensor("head", HEAD_OUTPUTS)?,
                head_biases: file.tensor("head biases", HEAD_OUTPUTS)?,
                provenance: file.provenance().to_owned(),
            })
        })?;
        if !weights.shifts.iter().all(|shift| SHIFTS.contains(shift)) {
            return Err(Error::Damaged { tensor: "shifts".to_owned() });
        }
        Ok(weights)
    }

    pub fn to_file(&self) -> Vec<u8> {
        let mut file = outflank_compute::weights::Writer::new(NAME, &self.provenance);
        file.tensor("kernels", &self.kernels);
        file.tensor("biases", &self.biases);
        file.tensor("shifts", &self.shifts);
        file.tensor("head", &self.head);
        file.tensor("head biases", &self.head_biases);
        file.finish()
    }
}
