//! A node's moves, on the stack, handed out best first.

use arrayvec::ArrayVec;
use outflank_rules::reversi::bits::Discs;
use outflank_rules::reversi::square::Square;

use super::kernels::Kernel;

/// The first of `moves`, after narrowing them to each of `preferences` in turn that leaves any.
#[inline(always)]
pub(super) fn first_preferring<const N: usize>(mut moves: u64, preferences: [u64; N]) -> Square {
    for preferred in preferences {
        if moves & preferred != 0 {
            moves &= preferred;
        }
    }
    Square::first_of(moves)
}

/// A legal move, with what ordering it found out about the position that follows.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub square: Square,
    pub flips: u64,
    /// The other side's moves afterwards.
    pub replies: u64,
    /// The evaluation afterwards, for the other side, where one was made.
    pub static_eval: i16,
    /// Higher is tried sooner.
    pub priority: i32,
}

impl Candidate {
    /// A move with neither an evaluation nor a priority yet.
    #[inline(always)]
    pub(super) fn new(kernel: impl Kernel, discs: Discs, square: Square) -> Candidate {
        let flips = kernel.flips(discs, square);
        let replies = kernel.moves(discs.after(square, flips));
        Candidate { square, flips, replies, static_eval: 0, priority: 0 }
    }
}

/// A node's moves. It has room for one on each square.
pub(super) type MoveList = ArrayVec<Candidate, 64>;

/// Takes the move of highest priority. Most nodes end after one or two, so nothing is sorted ahead.
#[inline(always)]
pub(super) fn pop_best(moves: &mut MoveList) -> Option<Candidate> {
    let last = *moves.last()?;
    // With the index in the low bits, one branch-free maximum finds the place too.
    let mut best = i32::MIN;
    for (index, candidate) in moves.iter().enumerate() {
        best = best.max(candidate.priority << 6 | index as i32);
    }
    // `swap_pop` would also write the chosen move back, which slows the search measurably.
    let chosen = std::mem::replace(&mut moves[(best & 63) as usize], last);
    moves.pop();
    Some(chosen)
}
