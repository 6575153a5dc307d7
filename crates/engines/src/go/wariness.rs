//! What an unlikely move has to prove, on a large board.
//!
//! The PUCT term fades as the visits grow, since it takes a value's error for chance. Much of the large network's
//! error is not chance, and a long search would find the moves that it overrates. So the priors keep a say.

use outflank_compute::math;
use outflank_rules::go::point::Size;

use super::goban::PASS;
use super::network::is_small;
use super::ranking::MIN_PRIOR;
use super::tree::Node;
use super::tuning::{Tuning, from_hundredths};

/// The most surprise that counts against a move, so that a large gain can still overrule the priors.
const MOST_SURPRISE: f32 = 4.0;

/// Adds to each stone's penalty by its surprise: the logarithm of how many times likelier than it the likeliest
/// stone is that has no penalty. The network says nothing of a pass.
pub(super) fn with_wariness(mut moves: Vec<Node>, size: Size, tuning: &Tuning) -> Vec<Node> {
    if is_small(size) {
        return moves;
    }
    let sound = moves.iter().filter(|node| node.cell() != PASS && node.penalty == 0.0);
    let highest = sound.map(|node| node.prior).fold(MIN_PRIOR, f32::max);
    for node in moves.iter_mut().filter(|node| node.cell() != PASS && node.prior < highest) {
        let surprise = math::rough_ln(highest / node.prior.max(MIN_PRIOR));
        node.penalty += from_hundredths(tuning.wariness) * surprise.clamp(0.0, MOST_SURPRISE);
    }
    moves
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tuning::Tunable;

    fn penalties(lines: usize) -> Vec<f32> {
        let size = Size::with_lines(lines).unwrap();
        let stone = |column, prior| Node::new(size.cell_at(column, 0), prior);
        let mut needless = stone(0, 0.9);
        needless.penalty = 0.25;
        let moves = vec![needless, stone(1, 0.05), stone(2, 0.05 / 4.0), stone(3, 0.0), Node::new(PASS, 0.0)];
        let tuning = Tuning { wariness: 10, ..Tuning::BEST };
        with_wariness(moves, size, &tuning)
            .iter()
            .map(|node| (100.0 * node.penalty).round() / 100.0)
            .collect()
    }

    #[test]
    fn a_stone_is_measured_against_the_likeliest_sound_one_and_only_on_a_large_board() {
        assert_eq!(penalties(19), [0.25, 0.0, 0.14, 0.4, 0.0]);
        assert_eq!(penalties(9), [0.25, 0.0, 0.0, 0.0, 0.0]);
    }
}
