//! Monte Carlo tree search with RAVE, on one thread.

use super::endgame::Endgame;
use super::goban::{Goban, Grid, PASS};
use super::ownership::Ownership;
use super::playout::play_out;
use super::prior::Prior;
use super::tree::{Node, Tree};
use crate::game::rng::Rng;
use crate::game::{BySide, Side};
use crate::games::go::board::Board;
use crate::games::go::confirmation::Marks;
use crate::games::go::position::Stage;
use crate::games::go::{Counting, Go, Score};

/// Below the root, only this many of the likeliest moves are kept.
const MAX_CHILDREN: usize = 48;
/// The part of a result that depends on the margin, so that points matter even in a decided game.
const MARGIN_SHARE: f32 = 0.12;
/// How much less the last move of a playout counts for RAVE than the first.
const RAVE_FADE: f32 = 0.7;
/// The prior of a pass, late in the game.
const PASS_PRIOR: f32 = 0.05;

/// A search of one position.
pub(super) struct Search<'a, const W: usize> {
    game: &'a Go,
    prior: &'a Prior,
    pub root: Goban<W>,
    pub tree: Tree,
    pub ownership: Ownership<W>,
    rng: Rng,
    /// Whether every position of the tree offers a pass.
    is_late: bool,
    /// The nodes of the present playout, from the root, and all its moves.
    path: Vec<usize>,
    moves: Vec<u16>,
    /// The longest line in the tree.
    pub depth: usize,
}

impl<'a, const W: usize> Search<'a, W> {
    /// A leaf gets children after this many visits. Priors cost more on a larger board.
    const VISITS_TO_EXPAND: f32 = (2 + 2 * W) as f32;

    pub(super) fn new(game: &'a Go, turn: Side, prior: &'a Prior, max_nodes: usize, seed: u64) -> Self {
        Search {
            game,
            prior,
            root: Goban::new(game, turn),
            tree: Tree::new(max_nodes),
            ownership: Ownership::new(),
            rng: Rng::new(seed),
            is_late: false,
            path: Vec::new(),
            moves: Vec::new(),
            depth: 0,
        }
    }

    /// Runs a playout outside the tree, to learn who owns what, and returns its result for the side
    /// to move. The sides take turns to begin, so that a threat against either shows.
    pub(super) fn ownership_playout(&mut self) -> f32 {
        let mut goban = self.root.clone();
        if self.ownership.playouts() % 2 == 1 {
            goban.play_unchecked(PASS);
        }
        self.moves.clear();
        let correction = self.lead_correction(false);
        play_out(&mut goban, &mut self.rng, &mut self.moves);
        let area_lead = self.ownership.add(&goban);
        self.result(self.root.turn, area_lead as f32 - correction)
    }

    /// Gives the root these moves. Call it once ownership is known: the priors and penalties draw on it.
    pub(super) fn expand_root(&mut self, cells: &[usize]) {
        let stones = cells.iter().copied().filter(|&cell| cell != PASS);
        let endgame = Endgame::new(self.game, &self.root, &self.ownership, stones.clone().collect());
        self.is_late = endgame.is_late;

        let mut children = self.nodes_with_priors(&self.root, stones, usize::MAX);
        if cells.contains(&PASS) {
            children.push(Node::new(PASS, if self.is_late { PASS_PRIOR } else { 0.0 }, 1.0));
        }
        for child in &mut children {
            child.penalty = endgame.penalty(&self.root, usize::from(child.cell));
        }
        self.tree.expand(Tree::ROOT, children);
    }

    /// Nodes for the likeliest of some legal moves.
    fn nodes_with_priors(
        &self,
        goban: &Goban<W>,
        cells: impl Iterator<Item = usize>,
        max_nodes: usize,
    ) -> Vec<Node> {
        let mut odds: Vec<_> =
            cells.map(|cell| (self.prior.odds(goban, &self.ownership, cell), cell)).collect();
        if odds.len() > max_nodes {
            // Positive floats have the order of their bits.
            odds.sort_unstable_by_key(|&(odds, cell)| (std::cmp::Reverse(odds.to_bits()), cell));
            odds.truncate(max_nodes);
        }

        let total: f32 = odds.iter().map(|(odds, _)| odds).sum();
        let count = odds.len() as f32;
        odds.iter().map(|&(odds, cell)| Node::new(cell, odds / total, count * odds / total)).collect()
    }

    fn expand(&mut self, leaf: usize, goban: &Goban<W>) {
        let cells = goban.vacancies().iter().map(|&cell| usize::from(cell));
        let cells = cells.filter(|&cell| goban.is_legal(cell) && !goban.fills_eye(cell));
        let mut children = self.nodes_with_priors(goban, cells, MAX_CHILDREN);
        if self.is_late || children.len() < MAX_CHILDREN / 4 {
            children.push(Node::new(PASS, PASS_PRIOR, 1.0));
        }
        self.tree.expand(leaf, children);
    }

    /// One iteration: selection and expansion, a playout, and backpropagation. It begins with the
    /// `forced` child of the root, if there is one.
    pub(super) fn simulate(&mut self, forced: Option<usize>) {
        let mut goban = self.root.clone();
        let has_stopped = self.descend(&mut goban, forced);
        self.depth = self.depth.max(self.moves.len());

        let correction = self.lead_correction(has_stopped);
        // After two passes a playout stands in for the confirmation phase, if there will be one.
        let area_lead = if !has_stopped || self.game.will_mark_dead_stones() {
            play_out(&mut goban, &mut self.rng, &mut self.moves);
            self.ownership.add(&goban)
        } else {
            area_lead_as_it_stands(&goban)
        };
        self.backpropagate(self.result(self.root.turn, area_lead as f32 - correction));
    }

    /// Plays down the tree to a leaf, and returns whether two passes have stopped play.
    fn descend(&mut self, goban: &mut Goban<W>, mut forced: Option<usize>) -> bool {
        let mut passes = u8::from(matches!(self.game.stage, Stage::Playing { after_pass: true, .. }));
        let mut node = Tree::ROOT;
        self.path.clear();
        self.path.push(node);
        self.moves.clear();

        while passes < 2 {
            if self.tree.children(node).is_empty() {
                if self.tree.nodes[node].visits() < Self::VISITS_TO_EXPAND
                    || !self.tree.has_room_for(MAX_CHILDREN + 1)
                {
                    break;
                }
                self.expand(node, goban);
            }

            node = forced.take().unwrap_or_else(|| self.tree.select(node));
            let cell = self.tree.nodes[node].cell;
            goban.play_unchecked(usize::from(cell));
            passes = if usize::from(cell) == PASS { passes + 1 } else { 0 };
            self.path.push(node);
            self.moves.push(cell);
        }
        passes == 2
    }

    /// What to take from Black's lead in area to get its lead in the game, after the moves in the tree.
    ///
    /// Territory less stones lost is area less stones played. While play goes on, the side to move
    /// may or may not come to play one stone more than the other, which is counted as half a stone.
    fn lead_correction(&self, has_stopped: bool) -> f32 {
        let komi = self.game.komi() as f32;
        if self.game.counting() == Counting::Area {
            return komi;
        }

        let played = |side| (self.game.board.stones[side].len() + self.game.captures[!side]) as f32;
        let mut correction = komi + played(Side::Black) - played(Side::White);
        let mut stone = if self.root.turn == Side::Black { 1.0 } else { -1.0 };
        for &cell in &self.moves {
            correction += if usize::from(cell) == PASS { 0.0 } else { stone };
            stone = -stone;
        }
        if has_stopped { correction } else { correction + stone / 2.0 }
    }

    /// From 0 for the worst loss by `side` to 1 for its best win.
    fn result(&self, side: Side, black_lead: f32) -> f32 {
        let lead = if side == Side::Black { black_lead } else { -black_lead };
        let win_or_loss = (2.0 * lead).clamp(-1.0, 1.0);
        let margin = lead / (lead.abs() + Goban::<W>::SIZE.area() as f32 / 6.0);
        0.5 + 0.5 * ((1.0 - MARGIN_SHARE) * win_or_loss + MARGIN_SHARE * margin)
    }

    /// Credits a result, given for the side to move at the root, to the path, and to the RAVE
    /// statistics of the path's siblings.
    fn backpropagate(&mut self, root_result: f32) {
        const NEVER: u16 = u16::MAX;

        // The first ply on which each cell was played. Going backwards, earlier plies overwrite later ones.
        let mut first_played = Grid::<u16, W>::filled(NEVER);
        let in_tree = self.path.len() - 1;
        for (ply, &cell) in self.moves.iter().enumerate().skip(in_tree).rev() {
            first_played[usize::from(cell)] = ply as u16;
        }

        let fade = RAVE_FADE / self.moves.len() as f32;
        for ply in (0..in_tree).rev() {
            first_played[PASS] = NEVER;
            first_played[usize::from(self.moves[ply])] = ply as u16;
            let result = if ply % 2 == 0 { root_result } else { 1.0 - root_result };

            let siblings = self.tree.nodes[self.path[ply]].children();
            for sibling in &mut self.tree.nodes[siblings] {
                let played = first_played[usize::from(sibling.cell)];
                let delay = played - ply as u16;
                // A move counts if the same side made it; and the sooner it came, the more the result says
                // about playing it now.
                let counts = (played != NEVER) & delay.is_multiple_of(2);
                sibling.rave.add(f32::from(counts) * (1.0 - fade * f32::from(delay)), result);
            }
            self.tree.nodes[self.path[ply + 1]].direct.add(1.0, result);
        }
        self.tree.nodes[Tree::ROOT].direct.add(1.0, root_result);
    }
}

/// Turns an expected result from 0 to 1 into a score from -1 to 1, to three places.
pub(super) fn as_score(value: f32) -> f64 {
    // Adding zero turns a negative zero into a plain one.
    (f64::from(2.0 * value - 1.0).clamp(-1.0, 1.0) * 1000.0).round() / 1000.0 + 0.0
}

fn area_lead_as_it_stands<const W: usize>(goban: &Goban<W>) -> i32 {
    let size = Goban::<W>::SIZE;
    let stones =
        BySide::from_fn(|side| size.cells().iter().filter(|&cell| goban.holds(side, cell)).collect());
    let score =
        Score::new(Counting::Area, &Board { size, stones }, &Marks::default(), BySide::default(), 0.0);
    score.lead(Side::Black) as i32
}
