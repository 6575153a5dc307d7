//! Choosing a stone or a pass: running searches, and ranking what they found.

use super::goban::{Goban, PASS};
use super::pace::Pace;
use super::prior::Prior;
use super::search::Search;
use super::tree::{Node, Tree};
use crate::game::Side;
use crate::game::engine::{Budget, Effort, Goal, Ranked, Ranking};
use crate::game::rng::mix;
use crate::games::go::{Go, Move};

/// The nodes of all threads together, at 32 bytes each.
const MOST_NODES: usize = 1 << 20;
/// A value that only a game which is won can have, and the visits that make it believable.
const DECIDED: (f32, f32) = (0.95, 3000.0);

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
    let pace = Pace::new(budget, size);
    let threads = if matches!(budget.effort, Effort::Until(_)) { budget.threads.clamp(1, 64) } else { 1 };
    let most_nodes = (MOST_NODES / threads).min(512 + 16 * pace.most_playouts as usize);
    let run = |thread: usize| {
        let seed = game.board.hash() ^ mix(budget.variety.unwrap_or(0)).wrapping_add(thread as u64);
        let mut search = Search::<W>::new(game, turn, prior, most_nodes, seed);
        think(&mut search, &cells, pace, budget.goal);
        search
    };
    // Each thread grows a tree of its own, and their roots are summed.
    let searches: Vec<Search<W>> = std::thread::scope(|scope| {
        let spawn = |thread| std::thread::Builder::new().spawn_scoped(scope, move || run(thread)).ok();
        let helpers: Vec<_> = (1..threads).filter_map(spawn).collect();
        let joined = helpers.into_iter().map(|helper| helper.join().expect("a search does not panic"));
        [run(0)].into_iter().chain(joined).collect()
    });
    Ranking {
        moves: ranked(&searches),
        depth: searches.iter().map(|search| search.depth as u32).max().unwrap_or(0),
        nodes: searches.iter().map(|search| u64::from(search.ownership.playouts())).sum(),
    }
}

pub(super) fn think<const W: usize>(search: &mut Search<W>, cells: &[usize], pace: Pace, goal: Goal) {
    while pace.surveys_on(search.ownership.playouts()) {
        search.survey();
    }
    search.open_root(cells);
    let mut in_rotation = search.tree.nodes[Tree::ROOT].children().cycle();
    for done in 0.. {
        let left = pace.playouts_left(done, search.tree.nodes.len());
        if left == 0.0 || goal == Goal::BestMove && done % 16 == 15 && is_settled(&search.tree, left) {
            break;
        }
        // To score every move, a third of the playouts go to each in turn.
        search.simulate(if goal == Goal::EveryMove && done % 3 == 2 { in_rotation.next() } else { None });
    }
}

/// Whether more playouts would be wasted: the favourite wins for sure, or the runner-up could not
/// catch it even with most of those that are left.
fn is_settled(tree: &Tree, playouts_left: f32) -> bool {
    let moves = tree.children(Tree::ROOT);
    let Some(best) = moves.iter().max_by(|a, b| a.own.count.total_cmp(&b.own.count)) else { return true };
    let others = moves.iter().filter(|other| other.cell != best.cell);
    let Some(runner_up) = others.map(|other| other.own.count).reduce(f32::max) else {
        return best.own.count > 200.0;
    };
    best.own.count - runner_up > 0.7 * playouts_left || best.value() > DECIDED.0 && best.own.count > DECIDED.1
}

/// The most visited move comes first. No other is given a higher score, which with fewer visits
/// would be noise.
fn ranked<const W: usize>(searches: &[Search<W>]) -> Vec<Ranked<Move>> {
    let tree = &searches[0].tree;
    let mut moves: Vec<Node> = tree.children(Tree::ROOT).to_vec();
    for other in &searches[1..] {
        for (total, part) in moves.iter_mut().zip(other.tree.children(Tree::ROOT)) {
            total.own.merge(part.own);
            total.rave.merge(part.rave);
        }
    }
    // The hope that gets a pass its trial is no reason to choose it while something is open.
    for pass in moves.iter_mut().filter(|node| usize::from(node.cell) == PASS && node.handicap > 0.0) {
        pass.rave.sum = pass.own.sum;
    }
    // Visits decide. The other terms matter only after a very short search.
    let standing = |node: &Node| node.own.count + 4.0 * (node.value() + node.prior) - 200.0 * node.handicap;
    moves.sort_by(|a, b| standing(b).total_cmp(&standing(a)));
    let ceiling = moves[0].value();
    let as_move = |cell| if cell == PASS { Move::Pass } else { Move::Play(Goban::<W>::SIZE.point(cell)) };
    let mut ranked: Vec<_> = moves
        .iter()
        .map(|node| {
            let chosen = as_move(usize::from(node.cell));
            let line = [chosen].into_iter().chain(tree.line_below(node).into_iter().map(as_move)).collect();
            Ranked { chosen, score: super::as_score(node.value().min(ceiling)), exact: false, line }
        })
        .collect();
    ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
    ranked
}
