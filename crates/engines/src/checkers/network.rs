//! The evaluation: an efficiently updatable integer network (NNUE), of 128 inputs, 256 features,
//! 32 hidden units and a score.

use std::sync::LazyLock;

use bytemuck::must_cast;
use outflank_compute::layers::{ByteRow, DENSE_OUTPUTS, clipped_relu, dense_bytes};
use outflank_compute::weights::{self, Reader};
use outflank_compute::{Aligned, AlignedVec, InstructionSet, Simd, compiled_for, with_simd};
use outflank_rules::checkers::board::Board;

use super::score::{MAN, MAX_EVALUATION, Score};

/// One for each kind of piece on each square.
pub const INPUTS: usize = 128;
pub const FEATURES: usize = 256;
pub const HIDDEN: usize = DENSE_OUTPUTS;
/// The stages of the game, each with its own [`Head`].
pub const STAGES: usize = 4;

/// A feature's greatest value, which stands for 1.
pub const FEATURE_ONE: i32 = 127;
/// Input weights have this many more bits than features do.
pub const INPUT_SHIFT: u32 = 3;
pub const HIDDEN_WEIGHT_ONE: i32 = 128;
const HIDDEN_ONE: i32 = FEATURE_ONE * HIDDEN_WEIGHT_ONE;
pub const OUTPUT_WEIGHT_ONE: i32 = 256;

/// The network's name in a weights file.
const NAME: &str = "checkers";

/// A static evaluation, for positions in which the mover has no jump.
pub trait Evaluate {
    /// `ply` is only a hint: boards of the same parity tend to be alike.
    fn evaluate(&mut self, board: Board, ply: usize) -> Score;
}

/// The inputs that are on: the mover's men and kings, then the other side's.
pub fn inputs(Board { own, foe, kings }: Board) -> u128 {
    let side = |pieces: u32| u128::from(pieces & !kings) | u128::from(pieces & kings) << 32;
    side(own) | side(foe) << 64
}

/// The numbers of the inputs in a set.
#[inline(always)]
pub fn each_input(mut set: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(
        #[inline(always)]
        move || {
            // The remainder changes nothing, but spares the callers a bounds check.
            let lowest = (set != 0).then(|| set.trailing_zeros() as usize % INPUTS);
            set &= set.wrapping_sub(1);
            lowest
        },
    )
}

pub fn stage(board: Board) -> usize {
    let pieces = board.piece_count();
    usize::from(pieces > 7) + usize::from(pieces > 11) + usize::from(pieces > 16)
}

pub struct Network {
    /// A row for each input.
    pub input_weights: AlignedVec<[i16; FEATURES]>,
    pub feature_biases: [i16; FEATURES],
    pub heads: Box<[Head; STAGES]>,
}

/// The layers above the features.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Head {
    pub hidden_weights: [ByteRow; FEATURES / 4],
    pub hidden_biases: [i32; HIDDEN],
    pub output_weights: [i32; HIDDEN],
}

impl Network {
    pub fn zeroed() -> Network {
        let head = Head {
            hidden_weights: [[[0; 4]; HIDDEN]; FEATURES / 4],
            hidden_biases: [0; HIDDEN],
            output_weights: [0; HIDDEN],
        };
        Network {
            input_weights: AlignedVec::zeroed(INPUTS),
            feature_biases: [0; FEATURES],
            heads: Box::new([head; STAGES]),
        }
    }

    pub(crate) fn embedded() -> &'static Network {
        static EMBEDDED: LazyLock<Network> = LazyLock::new(|| {
            Network::read(include_bytes!("weights.bin")).expect("the embedded weights fit the network")
        });
        &EMBEDDED
    }

    pub fn read(file: &[u8]) -> Result<Network, weights::Error> {
        Reader::read_file(file, NAME, |file| {
            let mut network = Network::zeroed();
            file.fill("input_weights", &mut network.input_weights)?;
            file.fill("feature_biases", &mut network.feature_biases)?;
            for (stage, head) in network.heads.iter_mut().enumerate() {
                file.fill(&format!("stage{stage}.hidden_weights"), &mut head.hidden_weights)?;
                file.fill(&format!("stage{stage}.hidden_biases"), &mut head.hidden_biases)?;
                file.fill(&format!("stage{stage}.output_weights"), &mut head.output_weights)?;
            }
            Ok(network)
        })
    }

    pub fn to_file(&self, provenance: &str) -> Vec<u8> {
        let mut file = weights::Writer::new(NAME, provenance);
        file.tensor("input_weights", &self.input_weights);
        file.tensor("feature_biases", &self.feature_biases);
        for (stage, head) in self.heads.iter().enumerate() {
            file.tensor(&format!("stage{stage}.hidden_weights"), &head.hidden_weights);
            file.tensor(&format!("stage{stage}.hidden_biases"), &head.hidden_biases);
            file.tensor(&format!("stage{stage}.output_weights"), &head.output_weights);
        }
        file.finish()
    }

    pub fn evaluator(&self) -> Evaluator<'_> {
        let empty_board = Accumulator { sums: Aligned(self.feature_biases), inputs: 0 };
        Evaluator { network: self, set: InstructionSet::best(), accumulators: [empty_board; 2] }
    }
}

impl Head {
    #[inline(always)]
    fn forward(&self, simd: impl Simd, sums: &[i16; FEATURES]) -> i32 {
        let features = Aligned(clipped_relu(simd, sums, INPUT_SHIFT));
        let hidden = dense_bytes(simd, &features, &self.hidden_weights, &self.hidden_biases);

        let mut output = 0;
        for (unit, weight) in hidden.iter().zip(&self.output_weights) {
            output += (*unit).clamp(0, HIDDEN_ONE) * weight;
        }
        output
    }
}

/// The first layer's sums for one board.
#[derive(Clone, Copy)]
struct Accumulator {
    sums: Aligned<[i16; FEATURES]>,
    inputs: u128,
}

impl Accumulator {
    /// Moves to another board, by adding and subtracting only the rows of the inputs that differ.
    /// Wrapping sums lose nothing, so the result does not depend on the boards that came before.
    #[inline(always)]
    fn update<S: Simd>(&mut self, simd: S, weights: &[[i16; FEATURES]], inputs: u128) {
        // The sums stay in registers while rows are added: all of them if they fit, or else by halves.
        if S::REGISTERS >= 16 {
            self.update_tile::<S, 8>(simd, weights, inputs, 0);
        } else {
            self.update_tile::<S, 4>(simd, weights, inputs, 0);
            self.update_tile::<S, 4>(simd, weights, inputs, 1);
        }
        self.inputs = inputs;
    }

    #[inline(always)]
    fn update_tile<S: Simd, const VECTORS: usize>(
        &mut self,
        simd: S,
        weights: &[[i16; FEATURES]],
        inputs: u128,
        tile: usize,
    ) {
        let weights = &weights[..INPUTS];
        let stored = &mut self.sums.as_chunks_mut::<32>().0.as_chunks_mut::<VECTORS>().0[tile];
        let row = |input: usize| &weights[input].as_chunks::<32>().0.as_chunks::<VECTORS>().0[tile];

        let mut sums: [S::Vector; VECTORS] = must_cast(*stored);
        for added in each_input(inputs & !self.inputs) {
            for (sum, weights) in sums.iter_mut().zip(row(added)) {
                *sum = simd.add_i16(*sum, simd.load(weights));
            }
        }
        for removed in each_input(self.inputs & !inputs) {
            for (sum, weights) in sums.iter_mut().zip(row(removed)) {
                *sum = simd.sub_i16(*sum, simd.load(weights));
            }
        }
        *stored = must_cast(sums);
    }
}

/// A network at work. It keeps the accumulator of the last board that it saw for each side, so a
/// search need not tell it of the moves that it makes and takes back.
pub struct Evaluator<'a> {
    network: &'a Network,
    set: InstructionSet,
    accumulators: [Accumulator; 2],
}

impl Evaluate for Evaluator<'_> {
    fn evaluate(&mut self, board: Board, ply: usize) -> Score {
        let network = self.network;
        let accumulator = &mut self.accumulators[ply % 2];
        let output = with_simd!(self.set, |simd| compiled_for!(simd, {
            accumulator.update(simd, &network.input_weights, inputs(board));
            network.heads[stage(board)].forward(simd, &accumulator.sums)
        }));
        (output / (HIDDEN_ONE * OUTPUT_WEIGHT_ONE / MAN)).clamp(-MAX_EVALUATION, MAX_EVALUATION)
    }
}

#[cfg(test)]
mod tests {
    use outflank_rules::game::rng::Rng;

    use super::*;

    #[test]
    fn every_instruction_set_gives_the_score_of_a_fresh_portable_pass() {
        let network = Network::embedded();
        let mut rng = Rng::new(1);
        for set in InstructionSet::all_paths() {
            let mut running = Evaluator { set, ..network.evaluator() };
            let mut board = Board::START;
            for ply in 0..400 {
                let mut fresh = Evaluator { set: InstructionSet::Portable, ..network.evaluator() };
                assert_eq!(running.evaluate(board, ply), fresh.evaluate(board, 0), "{set:?}, {board:?}");

                let actions = board.actions();
                board = actions.get(rng.below(actions.len())).map_or(Board::START, |&next| board.after(next));
            }
        }
    }
}
