//! The generalised sequential probability ratio test, over the outcomes of rounds.
//!
//! A hypothesis fixes only the mean score, and not how often rounds are drawn or split. So each is
//! represented by the likeliest distribution of outcomes that has its mean, and the test stops when the
//! ratio of those two likelihoods leaves Wald's bounds.

use outflank_rules::game::BySide;

use super::contest::{GameKey, Games};
use super::elo::{Sample, expected_score};
use super::tally::Tally;
use crate::wire::Problem;
use crate::wire::tournament::{SprtResult, SprtSpec, Verdict};

const FURTHEST_ELO: f64 = 4000.0;
const DEFAULT_ERROR_RATE: f64 = 0.05;
/// An outcome that has not been seen counts as this many rounds, so that every mean score stays possible.
const UNSEEN_COUNT: f64 = 1e-3;
const MAX_ITERATIONS: usize = 200;

pub(super) struct Sprt {
    /// The first bot's mean score under H0.
    score0: f64,
    /// Its mean score under H1.
    score1: f64,
    lower: f64,
    upper: f64,
}

impl Sprt {
    pub(super) fn new(SprtSpec { elo0, elo1, alpha, beta }: SprtSpec) -> Result<Sprt, Problem> {
        if !(-FURTHEST_ELO <= elo0 && elo0 < elo1 && elo1 <= FURTHEST_ELO) {
            let detail = format!("In `sprt`, `elo0` must be below `elo1`, and both within ±{FURTHEST_ELO}.");
            return Err(Problem::bad_request(detail));
        }

        let alpha = alpha.unwrap_or(DEFAULT_ERROR_RATE);
        let beta = beta.unwrap_or(DEFAULT_ERROR_RATE);
        if ![alpha, beta].iter().all(|rate| (1e-12..0.5).contains(rate)) {
            return Err(Problem::bad_request("In `sprt`, `alpha` and `beta` must be above 0 and below 0.5.")
                .about("sprt"));
        }

        Ok(Sprt {
            score0: expected_score(elo0),
            score1: expected_score(elo1),
            lower: (beta / (1.0 - alpha)).ln(),
            upper: ((1.0 - beta) / alpha).ln(),
        })
    }

    pub(super) fn judge(&self, sample: &Sample) -> SprtResult {
        let llr = if sample.is_empty() {
            0.0
        } else {
            log_likelihood(sample, self.score1) - log_likelihood(sample, self.score0)
        };

        let verdict = if llr >= self.upper {
            Verdict::H1
        } else if llr <= self.lower {
            Verdict::H0
        } else {
            Verdict::Undecided
        };
        SprtResult { llr, lower: self.lower, upper: self.upper, verdict }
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
    let residuals = sample.outcomes().map(|outcome| Residual {
        points: outcome.points - score * outcome.games,
        count: f64::from(outcome.count).max(UNSEEN_COUNT),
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

/// A sequential test of a match between the first two bots of a field, as its games come in.
pub(super) struct RunningTest<'a> {
    sprt: &'a Sprt,
    /// The rounds that it has been given.
    tested: Tally,
}

impl<'a> RunningTest<'a> {
    pub(super) fn new(sprt: &'a Sprt) -> RunningTest<'a> {
        RunningTest { sprt, tested: Tally::default() }
    }

    /// Takes every whole round that is next in order, and says whether there is a verdict.
    ///
    /// Taking rounds as they finish would bias the test towards short games, and make the report depend
    /// on timing. For the same reason, a verdict drops the games of later rounds.
    pub(super) fn advance(&mut self, games: &mut Games) -> bool {
        loop {
            let round = self.tested.whole_rounds() as u32;
            let game = |black, white| games.get(&GameKey::new(BySide { black, white }, round));
            let (Some(first), Some(second)) = (game(0, 1), game(1, 0)) else { return false };

            self.tested.add_round(&first.black, [first, second]);
            if self.result().verdict != Verdict::Undecided {
                games.retain(|key, _| key.round <= round);
                return true;
            }
        }
    }

    pub(super) fn result(&self) -> SprtResult {
        self.sprt.judge(&self.tested.sample)
    }
}
