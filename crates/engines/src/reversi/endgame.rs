//! The solver far from the last move, where good ordering is worth a lot of work.
//!
//! Every search has a null window, `alpha..alpha + 1`, and scores are whole discs. Only
//! [`Iteration::Selective`] lets the evaluation cut a line. In [`Iteration::Exact`] it just orders
//! moves, and only exact table entries cut, so the result is a proof.

use outflank_compute::compiled_for;
use outflank_rules::reversi::bits::{CORNERS, Discs};
use outflank_rules::reversi::square::{Square, Squares};

use super::iteration::Iteration;
use super::kernels::Kernel;
use super::midgame::Stage;
use super::move_list::{Candidate, MoveList, pop_best};
use super::node::Node;
use super::probcut::endgame_probe_depth;
use super::pruning::{Margins, Prediction};
use super::score::{DISC, INFINITY, NO_SCORE};
use super::searcher::{Searched, Searcher};
use super::shallow::stability_bound;
use super::table::{Entry, Key};

/// From this many empty squares, threads keep out of each other's nodes.
const SHARING_FROM: u32 = 13;
/// The fewest empty squares at which a node is worth the table and the evaluation.
const DEEP_EXACT_FROM: u32 = 13;
const DEEP_SELECTIVE_FROM: u32 = 10;
/// The further confidence at which the static evaluation cuts a line with no probe.
const EXTRA_CONFIDENCE_UNPROBED: i32 = 7;

impl<K: Kernel> Searcher<'_, K> {
    /// A bound on the final disc difference that shows whether it is above `alpha`. `moves` is the
    /// mover's legal moves.
    #[inline(always)]
    pub(super) fn endgame(
        &mut self,
        discs: Discs,
        moves: u64,
        alpha: i32,
        iteration: Iteration,
    ) -> Searched<i32> {
        if discs.empty_count() < deep_from(iteration) {
            Ok(self.shallow(discs, moves, alpha))
        } else {
            compiled_for!(self.kernel, self.deep(discs, moves, alpha, iteration))
        }
    }

    #[inline(always)]
    fn deep(&mut self, discs: Discs, moves: u64, alpha: i32, iteration: Iteration) -> Searched<i32> {
        self.enter_node()?;
        if moves == 0 {
            return match self.kernel.moves(discs.passed()) {
                0 => Ok(discs.final_score()),
                replies => Ok(-self.endgame(discs.passed(), replies, -alpha - 1, iteration)?),
            };
        }

        let nodes_before = self.nodes;
        let empties = discs.empty_count();
        let key = Key::of(discs);
        let entry = self.table.probe(key);
        if let Some(bound) =
            cut_off(entry, alpha, iteration).or_else(|| stability_bound(discs, alpha, empties))
        {
            return Ok(bound);
        }

        // The node is evaluated only once something needs it.
        let mut node = None;
        if let Iteration::Selective(confidence) = iteration {
            let node = node.insert(self.node(discs));
            if let Some(bound) = self.selective_cut_off(node, alpha, confidence)? {
                return Ok(bound);
            }
        }
        if empties > deep_from(iteration)
            && let Some(bound) = self.transposition_cut_off(discs, moves, alpha, iteration)
        {
            return Ok(bound);
        }

        // A midgame search's best move is the strongest, but often not the quickest to prove.
        let proven_move =
            entry.filter(|entry| entry.draft >= Iteration::Selective(0).draft()).and_then(|entry| entry.best);
        let remembered =
            if moves.count_ones() == 1 { moves } else { proven_move.map_or(0, Square::bit) & moves };
        let busy = self.shared.busy.as_ref().filter(|_| empties >= SHARING_FROM);
        let (mut best, mut best_square) = (NO_SCORE, Square::first_of(moves));
        let mut deferred = 0;
        let mut list = MoveList::new();

        'stages: for stage in Stage::ALL {
            match stage {
                Stage::HashMove => self.list_by_replies(discs, remembered, &mut list),
                Stage::Others if moves == remembered => {}
                Stage::Others => {
                    let node = node.get_or_insert_with(|| self.node(discs));
                    self.list_by_value(node, moves ^ remembered, alpha, &mut list)?;
                }
                Stage::Deferred => self.list_by_replies(discs, deferred, &mut list),
            }

            while let Some(Candidate { square, flips, replies, .. }) = pop_best(&mut list) {
                let child = discs.after(square, flips);
                if let Some(busy) = busy.filter(|_| best != NO_SCORE) {
                    // Another thread may have finished this node meanwhile.
                    if let Some(bound) = cut_off(self.table.probe(key), alpha, iteration) {
                        return Ok(bound);
                    } else if stage == Stage::Others && busy.contains(Key::of(child)) {
                        deferred |= square.bit();
                        continue;
                    }
                }

                let _mark = busy.and_then(|busy| busy.mark(Key::of(child)));
                let score = -self.endgame(child, replies, -alpha - 1, iteration)?;
                if score > best {
                    (best, best_square) = (score, square);
                }
                if best > alpha {
                    break 'stages;
                }
            }
        }

        let entry = Entry::new(best * DISC, alpha * DISC, (alpha + 1) * DISC, iteration.draft(), best_square);
        self.table.store(key, entry, self.nodes - nodes_before);
        Ok(best)
    }

    /// ProbCut, with a midgame search as the probe.
    #[inline(always)]
    fn selective_cut_off(&mut self, node: &Node, alpha: i32, confidence: u8) -> Searched<Option<i32>> {
        let empties = node.discs.empty_count();
        let deviation = self.model.deviations.endgame(empties);
        // Final scores are even, so the question is which side of this odd number they fall.
        let boundary = alpha | 1;

        let confidence = i32::from(confidence);
        let probe = deviation.probe * confidence / 10;
        let margins = Margins {
            probe,
            unprobed: deviation.static_eval * (confidence + EXTRA_CONFIDENCE_UNPROBED) / 10,
            lean: (probe / 2 - deviation.static_eval / 2).max(0),
        };
        let score = boundary * DISC;
        Ok(match self.probcut(node, endgame_probe_depth(empties), margins, score, score)? {
            Prediction::FailsHigh => Some(boundary + 1),
            Prediction::FailsLow => Some(boundary - 1),
            Prediction::Unsure => None,
        })
    }

    /// Enhanced transposition cut-off: a move whose position the table already shows good enough.
    #[inline(always)]
    fn transposition_cut_off(
        &mut self,
        discs: Discs,
        moves: u64,
        alpha: i32,
        iteration: Iteration,
    ) -> Option<i32> {
        // All the buckets are fetched from memory together, before any is read.
        for square in Squares(moves) {
            self.table.prefetch(Key::of(discs.after(square, self.kernel.flips(discs, square))));
        }
        for square in Squares(moves) {
            let entry = self.table.probe(Key::of(discs.after(square, self.kernel.flips(discs, square))));
            if let Some(bound) = cut_off(entry, -alpha - 1, iteration).filter(|&bound| -bound > alpha) {
                return Some(-bound);
            }
        }
        None
    }

    /// Lists moves fastest first: one that leaves few replies is the cheapest to search.
    #[inline(always)]
    fn list_by_replies(&self, discs: Discs, moves: u64, list: &mut MoveList) {
        for square in Squares(moves) {
            let mut candidate = Candidate::new(self.kernel, discs, square);
            let replies = candidate.replies.count_ones() + (candidate.replies & CORNERS).count_ones();
            candidate.priority = -(replies as i32) * self.tuning.solver_reply_penalty;
            list.push(candidate);
        }
    }

    /// Ranks moves by how cheaply they are likely to cut off: by their value, and by how few replies
    /// they leave. Value beyond a sure cut-off counts for nothing. So once a fast move has that much,
    /// the slower ones cannot come first, and are not evaluated.
    #[inline(always)]
    fn list_by_value(&mut self, node: &Node, moves: u64, alpha: i32, list: &mut MoveList) -> Searched<()> {
        let empties = node.discs.empty_count();
        let tuning = &self.tuning;
        let floor = (alpha * DISC - tuning.sure_deficit).max(-INFINITY);
        let ceiling = (alpha + empties as i32) * DISC + tuning.sure_lead;
        let depth = match empties.checked_sub(tuning.ordering_search_from as u32) {
            Some(more) if node.static_eval > floor => 1 + more * tuning.ordering_depth_per_empty as u32 / 100,
            _ => 0,
        };

        let mut fastest_first = MoveList::new();
        self.list_by_replies(node.discs, moves, &mut fastest_first);
        for candidate in &fastest_first {
            self.table.prefetch_eval(Key::of(node.discs.after(candidate.square, candidate.flips)));
        }

        let mut highest = i32::MIN;
        while let Some(mut candidate) = pop_best(&mut fastest_first) {
            let mut value = alpha * DISC;
            if candidate.priority + ceiling > highest {
                self.evaluate_move(node, &mut candidate);
                value = match depth {
                    0 => -i32::from(candidate.static_eval),
                    _ => -self.midgame(&node.child(&candidate), depth, -INFINITY, -floor)?,
                };
            }

            candidate.priority += value.min(ceiling);
            highest = highest.max(candidate.priority);
            list.push(candidate);
        }
        Ok(())
    }
}

#[inline(always)]
fn deep_from(iteration: Iteration) -> u32 {
    if iteration == Iteration::Exact { DEEP_EXACT_FROM } else { DEEP_SELECTIVE_FROM }
}

/// The bound, in whole discs, with which a table entry answers a null-window search.
#[inline(always)]
fn cut_off(entry: Option<Entry>, alpha: i32, iteration: Iteration) -> Option<i32> {
    Some(entry?.cut_off(iteration.draft(), alpha * DISC, (alpha + 1) * DISC)? / DISC)
}
