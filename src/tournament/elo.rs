//! Logistic Elo, for a pair and for a whole field, with 95% intervals.
//!
//! The two games of a round share an opening, so the spread of results is measured between rounds.

const Z_95: f64 = 1.959_964;
const ELO_PER_LOG_ODDS: f64 = 400.0 / std::f64::consts::LN_10;
/// A small sample's spread is pulled towards that of this many coin tosses.
const PRIOR_TOSSES: f64 = 4.0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Rating {
    pub elo: f64,
    pub low: f64,
    pub high: f64,
}

pub(super) fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + (-elo / ELO_PER_LOG_ODDS).exp())
}

fn elo_of(score: f64) -> f64 {
    ELO_PER_LOG_ODDS * (score / (1.0 - score)).ln()
}

/// Sums over a pair's rounds, each of `n` games in which the first bot took `p` points.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sample {
    games: f64,
    points: f64,
    sum_nn: f64,
    sum_np: f64,
    sum_pp: f64,
    /// The rounds of no game, one and two, by half points taken.
    rounds: [[u32; 5]; 3],
}

impl Sample {
    pub(super) fn add_round(&mut self, games: u32, points: f64) {
        self.add(games.into(), points, 1.0);
        self.rounds[games as usize][(2.0 * points) as usize] += 1;
    }

    /// Each way in which a round can end: its games, its points, and how many rounds did.
    pub(super) fn outcomes(&self) -> [(f64, f64, u32); 8] {
        [(1, 0), (1, 1), (1, 2), (2, 0), (2, 1), (2, 2), (2, 3), (2, 4)]
            .map(|(games, halves)| (games as f64, halves as f64 / 2.0, self.rounds[games][halves]))
    }

    fn add(&mut self, games: f64, points: f64, weight: f64) {
        self.games += weight * games;
        self.points += weight * points;
        self.sum_nn += weight * games * games;
        self.sum_np += weight * games * points;
        self.sum_pp += weight * points * points;
    }

    pub(super) fn is_empty(&self) -> bool {
        self.games == 0.0
    }

    /// With `games` imaginary games, half won and half lost, which keep every rating finite.
    fn with_prior(mut self, games: f64) -> Sample {
        self.add(1.0, 0.0, games / 2.0);
        self.add(1.0, 1.0, games / 2.0);
        self
    }

    /// The variance of the points around an expected `score`, as a multiple of that of coin tosses.
    fn dispersion(&self, score: f64) -> f64 {
        let squared_error = self.sum_pp - 2.0 * score * self.sum_np + score * score * self.sum_nn;
        (squared_error / (score * (1.0 - score)) + PRIOR_TOSSES) / (self.games + PRIOR_TOSSES)
    }

    /// The mean score, and the number of coin tosses that would measure it as well.
    fn estimate(&self) -> (f64, f64) {
        let sample = self.with_prior(1.0);
        let score = sample.points / sample.games;
        (score, sample.games / sample.dispersion(score))
    }

    /// The first bot's lead, with Wilson's score interval.
    pub(super) fn rating(&self) -> Rating {
        let (score, tosses) = self.estimate();
        let pull = Z_95 * Z_95 / tosses;
        let reach = (pull * score * (1.0 - score) + pull * pull / 4.0).sqrt();
        let end = |offset: f64| elo_of((score + pull / 2.0 + offset) / (1.0 + pull));
        Rating { elo: elo_of(score), low: end(-reach), high: end(reach) }
    }
}

/// Bradley-Terry ratings with mean 0, for `count` bots that `pairs` connect. The intervals are
/// from the sandwich estimate of the variance, so they allow for draws and paired openings.
pub(super) fn joint_ratings(count: usize, pairs: &[([usize; 2], Sample)]) -> Vec<Rating> {
    // About one imaginary game for each bot, shared among its opponents.
    let prior = count as f64 / (2 * pairs.len().max(1)) as f64;
    let pairs: Vec<_> = pairs.iter().map(|&(bots, sample)| (bots, sample.with_prior(prior))).collect();
    let score = |strengths: &[f64], [a, b]: [usize; 2]| {
        expected_score((strengths[a] - strengths[b]) * ELO_PER_LOG_ODDS)
    };

    // Newton's method. Adding 1 to every cell fixes the mean, and changes no difference.
    let (mut strengths, mut inverse) = (vec![0.0; count], Vec::new());
    for _ in 0..100 {
        let (mut gradient, mut information) = (vec![0.0; count], vec![vec![1.0; count]; count]);
        for &([a, b], sample) in &pairs {
            let expected = score(&strengths, [a, b]);
            let (surplus, weight) =
                (sample.points - expected * sample.games, sample.games * expected * (1.0 - expected));
            for (own, other, sign) in [(a, b, 1.0), (b, a, -1.0)] {
                gradient[own] += sign * surplus;
                information[own][own] += weight;
                information[own][other] -= weight;
            }
        }
        // A gauntlet's field falls apart when its first bot is excluded; this keeps it solvable.
        information.iter_mut().enumerate().for_each(|(bot, row)| row[bot] += 1e-9);
        inverse = invert(information);
        let steps: Vec<f64> = inverse
            .iter()
            .map(|row| row.iter().zip(&gradient).map(|(cell, slope)| cell * slope).sum())
            .collect();
        let longest = steps.iter().fold(0.0, |longest: f64, step| longest.max(step.abs()));
        strengths.iter_mut().zip(steps).for_each(|(strength, step)| *strength += step / longest.max(1.0));
        if longest < 1e-9 {
            break;
        }
    }

    let rating = |(row, strength): (&Vec<f64>, &f64)| {
        let share = |&([a, b], sample): &([usize; 2], Sample)| {
            let expected = score(&strengths, [a, b]);
            (row[a] - row[b]).powi(2)
                * sample.games
                * expected
                * (1.0 - expected)
                * sample.dispersion(expected)
        };
        // A bot with no opponent is known no better than by its imaginary game.
        let variance = if pairs.is_empty() { 4.0 } else { pairs.iter().map(share).sum() };
        let (elo, reach) = (strength * ELO_PER_LOG_ODDS, Z_95 * f64::sqrt(variance) * ELO_PER_LOG_ODDS);
        Rating { elo, low: elo - reach, high: elo + reach }
    };
    inverse.iter().zip(&strengths).map(rating).collect()
}

/// Gauss-Jordan elimination in place. The matrix is positive definite, so no pivot is zero.
fn invert(mut matrix: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    for pivot in 0..matrix.len() {
        let mut lead = std::mem::take(&mut matrix[pivot]);
        let scale = std::mem::replace(&mut lead[pivot], 1.0);
        lead.iter_mut().for_each(|cell| *cell /= scale);
        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[pivot]);
            row.iter_mut().zip(&lead).for_each(|(cell, lead)| *cell -= factor * lead);
        }
        matrix[pivot] = lead;
    }
    matrix
}
