//! Multi-ProbCut's statistics: how far a shallow search's score strays from a deep one's.

use serde::{Deserialize, Serialize};

use super::DISC;

/// How many terms the error's formula has.
pub(crate) const TERMS: usize = 7;
/// Deeper searches are taken to stray no further than this one.
const DEEPEST: u32 = 31;

/// The terms whose weighted sum is the standard deviation, in discs, between two searches of a
/// position. Only correctly rounded operations are used, so every machine gets the same margins.
pub(crate) fn terms(empties: u32, shallow: u32, deep: u32) -> [f64; TERMS] {
    let stage = f64::from(empties) / 60.0;
    let (insight, gap) = (f64::from(shallow).sqrt(), f64::from(deep - shallow).sqrt().sqrt());
    [1.0, stage, stage * stage, insight, insight * stage, gap, gap * stage]
}

/// The depth of the search that predicts one of depth `deep`. It keeps the parity, which sways scores.
#[inline(always)]
pub(crate) fn midgame_probe_depth(deep: u32) -> u32 {
    if deep <= 3 { 0 } else { deep / 4 * 2 + deep % 2 - 2 * u32::from(deep % 4 == 1 && deep < 9) }
}

/// The depth of the search that predicts the final score.
#[inline(always)]
pub(crate) fn endgame_probe_depth(empties: u32) -> u32 {
    (empties.saturating_sub(9) / 5 * 2 + empties % 2).min(empties / 2)
}

/// The fitted weights of [`terms`].
#[derive(Serialize, Deserialize)]
pub(crate) struct ErrorFit {
    pub midgame: [f64; TERMS],
    pub endgame: [f64; TERMS],
}

/// Standard deviations from a deep search, in [`DISC`]s.
#[derive(Clone, Copy)]
pub(super) struct Spread {
    /// Of the static evaluation.
    pub estimate: i32,
    /// Of the search at the probe's depth.
    pub probe: i32,
}

/// An [`ErrorFit`] as tables.
pub(crate) struct Spreads {
    midgame: Vec<[Spread; DEEPEST as usize + 1]>,
    endgame: Vec<Spread>,
}

impl Spreads {
    pub(crate) fn new(fit: &ErrorFit) -> Spreads {
        let spread = |weights: &[f64; TERMS], empties, probe, deep| {
            let deviation = |shallow| {
                let sum: f64 = terms(empties, shallow, deep)
                    .iter()
                    .zip(weights)
                    .map(|(term, weight)| term * weight)
                    .sum();
                (sum.clamp(1.0, 12.0) * f64::from(DISC)) as i32
            };
            Spread { estimate: deviation(0), probe: deviation(probe) }
        };
        let by_depth = |empties| {
            std::array::from_fn(|deep| {
                spread(&fit.midgame, empties, midgame_probe_depth(deep as u32), deep as u32)
            })
        };
        let to_the_end = |empties: u32| {
            let fitted = empties.min(26);
            spread(&fit.endgame, fitted, endgame_probe_depth(fitted), fitted)
        };
        Spreads { midgame: (0..=64).map(by_depth).collect(), endgame: (0..=64).map(to_the_end).collect() }
    }

    #[inline(always)]
    pub(super) fn midgame(&self, empties: u32, depth: u32) -> Spread {
        self.midgame[empties as usize][depth.min(DEEPEST) as usize]
    }

    #[inline(always)]
    pub(super) fn endgame(&self, empties: u32) -> Spread {
        self.endgame[empties as usize]
    }
}
