//! Counting wins, draws and losses, for the standings and for the sequential test.

use std::hash::{DefaultHasher, Hash, Hasher};

use outflank_rules::game::Side;

use crate::statistics::elo::Sample;
use crate::statistics::evidence::{Evidence, Observation};
use crate::wire::moves::Moves;
use crate::wire::state::GameResult;
use crate::wire::tournament::TournamentGame;

/// A bot that resigns before this many moves have followed the opening has given the game away, not lost it.
const MOVES_BEFORE_A_REAL_LOSS: usize = 10;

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
    /// The rounds, weighted by how much they tell. Ratings and verdicts are worked out from this.
    pub sample: Sample,
    evidence: Evidence,
}

impl Tally {
    /// Adds one or both games of a round, for the bot called `name`.
    pub(crate) fn add_round<'a>(&mut self, name: &str, games: impl IntoIterator<Item = &'a TournamentGame>) {
        let mut round = Results::default();
        let mut opening = None;
        let mut observations = Vec::with_capacity(2);
        for game in games {
            let side = if *game.black == *name { Side::Black } else { Side::White };
            self.results.add(game, side);
            round.add(game, side);
            opening = Some(&game.opening);
            observations.push(observe(
                side,
                &game.transcript,
                &game.moves,
                &game.result,
                game.fault.is_some(),
            ));
        }

        if round.games() == 2 {
            self.pentanomial[round.half_points() as usize] += 1;
        }
        if let Some(opening) = opening {
            self.evidence.add_round(hash(opening), &observations);
            self.sample = self.evidence.sample();
        }
    }

    pub(crate) fn distinct_games(&self) -> u32 {
        self.evidence.distinct_games()
    }
}

/// Reduces a game to what the statistics need, for the bot that played `side`.
pub(crate) fn observe(
    side: Side,
    transcript: &str,
    moves: &Moves,
    result: &GameResult,
    has_fault: bool,
) -> Observation {
    let is_early = || moves.iter().count() < MOVES_BEFORE_A_REAL_LOSS;
    Observation {
        side,
        half_points: result.winner.map_or(1, |winner| 2 * u32::from(winner == side)),
        fingerprint: hash((side, transcript, result.winner)),
        is_forfeit: has_fault || result.reason == "resign" && is_early(),
    }
}

/// Returns a hash that is the same throughout a run.
pub(crate) fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
