//! The generalised sequential probability ratio test, in its normal approximation.

use super::elo::{Sample, expected_score};
use crate::wire::Problem;
use crate::wire::tournament::{SprtResult, SprtSpec, Verdict};

const FURTHEST_ELO: f64 = 4000.0;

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
        let (score, tosses) = sample.estimate();
        let variance = score * (1.0 - score) / tosses;
        let llr =
            if sample.is_empty() { 0.0 } else { (h1 - h0) * (2.0 * score - h0 - h1) / (2.0 * variance) };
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
