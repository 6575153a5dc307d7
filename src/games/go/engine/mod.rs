//! The engine: Monte Carlo tree search with RAVE and learned priors.

mod choice;
mod endgame;
pub(crate) mod features;
mod goban;
#[cfg(feature = "train")]
pub(crate) mod lesson;
mod marking;
mod ownership;
mod pace;
mod playout;
pub(crate) mod prior;
mod search;
mod shape;
mod tactics;
#[cfg(test)]
mod tests;
mod tree;

use std::sync::LazyLock;

use super::point::Size;
use super::position::Stage;
use super::{Go, Move};
use crate::game::engine::{Budget, Engine, Ranking, hashed_choice};

impl Engine for Go {
    fn search(&self, candidates: &[Move], budget: &Budget) -> Ranking<Move> {
        match self.terms.size {
            Size::Nine => rank::<2>(self, candidates, budget),
            Size::Thirteen => rank::<4>(self, candidates, budget),
            Size::Nineteen => rank::<8>(self, candidates, budget),
        }
    }

    /// It never marks or disputes.
    fn baseline(&self, candidates: &[Move]) -> usize {
        let agreement = candidates.iter().position(|chosen| matches!(chosen, Move::Done | Move::Accept));
        agreement.unwrap_or_else(|| hashed_choice(self, candidates.len()))
    }

    fn warm_up() {
        LazyLock::force(&shape::ATLAS);
        LazyLock::force(&prior::TRAINED);
    }
}

fn rank<const W: usize>(game: &Go, candidates: &[Move], budget: &Budget) -> Ranking<Move> {
    match &game.stage {
        Stage::Playing { turn, .. } => choice::rank::<W>(game, *turn, candidates, &prior::TRAINED, budget),
        Stage::Proposing(proposal) => {
            marking::rank::<W>(game, proposal.proposer, proposal, candidates, budget)
        }
        Stage::Answering(proposal) => {
            marking::rank::<W>(game, !proposal.proposer, proposal, candidates, budget)
        }
        Stage::Scored(..) => unreachable!("a finished game has no candidates"),
    }
}

/// Turns an expected result from 0 to 1 into a score from -1 to 1, to three places.
fn as_score(value: f32) -> f64 {
    (f64::from(2.0 * value - 1.0).clamp(-1.0, 1.0) * 1000.0).round() / 1000.0 + 0.0
}
