//! Principal variation search to a fixed depth, with Multi-ProbCut and late move reductions.
//! Scores are in [`DISC`]s, and fail soft.

use outflank_compute::compiled_for;
use outflank_rules::reversi::bits::{CORNERS, NEXT_TO_CORNERS};
use outflank_rules::reversi::square::{Square, Squares};

use super::kernels::Kernel;
use super::move_list::{MoveList, first_preferring, pop_best};
use super::node::Node;
use super::probcut::{Deviation, midgame_probe_depth};
use super::score::{DISC, INFINITY};
use super::searcher::{Searched, Searcher};
use super::table::{Entry, Key};

/// From this depth, threads keep out of each other's nodes.
const SHARING_DEPTH: u32 = 5;
/// From this depth, moves are ordered by a shallow search.
const ORDERING_SEARCH_DEPTH: u32 = 9;
/// Up to this depth, ProbCut goes by the static evaluation alone.
const STATIC_CUT_DEPTH: u32 = 3;
/// A line is cut when it is this many tenths of a standard deviation from mattering.
const CONFIDENCE: i32 = 14;
/// The further confidence at which the static evaluation cuts a deeper line, with no probe.
const EXTRA_CONFIDENCE_UNPROBED: i32 = 7;
/// What each reply that a move leaves takes from its priority.
const REPLY_PENALTY: i32 = DISC / 2;
/// How far below `alpha` a move is hopeless, so that its exact place in the order does not matter.
const HOPELESS: i32 = 8 * DISC;
/// Late move reductions: from each depth, a move that follows so many others loses a further ply.
const REDUCTIONS: [(u32, u32); 2] = [(4, 2), (7, 4)];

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

/// ProbCut's verdict on a deep search.
pub(super) enum Prediction {
    FailsHigh,
    FailsLow,
    Unsure,
}

impl<K: Kernel> Searcher<'_, K> {
    /// The value of `node` at `depth`, or a bound on it outside the window `alpha..beta`.
    #[inline(always)]
    pub(super) fn midgame(&mut self, node: &Node, depth: u32, alpha: i32, beta: i32) -> Searched<i32> {
        if depth == 0 {
            return Ok(node.static_eval);
        }
        if beta - alpha == 1 && depth <= STATIC_CUT_DEPTH {
            let margin = self.static_margin(node.discs.empty_count(), depth);
            if node.static_eval - margin >= beta {
                return Ok(node.static_eval - margin);
            } else if node.static_eval + margin <= alpha {
                return Ok(node.static_eval + margin);
            }
        }

        match (node.moves, depth) {
            (0, _) => compiled_for!(self.kernel, self.midgame_pass(node, depth, alpha, beta)),
            (_, 1) => Ok(compiled_for!(self.kernel, self.frontier(node, beta))),
            _ => compiled_for!(self.kernel, self.interior(node, depth, alpha, beta)),
        }
    }

    /// How far a search to `depth` is likely to stay from the static evaluation.
    #[inline(always)]
    fn static_margin(&self, empties: u32, depth: u32) -> i32 {
        self.model.deviations.midgame(empties, depth).static_eval * CONFIDENCE / 10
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
        let mut best = -INFINITY;
        let mut untried = node.moves;
        while untried != 0 && best < beta {
            let square = first_preferring(untried, [CORNERS, !NEXT_TO_CORNERS]);
            untried ^= square.bit();
            best = best.max(-i32::from(self.evaluated(node, square).static_eval));
        }
        best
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
            let deviation = self.model.deviations.midgame(node.discs.empty_count(), depth);
            match self.probcut(node, midgame_probe_depth(depth), deviation, CONFIDENCE, alpha, beta)? {
                Prediction::FailsHigh => return Ok(beta),
                Prediction::FailsLow => return Ok(alpha),
                // The probe may have left a best move.
                Prediction::Unsure => entry = self.table.probe(key),
            }
        }

        let remembered = entry.and_then(|entry| entry.best).map_or(0, Square::bit) & node.moves;
        let (best, best_square) = self.search_moves(node, remembered, depth, alpha, beta)?;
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
        let mut searched = 0;
        let mut deferred = 0;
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
            if depth >= ORDERING_SEARCH_DEPTH && moves.count_ones() > 1 {
                self.order_by_search(node, (depth - 5) / 3, alpha, &mut list)?;
            }

            while let Some(candidate) = pop_best(&mut list) {
                let child = node.child(&candidate);
                let may_defer = stage == Stage::Others && searched > 0;
                if may_defer && busy.is_some_and(|busy| busy.contains(Key::of(child.discs))) {
                    deferred |= candidate.square.bit();
                    continue;
                }

                let _mark = busy.and_then(|busy| busy.mark(Key::of(child.discs)));
                let score = self.search_child(&child, depth, searched, alpha.max(best), beta)?;
                searched += 1;
                if score > best {
                    (best, best_square) = (score, candidate.square);
                }
                if best >= beta {
                    return Ok((best, best_square));
                }
            }
        }
        Ok((best, best_square))
    }

    /// Evaluates `moves` into `list`, favouring good positions that leave few replies to refute. It
    /// stops at a move that ProbCut would accept unsearched, and returns that cut-off.
    #[inline(always)]
    fn list_moves(
        &mut self,
        node: &Node,
        moves: u64,
        depth: u32,
        beta: i32,
        list: &mut MoveList,
    ) -> Option<(i32, Square)> {
        let margin = if depth - 1 <= STATIC_CUT_DEPTH {
            self.static_margin(node.discs.empty_count() - 1, depth - 1)
        } else {
            2 * INFINITY
        };

        for square in Squares(moves) {
            let mut candidate = self.evaluated(node, square);
            let score = -i32::from(candidate.static_eval);
            if score - margin >= beta {
                return Some((score - margin, square));
            }

            if depth > 2 {
                self.table.prefetch(Key::of(node.discs.after(square, candidate.flips)));
            }
            candidate.priority = score - candidate.replies.count_ones() as i32 * REPLY_PENALTY;
            list.push(candidate);
        }
        None
    }

    /// Searches the move that comes after `searched` others. The first gets the full window. The
    /// rest are expected to fail low, so they get a null window, and late ones less depth, until
    /// they prove better.
    #[inline(always)]
    fn search_child(
        &mut self,
        child: &Node,
        depth: u32,
        searched: u32,
        alpha: i32,
        beta: i32,
    ) -> Searched<i32> {
        if searched > 0 {
            let applies = |&&(from_depth, after): &&(u32, u32)| depth >= from_depth && searched >= after;
            let reduction = REDUCTIONS.iter().filter(applies).count() as u32;
            if reduction > 0 {
                let score = -self.midgame(child, depth - 1 - reduction, -alpha - 1, -alpha)?;
                if score <= alpha {
                    return Ok(score);
                }
            }

            let score = -self.midgame(child, depth - 1, -alpha - 1, -alpha)?;
            if score <= alpha || score >= beta {
                return Ok(score);
            }
        }
        Ok(-self.midgame(child, depth - 1, -beta, -alpha)?)
    }

    /// Replaces the static evaluation in each move's priority by a search to `depth`.
    #[inline(always)]
    fn order_by_search(&mut self, node: &Node, depth: u32, alpha: i32, list: &mut MoveList) -> Searched<()> {
        let floor = (alpha - HOPELESS).max(-INFINITY);
        for candidate in list.as_mut_slice() {
            let searched = self.midgame(&node.child(candidate), depth, -INFINITY, -floor)?;
            candidate.priority += i32::from(candidate.static_eval) - searched;
        }
        Ok(())
    }

    /// ProbCut. A deep search's score is about normally distributed around a shallow one's. So if a
    /// probe to `depth` lies `confidence` tenths of a standard deviation outside the window, the
    /// deep search very likely does too.
    #[inline(always)]
    pub(super) fn probcut(
        &mut self,
        node: &Node,
        depth: u32,
        deviation: Deviation,
        confidence: i32,
        alpha: i32,
        beta: i32,
    ) -> Searched<Prediction> {
        let margin = deviation.probe * confidence / 10;
        let unprobed_margin = deviation.static_eval * (confidence + EXTRA_CONFIDENCE_UNPROBED) / 10;
        // A probe is worth its cost only on the side to which the static evaluation leans.
        let lean = (margin / 2 - deviation.static_eval / 2).max(0);

        let high = beta + margin;
        if node.static_eval >= beta + lean && high < 63 * DISC {
            let fails_high = node.static_eval >= beta + unprobed_margin
                || self.midgame(node, depth, high - 1, high)? >= high;
            return Ok(if fails_high { Prediction::FailsHigh } else { Prediction::Unsure });
        }

        let low = alpha - margin;
        if node.static_eval <= alpha - lean && low > -63 * DISC {
            let fails_low = node.static_eval <= alpha - unprobed_margin
                || self.midgame(node, depth, low, low + 1)? <= low;
            return Ok(if fails_low { Prediction::FailsLow } else { Prediction::Unsure });
        }
        Ok(Prediction::Unsure)
    }
}
