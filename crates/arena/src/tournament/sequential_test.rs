//! Stopping a match between two bots as soon as the sequential probability ratio test has a verdict.

use outflank_rules::game::BySide;

use super::contest::{GameKey, Games};
use super::standings::tally::Tally;
use crate::statistics::elo::Sample;
use crate::statistics::sprt::Sprt;
use crate::wire::Problem;
use crate::wire::tournament::{SprtResult, SprtSpec, Verdict};

const MAX_HYPOTHESIS_ELO: f64 = 4000.0;
const DEFAULT_ERROR_RATE: f64 = 0.05;

/// A test of the match between the first two bots of a field, which is fed its games as they come in.
#[derive(Clone)]
pub(super) struct SequentialTest {
    pub spec: SprtSpec,
    sprt: Sprt,
    /// The rounds that the test has taken so far.
    tested: Tally,
}

impl SequentialTest {
    pub(super) fn new(spec: SprtSpec) -> Result<SequentialTest, Problem> {
        let SprtSpec { elo0, elo1, alpha, beta } = spec;
        if !(-MAX_HYPOTHESIS_ELO <= elo0 && elo0 < elo1 && elo1 <= MAX_HYPOTHESIS_ELO) {
            let detail =
                format!("In `sprt`, `elo0` must be below `elo1`, and both within ±{MAX_HYPOTHESIS_ELO}.");
            return Err(Problem::bad_request(detail));
        }

        let alpha = alpha.unwrap_or(DEFAULT_ERROR_RATE);
        let beta = beta.unwrap_or(DEFAULT_ERROR_RATE);
        if ![alpha, beta].iter().all(|rate| (1e-12..0.5).contains(rate)) {
            return Err(Problem::bad_request("In `sprt`, `alpha` and `beta` must be above 0 and below 0.5.")
                .about("sprt"));
        }

        Ok(SequentialTest { spec, sprt: Sprt::new(elo0, elo1, alpha, beta), tested: Tally::default() })
    }

    pub(super) fn judge(&self, sample: &Sample) -> SprtResult {
        let Sprt { lower, upper, .. } = self.sprt;
        let llr = self.sprt.log_likelihood_ratio(sample);
        let verdict = if llr >= upper {
            Verdict::H1
        } else if llr <= lower {
            Verdict::H0
        } else {
            Verdict::Undecided
        };
        SprtResult { llr, lower, upper, verdict }
    }

    /// Takes every whole round that is next in order, and says whether there is a verdict.
    ///
    /// Taking rounds as they finish would bias the test towards short games, and make the report depend
    /// on timing. For the same reason, a verdict drops the games of later rounds.
    pub(super) fn advance(&mut self, games: &mut Games) -> bool {
        loop {
            let round = self.tested.pentanomial.iter().sum();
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
        self.judge(&self.tested.sample)
    }
}
