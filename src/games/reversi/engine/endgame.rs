//! The solver far from the last move, where good ordering is worth a lot of work.
//!
//! Every search has a null window, `alpha..alpha + 1`, and scores are whole discs. Only
//! [`Pass::Selective`] lets the evaluation cut a line; in [`Pass::Exact`] it just orders moves.

use super::DISC;
use super::last::NO_SCORE;
use super::midgame::Node;
use super::move_list::MoveList;
use super::probcut::endgame_probe_depth;
use super::searcher::{Pass, Searched, Searcher, worth};
use super::shallow::stability_bound;
use super::table::{Entry, Key};
use crate::games::reversi::bits::{CORNERS, Discs, Kernel, compiled_for};
use crate::games::reversi::square::{Square, Squares};

/// From this many empty squares, threads keep out of each other's nodes.
const SHARING_FROM: u32 = 13;
/// From this many empty squares, moves are ordered by a shallow search.
const PROBING_FROM: u32 = 16;
/// What each reply that a move leaves takes from its promise. A corner counts twice.
const COST_OF_A_REPLY: i32 = 5 * DISC / 2;
/// A node this many discs below `alpha` will fail with every move, so their order does not matter.
const HOPELESS: i32 = 12;

impl<K: Kernel> Searcher<'_, K> {
    /// A bound on the final disc difference that shows whether it is above `alpha`. `moves` is the
    /// mover's legal moves.
    #[inline(always)]
    pub(super) fn endgame(&mut self, discs: Discs, moves: u64, alpha: i32, pass: Pass) -> Searched<i32> {
        if discs.empty_count() < deep_from(pass) {
            Ok(self.shallow(discs, moves, alpha))
        } else {
            compiled_for!(self.kernel, self.deep(discs, moves, alpha, pass))
        }
    }

    #[inline(always)]
    fn deep(&mut self, discs: Discs, moves: u64, alpha: i32, pass: Pass) -> Searched<i32> {
        self.enter_node()?;
        if moves == 0 {
            return match self.kernel.moves(discs.passed()) {
                0 => Ok(discs.final_score()),
                replies => Ok(-self.endgame(discs.passed(), replies, -alpha - 1, pass)?),
            };
        }
        let (key, empties, nodes_before) = (Key::of(discs), discs.empty_count(), self.nodes);
        let entry = self.table.probe(key);
        if let Some(bound) = settled(entry, alpha, pass).or_else(|| stability_bound(discs, alpha, empties)) {
            return Ok(bound);
        }
        let mut node = None;
        if let Pass::Selective(confidence) = pass {
            let node = node.insert(self.node(discs));
            // Final scores are even, so the question is which side of this odd number they fall.
            let boundary = alpha | 1;
            let (depth, spread) = (endgame_probe_depth(empties), self.knowledge.spreads.endgame(empties));
            if let Some(holds) = self.predict(node, depth, spread, confidence.into(), [boundary * DISC; 2])? {
                return Ok(if holds { boundary + 1 } else { boundary - 1 });
            }
        }
        if empties > deep_from(pass)
            && let Some(bound) = self.cut_by_transposition(discs, moves, alpha, pass)
        {
            return Ok(bound);
        }

        // A move that an earlier pass to the end found is tried before the others are evaluated.
        let trusted = entry.filter(|entry| entry.draft > 64).and_then(|entry| entry.best);
        let remembered = if moves.count_ones() == 1 { moves } else { trusted.map_or(0, Square::bit) & moves };
        let claims = self.shared.claims.as_ref().filter(|_| empties >= SHARING_FROM);
        let (mut best, mut best_square) = (NO_SCORE, Square::first_of(moves));
        let (mut list, mut unordered, mut put_off) = (MoveList::new(), moves ^ remembered, 0);
        let mut in_turn = remembered;
        while best <= alpha {
            let square = if in_turn != 0 {
                Square::first_of(in_turn)
            } else if unordered != 0 {
                let node = node.get_or_insert_with(|| self.node(discs));
                self.order_for_solving(node, std::mem::take(&mut unordered), alpha, &mut list)?;
                continue;
            } else if let Some(candidate) = list.pop_best() {
                candidate.square
            } else if put_off != 0 {
                in_turn = std::mem::take(&mut put_off);
                continue;
            } else {
                break;
            };
            let child = discs.after(square, self.kernel.flips(discs, square));
            let can_wait = in_turn == 0 && best != NO_SCORE;
            in_turn &= !square.bit();
            if let Some(claims) = claims.filter(|_| best != NO_SCORE) {
                // Another thread may have finished this node meanwhile.
                if let Some(bound) = settled(self.table.probe(key), alpha, pass) {
                    return Ok(bound);
                } else if can_wait && claims.is_claimed(Key::of(child)) {
                    put_off |= square.bit();
                    continue;
                }
            }
            let _claim = claims.and_then(|claims| claims.claim(Key::of(child)));
            let score = -self.endgame(child, self.kernel.moves(child), -alpha - 1, pass)?;
            if score > best {
                (best, best_square) = (score, square);
            }
        }
        let entry = Entry::new(best * DISC, alpha * DISC, (alpha + 1) * DISC, pass.draft(), best_square);
        self.table.store(key, entry, worth(self.nodes - nodes_before));
        Ok(best)
    }

    /// Enhanced transposition cut-off: a move whose position the table already shows good enough.
    #[inline(always)]
    fn cut_by_transposition(&mut self, discs: Discs, moves: u64, alpha: i32, pass: Pass) -> Option<i32> {
        // All the buckets are fetched from memory together, before any is read.
        for square in Squares(moves) {
            self.table.prefetch(Key::of(discs.after(square, self.kernel.flips(discs, square))));
        }
        for square in Squares(moves) {
            let entry = self.table.probe(Key::of(discs.after(square, self.kernel.flips(discs, square))));
            if let Some(bound) = settled(entry, -alpha - 1, pass).filter(|&bound| -bound > alpha) {
                return Some(-bound);
            }
        }
        None
    }

    /// Ranks moves by how cheaply they are likely to refute: by value, and by how few replies they leave.
    #[inline(always)]
    fn order_for_solving(
        &mut self,
        node: &Node,
        moves: u64,
        alpha: i32,
        list: &mut MoveList,
    ) -> Searched<()> {
        let empties = node.discs.empty_count();
        for square in Squares(moves) {
            let mut candidate = self.candidate(node, square);
            let replies = candidate.replies.count_ones() + (candidate.replies & CORNERS).count_ones();
            candidate.promise = -i32::from(candidate.estimate) - replies as i32 * COST_OF_A_REPLY;
            list.push(candidate);
        }
        if empties >= PROBING_FROM && node.estimate > (alpha - HOPELESS) * DISC {
            self.refine_order(node, 1 + (empties - PROBING_FROM) / 3, alpha * DISC, list)?;
        }
        Ok(())
    }
}

/// The fewest empty squares at which a node is worth the table and the evaluation.
#[inline(always)]
fn deep_from(pass: Pass) -> u32 {
    if pass == Pass::Exact { 11 } else { 10 }
}

#[inline(always)]
fn settled(entry: Option<Entry>, alpha: i32, pass: Pass) -> Option<i32> {
    Some(entry?.settles(pass.draft(), alpha * DISC, (alpha + 1) * DISC)? / DISC)
}
