//! Iterative deepening over the candidate moves.

use super::network::Evaluate;
use super::score::{INFINITE, Score, WIN, is_decisive};
use super::search::{Search, reduction};
use super::transposition::MOST_DEPTH;
use crate::game::engine::Goal;
use crate::games::checkers::board::{Action, Board};
use crate::games::checkers::course::Course;

const FIRST_WINDOW: Score = 12;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Candidate {
    pub action: Action,
    pub score: Score,
    /// Added to an estimated score in choosing the best move, to vary or weaken the play.
    favour: Score,
}

impl Candidate {
    pub(crate) fn new(action: Action, favour: Score) -> Candidate {
        Candidate { action, score: 0, favour }
    }

    /// The score that this move must exceed to displace `best`.
    fn bar_against(&self, best: &Candidate) -> Score {
        if is_decisive(best.score) { best.score } else { best.score + best.favour - self.favour }
    }

    /// Whether a search of this depth has left nothing to find, not even a quicker win.
    fn is_settled(&self, depth: i32) -> bool {
        is_decisive(self.score) && depth >= (WIN - self.score.abs()).min(24) + 2
    }
}

impl<E: Evaluate> Search<'_, E> {
    /// Searches ever deeper, and leaves the best candidate first; for [`Goal::EveryMove`], all of
    /// them scored and in order. No round begins after `nodes`, and none goes on beyond thrice that.
    /// Returns the depth of the last whole round.
    pub(crate) fn deepen(
        &mut self,
        course: &Course,
        candidates: &mut [Candidate],
        goal: Goal,
        nodes: u64,
    ) -> u32 {
        self.begin(course, nodes.saturating_mul(3));
        for candidate in candidates.iter_mut() {
            candidate.score = self.glance(course.board, candidate.action);
        }
        candidates.sort_by_key(|candidate| -candidate.score);
        for depth in 1..=MOST_DEPTH {
            let scored = match goal {
                Goal::BestMove => self.find_best(course.board, candidates, depth),
                Goal::EveryMove => self.score_all(course.board, candidates, depth),
            };
            let Some(scored) = scored else { return depth as u32 - 1 };
            let is_settled = candidates[..scored].iter().all(|candidate| candidate.is_settled(depth));
            if is_settled || self.nodes() >= nodes || (self.host.is_spent)() {
                return depth as u32;
            }
        }
        MOST_DEPTH as u32
    }

    /// One round. Like `score_all`, it returns how many candidates it scored, unless it was cut short.
    /// What it found before that stands.
    fn find_best(&mut self, board: Board, candidates: &mut [Candidate], depth: i32) -> Option<usize> {
        candidates[0].score = self.true_score(board, &candidates[0], depth)?;
        for place in 1..candidates.len() {
            let mut rival = candidates[place];
            let bar = rival.bar_against(&candidates[0]);
            let cut = if rival.action.captured() == 0 { reduction(depth, place, true) } else { 0 };
            rival.score = self.try_action(board, rival.action, depth - 1 - cut, bar, bar + 1);
            if rival.score > bar && cut > 0 {
                rival.score = self.try_action(board, rival.action, depth - 1, bar, bar + 1);
            }
            if self.aborted {
                return None;
            }
            if rival.score > bar {
                rival.score = self.true_score(board, &rival, depth).unwrap_or(rival.score);
                candidates[place] = rival;
                candidates[usize::from(rival.score <= bar)..=place].rotate_right(1);
            }
        }
        (!self.aborted).then_some(1)
    }

    /// One round, which changes nothing unless it is whole: scores of unequal depth compare badly.
    fn score_all(&mut self, board: Board, candidates: &mut [Candidate], depth: i32) -> Option<usize> {
        let scores: Vec<Score> = candidates
            .iter()
            .map(|candidate| self.true_score(board, candidate, depth))
            .collect::<Option<_>>()?;
        candidates.iter_mut().zip(scores).for_each(|(candidate, score)| candidate.score = score);
        candidates.sort_by_key(|candidate| -candidate.score);
        Some(candidates.len())
    }

    /// A candidate's score, by windows that widen from its last one.
    fn true_score(&mut self, board: Board, candidate: &Candidate, depth: i32) -> Option<Score> {
        let mut width = if depth < 3 { 2 * INFINITE } else { FIRST_WINDOW };
        let (mut alpha, mut beta) = (candidate.score - width, candidate.score + width);
        loop {
            let score =
                self.try_action(board, candidate.action, depth - 1, alpha.max(-INFINITE), beta.min(INFINITE));
            width *= 2;
            match score {
                _ if self.aborted => return None,
                _ if score <= alpha => alpha = score - width,
                _ if score >= beta => beta = score + width,
                _ => return Some(score),
            }
        }
    }
}
