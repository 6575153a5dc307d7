//! Monte Carlo tree search, guided by the network. Several threads may grow one tree.

use outflank_rules::game::rng::Rng;
use outflank_rules::game::{BySide, Side};
use outflank_rules::go::board::Board;
use outflank_rules::go::confirmation::Marks;
use outflank_rules::go::position::Stage;
use outflank_rules::go::{Counting, Go, Score};
use parking_lot::{Mutex, MutexGuard};

use super::evaluation::{Evaluation, SYMMETRIES};
use super::goban::{Goban, PASS};
use super::network::Network;
use super::ownership::Ownership;
use super::root::Root;
use super::tree::{Node, PASS_PRIOR, Tree};
use super::value::{Utility, Value, lead_correction};

/// Below the root, only this many of the likeliest moves are kept.
pub(super) const MAX_CHILDREN: usize = 24;
/// The weight of a playout in a position's value on 9x9, beside the network's. On the larger boards, a
/// playout's noise costs more than its knowledge gains.
const PLAYOUT_SHARE: f32 = 0.4;
/// The playouts that stand in for the confirmation phase, once two passes have stopped play.
const COUNTING_PLAYOUTS: usize = 2;

/// A search of one position.
pub(super) struct Search<'a, const W: usize> {
    game: &'a Go,
    network: &'a Network,
    goban: Goban<W>,
    utility: Utility,
    /// The scale of the network's doubt about the lead at the root.
    pub spread: f32,
    /// Whether every position of the tree offers a pass.
    is_late: bool,
    /// It is locked only to walk it, which is far quicker than an evaluation.
    tree: Mutex<Tree>,
}

impl<'a, const W: usize> Search<'a, W> {
    pub(super) fn new(game: &'a Go, network: &'a Network, root: Root<W>, max_nodes: usize) -> Self {
        let size = Goban::<W>::SIZE;
        let utility = Utility::around(root.value, size.lines());
        let tree = Tree::new(root.moves, utility.of(root.value), root.value, max_nodes);
        Search {
            game,
            network,
            goban: root.goban,
            utility,
            spread: root.spread,
            is_late: root.is_late,
            tree: Mutex::new(tree),
        }
    }

    pub(super) fn tree(&self) -> MutexGuard<'_, Tree> {
        self.tree.lock()
    }

    /// One visit: selection, evaluation, expansion and backpropagation. It begins with the root's move at
    /// the `forced` place, if there is one. Returns the length of its line.
    pub(super) fn visit(&self, forced: Option<usize>, rng: &mut Rng) -> usize {
        let mut tree = self.tree();
        let path = tree.select_path(forced);
        let line: Vec<usize> = path.iter().map(|&node| tree.cell(node)).collect();
        drop(tree);

        let mut goban = self.goban.clone();
        line.iter().for_each(|&cell| goban.play_unchecked(cell));
        let has_stopped = self.stops_play(&line);
        let are_stones = line.iter().map(|&cell| cell != PASS);
        let correction = lead_correction(self.game, self.goban.turn, are_stones, has_stopped);

        let (value, children) = if has_stopped {
            (self.count(&goban, correction, rng), Vec::new())
        } else {
            let evaluation = Evaluation::new(self.network, &goban, [rng.below(SYMMETRIES)].into_iter());
            (self.estimate(&goban, &evaluation, correction, rng), self.children(&goban, &evaluation))
        };

        let mut tree = self.tree();
        tree.expand(path[path.len() - 1], children);
        tree.backpropagate(&path, self.utility.of(value), value);
        line.len()
    }

    /// Whether a line from the root ends in a second pass.
    fn stops_play(&self, line: &[usize]) -> bool {
        match line {
            [PASS] => matches!(self.game.stage, Stage::Playing { after_pass: true, .. }),
            _ => line.ends_with(&[PASS, PASS]),
        }
    }

    /// A value of `side`'s, as the root's mover sees it.
    fn for_root(&self, side: Side, value: f32) -> f32 {
        if side == self.goban.turn { value } else { -value }
    }

    fn playout(&self, goban: &Goban<W>, correction: f32, rng: &mut Rng) -> Value {
        let area_lead = self.for_root(Side::Black, Ownership::new().add_playout(goban, rng) as f32);
        Value::certain(area_lead - correction, Goban::<W>::SIZE.area())
    }

    /// The value of a position in which play goes on. On 9x9 the network's is blended with a playout's, which
    /// is noisy but errs in other ways.
    fn estimate(
        &self,
        goban: &Goban<W>,
        evaluation: &Evaluation<W>,
        correction: f32,
        rng: &mut Rng,
    ) -> Value {
        let lead = self.for_root(goban.turn, evaluation.area_lead) - correction;
        let predicted = Value::expected(lead, evaluation.spread, Goban::<W>::SIZE.area());
        if Goban::<W>::SIZE.lines() > 9 {
            return predicted;
        }
        predicted * (1.0 - PLAYOUT_SHARE) + self.playout(goban, correction, rng) * PLAYOUT_SHARE
    }

    /// The value of a position in which play has stopped.
    fn count(&self, goban: &Goban<W>, correction: f32, rng: &mut Rng) -> Value {
        if !self.game.will_mark_dead_stones() {
            let area_lead = self.for_root(Side::Black, area_lead_as_it_stands(goban));
            return Value::certain(area_lead - correction, Goban::<W>::SIZE.area());
        }

        // The sides take turns to begin, so that a threat against either shows.
        let mut start = goban.clone();
        let mut sum = Value::default();
        for _ in 0..COUNTING_PLAYOUTS {
            sum = sum + self.playout(&start, correction, rng);
            start.play_unchecked(PASS);
        }
        sum * (1.0 / COUNTING_PLAYOUTS as f32)
    }

    fn children(&self, goban: &Goban<W>, evaluation: &Evaluation<W>) -> Vec<Node> {
        let vacancies = goban.vacancies().iter().map(|&cell| usize::from(cell));
        let mut cells: Vec<_> =
            vacancies.filter(|&cell| goban.is_legal(cell) && !goban.fills_eye(cell)).collect();
        let logits = &evaluation.policy_logits;
        cells.sort_unstable_by(|&a, &b| logits[b].total_cmp(&logits[a]).then(a.cmp(&b)));
        cells.truncate(MAX_CHILDREN);

        let priors = evaluation.policy(&cells);
        let mut children: Vec<_> =
            cells.iter().zip(priors).map(|(&cell, prior)| Node::new(cell, prior)).collect();
        if self.is_late || children.len() < MAX_CHILDREN / 2 {
            children.push(Node::new(PASS, PASS_PRIOR));
        }
        children
    }
}

/// Black's, with every stone taken for alive.
fn area_lead_as_it_stands<const W: usize>(goban: &Goban<W>) -> f32 {
    let size = Goban::<W>::SIZE;
    let stones =
        BySide::from_fn(|side| size.cells().iter().filter(|&cell| goban.holds(side, cell)).collect());
    let score =
        Score::new(Counting::Area, &Board { size, stones }, &Marks::default(), BySide::default(), 0.0);
    score.lead(Side::Black) as f32
}
