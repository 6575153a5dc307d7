//! The engine: Monte Carlo tree search with RAVE and learned priors.

mod choice;
mod endgame;
pub(crate) mod features;
mod goban;
mod limits;
mod marking;
mod ownership;
mod pattern;
mod playout;
pub(crate) mod prior;
#[cfg(feature = "train")]
pub(crate) mod sample;
mod search;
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
    /// A node is a playout, and those of the full board are the slowest.
    const NODES_PER_MS: u32 = 4;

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
        LazyLock::force(&pattern::PATTERNS);
        LazyLock::force(&prior::EMBEDDED);
    }
}

/// The engine is compiled for each size of board, where `W` is the words in a set of cells.
fn rank<const W: usize>(game: &Go, candidates: &[Move], budget: &Budget) -> Ranking<Move> {
    match &game.stage {
        Stage::Playing { turn, .. } => choice::rank::<W>(game, *turn, candidates, &prior::EMBEDDED, budget),
        Stage::Proposing(proposal) => {
            marking::rank::<W>(game, proposal.proposer, proposal, candidates, budget)
        }
        Stage::Answering(proposal) => {
            marking::rank::<W>(game, !proposal.proposer, proposal, candidates, budget)
        }
        Stage::Scored(..) => unreachable!("a finished game has no candidates"),
    }
}
