//! The evaluation: a small integer network, 128 inputs to 256 features to 32 hidden units to a score.

use std::sync::LazyLock;

use super::score::{MAN, MOST_ESTIMATED, Score};
use super::simd::{self, Forward};
use crate::games::checkers::board::Board;

/// One for each kind of piece on each square.
pub(crate) const INPUTS: usize = 128;
pub(crate) const FEATURES: usize = 256;
pub(crate) const HIDDEN: usize = 32;
/// The stages of the game, each with its own upper layers.
pub(crate) const STAGES: usize = 4;

/// A feature's greatest value, which stands for 1.
pub(crate) const FEATURE_ONE: i32 = 127;
/// Input weights have this many more bits than features do.
pub(crate) const INPUT_SHIFT: u32 = 3;
pub(crate) const HIDDEN_WEIGHT_ONE: i32 = 128;
pub(crate) const HIDDEN_ONE: i32 = FEATURE_ONE * HIDDEN_WEIGHT_ONE;
pub(crate) const OUTPUT_WEIGHT_ONE: i32 = 256;

/// Judges positions in which the mover has no jump.
pub(crate) trait Evaluate {
    /// `ply` is only a hint: boards of the same parity tend to be alike.
    fn evaluate(&mut self, board: Board, ply: usize) -> Score;
}

/// The inputs that are on: the mover's men and kings, then the other side's.
pub(crate) fn inputs(Board { own, foe, kings }: Board) -> u128 {
    let side = |pieces: u32| u128::from(pieces & !kings) | u128::from(pieces & kings) << 32;
    side(own) | side(foe) << 64
}

/// The numbers of the inputs in a set.
#[inline(always)]
pub(crate) fn each_input(mut set: u128) -> impl Iterator<Item = usize> {
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let lowest = (set != 0).then(|| set.trailing_zeros() as usize % INPUTS);
            set &= set.wrapping_sub(1);
            lowest
        },
    )
}

pub(crate) fn stage(board: Board) -> usize {
    let pieces = board.piece_count();
    usize::from(pieces > 7) + usize::from(pieces > 11) + usize::from(pieces > 16)
}

/// A value for each feature.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Row(pub [i16; FEATURES]);

/// The layers above the features.
#[repr(C, align(64))]
pub(super) struct Head {
    /// For each four features in turn, each hidden unit's four weights.
    pub hidden_weights: [[[i8; 4]; HIDDEN]; FEATURES / 4],
    pub hidden_biases: [i32; HIDDEN],
    output_weights: [i32; HIDDEN],
}

impl Head {
    #[inline(always)]
    pub(super) fn output(&self, hidden: [i32; HIDDEN]) -> i32 {
        let terms = hidden.iter().zip(&self.output_weights);
        terms.map(|(unit, weight)| (*unit).clamp(0, HIDDEN_ONE) * weight).sum()
    }
}

pub(crate) struct Network {
    input_weights: Box<[Row; INPUTS]>,
    feature_biases: Row,
    heads: Vec<Head>,
}

impl Network {
    /// How many numbers make a network.
    pub(crate) const SIZE: usize = (INPUTS + 1) * FEATURES + STAGES * (FEATURES + 2) * HIDDEN;

    pub(crate) fn embedded() -> &'static Network {
        static EMBEDDED: LazyLock<Network> = LazyLock::new(|| {
            Network::unpack(include_bytes!("weights.bin")).expect("the embedded weights are whole")
        });
        &EMBEDDED
    }

    /// Reads deflated little-endian 16-bit numbers: the input weights and feature biases, then for
    /// each stage the hidden weights (by feature), hidden biases and output weights.
    pub(crate) fn unpack(packed: &[u8]) -> Option<Network> {
        let bytes = miniz_oxide::inflate::decompress_to_vec_with_limit(packed, 2 * Network::SIZE).ok()?;
        if bytes.len() != 2 * Network::SIZE {
            return None;
        }
        let numbers: Vec<i16> = bytes.as_chunks().0.iter().copied().map(i16::from_le_bytes).collect();
        let (rows, heads) = numbers.split_at((INPUTS + 1) * FEATURES);
        let mut rows: Vec<Row> = rows.as_chunks().0.iter().copied().map(Row).collect();
        let feature_biases = rows.pop()?;
        let heads = heads.chunks(heads.len() / STAGES).map(|numbers| {
            let by_feature = numbers.as_chunks::<HIDDEN>().0;
            let four = |group: usize, unit| std::array::from_fn(|n| by_feature[4 * group + n][unit] as i8);
            Head {
                hidden_weights: std::array::from_fn(|group| std::array::from_fn(|unit| four(group, unit))),
                hidden_biases: by_feature[FEATURES].map(|bias| i32::from(bias) * FEATURE_ONE),
                output_weights: by_feature[FEATURES + 1].map(i32::from),
            }
        });
        Some(Network { input_weights: rows.try_into().ok()?, feature_biases, heads: heads.collect() })
    }

    pub(crate) fn evaluator(&self) -> Evaluator<'_> {
        Evaluator { network: self, forward: simd::fastest(), sums: [self.feature_biases; 2], inputs: [0; 2] }
    }
}

/// A network at work. It keeps the feature sums of the last board that it saw for each side, and
/// applies only the difference, so a search need not tell it of its moves.
pub(crate) struct Evaluator<'a> {
    network: &'a Network,
    forward: Forward,
    sums: [Row; 2],
    inputs: [u128; 2],
}

/// What turns one board's feature sums into another's.
pub(super) struct Change<'a> {
    pub weights: &'a [Row; INPUTS],
    pub added: u128,
    pub removed: u128,
}

impl Evaluate for Evaluator<'_> {
    #[inline]
    fn evaluate(&mut self, board: Board, ply: usize) -> Score {
        let now = inputs(board);
        let before = std::mem::replace(&mut self.inputs[ply % 2], now);
        let weights = &self.network.input_weights;
        let change = Change { weights, added: now & !before, removed: before & !now };
        let output = (self.forward)(&mut self.sums[ply % 2], &change, &self.network.heads[stage(board)]);
        (output / (HIDDEN_ONE * OUTPUT_WEIGHT_ONE / MAN)).clamp(-MOST_ESTIMATED, MOST_ESTIMATED)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::rng::Rng;

    #[test]
    fn every_instruction_set_gives_the_score_of_a_fresh_portable_pass() {
        let network = Network::embedded();
        let mut rng = Rng::new(1);
        for forward in simd::available() {
            let mut running = Evaluator { forward, ..network.evaluator() };
            let mut board = Board::START;
            for ply in 0..400 {
                let mut fresh = Evaluator { forward: simd::portable, ..network.evaluator() };
                assert_eq!(running.evaluate(board, ply), fresh.evaluate(board, 0), "{board:?}");
                let actions = board.actions();
                board = actions.get(rng.below(actions.len())).map_or(Board::START, |&next| board.after(next));
            }
        }
    }
}
