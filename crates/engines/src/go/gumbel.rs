//! A short search that improves on the policy, for the network to learn from.
//!
//! The method is that of Danihelka and others, "Policy improvement by planning with Gumbel" (2022). A few
//! moves are drawn by their priors, and sequential halving finds the best of them.

use outflank_rules::game::rng::Rng;

use super::evaluation::softmax;
use super::ranking::MIN_PRIOR;
use super::search::Search;
use super::tree::Node;

/// The moves that are drawn are halved this many times, which leaves one.
const HALVINGS: u32 = 3;
/// What a utility of 1 adds to the logarithm of a move's odds.
const UTILITY_WEIGHT: f32 = 8.0;
/// How much of its noise a move keeps when one is chosen. All of it would draw the move by the improved policy,
/// which plays so loosely that the result of a game says little of its positions.
const NOISE_IN_THE_CHOICE: f32 = 0.4;

/// Spends about so many `visits`. Returns the place of the move to play, and each move's improved probability.
pub(super) fn improve(search: &Search, visits: u32, rng: &mut Rng) -> (usize, Vec<f32>) {
    let gumbel = |_| -(-rng.unit().max(f64::MIN_POSITIVE).ln()).ln() as f32;
    let noise: Vec<f32> = (0..search.root.moves.len()).map(gumbel).collect();
    let mut contenders: Vec<usize> = (0..noise.len()).collect();
    let keep_best = |contenders: &mut Vec<usize>, count: usize| {
        let logits = improved_logits(search);
        contenders.sort_by(|&a, &b| (logits[b] + noise[b]).total_cmp(&(logits[a] + noise[a])));
        contenders.truncate(count);
    };

    for halving in (1..=HALVINGS).rev() {
        keep_best(&mut contenders, 1 << halving);
        for &place in &contenders {
            for _ in 0..((visits / HALVINGS) >> halving).max(1) {
                search.visit(Some(place), rng);
            }
        }
    }

    let logits = improved_logits(search);
    let findings = search.findings();
    let visited = (0..noise.len()).filter(|&place| findings.tree.root_moves()[place].visits > 0);
    let standing = |place: usize| logits[place] + NOISE_IN_THE_CHOICE * noise[place];
    let chosen =
        visited.max_by(|&a, &b| standing(a).total_cmp(&standing(b))).expect("a contender was visited");
    (chosen, softmax(logits.into_iter()))
}

/// The logarithm of each move's prior, raised by what the visits have shown it to gain on a typical move.
fn improved_logits(search: &Search) -> Vec<f32> {
    let findings = search.findings();
    let moves = findings.tree.root_moves();
    let visited = || moves.iter().filter(|node| node.visits > 0);
    let weighted_utility: f32 = visited().map(|node| node.prior * search.utility.of(node.value)).sum();
    let typical = weighted_utility / visited().map(|node| node.prior).sum::<f32>().max(MIN_PRIOR);

    let logit = |node: &Node| {
        // A mean of few visits is largely noise, so it is believed only in part.
        let belief = node.visits as f32 / (node.visits + 1) as f32;
        let gain = belief * (search.utility.of(node.value) - typical) - node.penalty;
        node.prior.max(MIN_PRIOR).ln() + UTILITY_WEIGHT * gain
    };
    moves.iter().map(logit).collect()
}
