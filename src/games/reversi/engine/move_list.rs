//! A node's moves, on the stack, handed out best first.

#![allow(unsafe_code)]

use std::mem::MaybeUninit;

use crate::games::reversi::bits::{Discs, Kernel};
use crate::games::reversi::square::Square;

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

/// It is left uninitialised, since clearing it would cost as much as a small node.
pub(super) struct MoveList {
    /// The first `length` are initialised.
    candidates: [MaybeUninit<Candidate>; 64],
    length: usize,
}

impl MoveList {
    #[inline(always)]
    pub(super) fn new() -> MoveList {
        MoveList { candidates: [const { MaybeUninit::uninit() }; 64], length: 0 }
    }

    #[inline(always)]
    pub(super) fn push(&mut self, candidate: Candidate) {
        self.candidates[self.length].write(candidate);
        self.length += 1;
    }

    #[inline(always)]
    pub(super) fn as_mut_slice(&mut self) -> &mut [Candidate] {
        // SAFETY: `push` is the only way to raise `length`, and it writes the element first.
        unsafe { self.candidates[..self.length].assume_init_mut() }
    }

    /// Takes the move of highest priority. Most nodes end after one or two, so nothing is sorted ahead.
    #[inline(always)]
    pub(super) fn pop_best(&mut self) -> Option<Candidate> {
        let candidates = self.as_mut_slice();
        let last = *candidates.last()?;

        // With the index in the low bits, one branch-free maximum finds the place too.
        let mut best = i32::MIN;
        for (index, candidate) in candidates.iter().enumerate() {
            best = best.max(candidate.priority << 6 | index as i32);
        }

        let chosen = std::mem::replace(&mut candidates[(best & 63) as usize], last);
        self.length -= 1;
        Some(chosen)
    }
}
