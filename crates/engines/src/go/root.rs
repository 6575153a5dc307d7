//! The first look at a position, which gives the search its moves.

use outflank_rules::game::rng::Rng;
use outflank_rules::go::Go;

use super::bias::Bias;
use super::endgame::Endgame;
use super::evaluation::Evaluation;
use super::goban::{Goban, PASS};
use super::second_opinion::SecondOpinion;
use super::temperature::Temperature;
use super::tree::{Node, PASS_PRIOR};
use super::value::{Reckoning, Value};

pub(super) struct Root {
    pub goban: Goban,
    pub evaluation: Evaluation,
    pub reckoning: Reckoning,
    pub endgame: Endgame,
    /// With their priors and penalties, in the order in which their cells were given.
    pub moves: Vec<Node>,
}

impl Root {
    /// `cells` are legal moves, among which may be a pass. `sharpness` is the factor on their logits.
    pub(super) fn new(
        game: &Go,
        goban: Goban,
        evaluation: Evaluation,
        cells: &[usize],
        sharpness: f32,
    ) -> Root {
        let stones: Vec<usize> = cells.iter().copied().filter(|&cell| cell != PASS).collect();
        let endgame = if evaluation.is_wide_open() {
            Endgame::far_off(game, &goban, &stones)
        } else {
            Endgame::new(game, &goban, &evaluation.ownership, &stones)
        };

        let mut priors = evaluation.policy(&stones, sharpness).into_iter();
        let pass_prior = if endgame.is_late { PASS_PRIOR } else { 0.0 };
        let mut moves = Vec::with_capacity(cells.len());
        let penalties = endgame.penalties(&goban, cells, &evaluation.policy_logits);
        for (&cell, penalty) in cells.iter().zip(penalties) {
            let prior = if cell == PASS { None } else { priors.next() };
            let mut node = Node::new(cell, prior.unwrap_or(pass_prior));
            node.penalty = penalty;
            moves.push(node);
        }
        Root { reckoning: Reckoning::new(game, goban.turn), goban, evaluation, endgame, moves }
    }

    /// The first value, for the side to move.
    pub(super) fn value(&self, bias: &Bias, playouts: SecondOpinion) -> Value {
        let lead = self.reckoning.lead(self.evaluation.area_lead - bias.for_moving() + playouts.points);
        Value::expected(lead, self.evaluation.spread, self.goban.size.area())
    }

    /// Keeps one move alone, drawn by its prior from those that have no penalty. Where a pass is one of them,
    /// those are all kept, for the search to settle.
    pub(super) fn keep_random_move(&mut self, temperature: Temperature, rng: &mut Rng) {
        let sound: Vec<&Node> = self.moves.iter().filter(|node| node.penalty == 0.0).collect();
        if sound.iter().any(|node| node.cell() == PASS) {
            self.moves.retain(|node| node.penalty == 0.0);
            return;
        }

        let priors: Vec<f32> = sound.iter().map(|node| node.prior).collect();
        if let Some(place) = temperature.draw(&priors, rng) {
            self.moves = vec![sound[place].clone()];
        }
    }
}
