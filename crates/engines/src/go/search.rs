//! Monte Carlo tree search, guided by the network. Several threads may grow one tree.

use outflank_rules::game::BySide;
use outflank_rules::game::rng::Rng;
use outflank_rules::go::confirmation::Marks;
use outflank_rules::go::position::Stage;
use outflank_rules::go::{Counting, Go, Score};
use parking_lot::{Mutex, MutexGuard};

use super::Player;
use super::bias::Bias;
use super::evaluation::Evaluation;
use super::goban::{Goban, PASS};
use super::ownership::Ownership;
use super::root::Root;
use super::second_opinion::SecondOpinion;
use super::tree::{Node, PASS_PRIOR, Tree};
use super::tuning::from_hundredths;
use super::value::{Reckoning, Utility, Value};
use super::wariness::with_wariness;

/// Below the root, only this many of the likeliest moves are kept.
pub(super) const MAX_CHILDREN: usize = 24;

/// A search of one position.
pub(super) struct Search<'a> {
    game: &'a Go,
    player: Player<'a>,
    pub root: Root,
    /// The utility for the root's mover.
    pub utility: Utility,
    /// What playouts said of the root before the first visit.
    first_playouts: SecondOpinion,
    /// It is locked only to walk it, which is far quicker than an evaluation.
    findings: Mutex<Findings>,
}

/// What the visits have found.
pub(super) struct Findings {
    pub tree: Tree,
    /// The mean over the positions that were evaluated, and their number.
    pub ownership: Ownership,
    evaluations: u32,
    bias: Bias,
}

/// A finished search, which the next one of the same game may go on from.
pub(super) struct KeptSearch {
    goban: Goban,
    reckoning: Reckoning,
    will_mark_dead_stones: bool,
    findings: Findings,
}

impl<'a> Search<'a> {
    pub(super) fn new(game: &'a Go, player: Player<'a>, root: Root, max_nodes: usize) -> Self {
        let player = Player { tuning: player.tuning.for_views(root.evaluation.views.len()), ..player };
        let bias = Bias::measure(&root.goban, &root.evaluation, player);
        let first_playouts = SecondOpinion::at_root(&root.goban, &root.evaluation, &player.tuning);
        let value = root.value(&bias, first_playouts);
        let utility = Utility::around(value, root.goban.size.lines(), &player.tuning);
        let moves = with_wariness(root.moves.clone(), root.goban.size, &player.tuning);
        let tree = Tree::new(moves, value, max_nodes);
        let findings = Findings { tree, ownership: root.evaluation.ownership.clone(), evaluations: 1, bias };
        Search { game, player, root, utility, first_playouts, findings: Mutex::new(findings) }
    }

    /// Goes on from an earlier search, if this position is its root or follows it by a move or two.
    pub(super) fn resume(&mut self, kept: KeptSearch) {
        let [last, before_last, ..] = self.root.goban.recent;
        let lines: [&[usize]; 3] = [&[], &[last], &[before_last, last]];
        let Some(line) = lines.into_iter().find(|line| self.follows(&kept, line)) else { return };

        let findings = self.findings.get_mut();
        findings.tree.inherit(kept.findings.tree, line);
        if line.is_empty() {
            (findings.ownership, findings.evaluations) = (kept.findings.ownership, kept.findings.evaluations);
        }
    }

    /// Whether `line` leads from the kept search's root to this one, under the same terms.
    fn follows(&self, kept: &KeptSearch, line: &[usize]) -> bool {
        let mut goban = kept.goban.clone();
        let mut reckoning = kept.reckoning;
        for &cell in line {
            if cell != PASS && !(goban.is_vacant(cell) && goban.is_legal(cell)) {
                return false;
            }
            goban.play_unchecked(cell);
            reckoning = reckoning.after(cell);
        }
        let here = &self.root.goban;
        (goban.board(), goban.turn, goban.recent) == (here.board(), here.turn, here.recent)
            && reckoning == self.root.reckoning
            && kept.will_mark_dead_stones == self.game.will_mark_dead_stones()
    }

    pub(super) fn keep(self) -> KeptSearch {
        KeptSearch {
            goban: self.root.goban,
            reckoning: self.root.reckoning,
            will_mark_dead_stones: self.game.will_mark_dead_stones(),
            findings: self.findings.into_inner(),
        }
    }

    pub(super) fn findings(&self) -> MutexGuard<'_, Findings> {
        self.findings.lock()
    }

    /// One visit: selection, evaluation, expansion and backpropagation. It begins with the root's move at
    /// the `forced` place, if there is one. Returns the length of its line.
    pub(super) fn visit(&self, forced: Option<usize>, rng: &mut Rng) -> usize {
        let mut findings = self.findings();
        let path = findings.tree.select_path(forced, self.utility, &self.player.tuning);
        let line: Vec<usize> = path.iter().map(|&node| findings.tree.cell(node)).collect();
        let (in_tree, along_line) = findings.tree.second_opinions(&path);
        drop(findings);

        let (goban, reckoning) = self.after(&line);
        let has_stopped = self.stops_play(&line);
        if has_stopped && !self.game.will_mark_dead_stones() {
            let value =
                Value::certain(reckoning.final_lead(area_lead_as_it_stands(&goban)), goban.size.area());
            self.findings().tree.backpropagate(&path, value, 0.0);
            return line.len();
        }

        // Where play has stopped, either side may dispute the marks, so the value is that of playing on.
        let lead = if has_stopped { Reckoning::final_lead } else { Reckoning::lead };
        let (evaluation, area_lead) = self.evaluate(&goban, rng);
        let playout = SecondOpinion::of_visit(&goban, &evaluation, &self.player.tuning, rng);
        let playout_points =
            self.first_playouts.along(in_tree, along_line.into_iter().chain([playout]), &self.player.tuning);
        let lead = lead(reckoning, area_lead + playout_points);
        let value = Value::expected(lead, evaluation.spread, goban.size.area());
        let children = if has_stopped { Vec::new() } else { self.children(&goban, &evaluation) };

        let findings = &mut *self.findings();
        if let Some(before) = findings.tree.first_impression_before(&path) {
            findings.bias.observe(value.lead - before.lead, evaluation.spread);
        }
        findings.tree.expand(path[path.len() - 1], children);
        findings.tree.backpropagate(&path, value, playout.points);
        findings.evaluations += 1;
        findings.ownership.blend(&evaluation.ownership, 1.0 / findings.evaluations as f32);
        line.len()
    }

    /// The network's value for the root's mover, were it to let the other side move first.
    pub(super) fn value_without_moving(&self, rng: &mut Rng) -> Value {
        let (goban, reckoning) = self.after(&[PASS]);
        let (evaluation, area_lead) = self.evaluate(&goban, rng);
        let lead = reckoning.lead(area_lead - self.first_playouts.points);
        -Value::expected(lead, evaluation.spread, goban.size.area())
    }

    fn after(&self, line: &[usize]) -> (Goban, Reckoning) {
        let mut goban = self.root.goban.clone();
        line.iter().for_each(|&cell| goban.play_unchecked(cell));
        (goban, line.iter().fold(self.root.reckoning, |reckoning, &cell| reckoning.after(cell)))
    }

    /// The network's opinion, and the lead in area of the side to move, without its bias.
    fn evaluate(&self, goban: &Goban, rng: &mut Rng) -> (Evaluation, f32) {
        let lens = self.findings().bias.lens(goban.turn, rng);
        let evaluation = Evaluation::new(self.player.network, goban, [lens.symmetry]);
        let area_lead = evaluation.area_lead - lens.excess;
        (evaluation, area_lead)
    }

    /// Whether a line from the root ends in a second pass.
    fn stops_play(&self, line: &[usize]) -> bool {
        match line {
            [PASS] => matches!(self.game.stage, Stage::Playing { after_pass: true, .. }),
            _ => line.ends_with(&[PASS, PASS]),
        }
    }

    fn children(&self, goban: &Goban, evaluation: &Evaluation) -> Vec<Node> {
        let mut cells: Vec<_> = goban.playable().collect();
        let logits = &evaluation.policy_logits;
        let likeliest_first = |&a: &usize, &b: &usize| logits[b].total_cmp(&logits[a]).then(a.cmp(&b));
        if cells.len() > MAX_CHILDREN {
            cells.select_nth_unstable_by(MAX_CHILDREN, likeliest_first);
            cells.truncate(MAX_CHILDREN);
        }
        cells.sort_unstable_by(likeliest_first);

        let priors = evaluation.policy(&cells, from_hundredths(self.player.tuning.policy_sharpness));
        let mut children: Vec<_> =
            cells.iter().zip(priors).map(|(&cell, prior)| Node::new(cell, prior)).collect();
        if self.root.endgame.is_late || children.len() < MAX_CHILDREN / 2 {
            children.push(Node::new(PASS, PASS_PRIOR));
        }
        with_wariness(children, goban.size, &self.player.tuning)
    }
}

/// The mover's lead in area, with every stone taken for alive.
fn area_lead_as_it_stands(goban: &Goban) -> f32 {
    let score = Score::new(Counting::Area, &goban.board(), &Marks::default(), BySide::default(), 0.0);
    score.lead(goban.turn) as f32
}
