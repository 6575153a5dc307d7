//! The checkers engine: a search with a trained evaluation, and exact tables for small endings.

pub(crate) mod endings;
pub(crate) mod network;
mod perfect;
pub(crate) mod root;
pub(crate) mod score;
pub(crate) mod search;
mod simd;
#[cfg(test)]
mod tests;
mod transposition;

use std::time::{Duration, Instant};

use endings::{Endings, MOST_PIECES, Value};
use network::{Evaluate, Network};
use root::Candidate;
use score::{MAN, Score, WIN, is_decisive};
use search::{Host, Search};

use super::board::Action;
use super::course::{Course, QUIET_LIMIT};
use super::{Checkers, Move};
use crate::game::engine::{Budget, Effort, Engine, Goal, Ranked, Ranking, TOP_LEVEL};
use crate::game::rng::Rng;

/// For each level: its nodes, and the most by which it misjudges a move at the root.
const LEVELS: [(u64, Score); TOP_LEVEL as usize] = [
    (1, 130),
    (20, 70),
    (60, 40),
    (200, 24),
    (600, 14),
    (2_000, 7),
    (8_000, 0),
    (40_000, 0),
    (300_000, 0),
    (2_500_000, 0),
];
/// At a level, a seed chooses among moves that are this close.
const NEAR_EQUAL: Score = 4;
/// A move that is the only one needs just a score and a line.
const FORCED_MOVE_NODES: u64 = 10_000;
/// On the high side, to size the transposition table.
const NODES_PER_MILLISECOND: u64 = 10_000;
const LONGEST_LINE: usize = 16;

/// What the engine found of one action.
struct Verdict {
    action: Action,
    score: Score,
    exact: bool,
    line: Vec<Action>,
}

impl Engine for Checkers {
    fn search(&self, candidates: &[Move], budget: &Budget) -> Ranking<Move> {
        self.search_with(Network::embedded().evaluator(), candidates, budget)
    }

    fn warm_up() {
        Network::embedded();
    }
}

impl Checkers {
    /// The engine, with any evaluation.
    pub(crate) fn search_with(
        &self,
        evaluator: impl Evaluate,
        candidates: &[Move],
        budget: &Budget,
    ) -> Ranking<Move> {
        let course = &self.course;
        let mut rng = Rng::new(course.board.key() ^ budget.variety.unwrap_or(0));
        let mut actions = course.board.actions();
        actions.retain(|&action| candidates.contains(&Move::of(action, self.mover)));
        if budget.variety.is_some() {
            rng.shuffle(&mut actions);
        }
        // A level's answer must not depend on whether the tables were built before it was asked.
        let endings = || match budget.effort {
            Effort::Level(_) => Endings::wait(&budget.stop),
            Effort::Until(_) => Endings::if_ready(),
        };
        let root_tables = || (course.board.piece_count() <= MOST_PIECES).then(endings).flatten();
        let reported = if budget.goal == Goal::BestMove { 1 } else { actions.len() };
        let (mut verdicts, mut depth, mut nodes) = (Vec::new(), 1, actions.len() as u64);

        if root_tables().is_none() {
            let plan = Plan::new(budget, actions.len());
            let is_spent = || plan.budget.is_spent() || root_tables().is_some();
            let mut search =
                Search::new(evaluator, Host { is_spent: &is_spent, endings: &endings }, plan.table_nodes);
            let favoured =
                |&action| Candidate::new(action, rng.below(plan.most_favour as usize + 1) as Score);
            let mut candidates: Vec<Candidate> = actions.iter().map(favoured).collect();
            depth = search.deepen(course, &mut candidates, budget.goal, plan.nodes);
            nodes = search.nodes();
            verdicts.extend(candidates[..reported].iter().map(|&Candidate { action, score, .. }| {
                let exact = is_proven(&course.after(action), score, endings);
                Verdict { action, score, exact, line: search.line(course, action, LONGEST_LINE) }
            }));
        }
        // The tables may have been finished during the search.
        if let Some(endings) = root_tables() {
            verdicts = perfect::rank(endings, course, &actions);
            verdicts.truncate(reported);
            verdicts
                .iter_mut()
                .for_each(|verdict| perfect::extend_line(endings, course, verdict, LONGEST_LINE));
        }
        Ranking { moves: verdicts.iter().map(|verdict| self.report(verdict)).collect(), depth, nodes }
    }

    /// Every win is worth the same, so that a slower one is no loss in a review.
    fn report(&self, &Verdict { action, score, exact, ref line }: &Verdict) -> Ranked<Move> {
        let score = if is_decisive(score) { score.signum() * WIN } else { score };
        let movers = [self.mover, !self.mover].into_iter().cycle();
        Ranked {
            chosen: Move::of(action, self.mover),
            score: f64::from(score) / f64::from(MAN),
            exact,
            line: line.iter().zip(movers).map(|(&action, mover)| Move::of(action, mover)).collect(),
        }
    }
}

/// How a budget is spent.
struct Plan {
    /// With time kept back to free the table.
    budget: Budget,
    nodes: u64,
    table_nodes: u64,
    most_favour: Score,
}

impl Plan {
    fn new(budget: &Budget, candidates: usize) -> Plan {
        let mut plan = Plan { budget: budget.clone(), nodes: u64::MAX, table_nodes: 0, most_favour: 0 };
        match budget.effort {
            Effort::Level(level) => {
                (plan.nodes, plan.most_favour) = LEVELS[usize::from(level.clamp(1, TOP_LEVEL)) - 1];
                plan.table_nodes = 2 * plan.nodes;
                if budget.variety.is_some() {
                    plan.most_favour = plan.most_favour.max(NEAR_EQUAL);
                }
            }
            Effort::Until(deadline) => {
                // Starts the tables, so that they are there by the time that the game needs them.
                Endings::if_ready();
                let time = deadline.saturating_duration_since(Instant::now());
                plan.table_nodes = time.as_millis().min(60_000) as u64 * NODES_PER_MILLISECOND;
                plan.budget.effort = Effort::Until(deadline - (time / 400).min(Duration::from_millis(2)));
            }
        }
        if candidates == 1 && budget.goal == Goal::BestMove {
            plan.nodes = plan.nodes.min(FORCED_MOVE_NODES);
            plan.table_nodes = plan.table_nodes.min(FORCED_MOVE_NODES);
        }
        plan
    }
}

/// Whether a search's score for the move that led to `next` is its true value.
fn is_proven(next: &Course, score: Score, endings: impl Fn() -> Option<&'static Endings>) -> bool {
    if is_decisive(score) {
        // The transposition table forgets the way to a position, so no draw rule may be in reach.
        let plies_left = (WIN - score.abs() - 1).max(0) as usize;
        return !next.has_repeated() && next.quiet_plies() + plies_left <= QUIET_LIMIT;
    }
    let is_table_draw = || {
        next.board.piece_count() <= MOST_PIECES
            && endings().is_some_and(|tables| tables.value(next.board) == Value::Draw)
    };
    score == 0 && (next.draw().is_some() || is_table_draw())
}
