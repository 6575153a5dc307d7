//! Paired games between two move choosers, to tell whether a change made an engine stronger.

use std::fmt;

use outflank_rules::game::{Game, Record, Side};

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
        self.rounds.push(points / 2.0);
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
}

impl fmt::Display for Duel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let games = 2 * self.rounds.len();
        write!(f, "{:.1}% ± {:.1} over {games} games", 100.0 * self.score(), 100.0 * self.margin())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_counts_rounds() {
        let duel = Duel { rounds: vec![1.0, 0.5, 1.0, 0.5] };
        assert_eq!(duel.to_string(), "75.0% ± 28.3 over 8 games");
    }
}
