//! The first look at a position, which gives the search its moves.

use outflank_rules::game::Side;
use outflank_rules::game::rng::Rng;
use outflank_rules::go::Go;

use super::endgame::Endgame;
use super::evaluation::{Evaluation, SYMMETRIES};
use super::goban::{Goban, PASS};
use super::limits::Limits;
use super::network::Network;
use super::ownership::Ownership;
use super::temperature::Temperature;
use super::tree::{Node, PASS_PRIOR};
use super::value::{Value, lead_correction};

pub(super) struct Root<const W: usize> {
    pub goban: Goban<W>,
    /// With their priors and penalties, in the order in which their cells were given.
    pub moves: Vec<Node>,
    /// The network's, for the side to move.
    pub value: Value,
    /// The scale of the doubt in that value's lead.
    pub spread: f32,
    /// Whether so little is open that passing is worth a thought.
    pub is_late: bool,
}

impl<const W: usize> Root<W> {
    /// `cells` are legal moves, among which may be a pass.
    pub(super) fn new(
        game: &Go,
        turn: Side,
        cells: &[usize],
        network: &Network,
        limits: &Limits,
        rng: &mut Rng,
    ) -> Root<W> {
        let goban = Goban::new(game, turn);
        let first = rng.below(SYMMETRIES);
        let views = (0..SYMMETRIES).take_while(|&done| limits.wants_root_symmetry(done));
        let evaluation = Evaluation::new(network, &goban, views.map(|view| view ^ first));

        let stones: Vec<usize> = cells.iter().copied().filter(|&cell| cell != PASS).collect();
        let endgame = if evaluation.is_wide_open() {
            Endgame::far_off(game, &goban, &stones)
        } else {
            let mut ownership = Ownership::new();
            while limits.wants_ownership_playout(ownership.playouts()) {
                ownership.add_playout(&goban, rng);
            }
            Endgame::new(game, &goban, &ownership, &stones)
        };

        let mut priors = evaluation.policy(&stones).into_iter();
        let pass_prior = if endgame.is_late { PASS_PRIOR } else { 0.0 };
        let mut moves = Vec::with_capacity(cells.len());
        for &cell in cells {
            let prior = if cell == PASS { None } else { priors.next() };
            let mut node = Node::new(cell, prior.unwrap_or(pass_prior));
            node.penalty = endgame.penalty(&goban, cell);
            moves.push(node);
        }

        let lead = evaluation.area_lead - lead_correction(game, turn, std::iter::empty(), false);
        let value = Value::expected(lead, evaluation.spread, Goban::<W>::SIZE.area());
        Root { goban, moves, value, spread: evaluation.spread, is_late: endgame.is_late }
    }

    /// Keeps one move alone, drawn by its prior from those that have no penalty. Where a pass is one of them,
    /// all are kept, for the search to settle.
    pub(super) fn keep_random_move(&mut self, temperature: Temperature, rng: &mut Rng) {
        let sound: Vec<&Node> = self.moves.iter().filter(|node| node.penalty == 0.0).collect();
        if sound.iter().any(|node| node.cell() == PASS) {
            return;
        }

        let priors: Vec<f32> = sound.iter().map(|node| node.prior).collect();
        if let Some(place) = temperature.draw(&priors, rng) {
            self.moves = vec![sound[place].clone()];
        }
    }
}
