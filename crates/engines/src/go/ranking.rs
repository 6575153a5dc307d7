//! What a finished search says of the root's moves.

use outflank_compute::math;
use outflank_rules::game::rng::Rng;
use outflank_rules::go::Move;

use super::goban::PASS;
use super::search::Search;
use super::tree::{Node, Tree};
use super::value::{Value, as_points, as_score};
use crate::engine::{Goal, Ranked, Ranking, Visits};

/// What a prior is taken to be at least, where its logarithm is wanted.
pub(super) const MIN_PRIOR: f32 = 1e-6;
/// A move's surprise is natural up to the first of these, and absurd from the second.
const NATURAL: f32 = 1.5;
const ABSURD: f32 = 6.0;

/// `depth` is the length of the search's longest line, and `focus` the place of a move that is to be judged.
pub(super) fn rank(search: &Search, goal: Goal, depth: u32, focus: Option<usize>) -> Ranking<Move> {
    let moves = rank_root_moves(search, goal, focus);
    let findings = search.findings();
    let tree = &findings.tree;
    let surprise = focus.map_or(0.0, |place| surprise(&tree.root_moves()[place], tree));
    let ownership = findings.ownership.by_point(search.root.goban.size);
    Ranking {
        moves,
        depth,
        nodes: tree.visits().max(1).into(),
        noise: noise(search.root.evaluation.spread, tree.visits(), surprise),
        ownership: Some(ownership.into_iter().map(as_score).collect()),
    }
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

/// The best move comes first. No other is given a better value, which with fewer visits would be noise.
///
/// Nothing is known in favour of a move that had no visit. Where it must have a score, such a move is
/// given that of not moving at all, or that of the worst visited move if it is lower. Otherwise it is left out.
fn rank_root_moves(search: &Search, goal: Goal, focus: Option<usize>) -> Vec<Ranked<Move>> {
    let has_unvisited = search.findings().tree.root_moves().iter().any(|node| node.visits == 0);
    let without_moving = (goal != Goal::BestMove && focus.is_none() && has_unvisited)
        .then(|| search.value_without_moving(&mut Rng::new(0)));

    let findings = search.findings();
    let tree = &findings.tree;
    let moves = tree.root_moves();
    let lower = |a: Value, b: Value| Value { score: a.score.min(b.score), lead: a.lead.min(b.lead) };
    let visited = moves.iter().filter(|node| node.visits > 0).map(|node| node.value);
    let worst = visited.reduce(lower).unwrap_or(tree.value());
    let value_or = |node: &Node, unvisited: Value| if node.visits == 0 { unvisited } else { node.value };

    // Visits decide (the "robust child"), and the other terms matter only after a short search.
    let key = |node: &Node| {
        node.visits as f32 + 4.0 * (search.utility.of(value_or(node, worst)) + node.prior)
            - 20.0 * node.penalty
    };
    let mut places: Vec<usize> = (0..moves.len()).collect();
    places.sort_by(|&a, &b| key(&moves[b]).total_cmp(&key(&moves[a])));
    if let Goal::Top(count) = goal {
        places.truncate(count.get());
    }
    let best = value_or(&moves[places[0]], tree.value());

    let size = search.root.goban.size;
    let as_move = |cell| if cell == PASS { Move::Pass } else { Move::Play(size.point(cell)) };
    let mut ranked = Vec::new();
    for (rank, &place) in places.iter().enumerate() {
        let expected = match (&moves[place], without_moving) {
            _ if rank == 0 => best,
            (node, _) if node.visits > 0 => lower(node.value, best),
            (_, Some(without_moving)) => lower(lower(worst, without_moving), best),
            // A move that is being judged is not blamed for the search's lack of time.
            _ if focus == Some(place) => lower(worst, best),
            _ => continue,
        };
        let line: Vec<Move> = tree.principal_variation(place).map(as_move).collect();
        ranked.push(Ranked {
            points: Some(as_points(expected.lead)),
            visits: Some(Visits { count: moves[place].visits, prior: moves[place].prior }),
            ..Ranked::new(line, as_score(expected.score))
        });
    }
    ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
    ranked
}
