//! What a level, a deadline or a count of nodes allows a search.

use std::time::{Duration, Instant};

use super::root::NodeLimit;
use super::score::Score;
use crate::engine::{Budget, Effort, Goal, TOP_LEVEL};

/// Each level's nodes, and its evaluation noise.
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

pub(super) struct Limits {
    pub budget: Budget,
    pub nodes: NodeLimit,
    /// The nodes for which the transposition table is sized.
    pub expected_nodes: u64,
    /// The most that is added at random to the score of a move at the root.
    pub noise: Score,
}

impl Limits {
    pub(super) fn new(budget: &Budget, candidates: usize) -> Limits {
        let mut limits = match budget.effort {
            Effort::Level(level) => Limits::of_level(budget, level),
            Effort::Until(deadline) => Limits::until(budget, deadline),
            Effort::Nodes(nodes) => Limits::of_nodes(budget, nodes),
        };
        if candidates == 1 && budget.goal == Goal::BestMove {
            limits.nodes.soft = limits.nodes.soft.min(FORCED_MOVE_NODES);
            limits.nodes.hard = limits.nodes.hard.min(NodeLimit::soft(FORCED_MOVE_NODES).hard);
            limits.expected_nodes = limits.expected_nodes.min(FORCED_MOVE_NODES);
        }
        limits
    }

    fn of_level(budget: &Budget, level: u8) -> Limits {
        let (nodes, noise) = LEVELS[usize::from(level.clamp(1, TOP_LEVEL)) - 1];
        let noise = if budget.variety.is_some() { noise.max(NEAR_EQUAL) } else { noise };
        Limits { budget: budget.clone(), nodes: NodeLimit::soft(nodes), expected_nodes: 2 * nodes, noise }
    }

    fn of_nodes(budget: &Budget, nodes: u64) -> Limits {
        let limit = NodeLimit { soft: nodes, hard: nodes };
        Limits { budget: budget.clone(), nodes: limit, expected_nodes: nodes, noise: 0 }
    }

    fn until(budget: &Budget, deadline: Instant) -> Limits {
        let time = deadline.saturating_duration_since(Instant::now());
        let time_to_free_table = (time / 400).min(Duration::from_millis(2));
        Limits {
            budget: Budget { effort: Effort::Until(deadline - time_to_free_table), ..budget.clone() },
            nodes: NodeLimit::soft(u64::MAX),
            expected_nodes: time.as_millis().min(60_000) as u64 * NODES_PER_MILLISECOND,
            noise: 0,
        }
    }
}
