//! The search tree: what is known of each move, and which move to try next.

use std::ops::Range;

use super::goban::PASS;
use super::value::Value;

/// The weight of the PUCT term: a bonus for likely moves that have had few visits.
const EXPLORATION: f32 = 1.2;
/// First-play urgency: a move with no visits is taken to be this much worse than its parent, once all the
/// likely moves have been tried.
const FIRST_PLAY_REDUCTION: f32 = 0.25;
/// What a visit counts for until its evaluation is back, which sends other threads down other lines.
const VIRTUAL_LOSS: f32 = 1.0;
/// The prior of a pass, late in the game. The network knows only stones.
pub(super) const PASS_PRIOR: f32 = 0.1;

/// A move, and the position after it. Its sums are for the side that makes the move.
#[derive(Clone, Debug)]
pub(super) struct Node {
    pub cell: u16,
    child_count: u8,
    /// The visits whose evaluations are under way.
    pending: u8,
    first_child: u32,
    pub prior: f32,
    /// How much better than the others the move must prove before it is preferred.
    pub penalty: f32,
    pub visits: u32,
    utility_sum: f32,
    value_sum: Value,
}

impl Node {
    pub(super) fn new(cell: usize, prior: f32) -> Node {
        Node {
            cell: cell as u16,
            child_count: 0,
            pending: 0,
            first_child: 0,
            prior,
            penalty: 0.0,
            visits: 0,
            utility_sum: 0.0,
            value_sum: Value::default(),
        }
    }

    pub(super) fn cell(&self) -> usize {
        usize::from(self.cell)
    }

    /// The mean, or 0 before the first visit.
    pub(super) fn utility(&self) -> f32 {
        self.utility_sum / self.visits.max(1) as f32
    }

    pub(super) fn value(&self) -> Value {
        self.value_sum * (1.0 / self.visits.max(1) as f32)
    }
}

/// Nodes in one allocation of a fixed size. The root is the first, its children follow, and siblings are
/// adjacent.
pub(super) struct Tree {
    nodes: Vec<Node>,
    capacity: usize,
    /// The root may have more children than a node can count.
    root_moves: usize,
}

impl Tree {
    const ROOT: usize = 0;

    /// `utility` and `value` are the root's own evaluation, for its side to move.
    pub(super) fn new(moves: Vec<Node>, utility: f32, value: Value, capacity: usize) -> Tree {
        let root_moves = moves.len();
        let mut nodes = Vec::with_capacity(capacity.max(1 + root_moves));
        nodes.push(Node { visits: 1, utility_sum: -utility, value_sum: -value, ..Node::new(PASS, 1.0) });
        nodes.extend(moves);
        Tree { nodes, capacity, root_moves }
    }

    pub(super) fn root_moves(&self) -> &[Node] {
        &self.nodes[self.children(Tree::ROOT)]
    }

    /// Returns the mean value for the side to move at the root.
    pub(super) fn value(&self) -> Value {
        -self.nodes[Tree::ROOT].value()
    }

    pub(super) fn cell(&self, node: usize) -> usize {
        self.nodes[node].cell()
    }

    fn children(&self, parent: usize) -> Range<usize> {
        if parent == Tree::ROOT {
            return 1..1 + self.root_moves;
        }
        let Node { first_child, child_count, .. } = self.nodes[parent];
        first_child as usize..first_child as usize + usize::from(child_count)
    }

    /// The nodes from a move of the root down to a leaf, each with one more visit pending. `forced` is the
    /// place of that move among the root's.
    pub(super) fn select_path(&mut self, forced: Option<usize>) -> Vec<usize> {
        let mut path = Vec::new();
        let mut next = forced.map(|place| 1 + place).or_else(|| self.select_child(Tree::ROOT));
        while let Some(node) = next {
            path.push(node);
            self.nodes[node].pending += 1;
            next = self.select_child(node);
        }
        path
    }

    /// PUCT: the child with the best mean utility, after a bonus that follows its prior.
    fn select_child(&self, parent: usize) -> Option<usize> {
        let children = &self.nodes[self.children(parent)];
        let tried: f32 = children.iter().filter(|child| child.visits > 0).map(|child| child.prior).sum();
        let untried_utility = -self.nodes[parent].utility() - FIRST_PLAY_REDUCTION * tried.sqrt();
        let exploration = EXPLORATION * (self.nodes[parent].visits as f32).sqrt();

        let urgency = |child: &Node| {
            let pending = f32::from(child.pending);
            let trials = child.visits as f32 + pending;
            let utility = if child.visits == 0 { untried_utility } else { child.utility() };
            let virtual_loss = VIRTUAL_LOSS * pending / (1.0 + trials);
            utility - virtual_loss - child.penalty + exploration * child.prior / (1.0 + trials)
        };
        let best = children.iter().map(urgency).enumerate().max_by(|(_, a), (_, b)| a.total_cmp(b));
        best.map(|(place, _)| self.children(parent).start + place)
    }

    /// Gives a leaf up to 255 children, unless the tree is full or another thread was first.
    pub(super) fn expand(&mut self, leaf: usize, children: Vec<Node>) {
        if self.nodes[leaf].child_count == 0 && self.nodes.len() + children.len() <= self.capacity {
            self.nodes[leaf].first_child = self.nodes.len() as u32;
            self.nodes[leaf].child_count = children.len() as u8;
            self.nodes.extend(children);
        }
    }

    /// Credits an evaluation, given for the side to move at the root, to a path from `select_path`.
    pub(super) fn backpropagate(&mut self, path: &[usize], utility: f32, value: Value) {
        let mut sign = -1.0;
        for &index in [Tree::ROOT].iter().chain(path) {
            let node = &mut self.nodes[index];
            node.pending -= u8::from(index != Tree::ROOT);
            node.visits += 1;
            node.utility_sum += sign * utility;
            node.value_sum = node.value_sum + value * sign;
            sign = -sign;
        }
    }

    /// The cells of the most visited line of play, beginning with the root's move at `place`.
    pub(super) fn principal_variation(&self, place: usize) -> impl Iterator<Item = usize> {
        let most_visited_child = |&parent: &usize| {
            let visited = self.children(parent).filter(|&child| self.nodes[child].visits > 0);
            visited.max_by_key(|&child| self.nodes[child].visits)
        };
        std::iter::successors(Some(1 + place), most_visited_child).map(|node| self.cell(node))
    }
}
