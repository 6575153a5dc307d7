//! How the visits of a search are shared among the root's moves, and when they are enough.

use std::cmp::Reverse;

use super::tree::{Node, Tree};

/// A move that is the only one needs just enough visits for a score.
const FORCED_MOVE_VISITS: u32 = 16;

/// The root's moves are named by their places.
pub(super) enum Plan {
    /// The search shares the visits out freely, until its choice is settled.
    FindBest,
    /// The search shares the visits out freely, for as long as it may.
    Explore,
    /// One visit in three goes to these moves in turn.
    ScoreAll(Vec<usize>),
    /// One visit in three goes to the so many most visited moves in turn.
    ScoreBest(usize),
    /// This move is kept just short of the most visited one, so that the two means are alike in depth.
    Compare(usize),
}

impl Plan {
    /// The likeliest moves have their turns first.
    pub(super) fn score_all(moves: &[Node]) -> Plan {
        let mut places: Vec<usize> = (0..moves.len()).collect();
        places.sort_by(|&a, &b| moves[b].prior.total_cmp(&moves[a].prior));
        Plan::ScoreAll(places)
    }

    /// The move that a visit must begin with, if it is not left to the search.
    pub(super) fn forced(&self, visit: u32, tree: &Tree) -> Option<usize> {
        match self {
            Plan::FindBest | Plan::Explore => None,
            Plan::ScoreAll(places) => (visit % 3 == 2).then(|| places[visit as usize / 3 % places.len()]),
            &Plan::ScoreBest(count) => (visit % 3 == 2).then(|| {
                let moves = tree.root_moves();
                let standing = |place: usize| (moves[place].visits, moves[place].prior.to_bits(), place);
                let mut places: Vec<usize> = (0..moves.len()).collect();
                *places
                    .select_nth_unstable_by_key(visit as usize / 3 % count, |&place| Reverse(standing(place)))
                    .1
            }),
            &Plan::Compare(place) => {
                let visits = tree.root_moves()[place].visits;
                let is_behind = tree.root_moves().iter().any(|node| node.visits > visits + 1);
                // The first visit is the search's own, or a short search would only ever choose this move.
                (visit > 0 && (visits == 0 || is_behind)).then_some(place)
            }
        }
    }

    /// Whether more visits would be wasted: only the best move is wanted, and the runner-up could not catch
    /// it even with most of the visits that are left.
    pub(super) fn is_done(&self, tree: &Tree, visits_left: u32) -> bool {
        if !matches!(self, Plan::FindBest) {
            return false;
        }
        let (mut max, mut runner_up) = (0, 0);
        for node in tree.root_moves() {
            runner_up = runner_up.max(node.visits.min(max));
            max = max.max(node.visits);
        }
        let is_forced = tree.root_moves().len() == 1 && max >= FORCED_MOVE_VISITS;
        is_forced || (max - runner_up) as f32 > 0.8 * visits_left as f32
    }
}
