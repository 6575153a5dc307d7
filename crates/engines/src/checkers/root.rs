//! Iterative deepening over the moves at the root.

use outflank_rules::checkers::board::{Action, Board};
use outflank_rules::checkers::history::History;

use super::network::Evaluate;
use super::score::{INFINITE, Score, WIN, is_decisive};
use super::search::{Search, late_move_reduction};
use super::transposition::MAX_DEPTH;
use crate::engine::Goal;

/// How far the first aspiration window reaches on each side of a move's last score.
const ASPIRATION_WINDOW: Score = 12;

#[derive(Clone, Copy)]
pub struct NodeLimit {
    /// No iteration begins after so many nodes.
    pub soft: u64,
    /// An iteration is cut short at so many.
    pub hard: u64,
}

impl NodeLimit {
    /// A limit that lets nearly every iteration finish.
    pub fn soft(nodes: u64) -> NodeLimit {
        NodeLimit { soft: nodes, hard: nodes.saturating_mul(3) }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct RootMove {
    pub action: Action,
    pub score: Score,
    /// Evaluation noise, which varies or weakens the play. It counts in choosing the best move, and
    /// never in the score that is reported.
    noise: Score,
}

impl RootMove {
    pub fn new(action: Action, noise: Score) -> RootMove {
        RootMove { action, score: 0, noise }
    }

    /// The score that this move must exceed to displace `best`. Noise never outweighs a forced result.
    fn score_to_beat(&self, best: &RootMove) -> Score {
        if is_decisive(best.score) { best.score } else { best.score + best.noise - self.noise }
    }

    /// Whether a search of this depth has left nothing to find, not even a quicker win.
    fn is_solved(&self, depth: i32) -> bool {
        is_decisive(self.score) && depth >= (WIN - self.score.abs()).min(24) + 2
    }
}

impl<E: Evaluate> Search<'_, E> {
    /// Searches ever deeper, and leaves the moves that the goal wants first, in order. Returns the depth of the
    /// last whole iteration. `on_deepening` is given the moves and their depth before each further iteration.
    pub fn deepen(
        &mut self,
        history: &History,
        moves: &mut [RootMove],
        goal: Goal,
        limit: NodeLimit,
        mut on_deepening: impl FnMut(&Self, &[RootMove], u32),
    ) -> u32 {
        self.set_root(history, limit.hard);
        for root_move in moves.iter_mut() {
            root_move.score = self.evaluate_move(history.board, root_move.action);
        }
        moves.sort_by_key(|root_move| -root_move.score);

        for depth in 1..=MAX_DEPTH {
            let scored = match goal {
                Goal::BestMove => self.find_best(history.board, moves, depth),
                Goal::Top(_) => self.score_best(history.board, moves, goal.scored(moves.len()), depth),
            };
            let Some(scored) = scored else { return depth as u32 - 1 };

            let is_solved = moves[..scored].iter().all(|root_move| root_move.is_solved(depth));
            if is_solved || self.nodes() >= limit.soft || (self.host.should_stop)() {
                return depth as u32;
            }
            on_deepening(self, moves, depth as u32);
        }
        MAX_DEPTH as u32
    }

    /// One iteration. Like `score_best`, it returns how many moves it scored, unless it was cut short.
    /// A new best move stands even then, since it beat the old one at the same depth.
    fn find_best(&mut self, board: Board, moves: &mut [RootMove], depth: i32) -> Option<usize> {
        moves[0].score = self.aspiration_search(board, &moves[0], depth)?;
        for place in 1..moves.len() {
            let mut rival = moves[place];
            let alpha = rival.score_to_beat(&moves[0]);
            let is_quiet = rival.action.captured() == 0;
            let reduction = if is_quiet { late_move_reduction(depth, place, true) } else { 0 };

            rival.score = self.search_move(board, rival.action, depth - 1 - reduction, alpha, alpha + 1);
            if rival.score > alpha && reduction > 0 {
                rival.score = self.search_move(board, rival.action, depth - 1, alpha, alpha + 1);
            }
            if self.aborted {
                return None;
            }

            if rival.score > alpha {
                rival.score = self.aspiration_search(board, &rival, depth).unwrap_or(rival.score);
                // A move that failed high, but did not bear that out, is still the likeliest rival.
                let new_place = if rival.score > alpha { 0 } else { 1 };
                moves[place] = rival;
                moves[new_place..=place].rotate_right(1);
            }
        }
        (!self.aborted).then_some(1)
    }

    /// One iteration, which changes nothing unless it is whole: scores of unequal depth compare badly.
    fn score_best(
        &mut self,
        board: Board,
        moves: &mut [RootMove],
        wanted: usize,
        depth: i32,
    ) -> Option<usize> {
        let mut scored = moves.to_vec();
        for place in 0..scored.len() {
            // A null window shows most cheaply that a move is no better than the last one that is wanted.
            if place >= wanted {
                let alpha = scored[wanted - 1].score;
                let bound = self.search_move(board, scored[place].action, depth - 1, alpha, alpha + 1);
                if self.aborted {
                    return None;
                } else if bound <= alpha {
                    continue;
                }
            }

            let score = self.aspiration_search(board, &scored[place], depth)?;
            scored[place].score = score;
            if let Some(higher) = scored[..place.min(wanted)].iter().position(|ahead| score > ahead.score) {
                scored[higher..=place].rotate_right(1);
            }
        }
        moves.copy_from_slice(&scored);
        Some(wanted)
    }

    /// A move's score, by a narrow window around its last one, which widens until the score is inside.
    fn aspiration_search(&mut self, board: Board, root_move: &RootMove, depth: i32) -> Option<Score> {
        let mut width = if depth < 3 { 2 * INFINITE } else { ASPIRATION_WINDOW };
        let mut alpha = root_move.score - width;
        let mut beta = root_move.score + width;
        loop {
            let score = self.search_move(
                board,
                root_move.action,
                depth - 1,
                alpha.max(-INFINITE),
                beta.min(INFINITE),
            );
            if self.aborted {
                return None;
            }

            width *= 2;
            if score <= alpha {
                alpha = score - width;
            } else if score >= beta {
                beta = score + width;
            } else {
                return Some(score);
            }
        }
    }
}
