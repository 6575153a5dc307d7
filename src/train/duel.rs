//! Paired games between two move choosers, to tell whether a change made an engine stronger.

use std::fmt;

use crate::game::{Game, Record, Side};

/// The first player's share of the points in each round played so far.
#[derive(Default)]
pub(super) struct Duel {
    rounds: Vec<f64>,
}

/// Chooses a legal move.
pub(super) type Chooser<'a, G> = &'a mut dyn FnMut(&G) -> <G as crate::game::rules::Rules>::Move;

impl Duel {
    /// Plays on from `opening` twice, with the colours swapped.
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
}

impl fmt::Display for Duel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = self.rounds.len() as f64;
        let mean = self.rounds.iter().sum::<f64>() / count;
        let variance = self.rounds.iter().map(|share| (share - mean).powi(2)).sum::<f64>() / (count - 1.0);
        let margin = 1.96 * (variance / count).sqrt();
        write!(f, "{:.1}% ± {:.1} over {} games", 100.0 * mean, 100.0 * margin, 2.0 * count)
    }
}
