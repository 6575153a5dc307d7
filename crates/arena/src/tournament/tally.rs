//! Counting results.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use outflank_engines::erased::GameType;
use outflank_rules::game::Side;

use super::contest::GameKey;
use super::elo::Sample;
use crate::wire::tournament::TournamentGame;

/// Games won, drawn and lost.
#[derive(Clone, Copy, Default)]
pub(super) struct Results {
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
}

impl Results {
    pub(super) fn add(&mut self, game: &TournamentGame, side: Side) {
        match game.result.winner {
            None => self.draws += 1,
            Some(winner) if winner == side => self.wins += 1,
            Some(_) => self.losses += 1,
        }
    }

    pub(super) fn games(self) -> u32 {
        self.wins + self.draws + self.losses
    }

    pub(super) fn points(self) -> f64 {
        f64::from(self.half_points()) / 2.0
    }

    fn half_points(self) -> u32 {
        2 * self.wins + self.draws
    }
}

/// What one bot took from one game, or from several.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Share {
    pub half_points: u32,
    /// Where the game has them. One that was stopped gives them all to its winner.
    pub discs: u32,
}

impl Share {
    /// `bot` is one of the two places that `key` has.
    pub(super) fn of(game_type: GameType, key: GameKey, game: &TournamentGame, bot: usize) -> Share {
        let side = if key.bots().black == bot { Side::Black } else { Side::White };
        let half_points = game.result.winner.map_or(1, |winner| if winner == side { 2 } else { 0 });
        let discs = match (game_type.discs, &game.result.score) {
            (None, _) => 0,
            (Some(all), None) => all / 2 * half_points,
            (Some(_), Some(score)) if side == Side::Black => score.black.0 as u32,
            (Some(_), Some(score)) => score.white.0 as u32,
        };
        Share { half_points, discs }
    }

    pub(super) fn points(self) -> f64 {
        f64::from(self.half_points) / 2.0
    }
}

impl std::iter::Sum for Share {
    fn sum<I: Iterator<Item = Share>>(shares: I) -> Share {
        shares.fold(Share::default(), |sum, share| Share {
            half_points: sum.half_points + share.half_points,
            discs: sum.discs + share.discs,
        })
    }
}

/// One pair's results, from the side of its first bot.
#[derive(Default)]
pub(super) struct Tally {
    pub results: Results,
    /// Whole rounds, by half points taken.
    pub pentanomial: [u32; 5],
    /// The games that repeat no other. Two deterministic bots play one opening the same way every time,
    /// and a repeat is no further evidence of strength.
    pub sample: Sample,
    fingerprints: HashSet<u64>,
}

impl Tally {
    /// Adds one or both games of a round, for the bot called `name`.
    pub(super) fn add_round<'a>(&mut self, name: &str, games: impl IntoIterator<Item = &'a TournamentGame>) {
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
        self.sample.add_round(distinct.games(), distinct.points());
    }

    pub(super) fn whole_rounds(&self) -> usize {
        self.pentanomial.iter().sum::<u32>() as usize
    }

    pub(super) fn distinct_games(&self) -> u32 {
        self.fingerprints.len() as u32
    }
}

/// The same for two games with the same colours, moves and winner.
fn fingerprint(game: &TournamentGame, side: Side) -> u64 {
    let mut hasher = DefaultHasher::new();
    (side, &game.transcript, game.result.winner).hash(&mut hasher);
    hasher.finish()
}
