//! What the midgame search leaves out: the lines that it cuts, and the moves to which it gives less depth.

use super::kernels::Kernel;
use super::move_list::Candidate;
use super::node::Node;
use super::probcut::midgame_probe_depth;
use super::score::DISC;
use super::searcher::{Searched, Searcher};
use super::table::Entry;

/// Up to this depth, ProbCut goes by the static evaluation alone.
pub(super) const STATIC_CUT_DEPTH: u32 = 3;
/// The number of moves, and the depth, at which the terms for them add nothing.
const USUAL_MOVES: i32 = 9;
const USUAL_DEPTH: i32 = 6;
/// Deeper searches are pruned as this one is.
const DEEPEST: u32 = 14;
/// A move that falls further short of `alpha`, or leads it by more, is reduced as if by these.
const GREATEST_SHORTFALL: i32 = 8 * DISC;
const GREATEST_LEAD: i32 = 4 * DISC;

/// ProbCut's verdict on a deep search.
pub(super) enum Prediction {
    FailsHigh,
    FailsLow,
    Unsure,
}

/// How far outside the window each kind of evidence must lie.
pub(super) struct Margins {
    /// For the score of the probe.
    pub probe: i32,
    /// For the static evaluation, to cut with no probe.
    pub unprobed: i32,
    /// For the static evaluation, to make the probe worth its cost.
    pub lean: i32,
}

impl<K: Kernel> Searcher<'_, K> {
    /// The range in which a search to `depth`, up to [`STATIC_CUT_DEPTH`], is likely to end.
    #[inline(always)]
    pub(super) fn likely_range(&self, static_eval: i32, empties: u32, moves: u64, depth: u32) -> (i32, i32) {
        let tuning = &self.tuning;
        let confidence = match depth {
            1 => tuning.static_confidence_1,
            2 => tuning.static_confidence_2,
            _ => tuning.static_confidence_3,
        };
        // The fewer the moves, the more hangs on each.
        let scarcity = USUAL_MOVES - moves.count_ones().min(15) as i32;
        let margin = self.model.deviations.midgame(empties, depth).static_eval * confidence / 100;
        let margin = margin + margin * tuning.margin_per_missing_move * scarcity / 1024;
        (static_eval + tuning.static_bias - margin, static_eval + tuning.static_bias + margin)
    }

    /// Predicts a search to `depth` in the null window below `beta`. `entry` is the table's.
    #[inline(always)]
    pub(super) fn predict(
        &mut self,
        node: &Node,
        entry: Option<Entry>,
        depth: u32,
        beta: i32,
    ) -> Searched<Prediction> {
        let tuning = &self.tuning;
        let deviation = self.model.deviations.midgame(node.discs.empty_count(), depth);
        let probe_depth = midgame_probe_depth(depth);

        // An earlier search that went deeper than the probe would is better evidence, and costs nothing.
        if let Some(entry) = entry.filter(|entry| (probe_depth + 1..depth).contains(&entry.draft.into())) {
            let gap = |from: u32| (depth + 1 - from) as i32;
            let margin = deviation.probe * tuning.entry_confidence * gap(entry.draft.into())
                / (100 * gap(probe_depth));
            if entry.lower - margin >= beta {
                return Ok(Prediction::FailsHigh);
            } else if entry.upper + margin < beta {
                return Ok(Prediction::FailsLow);
            }
        }

        let extra_plies = depth.min(DEEPEST) as i32 - USUAL_DEPTH;
        let probe =
            deviation.probe * (tuning.probe_confidence + tuning.confidence_per_ply * extra_plies) / 100;
        let unprobed = deviation.static_eval * tuning.unprobed_confidence / 100;
        let margins = Margins { probe, unprobed, lean: probe * tuning.lean / 100 };
        let beta = beta - tuning.probe_bias;
        self.probcut(node, probe_depth, margins, beta - 1, beta)
    }

    /// ProbCut. A deep search's score is about normally distributed around a shallow one's. So if a
    /// probe to `depth` lies well outside the window, the deep search very likely does too.
    #[inline(always)]
    pub(super) fn probcut(
        &mut self,
        node: &Node,
        depth: u32,
        margins: Margins,
        alpha: i32,
        beta: i32,
    ) -> Searched<Prediction> {
        let high = beta + margins.probe;
        if node.static_eval >= beta + margins.lean && high.abs() < 63 * DISC {
            let fails_high = node.static_eval >= beta + margins.unprobed
                || self.midgame(node, depth, high - 1, high)? >= high;
            return Ok(if fails_high { Prediction::FailsHigh } else { Prediction::Unsure });
        }

        let low = alpha - margins.probe;
        if node.static_eval <= alpha - margins.lean && low.abs() < 63 * DISC {
            let fails_low = node.static_eval <= alpha - margins.unprobed
                || self.midgame(node, depth, low, low + 1)? <= low;
            return Ok(if fails_low { Prediction::FailsLow } else { Prediction::Unsure });
        }
        Ok(Prediction::Unsure)
    }

    /// Late move reductions: the plies that a move after the first loses. They grow with its
    /// evaluation's shortfall from `alpha`, with the replies that it leaves, and with a bad history.
    #[inline(always)]
    pub(super) fn reduction(&self, node: &Node, candidate: &Candidate, depth: u32, alpha: i32) -> u32 {
        let tuning = &self.tuning;
        let shortfall = (alpha + i32::from(candidate.static_eval)).clamp(-GREATEST_LEAD, GREATEST_SHORTFALL);
        let hundredths = tuning.reduction
            + tuning.reduction_per_disc * shortfall / DISC
            + tuning.reduction_per_reply * (candidate.replies.count_ones() as i32 - USUAL_MOVES)
            + tuning.reduction_per_ply * (depth.min(DEEPEST) as i32 - USUAL_DEPTH)
            - self.history.weighted(node.discs, candidate.square, tuning.reduction_by_history);
        (hundredths.max(0) as u32 / 100).min(depth.saturating_sub(2))
    }
}
