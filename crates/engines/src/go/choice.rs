//! Choosing a stone or a pass: running a search, and ranking what it found.

use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering};
use std::time::Instant;

use outflank_compute::math;
use outflank_rules::game::Side;
use outflank_rules::game::rng::{Rng, mix};
use outflank_rules::go::{Go, Move};

use super::goban::{Goban, PASS};
use super::limits::Limits;
use super::network::Network;
use super::root::Root;
use super::search::{MAX_CHILDREN, Search};
use super::tree::{Node, Tree};
use super::value::{Value, as_points, as_score};
use crate::engine::{Budget, Effort, Goal, Ranked, Ranking};

/// The most nodes in a tree. Each takes 32 bytes.
const MAX_NODES: usize = 1 << 20;
const MAX_THREADS: usize = 64;
/// A move that is the only one needs just enough visits for a score.
const FORCED_MOVE_VISITS: u32 = 16;
/// What a weak player takes a prior to be at least, and what a penalty of 1 takes from its logarithm.
const MIN_PRIOR: f32 = 1e-6;
const PENALTY_WEIGHT: f32 = 40.0;
/// A move's surprise is natural up to the first of these, and absurd from the second.
const NATURAL: f32 = 2.0;
const ABSURD: f32 = 8.0;

/// Ranks legal moves of the playing phase.
pub(super) fn rank<const W: usize>(
    game: &Go,
    turn: Side,
    candidates: &[Move],
    network: &Network,
    budget: &Budget,
) -> Ranking<Move> {
    let (search, depth) = search::<W>(game, turn, candidates, network, budget);
    let tree = search.tree();
    let visits: u32 = tree.root_moves().iter().map(|node| node.visits).sum();
    let focus = place_of_focus(candidates, budget).map(|place| &tree.root_moves()[place]);
    let noise = noise(search.spread, visits, focus.map_or(0.0, |node| surprise(node, &tree)));
    Ranking { moves: rank_root_moves::<W>(&tree), depth, nodes: visits.max(1).into(), noise }
}

/// How many points a sound move's lead may fall short of the best one's. It follows the network's doubt about
/// the position, and the part of it that is chance shrinks as visits grow. The priors are a second witness: a
/// move that strong players would hardly consider needs less proof than one that they might play.
fn noise(spread: f32, visits: u32, surprise: f32) -> f64 {
    let plausibility = ((ABSURD - surprise) / (ABSURD - NATURAL)).clamp(0.0, 1.0);
    let share_of_spread = 0.1 + 0.7 * plausibility + 1.0 / (visits.max(1) as f32).sqrt();
    (1.0 + share_of_spread * spread).into()
}

/// The logarithm of how many times likelier than this move the likeliest is. The network says nothing of a pass.
fn surprise(node: &Node, tree: &Tree) -> f32 {
    if node.cell() == PASS && node.prior > 0.0 {
        return 0.0;
    }
    let highest = tree.root_moves().iter().map(|node| node.prior).fold(MIN_PRIOR, f32::max);
    math::rough_ln(highest / node.prior.max(MIN_PRIOR))
}

fn place_of_focus(candidates: &[Move], budget: &Budget) -> Option<usize> {
    let focus = budget.focus.as_ref()?;
    candidates.iter().position(|chosen| chosen.to_string() == *focus)
}

/// The logarithm of each candidate's prior, less its penalty.
pub(super) fn quick_scores<const W: usize>(
    game: &Go,
    turn: Side,
    candidates: &[Move],
    network: &Network,
    budget: &Budget,
) -> Vec<f32> {
    let mut rng = Rng::new(game.board.hash());
    let root =
        Root::<W>::new(game, turn, &cells_of::<W>(candidates), network, &Limits::new(budget), &mut rng);
    let score =
        |node: &Node| math::rough_ln(node.prior.max(MIN_PRIOR)) - PENALTY_WEIGHT * node.penalty.min(1.0);
    root.moves.iter().map(score).collect()
}

fn cells_of<const W: usize>(candidates: &[Move]) -> Vec<usize> {
    let cell = |chosen: &Move| chosen.point().and_then(|point| Goban::<W>::SIZE.cell(point).ok());
    candidates.iter().map(|chosen| cell(chosen).unwrap_or(PASS)).collect()
}

/// A finished search, and the length of its longest line.
pub(super) fn search<'a, const W: usize>(
    game: &'a Go,
    turn: Side,
    candidates: &[Move],
    network: &'a Network,
    budget: &Budget,
) -> (Search<'a, W>, u32) {
    let cells = cells_of::<W>(candidates);
    let seed = game.board.hash() ^ mix(budget.variety.unwrap_or(0));
    let mut rng = Rng::new(seed);

    let mut limits = Limits::new(budget);
    let mut root = Root::<W>::new(game, turn, &cells, network, &limits, &mut rng);
    if let Some(temperature) = limits.temperature.filter(|_| budget.goal == Goal::BestMove) {
        root.keep_random_move(temperature, &mut rng);
        if root.moves.len() == 1 {
            limits.max_visits = 0;
        }
    }

    let plan = Plan::new(&root, candidates, budget);
    let max_nodes = MAX_NODES.min(cells.len() + (MAX_CHILDREN + 1) * (limits.max_visits as usize + 1));
    let search = Search::new(game, network, root, max_nodes);

    let since = Instant::now();
    let begun = AtomicU32::new(0);
    let depth = AtomicUsize::new(0);
    let work = |mut rng: Rng| loop {
        let done = begun.fetch_add(1, Ordering::Relaxed);
        let left = limits.visits_left(done, since);
        if left == 0 || matches!(plan, Plan::FindBest) && is_settled(&search.tree(), left) {
            break;
        }
        let forced = plan.forced(done, &search.tree());
        depth.fetch_max(search.visit(forced, &mut rng), Ordering::Relaxed);
    };

    let threads = if matches!(budget.effort, Effort::Until(_)) { budget.threads.min(MAX_THREADS) } else { 1 };
    std::thread::scope(|scope| {
        for helper in 1..threads {
            // A thread that the system refuses only makes the search shorter.
            let rng = Rng::new(mix(seed ^ helper as u64));
            let _ = std::thread::Builder::new().spawn_scoped(scope, || work(rng));
        }
        work(rng);
    });
    (search, depth.into_inner() as u32)
}

/// How the visits are shared among the root's moves, which are named by their places.
enum Plan {
    /// The search shares the visits out freely, until its choice is settled.
    FindBest,
    /// One visit in three goes to these moves in turn, the likeliest first.
    ScoreAll(Vec<usize>),
    /// This move is kept just short of the most visited one, so that the two means are alike in depth.
    Compare(usize),
}

impl Plan {
    fn new<const W: usize>(root: &Root<W>, candidates: &[Move], budget: &Budget) -> Plan {
        if budget.goal == Goal::BestMove {
            return Plan::FindBest;
        }
        if let Some(place) = place_of_focus(candidates, budget) {
            return Plan::Compare(place);
        }

        let mut places: Vec<usize> = (0..root.moves.len()).collect();
        places.sort_by(|&a, &b| root.moves[b].prior.total_cmp(&root.moves[a].prior));
        Plan::ScoreAll(places)
    }

    /// The move that a visit must begin with, if it is not left to the search.
    fn forced(&self, visit: u32, tree: &Tree) -> Option<usize> {
        match self {
            Plan::FindBest => None,
            Plan::ScoreAll(places) => (visit % 3 == 2).then(|| places[visit as usize / 3 % places.len()]),
            &Plan::Compare(place) => {
                let visits = tree.root_moves()[place].visits;
                let is_behind = tree.root_moves().iter().any(|node| node.visits > visits + 1);
                // The first visit is the search's own, or a short search would only ever choose this move.
                (visit > 0 && (visits == 0 || is_behind)).then_some(place)
            }
        }
    }
}

/// Whether more visits would be wasted: the runner-up could not catch the most visited move even with
/// most of those that are left.
fn is_settled(tree: &Tree, visits_left: u32) -> bool {
    let (mut max, mut runner_up) = (0, 0);
    for node in tree.root_moves() {
        runner_up = runner_up.max(node.visits.min(max));
        max = max.max(node.visits);
    }
    let is_forced = tree.root_moves().len() == 1 && max >= FORCED_MOVE_VISITS;
    is_forced || (max - runner_up) as f32 > 0.8 * visits_left as f32
}

/// Returns the key by which the root's moves are ranked. Visits decide (the "robust child"), and the other
/// terms matter only after a short search.
fn rank_key(node: &Node, untried_utility: f32) -> f32 {
    let utility = if node.visits == 0 { untried_utility } else { node.utility() };
    node.visits as f32 + 4.0 * (utility + node.prior) - 100.0 * node.penalty
}

/// The best move comes first. No other is given a better value, which with fewer visits would be noise;
/// and one that had no visit is given the worst.
fn rank_root_moves<const W: usize>(tree: &Tree) -> Vec<Ranked<Move>> {
    let moves = tree.root_moves();
    let visited = || moves.iter().filter(|node| node.visits > 0);
    let worst_utility = visited().map(Node::utility).reduce(f32::min).unwrap_or(0.0);
    let lower = |a: Value, b: Value| Value { score: a.score.min(b.score), lead: a.lead.min(b.lead) };
    let worst = visited().map(Node::value).reduce(lower).unwrap_or(tree.value());
    let value = |node: &Node| if node.visits == 0 { worst } else { node.value() };

    let mut places: Vec<usize> = (0..moves.len()).collect();
    places
        .sort_by(|&a, &b| rank_key(&moves[b], worst_utility).total_cmp(&rank_key(&moves[a], worst_utility)));
    let best = value(&moves[places[0]]);

    let as_move = |cell| if cell == PASS { Move::Pass } else { Move::Play(Goban::<W>::SIZE.point(cell)) };
    let mut ranked = Vec::with_capacity(moves.len());
    for place in places {
        let line: Vec<Move> = tree.principal_variation(place).map(as_move).collect();
        let expected = lower(value(&moves[place]), best);
        ranked.push(Ranked {
            chosen: line[0],
            score: as_score(expected.score),
            points: Some(as_points(expected.lead)),
            win_probability: None,
            exact: false,
            line,
        });
    }
    ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
    ranked
}
