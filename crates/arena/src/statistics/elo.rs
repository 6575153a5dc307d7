//! A pair's results as a statistical sample, and its logistic Elo with a 95% interval.
//!
//! The two games of a round share an opening, so they are not independent: an opening that favours one
//! colour gives each bot a win. The unit of observation is therefore the round, as in the pentanomial
//! model, and the spread of results is measured between rounds.

/// The standard normal quantile for a two-sided 95% interval.
pub(super) const Z_95: f64 = 1.959_964;
pub(super) const ELO_PER_LOG_ODDS: f64 = 400.0 / std::f64::consts::LN_10;
/// A small sample's dispersion is shrunk towards 1, with the weight of this many games.
const DISPERSION_PRIOR_GAMES: f64 = 4.0;
/// The ways in which a round can end, as its games and the half points that the first player took. A round has
/// one game where the other is yet to be played.
pub(super) const OUTCOMES: [(u32, u32); 8] = [(1, 0), (1, 1), (1, 2), (2, 0), (2, 1), (2, 2), (2, 3), (2, 4)];

/// Returns the place among the [`OUTCOMES`] of a round, which must have one game or two.
pub(super) fn outcome_of(games: u32, half_points: u32) -> usize {
    OUTCOMES
        .iter()
        .position(|&outcome| outcome == (games, half_points))
        .expect("a round has one or two games")
}

/// A rating or a lead in Elo, with the ends of its 95% confidence interval.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct EloEstimate {
    pub elo: f64,
    pub low: f64,
    pub high: f64,
}

/// Returns the mean score of a player who leads by `elo`: 0.5 at 0, and about 0.76 at 200.
pub(crate) fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + (-elo / ELO_PER_LOG_ODDS).exp())
}

fn elo_of(score: f64) -> f64 {
    ELO_PER_LOG_ODDS * (score / (1.0 - score)).ln()
}

/// Weighted sums over a pair's rounds, each of `n` games in which the first bot took `p` points.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sample {
    pub games: f64,
    pub points: f64,
    sum_nn: f64,
    sum_np: f64,
    sum_pp: f64,
    /// The weight of the rounds that had each of the [`OUTCOMES`].
    pub(super) rounds: [f64; OUTCOMES.len()],
}

impl Sample {
    /// Adds a round that is independent of all the others.
    #[cfg(test)]
    pub(crate) fn add_round(&mut self, games: u32, points: f64) {
        self.add_rounds(outcome_of(games, (2.0 * points) as u32), 1.0);
    }

    /// Adds rounds with one of the [`OUTCOMES`], which together are worth `weight` independent ones.
    pub(super) fn add_rounds(&mut self, outcome: usize, weight: f64) {
        let (games, half_points) = OUTCOMES[outcome];
        self.add(games.into(), f64::from(half_points) / 2.0, weight);
        self.rounds[outcome] += weight;
    }

    fn add(&mut self, games: f64, points: f64, weight: f64) {
        self.games += weight * games;
        self.points += weight * points;
        self.sum_nn += weight * games * games;
        self.sum_np += weight * games * points;
        self.sum_pp += weight * points * points;
    }

    /// Adds `games` virtual games, half won and half lost, which keep the rating of a clean sweep finite.
    pub(super) fn with_prior(mut self, games: f64) -> Sample {
        self.add(1.0, 0.0, games / 2.0);
        self.add(1.0, 1.0, games / 2.0);
        self
    }

    /// Pearson's estimate of the dispersion around an expected `score`: the observed variance as a multiple
    /// of that of independent games with no draws. Draws and paired openings bring it below 1.
    pub(super) fn dispersion(&self, score: f64) -> f64 {
        // This is the sum of (p - score * n)^2 over the rounds.
        let squared_error = self.sum_pp - 2.0 * score * self.sum_np + score * score * self.sum_nn;
        let chi_squared = squared_error / (score * (1.0 - score));
        (chi_squared + DISPERSION_PRIOR_GAMES) / (self.games + DISPERSION_PRIOR_GAMES)
    }

    /// Estimates the first bot's lead, with Wilson's score interval on the effective sample size. Unlike the
    /// normal approximation, that stays strictly between scores of 0 and 1, so both ends have a finite Elo.
    pub(crate) fn rating(&self) -> EloEstimate {
        let sample = self.with_prior(1.0);
        let score = sample.points / sample.games;
        let effective_games = sample.games / sample.dispersion(score);

        let shrinkage = Z_95 * Z_95 / effective_games;
        let centre = score + shrinkage / 2.0;
        let half_width = (shrinkage * score * (1.0 - score) + shrinkage * shrinkage / 4.0).sqrt();

        EloEstimate {
            elo: elo_of(score),
            low: elo_of((centre - half_width) / (1.0 + shrinkage)),
            high: elo_of((centre + half_width) / (1.0 + shrinkage)),
        }
    }
}
