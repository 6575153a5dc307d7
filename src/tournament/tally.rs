//! One pair's results, from the side of its first bot.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::elo::Sample;
use crate::game::Side;
use crate::wire::tournament::TournamentGame;

#[derive(Default)]
pub(super) struct Tally {
    /// Losses, draws and wins.
    pub results: [u32; 3],
    /// Whole rounds, by half points taken.
    pub pentanomial: [u32; 5],
    /// The games that repeat no other, which are the only evidence of strength.
    pub sample: Sample,
    seen: HashSet<u64>,
}

/// 0 for a loss, 1 for a draw and 2 for a win.
pub(super) fn half_points(game: &TournamentGame, side: Side) -> usize {
    game.result.winner.map_or(1, |winner| if winner == side { 2 } else { 0 })
}

impl Tally {
    /// Adds one or both games of a round, for the bot called `name`.
    pub(super) fn add_round<'a>(&mut self, name: &str, games: impl IntoIterator<Item = &'a TournamentGame>) {
        let (mut all, mut fresh) = ((0, 0), (0, 0));
        for game in games {
            let side = if game.black == name { Side::Black } else { Side::White };
            let (taken, mut hasher) = (half_points(game, side), DefaultHasher::new());
            self.results[taken] += 1;
            all = (all.0 + 1, all.1 + taken);
            (side, &game.transcript, taken).hash(&mut hasher);
            if self.seen.insert(hasher.finish()) {
                fresh = (fresh.0 + 1, fresh.1 + taken);
            }
        }
        if all.0 == 2 {
            self.pentanomial[all.1] += 1;
        }
        self.sample.add_round(fresh.0, fresh.1 as f64 / 2.0);
    }

    pub(super) fn whole_rounds(&self) -> usize {
        self.pentanomial.iter().sum::<u32>() as usize
    }

    pub(super) fn distinct_games(&self) -> u32 {
        self.seen.len() as u32
    }
}
