//! Principal variation search to a fixed depth, with Multi-ProbCut and late move reductions.
//! Scores are in [`DISC`]s, and fail soft.

use outflank_compute::compiled_for;
use outflank_rules::reversi::bits::{CORNERS, NEXT_TO_CORNERS};
use outflank_rules::reversi::square::{Square, Squares};

use super::blend::Blend;
use super::kernels::Kernel;
use super::move_list::{MoveList, first_preferring, pop_best};
use super::node::Node;
use super::pruning::{Prediction, STATIC_CUT_DEPTH};
use super::score::{DISC, INFINITY};
use super::searcher::{Searched, Searcher};
use super::table::{Entry, Key};

/// From this depth, threads keep out of each other's nodes.
const SHARING_DEPTH: u32 = 5;

/// The moves of a node come in stages, so that a cut-off spares the work of the later ones.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    /// The transposition table's best move.
    HashMove,
    Others,
    /// Those that another thread was searching.
    Deferred,
}

impl Stage {
    pub(super) const ALL: [Stage; 3] = [Stage::HashMove, Stage::Others, Stage::Deferred];
}

impl<K: Kernel> Searcher<'_, K> {
    /// The value of `node` at `depth`, or a bound on it outside the window `alpha..beta`.
    #[inline(always)]
    pub(super) fn midgame(&mut self, node: &Node, depth: u32, alpha: i32, beta: i32) -> Searched<i32> {
        if depth == 0 {
            return Ok(node.static_eval);
        }
        let empties = node.discs.empty_count();
        if beta - alpha == 1 && depth <= STATIC_CUT_DEPTH {
            let (low, high) = self.likely_range(node.static_eval, empties, node.moves, depth);
            if low >= beta {
                return Ok(low);
            } else if high <= alpha {
                return Ok(high);
            }
        }

        match (node.moves, depth) {
            _ if empties <= self.tuning.solved_from as u32 => Ok(self.solved(node, alpha, beta)),
            (0, _) => compiled_for!(self.kernel, self.midgame_pass(node, depth, alpha, beta)),
            (_, 1) => Ok(compiled_for!(self.kernel, self.frontier(node, beta))),
            _ => compiled_for!(self.kernel, self.interior(node, depth, alpha, beta)),
        }
    }

    /// So near the end, the final score costs no more than a search of a ply or two would. This closes
    /// in on it with null windows, until it is known or lies outside `alpha..beta`.
    fn solved(&mut self, node: &Node, alpha: i32, beta: i32) -> i32 {
        let (mut lower, mut upper) = (-64, 64);
        let mut score = node.static_eval.clamp(alpha, beta - 1).div_euclid(DISC);
        loop {
            let threshold = score.clamp(lower, upper - 1);
            score = self.shallow(node.discs, node.moves, threshold);
            (lower, upper) = if score > threshold { (score, upper) } else { (lower, score) };
            if lower >= upper || lower * DISC >= beta || upper * DISC <= alpha {
                return score * DISC;
            }
        }
    }

    #[inline(always)]
    fn blend(&self, node: &Node, depth: u32) -> Blend {
        let weight = match depth {
            1 => self.tuning.blend_1,
            2 => self.tuning.blend_2,
            3 => self.tuning.blend_3,
            4 => self.tuning.blend_4,
            _ => self.tuning.blend_deeper,
        };
        Blend::new(node.static_eval, weight)
    }

    #[inline(always)]
    fn midgame_pass(&mut self, node: &Node, depth: u32, alpha: i32, beta: i32) -> Searched<i32> {
        let passed = self.node(node.discs.passed());
        let is_over = passed.moves == 0;
        Ok(-if is_over { passed.static_eval } else { self.midgame(&passed, depth, -beta, -alpha)? })
    }

    /// The last ply, where sorting would cost as much as searching. It tries corners first, and the
    /// squares that give corners away last.
    #[inline(always)]
    fn frontier(&mut self, node: &Node, beta: i32) -> i32 {
        let blend = self.blend(node, 1);
        let enough = blend.needed_for(beta);
        let mut best = -INFINITY;
        let mut untried = node.moves;
        while untried != 0 && best < enough {
            let square = first_preferring(untried, [CORNERS, !NEXT_TO_CORNERS]);
            untried ^= square.bit();
            best = best.max(-i32::from(self.evaluated(node, square).static_eval));
        }
        blend.with(best)
    }

    #[inline(always)]
    fn interior(&mut self, node: &Node, depth: u32, alpha: i32, beta: i32) -> Searched<i32> {
        self.enter_node()?;
        let nodes_before = self.nodes;
        let key = Key::of(node.discs);
        let mut entry = self.table.probe(key);
        if let Some(score) = entry.and_then(|entry| entry.cut_off(depth as u8, alpha, beta)) {
            return Ok(score);
        }

        if beta - alpha == 1 && depth > STATIC_CUT_DEPTH {
            match self.predict(node, entry, depth, beta)? {
                Prediction::FailsHigh => return Ok(beta),
                Prediction::FailsLow => return Ok(alpha),
                // The probe may have left a best move.
                Prediction::Unsure => entry = self.table.probe(key),
            }
        }

        let remembered = entry.and_then(|entry| entry.best).map_or(0, Square::bit) & node.moves;
        let blend = self.blend(node, depth);
        let (floor, ceiling) = (blend.needed_for(alpha + 1) - 1, blend.needed_for(beta));
        let (searched, best_square) = self.search_moves(node, remembered, depth, floor, ceiling)?;
        let best = blend.with(searched);
        let entry = Entry::new(best, alpha, beta, depth as u8, best_square);
        self.table.store(key, entry, self.nodes - nodes_before);
        Ok(best)
    }

    /// The best score and its move.
    #[inline(always)]
    fn search_moves(
        &mut self,
        node: &Node,
        remembered: u64,
        depth: u32,
        alpha: i32,
        beta: i32,
    ) -> Searched<(i32, Square)> {
        let busy = self.shared.busy.as_ref().filter(|_| depth >= SHARING_DEPTH);
        let (mut best, mut best_square) = (-INFINITY, Square::first_of(node.moves));
        let (mut searched, mut deferred) = (0, 0);
        let mut list = MoveList::new();

        for stage in Stage::ALL {
            let moves = match stage {
                Stage::HashMove => remembered,
                Stage::Others => node.moves ^ remembered,
                Stage::Deferred => deferred,
            };
            if let Some(cut_off) = self.list_moves(node, moves, depth, beta, &mut list) {
                return Ok(cut_off);
            }

            while let Some(candidate) = pop_best(&mut list) {
                let child = node.child(&candidate);
                let may_defer = stage == Stage::Others && searched != 0;
                if may_defer && busy.is_some_and(|busy| busy.contains(Key::of(child.discs))) {
                    deferred |= candidate.square.bit();
                    continue;
                }

                let _mark = busy.and_then(|busy| busy.mark(Key::of(child.discs)));
                let alpha = alpha.max(best);
                let score = if searched == 0 {
                    -self.midgame(&child, depth - 1, -beta, -alpha)?
                } else {
                    let reduction = self.reduction(node, &candidate, depth, alpha);
                    self.search_late_move(&child, depth - 1, reduction, alpha, beta)?
                };
                if score > best {
                    (best, best_square) = (score, candidate.square);
                }
                if best >= beta {
                    self.history.record(node.discs, depth, best_square, searched);
                    return Ok((best, best_square));
                }
                searched |= candidate.square.bit();
            }
        }
        Ok((best, best_square))
    }

    /// Evaluates `moves` into `list`, favouring good positions that leave few replies to refute, and
    /// squares with a good history. It stops at a move that ProbCut would accept unsearched, and
    /// returns that cut-off.
    #[inline(always)]
    fn list_moves(
        &mut self,
        node: &Node,
        moves: u64,
        depth: u32,
        beta: i32,
        list: &mut MoveList,
    ) -> Option<(i32, Square)> {
        let empties = node.discs.empty_count() - 1;
        for square in Squares(moves) {
            let mut candidate = self.evaluated(node, square);
            let score = -i32::from(candidate.static_eval);
            if score >= beta && depth - 1 <= STATIC_CUT_DEPTH {
                let (_, high) = self.likely_range(-score, empties, candidate.replies, depth - 1);
                if -high >= beta {
                    return Some((-high, square));
                }
            }

            if depth > 2 {
                self.table.prefetch(Key::of(node.discs.after(square, candidate.flips)));
            }
            candidate.priority = score - candidate.replies.count_ones() as i32 * self.tuning.reply_penalty
                + self.history.weighted(node.discs, square, self.tuning.priority_by_history);
            list.push(candidate);
        }
        None
    }

    /// Searches a move after the first, to `depth` beyond it. It is expected to fail low, so it gets a
    /// null window and less depth, until it proves better.
    #[inline(always)]
    fn search_late_move(
        &mut self,
        child: &Node,
        depth: u32,
        reduction: u32,
        alpha: i32,
        beta: i32,
    ) -> Searched<i32> {
        if reduction > 0 {
            let score = -self.midgame(child, depth - reduction, -alpha - 1, -alpha)?;
            if score <= alpha {
                return Ok(score);
            }
        }

        let score = -self.midgame(child, depth, -alpha - 1, -alpha)?;
        if score <= alpha || score >= beta {
            return Ok(score);
        }
        Ok(-self.midgame(child, depth, -beta, -alpha)?)
    }
}
