//! The generalised sequential probability ratio test, over the outcomes of rounds.

use super::elo::{Sample, expected_score};
use crate::wire::Problem;
use crate::wire::tournament::{SprtResult, SprtSpec, Verdict};

const FURTHEST_ELO: f64 = 4000.0;
/// An outcome that has not been seen counts as this many rounds, so that every score stays possible.
const UNSEEN: f64 = 1e-3;

pub(super) struct Sprt {
    /// The first bot's score under H0 and H1.
    scores: [f64; 2],
    lower: f64,
    upper: f64,
}

impl Sprt {
    pub(super) fn new(SprtSpec { elo0, elo1, alpha, beta }: SprtSpec) -> Result<Sprt, Problem> {
        let (alpha, beta) = (alpha.unwrap_or(0.05), beta.unwrap_or(0.05));
        if !(-FURTHEST_ELO <= elo0 && elo0 < elo1 && elo1 <= FURTHEST_ELO) {
            return Err(Problem::bad_request(format!(
                "In `sprt`, `elo0` must be below `elo1`, and both within ±{FURTHEST_ELO}."
            )));
        }
        if ![alpha, beta].iter().all(|rate| (1e-12..0.5).contains(rate)) {
            return Err(Problem::bad_request("In `sprt`, `alpha` and `beta` must be above 0 and below 0.5."));
        }
        let (lower, upper) = ((beta / (1.0 - alpha)).ln(), ((1.0 - beta) / alpha).ln());
        Ok(Sprt { scores: [elo0, elo1].map(expected_score), lower, upper })
    }

    pub(super) fn judge(&self, sample: &Sample) -> SprtResult {
        let Sprt { scores: [h0, h1], lower, upper } = *self;
        let llr =
            if sample.is_empty() { 0.0 } else { log_likelihood(sample, h1) - log_likelihood(sample, h0) };
        let verdict = if llr >= upper {
            Verdict::H1
        } else if llr <= lower {
            Verdict::H0
        } else {
            Verdict::Undecided
        };
        SprtResult { llr, lower, upper, verdict }
    }
}

/// The log-likelihood, up to a constant, of the likeliest odds for the outcomes among those that
/// give a mean `score`. Those odds are the counts, each divided by `1 + tilt * surplus`.
fn log_likelihood(sample: &Sample, score: f64) -> f64 {
    let cells = sample
        .outcomes()
        .map(|(games, points, count)| (points - score * games, f64::from(count).max(UNSEEN)));
    // Newton's method, with bisection where it would leave the range in which all odds are positive.
    let (mut low, mut high, mut tilt) = (-0.5 / (1.0 - score), 0.5 / score, 0.0);
    for _ in 0..200 {
        let (mean, slope) = cells.iter().fold((0.0, 0.0), |(mean, slope), (surplus, count)| {
            let tilted = surplus / (1.0 + tilt * surplus);
            (mean + count * tilted, slope + count * tilted * tilted)
        });
        if mean * mean < 1e-12 * slope {
            break;
        }
        *(if mean > 0.0 { &mut low } else { &mut high }) = tilt;
        let next = tilt + mean / slope;
        tilt = if low < next && next < high { next } else { (low + high) / 2.0 };
    }
    -cells.iter().map(|(surplus, count)| count * (tilt * surplus).ln_1p()).sum::<f64>()
}
