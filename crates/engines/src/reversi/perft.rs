//! Counting the leaves of the game tree, to check and time move generation.

use outflank_compute::{InstructionSet, compiled_for, with_simd};
use outflank_rules::reversi::bits::Discs;
use outflank_rules::reversi::square::Squares;

use super::kernels::Kernel;

/// The leaves `depth` plies from the start of Othello. A pass is a ply, and a finished game a leaf.
pub fn perft(set: InstructionSet, depth: u32) -> u64 {
    with_simd!(set, |kernel| leaves(kernel, Discs::OTHELLO, depth))
}

#[inline(always)]
fn leaves<K: Kernel>(kernel: K, discs: Discs, depth: u32) -> u64 {
    compiled_for!(kernel, {
        let moves = kernel.moves(discs);
        match depth {
            0 => return 1,
            1 => return last_ply(moves),
            _ if moves == 0 && kernel.moves(discs.passed()) == 0 => return 1,
            _ if moves == 0 => return leaves(kernel, discs.passed(), depth - 1),
            _ => {}
        }
        let mut total = 0;
        for square in Squares(moves) {
            let child = discs.after(square, kernel.flips(discs, square));
            total +=
                if depth == 2 { last_ply(kernel.moves(child)) } else { leaves(kernel, child, depth - 1) };
        }
        total
    })
}

/// With no move there is still one leaf: the pass, or the finished game.
#[inline(always)]
fn last_ply(moves: u64) -> u64 {
    u64::from(moves.count_ones().max(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_instruction_set_gives_the_known_counts() {
        let known = [1, 4, 12, 56, 244, 1396, 8200, 55_092, 390_216, 3_005_288, 24_571_284];
        for set in InstructionSet::available() {
            assert_eq!((0..=10).map(|depth| perft(set, depth)).collect::<Vec<_>>(), known, "{set:?}");
        }
    }
}
