//! The engine: Monte Carlo tree search guided by a network.

mod bias;
mod choice;
pub mod counting;
mod endgame;
mod evaluation;
mod goban;
mod groups;
mod gumbel;
pub mod labels;
mod limits;
mod marking;
pub mod network;
mod ownership;
mod pattern;
mod plan;
pub mod planes;
mod playout;
pub mod pooling;
mod ranking;
mod root;
mod search;
mod second_opinion;
mod tactics;
mod temperature;
#[cfg(test)]
mod tests;
mod tree;
pub mod tuning;
mod value;
mod wariness;
pub mod weights;

use std::sync::LazyLock;

use outflank_rules::go::point::Size;
use outflank_rules::go::position::Stage;
use outflank_rules::go::{Go, Move};

use self::choice::Choice;
pub(crate) use self::marking::stones_in_seki;
use self::network::{Network, is_small};
use self::tuning::Tuning;
use crate::calibration::Calibration;
use crate::engine::{Budget, Engine, Ranked, Ranking, Watcher, hashed_choice};
use crate::tuning::Tunable;

impl Engine for Go {
    /// A node is a visit to the tree, and those of the full board are the slowest.
    const NODES_PER_MS: u32 = 1;

    fn search_watched(&self, candidates: &[Move], budget: &Budget, watcher: Watcher<Move>) -> Ranking<Move> {
        Player::embedded(self).rank(self, candidates, budget, watcher)
    }

    /// It never marks or disputes.
    fn baseline(&self, candidates: &[Move]) -> usize {
        let agreement = candidates.iter().position(|chosen| matches!(chosen, Move::Done | Move::Accept));
        agreement.unwrap_or_else(|| hashed_choice(self, candidates.len()))
    }

    /// Even a random mover marks dead stones honestly.
    fn quick_scores(&self, candidates: &[Move], budget: &Budget) -> Option<Vec<f32>> {
        let Stage::Playing { turn, .. } = self.stage else { return None };
        Some(Choice { game: self, turn, candidates, player: Player::embedded(self) }.quick_scores(budget))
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

    /// The scale is that of 9x9, but each network's scores need models of their own.
    fn variant(&self) -> Option<&'static str> {
        (!is_small(self.terms.size)).then_some("large boards")
    }

    fn load() {
        LazyLock::force(&pattern::PATTERNS);
        for size in Size::all() {
            Network::embedded(size);
        }
    }
}

/// The engine, with any weights and any constants.
#[derive(Clone, Copy)]
pub struct Player<'a> {
    pub network: &'a Network,
    pub tuning: Tuning,
}

impl<'a> Player<'a> {
    pub fn new(network: &'a Network) -> Player<'a> {
        Player { network, tuning: Tuning::BEST }
    }

    fn embedded(game: &Go) -> Player<'static> {
        Player::new(Network::embedded(game.terms.size))
    }

    /// As [`Engine::search_watched`].
    pub fn rank(
        self,
        game: &Go,
        candidates: &[Move],
        budget: &Budget,
        watcher: Watcher<Move>,
    ) -> Ranking<Move> {
        let mark = |turn, proposal| marking::rank(game, turn, proposal, candidates, self.network, budget);
        match &game.stage {
            &Stage::Playing { turn, .. } => {
                Choice { game, turn, candidates, player: self }.rank(budget, watcher)
            }
            Stage::Proposing(proposal) => mark(proposal.proposer, proposal),
            Stage::Answering(proposal) => mark(!proposal.proposer, proposal),
            Stage::Scored(..) => unreachable!("a finished game has no candidates"),
        }
    }
}
