//! Expectimax: the value of a position as the mean, over all rolls, of the value of the best play.

use outflank_rules::backgammon::position::{HalfBoard, Position};

use super::bearoff::{BEAROFF, Bearoff};
use super::chances::{Chances, GammonValues};
use super::filter::Accumulator;
use super::plays::{Roll, for_each_play};
use super::weights::Weights;
use crate::engine::{Budget, Effort};

/// Values positions, and counts the work. It never allocates.
pub struct Evaluator<'a> {
    weights: &'a Weights,
    bearoff: &'a Bearoff,
    /// The most plays of a roll that are valued, of those that pass the filter.
    breadth: usize,
    pub evaluations: u64,
}

/// A position that a roll has led to, and the chances there of the side that is now on roll.
#[derive(Clone, Copy)]
pub struct Play {
    pub position: Position,
    pub chances: Chances,
}

/// Whether the side that has just moved has won.
pub fn is_over(position: Position) -> bool {
    position.opponent == HalfBoard::ALL_OFF
}

impl<'a> Evaluator<'a> {
    pub fn new(weights: &'a Weights, breadth: usize) -> Self {
        Evaluator { weights, bearoff: &BEAROFF, breadth, evaluations: 0 }
    }

    /// The chances of the side on roll, by static evaluation (0-ply).
    #[inline]
    pub fn evaluate(&mut self, position: Position) -> Chances {
        self.evaluations += 1;
        if is_over(position) {
            return Chances::lost(position.mover.points_lost());
        }
        self.bearoff.chances(position).unwrap_or_else(|| self.weights.network.evaluate(position))
    }

    /// The chances of the side on roll, looking so many `rolls` ahead; `None` if the budget runs out.
    /// Each roll on the way is played as is best by static evaluation. `values` are those of the side on roll.
    pub fn look_ahead(
        &mut self,
        position: Position,
        values: GammonValues,
        rolls: usize,
        budget: &Budget,
    ) -> Option<Chances> {
        if rolls == 0 || is_over(position) {
            return Some(self.evaluate(position));
        }
        let is_out_of_nodes = matches!(budget.effort, Effort::Nodes(max) if self.evaluations >= max);
        if is_out_of_nodes || budget.is_spent() {
            return None;
        }

        let mut plays = self.best_plays(position, values);
        if rolls > 1 {
            for play in &mut plays {
                play.chances = self.look_ahead(play.position, values.flipped(), rolls - 1, budget)?;
            }
        }
        Some(mean_over_rolls(&plays))
    }

    /// The play of each of [`Roll::ALL`] that is best by static evaluation, at the mover's `values`.
    pub fn best_plays(&mut self, position: Position, values: GammonValues) -> [Play; 21] {
        let accumulator = self.weights.filter.accumulator(position);
        std::array::from_fn(|index| self.best_play(position, &accumulator, Roll::ALL[index], values))
    }

    #[inline]
    fn best_play(
        &mut self,
        position: Position,
        accumulator: &Accumulator,
        roll: Roll,
        values: GammonValues,
    ) -> Play {
        // The chances are the opponent's, so the best play has the least equity.
        let mut best = Play { position, chances: Chances([f32::INFINITY, 0.0, 0.0, 0.0, 0.0]) };
        let breadth = self.breadth;
        let mut consider = |position| {
            let chances = self.evaluate(position);
            if chances.equity_at(values.flipped()) < best.chances.equity_at(values.flipped()) {
                best = Play { position, chances };
            }
        };

        if position.is_bearoff() {
            // The table is as quick as the filter, and makes no mistakes.
            for_each_play(position, roll, (), |play, ()| consider(play));
        } else {
            accumulator.shortlist(position, roll).plays().iter().take(breadth).copied().for_each(consider);
        }
        best
    }
}

/// The chances of the side on roll, given its play of each roll.
pub fn mean_over_rolls(plays: &[Play; 21]) -> Chances {
    let mut mean = Chances::default();
    for (roll, play) in Roll::ALL.iter().zip(plays) {
        mean.add(roll.probability(), play.chances);
    }
    mean.flipped()
}
