//! The search tree: what is known of each move, and which move to try next.

use std::ops::Range;

use super::goban::PASS;

/// The number of visits at which a move's own results weigh as much as a great many RAVE results.
const RAVE_EQUIVALENCE: f32 = 1500.0;
/// A move's prior enters its RAVE statistics as this many virtual results.
const PRIOR_VISITS: f32 = 20.0;
/// The weight of the PUCT term: a bonus for likely moves that have had few trials.
const EXPLORATION: f32 = 0.15;
/// The weight of the progressive bias, a further bonus for likely moves, and the visits over which it
/// begins to fade.
const PROGRESSIVE_BIAS: f32 = 0.2;
const BIAS_VISITS: f32 = 600.0;

/// Results from 0 for a loss to 1 for a win, for the side that makes a move.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Stats {
    pub count: f32,
    pub sum: f32,
}

impl Stats {
    pub(super) fn add(&mut self, weight: f32, result: f32) {
        self.count += weight;
        self.sum += weight * result;
    }

    pub(super) fn merge(&mut self, other: Stats) {
        self.count += other.count;
        self.sum += other.sum;
    }
}

/// A move, and the position after it.
#[derive(Clone, Debug)]
pub(super) struct Node {
    pub cell: u16,
    child_count: u16,
    first_child: u32,
    /// The playouts that began with this move.
    pub direct: Stats,
    /// All moves as first (AMAF): the playouts in which its side was the first to play on its cell.
    pub rave: Stats,
    pub prior: f32,
    /// How much better than the others the move must prove before it is preferred.
    pub penalty: f32,
}

impl Node {
    /// `prior` is the move's probability, and `relative` that over the mean of its siblings'.
    pub(super) fn new(cell: usize, prior: f32, relative: f32) -> Node {
        let mut rave = Stats::default();
        if cell == PASS {
            // A pass gets no RAVE results from other playouts, so it starts with wins, to be sure of a trial.
            rave.add(2.0, 1.0);
        } else {
            rave.add(PRIOR_VISITS, 0.2 + 0.6 * relative / (1.0 + relative));
        }

        Node {
            cell: cell as u16,
            child_count: 0,
            first_child: 0,
            direct: Stats::default(),
            rave,
            prior,
            penalty: 0.0,
        }
    }

    pub(super) fn visits(&self) -> f32 {
        self.direct.count
    }

    pub(super) fn children(&self) -> Range<usize> {
        self.first_child as usize..self.first_child as usize + usize::from(self.child_count)
    }

    /// The expected result: RAVE's at first, and the move's own as its visits grow. This is
    /// Silver's minimum-error schedule, multiplied out so that it takes one division.
    pub(super) fn value(&self) -> f32 {
        let direct_weight = 1.0 + self.rave.count * (1.0 / RAVE_EQUIVALENCE);
        (self.direct.sum * direct_weight + self.rave.sum)
            / (self.direct.count * direct_weight + self.rave.count)
    }
}

/// Nodes in one allocation of a fixed size. The root is the first, and siblings are adjacent.
pub(super) struct Tree {
    pub nodes: Vec<Node>,
    capacity: usize,
}

impl Tree {
    pub(super) const ROOT: usize = 0;

    pub(super) fn new(capacity: usize) -> Tree {
        let mut nodes = Vec::with_capacity(capacity);
        nodes.push(Node::new(PASS, 1.0, 1.0));
        Tree { nodes, capacity }
    }

    pub(super) fn has_room_for(&self, count: usize) -> bool {
        self.nodes.len() + count <= self.capacity
    }

    pub(super) fn children(&self, parent: usize) -> &[Node] {
        &self.nodes[self.nodes[parent].children()]
    }

    pub(super) fn expand(&mut self, parent: usize, children: impl IntoIterator<Item = Node>) {
        let first = self.nodes.len();
        self.nodes.extend(children);
        let count = self.nodes.len() - first;
        let parent = &mut self.nodes[parent];
        parent.first_child = first as u32;
        parent.child_count = count as u16;
    }

    /// The child to try next: the best by value, with the bonuses.
    pub(super) fn select(&self, parent: usize) -> usize {
        let visits = self.nodes[parent].visits();
        let exploration = EXPLORATION * (visits + 1.0).sqrt();
        let bias = PROGRESSIVE_BIAS * (BIAS_VISITS / (BIAS_VISITS + visits)).sqrt();

        let mut best = 0;
        let mut highest = f32::MIN;
        for (index, child) in self.children(parent).iter().enumerate() {
            let urgency = child.value() - child.penalty
                + child.prior * exploration / (1.0 + child.visits())
                + bias * child.prior.sqrt();
            if urgency > highest {
                best = index;
                highest = urgency;
            }
        }
        self.nodes[parent].children().start + best
    }

    /// The cells of the most visited line of play, beginning with `first`.
    pub(super) fn principal_variation<'a>(&'a self, first: &'a Node) -> impl Iterator<Item = usize> {
        let most_visited_child = |node: &&Node| {
            let children = self.nodes[node.children()].iter().filter(|child| child.visits() > 1.0);
            children.max_by(|a, b| a.visits().total_cmp(&b.visits()))
        };
        std::iter::successors(Some(first), most_visited_child).map(|node| usize::from(node.cell))
    }
}
