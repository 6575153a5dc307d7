//! Choosing a stone or a pass: running searches, and ranking what they found.

use super::goban::{Goban, PASS};
use super::limits::Limits;
use super::prior::Prior;
use super::search::{Search, as_score};
use super::tree::{Node, Tree};
use crate::game::Side;
use crate::game::engine::{Budget, Effort, Goal, Ranked, Ranking};
use crate::game::rng::mix;
use crate::games::go::{Go, Move};

/// The nodes of all threads together, at 32 bytes each.
const MAX_NODES: usize = 1 << 20;
/// A value that only a game which is won can have, and the visits that make it believable.
const DECIDED_VALUE: f32 = 0.95;
const DECIDED_VISITS: f32 = 3000.0;
/// A move that is the only one needs just enough visits for a score.
const FORCED_MOVE_VISITS: f32 = 200.0;

/// Ranks legal moves of the playing phase.
pub(super) fn rank<const W: usize>(
    game: &Go,
    turn: Side,
    candidates: &[Move],
    prior: &Prior,
    budget: &Budget,
) -> Ranking<Move> {
    let size = game.terms.size;
    let cell = |chosen: &Move| chosen.point().and_then(|point| size.cell(point).ok()).unwrap_or(PASS);
    let cells: Vec<usize> = candidates.iter().map(cell).collect();

    let limits = Limits::new(budget, size);
    let threads = if matches!(budget.effort, Effort::Until(_)) { budget.threads.clamp(1, 64) } else { 1 };
    let max_nodes = (MAX_NODES / threads).min(512 + 16 * limits.max_playouts as usize);
    let run = |thread: usize| {
        let seed = game.board.hash() ^ mix(budget.variety.unwrap_or(0)).wrapping_add(thread as u64);
        let mut search = Search::<W>::new(game, turn, prior, max_nodes, seed);
        run_search(&mut search, &cells, limits, budget.goal);
        search
    };

    // Root parallelism: each thread grows a tree of its own, with no locks, and their roots are summed.
    let searches: Vec<Search<W>> = std::thread::scope(|scope| {
        let spawn = |thread| std::thread::Builder::new().spawn_scoped(scope, move || run(thread)).ok();
        let others: Vec<_> = (1..threads).filter_map(spawn).collect();
        let joined = others.into_iter().map(|thread| thread.join().expect("a search does not panic"));
        [run(0)].into_iter().chain(joined).collect()
    });

    Ranking {
        moves: rank_root_moves(&searches),
        depth: searches.iter().map(|search| search.depth as u32).max().unwrap_or(0),
        nodes: searches.iter().map(|search| u64::from(search.ownership.playouts())).sum(),
    }
}

/// Estimates ownership, and then searches the moves on `cells` until the limits are reached.
pub(super) fn run_search<const W: usize>(
    search: &mut Search<W>,
    cells: &[usize],
    limits: Limits,
    goal: Goal,
) {
    while limits.wants_ownership_playout(search.ownership.playouts()) {
        search.ownership_playout();
    }
    search.expand_root(cells);

    let mut round_robin = search.tree.nodes[Tree::ROOT].children().cycle();
    for done in 0.. {
        let left = limits.playouts_left(done, search.tree.nodes.len());
        let may_stop_early = goal == Goal::BestMove && done % 16 == 15;
        if left == 0.0 || may_stop_early && is_settled(&search.tree, left) {
            break;
        }

        // To score every move, a third of the playouts go to each in turn.
        let forced = if goal == Goal::EveryMove && done % 3 == 2 { round_robin.next() } else { None };
        search.simulate(forced);
    }
}

/// Whether more playouts would be wasted: the most visited move wins for sure, or the runner-up
/// could not catch it even with most of those that are left.
fn is_settled(tree: &Tree, playouts_left: f32) -> bool {
    let moves = tree.children(Tree::ROOT);
    let Some(best) = moves.iter().max_by(|a, b| a.visits().total_cmp(&b.visits())) else { return true };
    let others = moves.iter().filter(|other| other.cell != best.cell);
    let Some(runner_up_visits) = others.map(Node::visits).reduce(f32::max) else {
        return best.visits() > FORCED_MOVE_VISITS;
    };

    let is_out_of_reach = best.visits() - runner_up_visits > 0.7 * playouts_left;
    let is_won = best.value() > DECIDED_VALUE && best.visits() > DECIDED_VISITS;
    is_out_of_reach || is_won
}

/// The root's children, with the statistics of all threads.
fn merged_root_moves<const W: usize>(searches: &[Search<W>]) -> Vec<Node> {
    let mut moves = searches[0].tree.children(Tree::ROOT).to_vec();
    for other in &searches[1..] {
        for (total, part) in moves.iter_mut().zip(other.tree.children(Tree::ROOT)) {
            total.direct.merge(part.direct);
            total.rave.merge(part.rave);
        }
    }
    moves
}

/// The most visited move comes first (the "robust child"). No other is given a higher score, which
/// with fewer visits would be noise.
fn rank_root_moves<const W: usize>(searches: &[Search<W>]) -> Vec<Ranked<Move>> {
    let mut moves = merged_root_moves(searches);
    // A pass starts with made-up wins, so that the search tries it. While the board is still open,
    // which gives it a penalty, those must not count in its value.
    for pass in moves.iter_mut().filter(|node| usize::from(node.cell) == PASS && node.penalty > 0.0) {
        pass.rave.sum = pass.direct.sum;
    }

    // Visits decide. The other terms matter only after a very short search.
    let merit = |node: &Node| node.visits() + 4.0 * (node.value() + node.prior) - 200.0 * node.penalty;
    moves.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
    let best_value = moves[0].value();

    let as_move = |cell| if cell == PASS { Move::Pass } else { Move::Play(Goban::<W>::SIZE.point(cell)) };
    let mut ranked = Vec::with_capacity(moves.len());
    for node in &moves {
        let line: Vec<Move> = searches[0].tree.principal_variation(node).map(as_move).collect();
        ranked.push(Ranked {
            chosen: line[0],
            score: as_score(node.value().min(best_value)),
            exact: false,
            line,
        });
    }
    ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
    ranked
}
