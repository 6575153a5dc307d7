//! Ratings for a whole field: the Bradley-Terry model, fitted by maximum likelihood.
//!
//! Each bot has a strength, and the log odds of one beating another are the difference of the two. The
//! log-likelihood is concave, so Newton's method finds its one maximum.

use super::elo::{ELO_PER_LOG_ODDS, EloEstimate, Sample, Z_95, expected_score};

const MAX_ITERATIONS: usize = 100;
/// The fit has converged when no strength moves by this much.
const TOLERANCE: f64 = 1e-9;
/// This is added to the diagonal, to keep the matrix invertible where the field falls apart, as a gauntlet's
/// does without its first bot.
const RIDGE: f64 = 1e-9;
/// A bot with no opponent is given this variance, which is that of the log odds after one even game.
const VARIANCE_OF_ONE_GAME: f64 = 4.0;

/// Two bots' places in the field, and their games from the side of the first.
pub(crate) type Pair = ([usize; 2], Sample);

type Matrix = Vec<Vec<f64>>;

/// Rates the `count` bots that `pairs` connect. A rating is the bot's lead on the `anchor`, or on the mean of
/// the field where there is no anchor.
pub(crate) fn joint_ratings(count: usize, pairs: &[Pair], anchor: Option<usize>) -> Vec<EloEstimate> {
    // The prior is about one virtual game for each bot, shared among its opponents.
    let prior = count as f64 / (2 * pairs.len().max(1)) as f64;
    let pairs: Vec<Pair> = pairs.iter().map(|&(bots, sample)| (bots, sample.with_prior(prior))).collect();

    let fit = Fit::new(count, &pairs);
    (0..count).map(|bot| fit.rating(bot, anchor, &pairs)).collect()
}

struct Fit {
    /// Each bot's strength, in log odds.
    strengths: Vec<f64>,
    /// The inverse of the Fisher information.
    covariance: Matrix,
}

impl Fit {
    fn new(count: usize, pairs: &[Pair]) -> Fit {
        let mut fit = Fit { strengths: vec![0.0; count], covariance: Matrix::new() };
        for _ in 0..MAX_ITERATIONS {
            if fit.newton_step(pairs) < TOLERANCE {
                break;
            }
        }
        fit
    }

    fn expected_score(&self, [a, b]: [usize; 2]) -> f64 {
        expected_score((self.strengths[a] - self.strengths[b]) * ELO_PER_LOG_ODDS)
    }

    /// Moves the strengths towards the maximum, and returns the longest step that was called for.
    fn newton_step(&mut self, pairs: &[Pair]) -> f64 {
        let count = self.strengths.len();

        // Only differences count, so the information alone is singular. Adding 1 to every cell
        // penalises a mean other than 0, and changes no difference.
        let mut information = vec![vec![1.0; count]; count];
        let mut gradient = vec![0.0; count];
        for &([a, b], sample) in pairs {
            let expected = self.expected_score([a, b]);
            let residual = sample.points - expected * sample.games;
            let weight = sample.games * expected * (1.0 - expected);

            gradient[a] += residual;
            gradient[b] -= residual;
            for (own, other) in [(a, b), (b, a)] {
                information[own][own] += weight;
                information[own][other] -= weight;
            }
        }
        for (bot, row) in information.iter_mut().enumerate() {
            row[bot] += RIDGE;
        }

        self.covariance = invert(information);
        let steps: Vec<f64> = self.covariance.iter().map(|row| dot(row, &gradient)).collect();

        // Far from the maximum a full step can overshoot, so none is longer than 1.
        let longest = steps.iter().map(|step| step.abs()).fold(0.0, f64::max);
        for (strength, step) in self.strengths.iter_mut().zip(steps) {
            *strength += step / longest.max(1.0);
        }
        longest
    }

    /// The interval is from the sandwich estimate of the variance. It weighs each pair by the spread that
    /// its rounds really had, so it allows for draws and paired openings, which the model itself ignores.
    fn rating(&self, bot: usize, anchor: Option<usize>, pairs: &[Pair]) -> EloEstimate {
        let influence_on = |bot: usize, [a, b]: [usize; 2]| self.covariance[bot][a] - self.covariance[bot][b];

        let has_opponent = pairs.iter().any(|(bots, _)| bots.contains(&bot));
        let mut variance = if !has_opponent && anchor != Some(bot) { VARIANCE_OF_ONE_GAME } else { 0.0 };
        for &([a, b], sample) in pairs {
            let expected = self.expected_score([a, b]);
            let influence =
                influence_on(bot, [a, b]) - anchor.map_or(0.0, |anchor| influence_on(anchor, [a, b]));
            variance +=
                influence.powi(2) * sample.games * expected * (1.0 - expected) * sample.dispersion(expected);
        }

        let lead = self.strengths[bot] - anchor.map_or(0.0, |anchor| self.strengths[anchor]);
        let elo = lead * ELO_PER_LOG_ODDS;
        let half_width = Z_95 * f64::sqrt(variance) * ELO_PER_LOG_ODDS;
        EloEstimate { elo, low: elo - half_width, high: elo + half_width }
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Inverts a matrix in place, by Gauss-Jordan elimination. It must be positive definite, so that it needs no
/// pivoting.
fn invert(mut matrix: Matrix) -> Matrix {
    for pivot in 0..matrix.len() {
        // Taking the row out leaves an empty one in its place, which the elimination skips.
        let mut pivot_row = std::mem::take(&mut matrix[pivot]);
        let scale = std::mem::replace(&mut pivot_row[pivot], 1.0);
        for cell in &mut pivot_row {
            *cell /= scale;
        }

        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[pivot]);
            for (cell, in_pivot_row) in row.iter_mut().zip(&pivot_row) {
                *cell -= factor * in_pivot_row;
            }
        }
        matrix[pivot] = pivot_row;
    }
    matrix
}
