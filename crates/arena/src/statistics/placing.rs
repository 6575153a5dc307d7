//! Placing bots on a scale that the ratings of some others have fixed.
//!
//! The model is that of [`bradley_terry`](super::bradley_terry), but one bot is moved at a time. That takes time in
//! proportion to the pairs that have met, so it suits the thousands of versions that a league comes to have.

use super::elo::{ELO_PER_LOG_ODDS, EloEstimate, Z_95, expected_score};

const MAX_SWEEPS: usize = 300;
/// The fit has converged when no rating moves by this many Elo.
const TOLERANCE: f64 = 0.05;
const MAX_STEP: f64 = 200.0;

/// One bot's results against one opponent.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Score {
    pub games: f64,
    pub points: f64,
}

/// Rates each bot, given the `scores` that it has against its opponents, by their places. A bot with a `known`
/// rating keeps it. Each interval takes the opponents' ratings as given. A bot with no games is rated 0.
pub(crate) fn place(scores: &[Vec<(usize, Score)>], known: &[Option<EloEstimate>]) -> Vec<EloEstimate> {
    let mut ratings: Vec<EloEstimate> = known.iter().map(|known| known.unwrap_or_default()).collect();
    let unknown = || (0..scores.len()).filter(|&bot| known[bot].is_none() && !scores[bot].is_empty());

    for _ in 0..MAX_SWEEPS {
        let mut longest_step = 0.0_f64;
        for bot in unknown() {
            // One virtual drawn game, shared among its opponents, keeps the rating of a clean sweep finite.
            let prior = 1.0 / scores[bot].len() as f64;
            let (mut surplus, mut information) = (0.0, 0.0);
            for &(opponent, Score { games, points }) in &scores[bot] {
                let expected = expected_score(ratings[bot].elo - ratings[opponent].elo);
                surplus += points + prior / 2.0 - (games + prior) * expected;
                information += (games + prior) * expected * (1.0 - expected);
            }

            let step = (ELO_PER_LOG_ODDS * surplus / information).clamp(-MAX_STEP, MAX_STEP);
            let (elo, half_width) = (ratings[bot].elo + step, Z_95 * ELO_PER_LOG_ODDS / information.sqrt());
            ratings[bot] = EloEstimate { elo, low: elo - half_width, high: elo + half_width };
            longest_step = longest_step.max(step.abs());
        }
        if longest_step < TOLERANCE {
            break;
        }
    }
    ratings
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chain_of_results_is_placed_from_its_known_end() {
        // Each bot takes three points in four from the one before it, which is a lead of 191 Elo.
        let won = Score { games: 4000.0, points: 3000.0 };
        let lost = Score { points: 1000.0, ..won };
        let scores = [vec![(1, lost)], vec![(0, won), (2, lost)], vec![(1, won)], Vec::new()];
        let known = [Some(EloEstimate { elo: 1000.0, low: 990.0, high: 1010.0 }), None, None, None];

        let ratings = place(&scores, &known);
        for (rating, elo) in ratings.iter().zip([1000.0, 1190.8, 1381.7, 0.0]) {
            assert!((rating.elo - elo).abs() < 1.0, "{rating:?} is not {elo}");
        }
        assert!((ratings[2].high - ratings[2].elo - 12.4).abs() < 0.5);
    }
}
