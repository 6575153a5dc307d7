//! The search tree: what is known of each move, and which move to try next.

use std::ops::Range;

use super::goban::PASS;
use super::second_opinion::SecondOpinion;
use super::tuning::{Tuning, from_hundredths};
use super::value::{Utility, Value};

/// What a visit counts for until its evaluation is back, which sends other threads down other lines.
const VIRTUAL_LOSS: f32 = 1.0;
/// The prior of a pass, late in the game. The network knows only stones.
pub(super) const PASS_PRIOR: f32 = 0.1;

/// A move, and the position after it. Its value is for the side that makes the move.
#[derive(Clone, Debug)]
pub(super) struct Node {
    cell: u16,
    child_count: u16,
    first_child: u32,
    pub prior: f32,
    /// How much better than the others the move must prove before it is preferred.
    pub penalty: f32,
    pub visits: u32,
    /// The visits whose evaluations are under way.
    pending: u32,
    /// The means over its visits: of the value, and of the points that their playouts would add to the lead.
    pub value: Value,
    playout_points: f32,
}

impl Node {
    pub(super) fn new(cell: usize, prior: f32) -> Node {
        Node {
            cell: cell as u16,
            child_count: 0,
            first_child: 0,
            prior,
            penalty: 0.0,
            visits: 0,
            pending: 0,
            value: Value::default(),
            playout_points: 0.0,
        }
    }

    pub(super) fn cell(&self) -> usize {
        usize::from(self.cell)
    }

    /// For the side to move after it.
    fn second_opinion(&self) -> SecondOpinion {
        SecondOpinion { points: -self.playout_points, playouts: self.visits }
    }

    fn children(&self) -> Range<usize> {
        self.first_child as usize..self.first_child as usize + usize::from(self.child_count)
    }
}

/// Nodes in one allocation of a fixed size. The root is the first, its children follow, and siblings are
/// adjacent.
pub(super) struct Tree {
    nodes: Vec<Node>,
    capacity: usize,
}

impl Tree {
    const ROOT: usize = 0;

    /// `value` is the root's own evaluation, for its side to move.
    pub(super) fn new(moves: Vec<Node>, value: Value, capacity: usize) -> Tree {
        let capacity = capacity.max(1 + moves.len());
        let mut tree = Tree { nodes: Vec::with_capacity(capacity), capacity };
        tree.nodes.push(Node { visits: 1, value: -value, ..Node::new(PASS, 1.0) });
        tree.expand(Tree::ROOT, moves);
        tree
    }

    /// Takes over what an `earlier` tree knows of this one's moves. `line` leads from that root to this one.
    pub(super) fn inherit(&mut self, earlier: Tree, line: &[usize]) {
        let cells = |tree: &Tree| tree.root_moves().iter().map(Node::cell).collect::<Vec<_>>();
        if line.is_empty() && cells(self) == cells(&earlier) {
            *self = earlier;
            return;
        }
        let Some(old_root) = line.iter().try_fold(Tree::ROOT, |node, &cell| earlier.child(node, cell)) else {
            return;
        };

        // Each pair is a node of this tree, and the one of the earlier tree whose subtree it is to have.
        let counterpart = |new: usize| Some((new, earlier.child(old_root, self.nodes[new].cell())?));
        let mut uncopied: Vec<_> = self.nodes[Tree::ROOT].children().filter_map(counterpart).collect();
        for &(new, old) in &uncopied {
            let Node { visits, value, playout_points, .. } = earlier.nodes[old];
            self.nodes[new] = Node { visits, value, playout_points, ..self.nodes[new] };
            self.credit(Tree::ROOT, -value, -playout_points, visits);
        }
        while let Some((new, old)) = uncopied.pop() {
            let old_children = earlier.nodes[old].children();
            let childless = |node: &Node| Node { child_count: 0, ..node.clone() };
            self.expand(new, earlier.nodes[old_children.clone()].iter().map(childless).collect());
            let pairs = self.nodes[new].children().zip(old_children);
            uncopied.extend(pairs.filter(|&(_, old)| earlier.nodes[old].child_count > 0));
        }
    }

    fn child(&self, parent: usize, cell: usize) -> Option<usize> {
        self.nodes[parent].children().find(|&child| self.nodes[child].cell() == cell)
    }

    pub(super) fn root_moves(&self) -> &[Node] {
        &self.nodes[self.nodes[Tree::ROOT].children()]
    }

    /// The visits of all of the root's moves.
    pub(super) fn visits(&self) -> u32 {
        self.nodes[Tree::ROOT].visits - 1
    }

    /// Returns the mean value for the side to move at the root.
    pub(super) fn value(&self) -> Value {
        -self.nodes[Tree::ROOT].value
    }

    pub(super) fn cell(&self, node: usize) -> usize {
        self.nodes[node].cell()
    }

    /// The nodes from a move of the root down to a leaf, each with one more visit pending. `forced` is the
    /// place of that move among the root's, and `utility` is that of the root's mover.
    pub(super) fn select_path(
        &mut self,
        forced: Option<usize>,
        mut utility: Utility,
        tuning: &Tuning,
    ) -> Vec<usize> {
        let mut path = Vec::new();
        let mut next =
            forced.map(|place| 1 + place).or_else(|| self.select_child(Tree::ROOT, utility, tuning));
        while let Some(node) = next {
            path.push(node);
            self.nodes[node].pending += 1;
            utility = utility.for_other_side();
            next = self.select_child(node, utility, tuning);
        }
        path
    }

    /// PUCT: the child with the best utility for its mover, after a bonus that follows its prior.
    fn select_child(&self, parent: usize, utility: Utility, tuning: &Tuning) -> Option<usize> {
        let parent = &self.nodes[parent];
        let children = &self.nodes[parent.children()];
        let tried: f32 = children.iter().filter(|child| child.visits > 0).map(|child| child.prior).sum();
        let untried_utility =
            utility.of(-parent.value) - from_hundredths(tuning.first_play_reduction) * tried.sqrt();
        let exploration = from_hundredths(tuning.exploration) * (parent.visits as f32).sqrt();

        let urgency = |child: &Node| {
            let trials = (child.visits + child.pending) as f32;
            let mean = if child.visits == 0 { untried_utility } else { utility.of(child.value) };
            let bonus = exploration * child.prior - VIRTUAL_LOSS * child.pending as f32;
            mean - child.penalty + bonus / (1.0 + trials)
        };
        let best = children.iter().map(urgency).enumerate().max_by(|(_, a), (_, b)| a.total_cmp(b));
        best.map(|(place, _)| parent.children().start + place)
    }

    /// The value of the position before the end of a path, for the side that moved into it, if that is still the
    /// network's own. The path then ends in the first move to be tried there, which is the likeliest.
    pub(super) fn first_impression_before(&self, path: &[usize]) -> Option<Value> {
        let &[parent, _] = path.last_chunk()?;
        (self.nodes[parent].visits == 1).then_some(self.nodes[parent].value)
    }

    /// What the playouts so far say of the root, and of each position of a path before its last.
    pub(super) fn second_opinions(&self, path: &[usize]) -> (SecondOpinion, Vec<SecondOpinion>) {
        let before_leaf = path[..path.len() - 1].iter().map(|&node| self.nodes[node].second_opinion());
        (self.nodes[Tree::ROOT].second_opinion(), before_leaf.collect())
    }

    /// Gives a leaf its children, unless the tree is full or another thread was first.
    pub(super) fn expand(&mut self, leaf: usize, children: Vec<Node>) {
        if self.nodes[leaf].child_count == 0 && self.nodes.len() + children.len() <= self.capacity {
            self.nodes[leaf].first_child = self.nodes.len() as u32;
            self.nodes[leaf].child_count = children.len() as u16;
            self.nodes.extend(children);
        }
    }

    /// Credits an evaluation and a playout, given for the side to move at the leaf, to a path from `select_path`.
    pub(super) fn backpropagate(&mut self, path: &[usize], mut value: Value, mut playout_points: f32) {
        for &node in path.iter().rev() {
            (value, playout_points) = (-value, -playout_points);
            self.nodes[node].pending -= 1;
            self.credit(node, value, playout_points, 1);
        }
        self.credit(Tree::ROOT, -value, -playout_points, 1);
    }

    /// Adds some visits with these means to a node.
    fn credit(&mut self, node: usize, value: Value, playout_points: f32, visits: u32) {
        let node = &mut self.nodes[node];
        node.visits += visits;
        let share = visits as f32 / node.visits as f32;
        node.value = node.value + (value + -node.value) * share;
        node.playout_points += (playout_points - node.playout_points) * share;
    }

    /// The cells of the most visited line of play, beginning with the root's move at `place`.
    pub(super) fn principal_variation(&self, place: usize) -> impl Iterator<Item = usize> {
        let most_visited_child = |&parent: &usize| {
            let visited = self.nodes[parent].children().filter(|&child| self.nodes[child].visits > 0);
            visited.max_by_key(|&child| self.nodes[child].visits)
        };
        std::iter::successors(Some(1 + place), most_visited_child).map(|node| self.cell(node))
    }
}
