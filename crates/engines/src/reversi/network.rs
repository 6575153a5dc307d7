//! The evaluation: a small quantised network over the patterns.
//!
//! Each of the eight views sums the embeddings of the patterns that it reads. The sums pass through
//! a squared clipped ReLU, and are pooled. A hidden layer for the stage of the game then gives the
//! score. All views share their weights, so symmetric positions get exactly the same score.

use std::hint::black_box;

use bytemuck::must_cast;
use outflank_compute::layers::{DENSE_OUTPUTS, WordRow, dense_words};
use outflank_compute::weights::{Error, Reader};
use outflank_compute::{AlignedVec, Simd};

use super::patterns::{
    CORNER_SHAPES, CORNER_VIEWS, EDGE_SHAPES, EDGE_VIEWS, EMBEDDINGS, Inputs, MIRRORED_EMBEDDINGS, MOVE_ROWS,
    VIEWS, mirror_images,
};
use super::score::DISC;

/// The network's name in its weights file.
const NAME: &str = "reversi";
/// The name says the unit, so that weights in another unit are refused, not misread.
const EMBEDDINGS_TENSOR: &str = "embeddings_in_128ths";

pub const WIDTH: usize = 32;
pub const HIDDEN: usize = DENSE_OUTPUTS;
/// There is a hidden layer for every eight empty squares.
pub const STAGES: usize = 8;

// The integers that stand for 1 in each layer.
pub const EMBEDDING_ONE: i32 = 128;
pub const POOLED_ONE: i32 = EMBEDDING_ONE * EMBEDDING_ONE / VIEWS as i32;
pub const WEIGHT_ONE: i32 = 1024;
pub const HIDDEN_ONE: i32 = WEIGHT_ONE;
/// What an output of 1 means.
pub const DISCS_PER_OUTPUT: i32 = 16;

pub(crate) type Embedding = [i8; WIDTH];

#[inline(always)]
pub fn stage_of(empties: usize) -> usize {
    (empties / 8).min(STAGES - 1)
}

/// The quantised weights, as the file holds them. Each but the embeddings has a row for each stage.
pub struct Weights {
    pub embeddings: AlignedVec<Embedding>,
    pub hidden_weights: AlignedVec<[WordRow; WIDTH / 2]>,
    pub hidden_biases: AlignedVec<[i32; HIDDEN]>,
    pub output_weights: AlignedVec<[i16; HIDDEN]>,
    pub output_biases: AlignedVec<i32>,
}

impl Weights {
    pub fn read(file: &[u8]) -> Result<Weights, Error> {
        Reader::read_file(file, NAME, |file| {
            Ok(Weights {
                embeddings: file.tensor(EMBEDDINGS_TENSOR, EMBEDDINGS)?,
                hidden_weights: file.tensor("hidden.weights", STAGES)?,
                hidden_biases: file.tensor("hidden.biases", STAGES)?,
                output_weights: file.tensor("output.weights", STAGES)?,
                output_biases: file.tensor("output.biases", STAGES)?,
            })
        })
    }

    pub fn to_file(&self, provenance: &str) -> Vec<u8> {
        let mut file = outflank_compute::weights::Writer::new(NAME, provenance);
        file.tensor(EMBEDDINGS_TENSOR, &self.embeddings);
        file.tensor("hidden.weights", &self.hidden_weights);
        file.tensor("hidden.biases", &self.hidden_biases);
        file.tensor("output.weights", &self.output_weights);
        file.tensor("output.biases", &self.output_biases);
        file.finish()
    }
}

// An input is a constant plus a `u16`. Tables that are long enough for any `u16` need no bounds checks.
const SLACK: usize = 1 << 13;
const PAIRS: usize = MIRRORED_EMBEDDINGS + SLACK;
const BLOCKS: usize = 1 << 16;

/// The weights, laid out for speed.
pub struct Network {
    /// An embedding beside its mirror image, so that one cache line serves two views.
    pairs: AlignedVec<[Embedding; 2]>,
    /// Its embeddings are the block's alone.
    weights: Weights,
}

impl Network {
    pub fn new(weights: Weights) -> Network {
        let (mirrored, unmirrored) = weights.embeddings.split_at(MIRRORED_EMBEDDINGS);

        let mut pairs = AlignedVec::zeroed(PAIRS);
        for ((pair, &embedding), image) in pairs.iter_mut().zip(mirrored).zip(mirror_images()) {
            *pair = [embedding, mirrored[image as usize]];
        }

        let mut blocks = AlignedVec::zeroed(BLOCKS);
        blocks[..unmirrored.len()].copy_from_slice(unmirrored);
        Network { pairs, weights: Weights { embeddings: blocks, ..weights } }
    }

    /// The final disc difference that the mover can expect, in [`DISC`]s. It stays short of a
    /// wipe-out, so that a real one is always preferred.
    #[inline(always)]
    pub fn evaluate<S: Simd>(&self, simd: S, inputs: &Inputs) -> i32 {
        // `black_box` keeps the inputs in memory: a load is cheaper than taking a lane from a register.
        let pooled = pool(simd, self.accumulate(simd, black_box(inputs)));
        let stage = stage_of(inputs.empties());

        let sums = dense_words(simd, black_box(&pooled), &self.weights.hidden_weights[stage]);
        let [mut low, mut high]: [S::Vector; 2] = must_cast(sums);
        let [low_biases, high_biases]: [S::Vector; 2] = must_cast(self.weights.hidden_biases[stage]);
        let shift = (POOLED_ONE * WEIGHT_ONE / HIDDEN_ONE).ilog2();
        low = simd.shift_right_i32(simd.add_i32(low, low_biases), shift);
        high = simd.shift_right_i32(simd.add_i32(high, high_biases), shift);
        let hidden = simd.max_i16(simd.pack_i32_to_i16(low, high), simd.zero());

        let products = simd.dot_pairs(hidden, simd.load(&self.weights.output_weights[stage]));
        let output = simd.sum_i32(products).wrapping_add(self.weights.output_biases[stage]);
        let score = output >> (HIDDEN_ONE * WEIGHT_ONE / (DISCS_PER_OUTPUT * DISC)).ilog2();
        score.clamp(-63 * DISC, 63 * DISC)
    }

    /// Each view's sum of embeddings, two views to a vector. The sums saturate, which is rare, and
    /// the same on every instruction set and in every view, since the order is fixed.
    #[inline(always)]
    fn accumulate<S: Simd>(&self, simd: S, inputs: &Inputs) -> [S::Vector; 4] {
        let pairs = &self.pairs[..PAIRS];
        let blocks = &self.weights.embeddings[..BLOCKS];
        let [empties, mobility] = inputs.shared();
        let shared = simd.saturating_add_i8(simd.load(&pairs[empties]), simd.load(&pairs[mobility]));

        let mut corner_sums = [[0; WIDTH]; VIEWS];
        macro_rules! sum_corners {
            ($($corner:literal)+) => {$(
                let mut sum = shared;
                for shape in 0..CORNER_SHAPES {
                    sum = simd.saturating_add_i8(sum, simd.load(&pairs[inputs.corner($corner, shape)]));
                }
                let [first, second] = CORNER_VIEWS[$corner];
                [corner_sums[first], corner_sums[second]] = must_cast::<_, [Embedding; 2]>(sum);
            )+};
        }
        sum_corners!(0 1 2 3);

        macro_rules! sum_edges {
            ($($edge:literal)+) => {[$({
                let [first, second] = EDGE_VIEWS[$edge];
                let block = |view| blocks[inputs.block(view) - MIRRORED_EMBEDDINGS];
                let mut sum = simd.load(&[block(first), block(second)]);
                for shape in 0..EDGE_SHAPES {
                    sum = simd.saturating_add_i8(sum, simd.load(&pairs[inputs.edge($edge, shape)]));
                }
                for row in 0..MOVE_ROWS {
                    sum = simd.saturating_add_i8(sum, simd.load(&pairs[inputs.move_row($edge, row)]));
                }
                simd.saturating_add_i8(sum, simd.load(&[corner_sums[first], corner_sums[second]]))
            }),+]};
        }
        sum_edges!(0 1 2 3)
    }
}

/// The sum over the views of the squared clipped ReLU.
#[inline(always)]
fn pool<S: Simd>(simd: S, sums: [S::Vector; 4]) -> [i16; WIDTH] {
    let mut pooled = simd.zero();
    for sum in must_cast::<_, [Embedding; VIEWS]>(sums) {
        let clipped = simd.max_i16(simd.widen_i8(&sum), simd.zero());
        // Dividing by the number of views keeps the total within 16 bits.
        let square = simd.shift_right_i16(simd.mul_i16(clipped, clipped), VIEWS.ilog2());
        pooled = simd.add_i16(pooled, square);
    }
    must_cast(pooled)
}
