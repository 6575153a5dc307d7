//! Positions with their static evaluation.

use outflank_compute::compiled_for;
use outflank_rules::reversi::bits::Discs;
use outflank_rules::reversi::square::Square;

use super::kernels::Kernel;
use super::move_list::Candidate;
use super::patterns::{Features, Inputs};
use super::score::DISC;
use super::searcher::Searcher;
use super::table::Key;

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub features: Features,
    pub discs: Discs,
    /// The mover's legal moves.
    pub moves: u64,
    /// In [`DISC`]s.
    pub static_eval: i32,
}

impl Node {
    /// The position after a move that has been evaluated.
    #[inline(always)]
    pub(super) fn child(&self, candidate: &Candidate) -> Node {
        Node {
            features: self.features.after(candidate.square, candidate.flips),
            discs: self.discs.after(candidate.square, candidate.flips),
            moves: candidate.replies,
            static_eval: candidate.static_eval.into(),
        }
    }
}

impl<K: Kernel> Searcher<'_, K> {
    #[inline(always)]
    pub(super) fn node(&self, discs: Discs) -> Node {
        compiled_for!(self.kernel, {
            let features = Features::of(discs);
            let moves = self.kernel.moves(discs);
            let static_eval = self.evaluate(
                discs,
                moves,
                #[inline(always)]
                || features,
            );
            Node { features, discs, moves, static_eval }
        })
    }

    /// Makes a move and evaluates it. Its priority is left to the caller.
    #[inline(always)]
    pub(super) fn evaluated(&mut self, node: &Node, square: Square) -> Candidate {
        let mut candidate = Candidate::new(self.kernel, node.discs, square);
        self.evaluate_move(node, &mut candidate);
        candidate
    }

    /// Fills in a move's static evaluation, which counts as a node.
    #[inline(always)]
    pub(super) fn evaluate_move(&mut self, node: &Node, candidate: &mut Candidate) {
        self.nodes += 1;
        let Candidate { square, flips, replies, .. } = *candidate;
        let discs = node.discs.after(square, flips);
        let static_eval = self.evaluate(
            discs,
            replies,
            #[inline(always)]
            || node.features.after(square, flips),
        );
        candidate.static_eval = static_eval as i16;
    }

    /// Deepening and ProbCut come back to most positions, so the evaluations are cached.
    #[inline(always)]
    fn evaluate(&self, discs: Discs, moves: u64, features: impl FnOnce() -> Features) -> i32 {
        let key = Key::of(discs);
        if let Some(static_eval) = self.table.cached_eval(key) {
            return static_eval;
        }

        let other_moves = self.kernel.moves(discs.passed());
        if moves | other_moves == 0 {
            return discs.final_score() * DISC;
        }
        let inputs = Inputs::new(&features(), [moves, other_moves], discs.empty_count());
        let static_eval = self.model.network.evaluate(self.kernel, &inputs);
        self.table.cache_eval(key, static_eval);
        static_eval
    }
}
