//! Principal variation search to a fixed depth, with Multi-ProbCut. Scores are in [`DISC`]s.

use super::move_list::{Candidate, MoveList};
use super::patterns::Features;
use super::probcut::{Spread, midgame_probe_depth};
use super::searcher::{Searched, Searcher, worth};
use super::table::{Entry, Key};
use super::{DISC, INFINITY};
use crate::games::reversi::bits::{CORNERS, Discs, Kernel, NEXT_TO_CORNERS, compiled_for};
use crate::games::reversi::square::{Square, Squares};

/// From this depth, threads keep out of each other's nodes.
const SHARING_DEPTH: u32 = 5;
/// From this depth, moves are ordered by a shallow search.
const PROBING_DEPTH: u32 = 9;
/// A line is cut when it is this many tenths of a standard deviation from mattering.
const CONFIDENCE: i32 = 14;
/// The further confidence at which the evaluation alone cuts a line, with no probe.
const CONFIDENCE_UNPROBED: i32 = 7;
/// What each reply that a move leaves takes from its promise.
const COST_OF_A_REPLY: i32 = DISC / 2;
/// How far below `alpha` a move is hopeless, so that its exact place in the order does not matter.
const HOPELESS: i32 = 8 * DISC;

/// A position with its evaluation.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub features: Features,
    pub discs: Discs,
    pub moves: u64,
    pub estimate: i32,
}

impl Node {
    #[inline(always)]
    fn child(&self, candidate: &Candidate) -> Node {
        Node {
            features: self.features.after(candidate.square, candidate.flips),
            discs: self.discs.after(candidate.square, candidate.flips),
            moves: candidate.replies,
            estimate: candidate.estimate.into(),
        }
    }
}

impl<K: Kernel> Searcher<'_, K> {
    #[inline(always)]
    pub(super) fn node(&self, discs: Discs) -> Node {
        compiled_for!(self.kernel, self.evaluated(discs, Features::of(discs)))
    }

    #[inline(always)]
    fn evaluated(&self, discs: Discs, features: Features) -> Node {
        let moves = [self.kernel.moves(discs), self.kernel.moves(discs.passed())];
        let estimate = if moves == [0, 0] {
            discs.final_score() * DISC
        } else {
            self.knowledge.weights.evaluate(&features, moves, discs.empty_count())
        };
        Node { features, discs, moves: moves[0], estimate }
    }

    /// Evaluates a move. Its promise favours a good position that leaves few replies to refute.
    #[inline(always)]
    pub(super) fn candidate(&mut self, node: &Node, square: Square) -> Candidate {
        self.nodes += 1;
        let flips = self.kernel.flips(node.discs, square);
        let child = self.evaluated(node.discs.after(square, flips), node.features.after(square, flips));
        let promise = -child.estimate - child.moves.count_ones() as i32 * COST_OF_A_REPLY;
        Candidate { square, flips, replies: child.moves, estimate: child.estimate as i16, promise }
    }

    /// The value of `node` at `depth`, or a bound on it outside the window `alpha..beta`.
    #[inline(always)]
    pub(super) fn midgame(&mut self, node: &Node, depth: u32, alpha: i32, beta: i32) -> Searched<i32> {
        if depth == 0 {
            return Ok(node.estimate);
        }
        if beta - alpha == 1 && depth <= 3 {
            let spread = self.knowledge.spreads.midgame(node.discs.empty_count(), depth);
            let margin = spread.estimate * CONFIDENCE / 10;
            if node.estimate - margin >= beta {
                return Ok(node.estimate - margin);
            } else if node.estimate + margin <= alpha {
                return Ok(node.estimate + margin);
            }
        }
        match (node.moves, depth) {
            (0, _) => compiled_for!(self.kernel, self.forfeit_turn(node, depth, alpha, beta)),
            (_, 1) => Ok(compiled_for!(self.kernel, self.frontier(node, beta))),
            _ => compiled_for!(self.kernel, self.interior(node, depth, alpha, beta)),
        }
    }

    #[inline(always)]
    fn forfeit_turn(&mut self, node: &Node, depth: u32, alpha: i32, beta: i32) -> Searched<i32> {
        let passed = self.evaluated(node.discs.passed(), node.features.passed());
        Ok(-if passed.moves == 0 { passed.estimate } else { self.midgame(&passed, depth, -beta, -alpha)? })
    }

    /// The last ply, where sorting would cost as much as searching.
    #[inline(always)]
    fn frontier(&mut self, node: &Node, beta: i32) -> i32 {
        let mut best = -INFINITY;
        for group in [CORNERS, !(CORNERS | NEXT_TO_CORNERS), NEXT_TO_CORNERS] {
            for square in Squares(node.moves & group) {
                best = best.max(-i32::from(self.candidate(node, square).estimate));
                if best >= beta {
                    return best;
                }
            }
        }
        best
    }

    #[inline(always)]
    fn interior(&mut self, node: &Node, depth: u32, alpha: i32, beta: i32) -> Searched<i32> {
        self.enter_node()?;
        let (key, nodes_before) = (Key::of(node.discs), self.nodes);
        let mut entry = self.table.probe(key);
        if let Some(score) = entry.and_then(|entry| entry.settles(depth as u8, alpha, beta)) {
            return Ok(score);
        }
        if beta - alpha == 1 && depth > 3 {
            let spread = self.knowledge.spreads.midgame(node.discs.empty_count(), depth);
            let probe_depth = midgame_probe_depth(depth);
            if let Some(holds) = self.predict(node, probe_depth, spread, CONFIDENCE, [alpha, beta])? {
                return Ok(if holds { beta } else { alpha });
            }
            entry = self.table.probe(key);
        }

        // The table's move is tried before the others are even evaluated.
        let remembered = entry.and_then(|entry| entry.best).map_or(0, Square::bit) & node.moves;
        let claims = self.shared.claims.as_ref().filter(|_| depth >= SHARING_DEPTH);
        let (mut best, mut best_square, mut tried) = (-INFINITY, Square::first_of(node.moves), 0);
        let (mut list, mut put_off) = (MoveList::new(), 0);
        'search: for round in 0..3 {
            self.order(node, [remembered, node.moves ^ remembered, put_off][round], depth, alpha, &mut list)?;
            while let Some(candidate) = list.pop_best() {
                let child = node.child(&candidate);
                if round == 1
                    && tried > 0
                    && claims.is_some_and(|claims| claims.is_claimed(Key::of(child.discs)))
                {
                    put_off |= candidate.square.bit();
                    continue;
                }
                let _claim = claims.and_then(|claims| claims.claim(Key::of(child.discs)));
                let score = self.midgame_child(&child, depth, tried, alpha.max(best), beta)?;
                tried += 1;
                if score > best {
                    (best, best_square) = (score, candidate.square);
                    if best >= beta {
                        break 'search;
                    }
                }
            }
        }
        let entry = Entry::new(best, alpha, beta, depth as u8, best_square);
        self.table.store(key, entry, worth(self.nodes - nodes_before));
        Ok(best)
    }

    /// Searches the move that comes after `tried` others: the first in full, and later ones with a
    /// null window and less depth until they prove better.
    #[inline(always)]
    fn midgame_child(
        &mut self,
        child: &Node,
        depth: u32,
        tried: u32,
        alpha: i32,
        beta: i32,
    ) -> Searched<i32> {
        if tried > 0 {
            let reduction = u32::from(depth >= 4 && tried >= 2) + u32::from(depth >= 7 && tried >= 4);
            for reduction in [reduction, 0].into_iter().skip(usize::from(reduction == 0)) {
                let score = -self.midgame(child, depth - 1 - reduction, -alpha - 1, -alpha)?;
                if score <= alpha || (reduction == 0 && score >= beta) {
                    return Ok(score);
                }
            }
        }
        Ok(-self.midgame(child, depth - 1, -beta, -alpha)?)
    }

    /// Lists `moves`, ranked by evaluation or, far from the leaves, by a shallow search.
    #[inline(always)]
    fn order(
        &mut self,
        node: &Node,
        moves: u64,
        depth: u32,
        alpha: i32,
        list: &mut MoveList,
    ) -> Searched<()> {
        for square in Squares(moves) {
            let candidate = self.candidate(node, square);
            if depth > 2 {
                self.table.prefetch(Key::of(node.discs.after(square, candidate.flips)));
            }
            list.push(candidate);
        }
        if depth >= PROBING_DEPTH && moves.count_ones() > 1 {
            self.refine_order(node, (depth - 5) / 3, alpha, list)?;
        }
        Ok(())
    }

    /// Replaces the evaluation in each move's promise by a search to `depth`.
    #[inline(always)]
    pub(super) fn refine_order(
        &mut self,
        node: &Node,
        depth: u32,
        alpha: i32,
        list: &mut MoveList,
    ) -> Searched<()> {
        let floor = (alpha - HOPELESS).max(-INFINITY);
        for candidate in list.as_mut_slice() {
            let searched = self.midgame(&node.child(candidate), depth, -INFINITY, -floor)?;
            candidate.promise += i32::from(candidate.estimate) - searched;
        }
        Ok(())
    }

    /// ProbCut: whether a shallow search says, with `confidence` in tenths of a standard deviation,
    /// that a deep one would reach `beta` (true) or stay at or below `alpha` (false).
    #[inline(always)]
    pub(super) fn predict(
        &mut self,
        node: &Node,
        depth: u32,
        spread: Spread,
        confidence: i32,
        [alpha, beta]: [i32; 2],
    ) -> Searched<Option<bool>> {
        let margin = spread.probe * confidence / 10;
        let sure_margin = spread.estimate * (confidence + CONFIDENCE_UNPROBED) / 10;
        let (high, low) = (beta + margin, alpha - margin);
        // A probe is worth its cost only on the side to which the evaluation leans.
        let slack = spread.estimate / 2;
        if node.estimate >= high - margin.min(slack + margin / 2) && high < 63 * DISC {
            let holds =
                node.estimate >= beta + sure_margin || self.midgame(node, depth, high - 1, high)? >= high;
            return Ok(holds.then_some(true));
        }
        if node.estimate <= low + margin.min(slack + margin / 2) && low > -63 * DISC {
            let fails =
                node.estimate <= alpha - sure_margin || self.midgame(node, depth, low, low + 1)? <= low;
            return Ok(fails.then_some(false));
        }
        Ok(None)
    }
}
