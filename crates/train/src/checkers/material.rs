//! The evaluation that training starts from, and that the network is measured against.

use outflank_engines::checkers::network::Evaluate;
use outflank_engines::checkers::score::{MAN, Score};
use outflank_rules::checkers::board::Board;

const KING_BONUS: Score = 30;

/// Counts the men and kings.
pub(super) struct Material;

impl Evaluate for Material {
    fn evaluate(&mut self, board: Board, _ply: usize) -> Score {
        let worth = |pieces: u32| {
            MAN * pieces.count_ones() as Score + KING_BONUS * (pieces & board.kings).count_ones() as Score
        };
        worth(board.own) - worth(board.foe)
    }
}
