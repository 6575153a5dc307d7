//! The generalised sequential probability ratio test, over the outcomes of rounds.
//!
//! A hypothesis fixes only the mean score, and not how often rounds are drawn or split. So each is
//! represented by the likeliest distribution of outcomes that has its mean, and the test stops when the
//! ratio of those two likelihoods leaves Wald's bounds.

use super::elo::{OUTCOMES, Sample, expected_score};

/// An outcome that has not been seen counts as this many rounds, so that every mean score stays possible.
const UNSEEN_COUNT: f64 = 1e-3;
const MAX_ITERATIONS: usize = 200;

#[derive(Clone)]
pub(crate) struct Sprt {
    /// The first player's mean score under H0.
    score0: f64,
    /// The first player's mean score under H1.
    score1: f64,
    /// H0 is accepted when the log-likelihood ratio falls to this bound.
    pub lower: f64,
    /// H1 is accepted when the ratio rises to this bound.
    pub upper: f64,
}

impl Sprt {
    /// H0 is that the first player leads by `elo0`, and H1 that it leads by `elo1`. `alpha` is the chance of
    /// wrongly accepting H1, and `beta` the chance of wrongly accepting H0.
    pub(crate) fn new(elo0: f64, elo1: f64, alpha: f64, beta: f64) -> Sprt {
        Sprt {
            score0: expected_score(elo0),
            score1: expected_score(elo1),
            lower: (beta / (1.0 - alpha)).ln(),
            upper: ((1.0 - beta) / alpha).ln(),
        }
    }

    /// Returns the evidence for H1 over H0, which is zero before any game.
    pub(crate) fn log_likelihood_ratio(&self, sample: &Sample) -> f64 {
        if sample.games == 0.0 {
            return 0.0;
        }
        log_likelihood(sample, self.score1) - log_likelihood(sample, self.score0)
    }
}

/// An outcome's points beyond those that a hypothesis expects, and how often it came.
struct Residual {
    points: f64,
    count: f64,
}

/// The log-likelihood, up to a constant, of the likeliest distribution whose mean is `score`.
///
/// This is the empirical likelihood. That distribution gives each outcome its observed share divided by
/// `1 + lambda * residual`, where `lambda` is the Lagrange multiplier of the constraint on the mean.
fn log_likelihood(sample: &Sample, score: f64) -> f64 {
    let residuals: [Residual; OUTCOMES.len()] = std::array::from_fn(|outcome| {
        let (games, half_points) = OUTCOMES[outcome];
        Residual {
            points: f64::from(half_points) / 2.0 - score * f64::from(games),
            count: sample.rounds[outcome].max(UNSEEN_COUNT),
        }
    });

    let lambda = lagrange_multiplier(&residuals, score);
    -residuals.iter().map(|residual| residual.count * (lambda * residual.points).ln_1p()).sum::<f64>()
}

/// The `lambda` at which the mean residual is zero. That mean falls as `lambda` rises, so there is one root.
/// Newton's method finds it, with bisection wherever a step would leave the bracket.
fn lagrange_multiplier(residuals: &[Residual], score: f64) -> f64 {
    // Beyond these, a round of two wins or of two losses would get a negative probability.
    let mut low = -0.5 / (1.0 - score);
    let mut high = 0.5 / score;

    let mut lambda = 0.0;
    for _ in 0..MAX_ITERATIONS {
        let mut mean = 0.0;
        let mut slope = 0.0;
        for Residual { points, count } in residuals {
            let weighted = points / (1.0 + lambda * points);
            mean += count * weighted;
            slope += count * weighted * weighted;
        }

        // `mean^2 / slope` is twice what the next step would add to the log-likelihood.
        if mean * mean < 1e-12 * slope {
            break;
        }

        if mean > 0.0 {
            low = lambda;
        } else {
            high = lambda;
        }
        let newton = lambda + mean / slope;
        lambda = if low < newton && newton < high { newton } else { (low + high) / 2.0 };
    }
    lambda
}
