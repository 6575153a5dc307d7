//! Choosing a stone or a pass: setting a search up, and running it within a budget.

use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering};
use std::time::Instant;

use outflank_compute::math;
use outflank_rules::game::Side;
use outflank_rules::game::rng::{Rng, mix};
use outflank_rules::go::{Go, Move};

use super::Player;
use super::evaluation::{Evaluation, SYMMETRIES};
use super::goban::{Goban, PASS};
use super::limits::{Limits, temperature};
use super::plan::Plan;
use super::ranking::{self, MIN_PRIOR};
use super::root::Root;
use super::search::{MAX_CHILDREN, Search};
use super::tree::Node;
use super::tuning::from_hundredths;
use crate::engine::{Budget, Effort, Goal, Ranking, Watcher};

/// The most nodes in a tree, and in one that is kept from move to move. Each takes 36 bytes.
const MAX_NODES: usize = 1 << 20;
const MAX_KEPT_NODES: usize = 1 << 22;
const MAX_THREADS: usize = 64;
/// The visits after which a watcher is first shown the search.
const FIRST_MILESTONE: u32 = 4;
/// What a penalty of 1 takes from the logarithm of a weak player's prior.
const PENALTY_WEIGHT: f32 = 40.0;

/// A position of the playing phase, with some of its legal moves.
#[derive(Clone, Copy)]
pub(super) struct Choice<'a> {
    pub game: &'a Go,
    pub turn: Side,
    pub candidates: &'a [Move],
    pub player: Player<'a>,
}

impl Choice<'_> {
    /// The logarithm of each candidate's prior, less its penalty.
    pub(super) fn quick_scores(self, budget: &Budget) -> Vec<f32> {
        let root = self.root(&Limits::new(budget), &mut Rng::new(self.game.board.hash()));
        let score =
            |node: &Node| math::rough_ln(node.prior.max(MIN_PRIOR)) - PENALTY_WEIGHT * node.penalty.min(1.0);
        root.moves.iter().map(score).collect()
    }

    pub(super) fn root(self, limits: &Limits, rng: &mut Rng) -> Root {
        let goban = Goban::new(self.game, self.turn);
        let first = rng.below(SYMMETRIES);
        let views = (0..SYMMETRIES).take_while(|&done| limits.wants_root_symmetry(done));
        let evaluation = Evaluation::new(self.player.network, &goban, views.map(|view| view ^ first));

        let cell = |chosen: &Move| chosen.point().and_then(|point| goban.size.cell(point).ok());
        let cells: Vec<usize> = self.candidates.iter().map(|chosen| cell(chosen).unwrap_or(PASS)).collect();
        // A level that draws its moves has a temperature of its own.
        let is_drawn = temperature(limits.budget.effort, goban.size).is_some();
        let sharpness = if is_drawn { 100 } else { self.player.tuning.policy_sharpness };
        Root::new(self.game, goban, evaluation, &cells, from_hundredths(sharpness))
    }

    pub(super) fn rank(self, budget: &Budget, watcher: Watcher<Move>) -> Ranking<Move> {
        let seed = self.game.board.hash() ^ mix(budget.variety.unwrap_or(0));
        let mut rng = Rng::new(seed);
        let mut limits = Limits::new(budget);
        let mut root = self.root(&limits, &mut rng);
        if let Some(temperature) =
            temperature(budget.effort, root.goban.size).filter(|_| budget.goal == Goal::BestMove)
        {
            root.keep_random_move(temperature, &mut rng);
            if root.moves.len() == 1 {
                limits.max_visits = 0;
            }
        }

        // Only a timed search may use threads or an earlier tree: the others must be repeatable.
        let is_timed = matches!(budget.effort, Effort::Until(_));
        let threads = if is_timed { budget.threads.min(MAX_THREADS) } else { 1 };
        let memory = budget.memory.as_ref().filter(|_| is_timed);

        let is_focus =
            |chosen: &Move| budget.focus.as_ref().is_some_and(|focus| chosen.to_string() == *focus);
        let focus = self.candidates.iter().position(is_focus).filter(|_| budget.goal == Goal::EVERY_MOVE);
        let plan = match (budget.goal, focus) {
            (Goal::BestMove, _) if budget.is_open_ended => Plan::Explore,
            (Goal::BestMove, _) => Plan::FindBest,
            (Goal::Top(_), Some(place)) => Plan::Compare(place),
            (Goal::Top(count), None) if count.get() < root.moves.len() => Plan::ScoreBest(count.get()),
            (Goal::Top(_), None) => Plan::score_all(&root.moves),
        };

        let needed_nodes = 1 + root.moves.len() + (MAX_CHILDREN + 1) * limits.max_visits as usize;
        let max_nodes = needed_nodes.min(if memory.is_some() { MAX_KEPT_NODES } else { MAX_NODES });
        let mut search = Search::new(self.game, self.player, root, max_nodes);
        if let Some(kept) = memory.and_then(|memory| memory.take()) {
            search.resume(kept);
        }

        let ranking_at = |depth| ranking::rank(&search, budget.goal, depth, focus);
        let on_milestone = |depth| watcher.into_iter().for_each(|watcher| watcher(ranking_at(depth)));
        let ranking = ranking_at(grow(&search, &plan, &limits, threads, rng, on_milestone));
        if let Some(memory) = memory {
            memory.keep(search.keep());
        }
        ranking
    }
}

/// Visits the tree until the plan or the limits end the search. Returns the length of the longest line.
///
/// A tree search has no iterations. In their place, `on_milestone` is given that length so far whenever the
/// visits have grown by about half.
fn grow(
    search: &Search,
    plan: &Plan,
    limits: &Limits,
    threads: usize,
    mut rng: Rng,
    on_milestone: impl Fn(u32),
) -> u32 {
    let since = Instant::now();
    let begun = AtomicU32::new(0);
    let depth = AtomicUsize::new(0);
    let work = |mut rng: Rng, before_visit: &mut dyn FnMut(u32)| loop {
        let done = begun.fetch_add(1, Ordering::Relaxed);
        let left = limits.visits_left(done, since);
        if left == 0 || plan.is_done(&search.findings().tree, left) {
            break;
        }
        before_visit(done);
        let forced = plan.forced(done, &search.findings().tree);
        depth.fetch_max(search.visit(forced, &mut rng), Ordering::Relaxed);
    };

    std::thread::scope(|scope| {
        for _ in 1..threads {
            // A thread that the system refuses only makes the search shorter.
            let rng = Rng::new(rng.next_u64());
            let _ = std::thread::Builder::new().spawn_scoped(scope, || work(rng, &mut |_| {}));
        }
        let mut milestone = FIRST_MILESTONE;
        work(rng, &mut |done| {
            if done >= milestone {
                milestone = done + FIRST_MILESTONE.max(done / 2);
                on_milestone(depth.load(Ordering::Relaxed) as u32);
            }
        });
    });
    depth.into_inner() as u32
}
