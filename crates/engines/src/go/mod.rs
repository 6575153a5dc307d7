//! The engine: Monte Carlo tree search guided by a network.

/// Evaluates `$work` with the constant `$words` set for a game's board. The engine is compiled for each
/// size, where that is the number of words in a set of cells.
macro_rules! for_size {
    ($game:expr, $words:ident => $work:expr) => {
        match $game.terms.size {
            outflank_rules::go::point::Size::Nine => {
                const $words: usize = 2;
                $work
            }
            outflank_rules::go::point::Size::Thirteen => {
                const $words: usize = 4;
                $work
            }
            outflank_rules::go::point::Size::Nineteen => {
                const $words: usize = 8;
                $work
            }
        }
    };
}

mod choice;
pub mod counting;
mod endgame;
mod evaluation;
mod goban;
pub mod labels;
mod limits;
mod marking;
pub mod network;
mod ownership;
mod pattern;
pub mod planes;
mod playout;
mod root;
mod search;
mod tactics;
mod temperature;
#[cfg(test)]
mod tests;
mod tree;
mod value;
pub mod weights;

use std::sync::LazyLock;

use outflank_rules::go::bits::Cells;
use outflank_rules::go::position::Stage;
use outflank_rules::go::{Go, Move};

use self::network::Network;
use crate::calibration::Calibration;
use crate::engine::{Budget, Engine, Ranked, Ranking, hashed_choice};

impl Engine for Go {
    /// A node is a visit to the tree, and those of the full board are the slowest.
    const NODES_PER_MS: u32 = 1;

    fn search(&self, candidates: &[Move], budget: &Budget) -> Ranking<Move> {
        rank_with(&network::EMBEDDED, self, candidates, budget)
    }

    /// It never marks or disputes.
    fn baseline(&self, candidates: &[Move]) -> usize {
        let agreement = candidates.iter().position(|chosen| matches!(chosen, Move::Done | Move::Accept));
        agreement.unwrap_or_else(|| hashed_choice(self, candidates.len()))
    }

    /// Even a random mover marks dead stones honestly.
    fn quick_scores(&self, candidates: &[Move], budget: &Budget) -> Option<Vec<f32>> {
        let Stage::Playing { turn, .. } = self.stage else { return None };
        Some(
            for_size!(self, W => choice::quick_scores::<W>(self, turn, candidates, &network::EMBEDDED, budget)),
        )
    }

    /// A score is nearly wins less losses, whose inverse tanh is half the log-odds.
    fn advantage(&self, ranked: &Ranked<Move>) -> f64 {
        ranked.score.clamp(-0.999, 0.999).atanh()
    }

    fn calibration() -> &'static Calibration {
        static CALIBRATION: LazyLock<Calibration> =
            LazyLock::new(|| Calibration::embedded(include_str!("calibration.json")));
        &CALIBRATION
    }

    fn load() {
        LazyLock::force(&pattern::PATTERNS);
        LazyLock::force(&network::EMBEDDED);
    }
}

/// The stones in seki on a stopped board. The engine's marks do not show them, since a seki may have no eye
/// to mark.
pub(crate) fn stones_in_seki(game: &Go) -> Cells {
    for_size!(game, W => marking::stones_in_seki::<W>(game))
}

/// [`Engine::search`], with any weights.
pub fn rank_with(network: &Network, game: &Go, candidates: &[Move], budget: &Budget) -> Ranking<Move> {
    for_size!(game, W => match &game.stage {
        Stage::Playing { turn, .. } => choice::rank::<W>(game, *turn, candidates, network, budget),
        Stage::Proposing(proposal) => marking::rank::<W>(game, proposal.proposer, proposal, candidates, budget),
        Stage::Answering(proposal) => marking::rank::<W>(game, !proposal.proposer, proposal, candidates, budget),
        Stage::Scored(..) => unreachable!("a finished game has no candidates"),
    })
}
