//! Paired games between two move choosers, to tell whether a change made an engine stronger.

use std::fmt;

use outflank_rules::game::{Game, Record, Side};

/// The chance that an SPRT gives either wrong answer.
const SPRT_ERROR: f64 = 0.05;
/// Fewer rounds than this say too little about their variance.
const FEWEST_SPRT_ROUNDS: usize = 50;

/// The first player's share of the points in each round played so far.
#[derive(Default)]
pub(super) struct Duel {
    rounds: Vec<f64>,
}

/// Chooses a legal move.
pub(super) type Chooser<'a, G> = &'a mut dyn FnMut(&G) -> <G as Game>::Move;

impl Duel {
    /// Plays on from `opening` twice, with the colours swapped, which cancels the opening's bias.
    pub(super) fn play_round<G: Game>(&mut self, opening: &Record<G>, first: Chooser<G>, second: Chooser<G>) {
        let mut points = 0.0;
        for first_side in Side::BOTH {
            let mut record = opening.clone();
            while let Some(turn) = record.turn() {
                let chosen = if turn == first_side { first(record.game()) } else { second(record.game()) };
                record.play(turn, chosen).expect("an engine plays legal moves");
            }

            let winner = record.outcome().and_then(|outcome| outcome.winner);
            points += winner.map_or(0.5, |winner| f64::from(winner == first_side));
        }
        self.add_round(points / 2.0);
    }

    /// Records a round in which the first player took this `share` of the points.
    pub(super) fn add_round(&mut self, share: f64) {
        self.rounds.push(share);
    }

    /// The first player's share of the points, from 0 to 1.
    pub(super) fn score(&self) -> f64 {
        self.rounds.iter().sum::<f64>() / self.rounds.len() as f64
    }

    /// Half the width of the score's 95% interval. The two games of a round share an opening, so
    /// the round is the independent sample, not the game.
    pub(super) fn margin(&self) -> f64 {
        let rounds = self.rounds.len() as f64;
        let mean = self.score();
        let variance = self.rounds.iter().map(|share| (share - mean).powi(2)).sum::<f64>() / (rounds - 1.0);
        1.96 * (variance / rounds).sqrt()
    }

    /// The first player's lead in Elo, between the ends of its 95% interval.
    pub(super) fn elo(&self) -> [f64; 3] {
        [-1.0, 0.0, 1.0].map(|side| {
            let score = (self.score() + side * self.margin()).clamp(0.0, 1.0);
            400.0 * (score / (1.0 - score)).log10()
        })
    }

    /// A sequential probability ratio test, which may be asked after every round. It returns `true` once
    /// the first player is shown to lead by `elo` rather than by nothing, and `false` for the reverse.
    pub(super) fn sprt(&self, elo: f64) -> Option<bool> {
        if self.rounds.len() < FEWEST_SPRT_ROUNDS {
            return None;
        }
        // The score is close to normal, so the log-likelihood ratio is a difference of two squares.
        let leading = 1.0 / (1.0 + 10f64.powf(-elo / 400.0));
        let variance = (self.margin() / 1.96).powi(2);
        let ratio = ((self.score() - 0.5).powi(2) - (self.score() - leading).powi(2)) / (2.0 * variance);
        (ratio.abs() >= ((1.0 - SPRT_ERROR) / SPRT_ERROR).ln()).then_some(ratio > 0.0)
    }
}

impl fmt::Display for Duel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let games = 2 * self.rounds.len();
        write!(f, "{:.1}% ± {:.1} over {games} games", 100.0 * self.score(), 100.0 * self.margin())
    }
}

#[cfg(test)]
mod tests {
    use outflank_rules::game::rng::Rng;

    use super::*;

    #[test]
    fn the_interval_counts_rounds() {
        let duel = Duel { rounds: vec![1.0, 0.5, 1.0, 0.5] };
        assert_eq!(duel.to_string(), "75.0% ± 28.3 over 8 games");
        assert_eq!(duel.elo()[1].round(), 191.0);
    }

    #[test]
    fn the_sprt_is_wrong_about_as_seldom_as_it_claims() {
        let mut rng = Rng::new(1);
        // A lead of 35 Elo wins 55% of the games.
        for (chance, truth) in [(0.5, false), (0.5502, true)] {
            let mut verdict = || {
                let mut duel = Duel::default();
                loop {
                    duel.add_round((f64::from(rng.unit() < chance) + f64::from(rng.unit() < chance)) / 2.0);
                    if let Some(verdict) = duel.sprt(35.0) {
                        return verdict;
                    }
                }
            };
            let wrong = (0..400).filter(|_| verdict() != truth).count();
            assert!((8..=32).contains(&wrong), "{wrong} of 400 tests were wrong");
        }
    }
}
