//! Iterative deepening, on one thread or several.

use std::cmp::Reverse;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use outflank_compute::{InstructionSet, with_simd};
use outflank_rules::reversi::bits::Discs;
use outflank_rules::reversi::square::Square;

use super::abdada::BusyPositions;
use super::iteration::{Iteration, Limits};
use super::kernels::Kernel;
use super::model::Model;
use super::pace::Pace;
use super::root::RootMove;
use super::searcher::{Searched, Searcher, Shared, Stopped};
use super::table::Table;
use crate::engine::{Budget, Effort};

/// Other threads join in once the search has grown past this many nodes.
const NODES_BEFORE_HELP: u64 = 20_000;
/// An iteration that starts after this share of the time would not finish even its first move.
const LAST_START: f32 = 0.7;

/// Everything that one search needs but the position.
pub struct Search<'a> {
    pub set: InstructionSet,
    pub model: &'a Model,
    pub table: &'a Table,
    pub budget: &'a Budget,
    pub limits: Limits,
    /// Whether to work out the principal variation of each move reported.
    pub wants_lines: bool,
    /// A further reason to stop, which is asked as often as the clock is.
    pub interrupt: Option<Interrupt<'a>>,
    /// It is shown the result so far before each iteration but the first.
    pub watcher: Option<&'a dyn Fn(SearchResult)>,
}

pub type Interrupt<'a> = &'a (dyn Fn() -> bool + Sync);

pub struct SearchResult {
    /// As many moves as the goal wants, with the best first.
    pub moves: Vec<RootMove>,
    /// For each of `moves`, where they were wanted.
    pub lines: Vec<Vec<Square>>,
    /// The last iteration that was finished.
    pub iteration: Iteration,
    pub nodes: u64,
}

impl<'a> Search<'a> {
    /// A search on the best instruction set, that works out no lines.
    pub fn new(model: &'a Model, table: &'a Table, budget: &'a Budget, limits: Limits) -> Self {
        let set = InstructionSet::best();
        Search { set, model, table, budget, limits, wants_lines: false, interrupt: None, watcher: None }
    }

    /// Searches `moves`, which are legal and at least one.
    pub fn run(&self, discs: Discs, moves: Vec<RootMove>) -> SearchResult {
        self.run_observed(discs, moves, &mut |_, _, _| {})
    }

    /// As `run`. After each iteration, `observer` is given it, its best move and the nodes so far.
    pub fn run_observed(
        &self,
        discs: Discs,
        moves: Vec<RootMove>,
        observer: &mut dyn FnMut(Iteration, RootMove, u64),
    ) -> SearchResult {
        let shared = Shared {
            model: self.model,
            table: self.table,
            budget: self.budget,
            interrupt: self.interrupt,
            node_limit: self.limits.nodes,
            iteration_is_done: AtomicBool::new(false),
            busy: (self.threads() > 1).then(BusyPositions::new),
        };
        with_simd!(self.set, |kernel| self.deepen(kernel, &shared, discs, moves, observer))
    }

    /// Only a timed search may use more than one, since threads make the result vary.
    fn threads(&self) -> usize {
        if matches!(self.budget.effort, Effort::Until(_)) { self.budget.threads.max(1) } else { 1 }
    }

    fn deepen<K: Kernel>(
        &self,
        kernel: K,
        shared: &Shared,
        discs: Discs,
        mut moves: Vec<RootMove>,
        observer: &mut dyn FnMut(Iteration, RootMove, u64),
    ) -> SearchResult {
        let began = Instant::now();
        let mut pace = Pace::default();
        let empties = discs.empty_count();
        let mut searchers: Vec<_> =
            (0..self.threads()).map(|_| Searcher::new(kernel, shared, empties)).collect();
        let wanted = self.budget.goal.scored(moves.len());

        let mut finished = Iteration::Midgame(0);
        for iteration in self.limits.iterations(empties) {
            if let Some(watcher) = self.watcher.filter(|_| finished != Iteration::Midgame(0)) {
                watcher(self.result(&mut searchers, discs, &moves[..wanted], finished));
            }
            let threads = if searchers[0].nodes < NODES_BEFORE_HELP { 1 } else { searchers.len() };
            if iterate_in_parallel(&mut searchers[..threads], discs, &mut moves, iteration).is_err() {
                break;
            }
            finished = iteration;
            observer(iteration, moves[0], nodes_of(&searchers));

            // Upper bounds say little about the order, but at depth 1 they are true scores.
            if iteration == Iteration::Midgame(1) {
                moves[wanted..].sort_by_key(|root| Reverse(root.score));
            }
            if let Effort::Until(deadline) = self.budget.effort
                && began.elapsed()
                    > self.last_start(deadline.duration_since(began), &mut pace, iteration, &moves)
            {
                break;
            }
        }

        self.result(&mut searchers, discs, &moves[..wanted], finished)
    }

    /// Only the line behind a proven score takes any searching, and no iteration follows a proof.
    fn result<K: Kernel>(
        &self,
        searchers: &mut [Searcher<K>],
        discs: Discs,
        wanted: &[RootMove],
        finished: Iteration,
    ) -> SearchResult {
        let mut moves = wanted.to_vec();
        moves.sort_by_key(|root| Reverse(root.score));
        let mut lines = Vec::new();
        if self.wants_lines {
            lines.extend(moves.iter().map(|root| searchers[0].principal_variation(discs, root)));
        }
        SearchResult { moves, lines, iteration: finished, nodes: nodes_of(searchers) }
    }

    /// How much of its `time` a search may have used and still go on, once it has `finished` an iteration.
    fn last_start(
        &self,
        time: Duration,
        pace: &mut Pace,
        finished: Iteration,
        moves: &[RootMove],
    ) -> Duration {
        let in_time = if matches!(finished, Iteration::Midgame(_)) { time.mul_f32(LAST_START) } else { time };
        match self.budget.usual_time {
            None => in_time,
            // A forced move needs only a score.
            Some(usual) if moves.len() == 1 => usual / 50,
            Some(usual) => in_time.min(pace.last_start(finished, moves[0], usual, &self.model.tuning)),
        }
    }
}

fn nodes_of<K: Kernel>(searchers: &[Searcher<K>]) -> u64 {
    searchers.iter().map(|searcher| searcher.nodes).sum()
}

/// Every thread runs the whole iteration, and ABDADA keeps them from repeating each other's work.
/// The first to finish has the answer.
fn iterate_in_parallel<K: Kernel>(
    searchers: &mut [Searcher<K>],
    discs: Discs,
    moves: &mut Vec<RootMove>,
    iteration: Iteration,
) -> Searched<()> {
    let [main, helpers @ ..] = searchers else { return Err(Stopped) };
    if helpers.is_empty() {
        return main.iterate(discs, moves, iteration);
    }

    let iteration_is_done = &main.shared.iteration_is_done;
    let run = |searcher: &mut Searcher<K>, mut moves: Vec<RootMove>| {
        let outcome = searcher.iterate(discs, &mut moves, iteration);
        iteration_is_done.store(true, Relaxed);
        (outcome, moves)
    };
    let (outcome, searched) = std::thread::scope(|scope| {
        // A helper that the system cannot start is done without.
        let start = |helper| {
            let moves = moves.clone();
            std::thread::Builder::new().spawn_scoped(scope, move || run(helper, moves)).ok()
        };
        let running: Vec<_> = helpers.iter_mut().filter_map(start).collect();

        let mut answer = run(main, moves.clone());
        for other in running.into_iter().filter_map(|helper| helper.join().ok()) {
            if answer.0.is_err() && other.0.is_ok() {
                answer = other;
            }
        }
        answer
    });

    iteration_is_done.store(false, Relaxed);
    *moves = searched;
    outcome
}
