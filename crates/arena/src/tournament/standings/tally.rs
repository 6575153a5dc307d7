//! Counting wins, draws and losses, for the standings and for the sequential test.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use outflank_rules::game::Side;

use crate::statistics::elo::Sample;
use crate::wire::tournament::TournamentGame;

/// Games won, drawn and lost.
#[derive(Clone, Copy, Default)]
pub(crate) struct Results {
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
}

impl Results {
    pub(crate) fn add(&mut self, game: &TournamentGame, side: Side) {
        match game.result.winner {
            None => self.draws += 1,
            Some(winner) if winner == side => self.wins += 1,
            Some(_) => self.losses += 1,
        }
    }

    pub(crate) fn games(self) -> u32 {
        self.wins + self.draws + self.losses
    }

    fn half_points(self) -> u32 {
        2 * self.wins + self.draws
    }
}

/// One pair's results, from the side of its first bot.
#[derive(Clone, Default)]
pub(crate) struct Tally {
    pub results: Results,
    /// The number of whole rounds in which the first bot took 0, 1, 2, 3 and 4 half points.
    pub pentanomial: [u32; 5],
    /// The games that repeat no other. Two deterministic bots play one opening the same way every time,
    /// and a repeat is no further evidence of strength.
    pub sample: Sample,
    fingerprints: HashSet<u64>,
}

impl Tally {
    /// Adds one or both games of a round, for the bot called `name`.
    pub(crate) fn add_round<'a>(&mut self, name: &str, games: impl IntoIterator<Item = &'a TournamentGame>) {
        let mut round = Results::default();
        let mut distinct = Results::default();
        for game in games {
            let side = if *game.black == *name { Side::Black } else { Side::White };
            self.results.add(game, side);
            round.add(game, side);
            if self.fingerprints.insert(fingerprint(game, side)) {
                distinct.add(game, side);
            }
        }

        if round.games() == 2 {
            self.pentanomial[round.half_points() as usize] += 1;
        }
        self.sample.add_round(distinct.games(), f64::from(distinct.half_points()) / 2.0);
    }

    pub(crate) fn distinct_games(&self) -> u32 {
        self.fingerprints.len() as u32
    }
}

/// Returns a hash that is equal for two games with the same colours, moves and winner.
fn fingerprint(game: &TournamentGame, side: Side) -> u64 {
    let mut hasher = DefaultHasher::new();
    (side, &game.transcript, game.result.winner).hash(&mut hasher);
    hasher.finish()
}
