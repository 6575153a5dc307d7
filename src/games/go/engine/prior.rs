//! How likely each move is to be the best, before any search.

use std::sync::LazyLock;

use super::features::{self, Features, WEIGHTS};
use super::goban::Goban;
use super::ownership::Ownership;
use crate::compute::weights::{self, Reader};
use crate::games::go::point::Size;

/// A weight counts this many steps for each doubling of a move's odds.
pub(crate) const DOUBLING: i32 = 256;

/// The model's name in a weights file.
const NAME: &str = "go prior";

/// A log-linear model of moves. Its weights are integers, so its sums are the same on every machine.
pub(crate) struct Prior(pub Vec<i16>);

pub(crate) static EMBEDDED: LazyLock<Prior> = LazyLock::new(|| {
    Prior::read(include_bytes!("prior.bin")).expect("the embedded weights fit the features")
});

impl Prior {
    pub(crate) fn read(file: &[u8]) -> Result<Prior, weights::Error> {
        Reader::read_file(file, NAME, |file| Ok(Prior(file.tensor("weights", WEIGHTS)?.to_vec())))
    }

    #[cfg(feature = "train")]
    pub(crate) fn to_file(&self, provenance: &str) -> Vec<u8> {
        let mut file = weights::Writer::new(NAME, provenance);
        file.tensor("weights", &self.0);
        file.finish()
    }

    /// The logarithm of a move's odds, in [`DOUBLING`]s.
    pub(crate) fn log_odds(&self, features: &Features) -> i32 {
        features.iter().map(|&feature| i32::from(self.0[usize::from(feature)])).sum()
    }

    /// The odds of a legal move, to be compared with those of the others.
    pub(super) fn odds<const W: usize>(
        &self,
        goban: &Goban<W>,
        ownership: &Ownership<W>,
        cell: usize,
    ) -> f32 {
        let features = features::describe(goban, ownership, cell);
        power_of_two(self.log_odds(&features) + opening_bonus(goban, cell))
    }
}

/// The weights come from 9x9, where the centre is large. On bigger boards an empty area is entered
/// on the third or fourth line, corners first.
fn opening_bonus<const W: usize>(goban: &Goban<W>, cell: usize) -> i32 {
    let is_open = || Goban::<W>::neighbours(cell).into_iter().all(|next| !goban.pattern(next).has_stones());
    if Goban::<W>::SIZE == Size::Nine || !is_open() {
        return 0;
    }

    let doublings = match features::lines::<W>(cell) {
        (2 | 3, 3) => 4,
        (2 | 3, _) => 1,
        _ => -2,
    };
    doublings * DOUBLING
}

/// Two to the power of `steps` / [`DOUBLING`], within 1%, and without the platform's `exp`: the whole
/// part goes into a float's exponent, and a quadratic stands in for the rest.
fn power_of_two(steps: i32) -> f32 {
    let whole = steps.div_euclid(DOUBLING).clamp(-60, 60);
    let part = steps.rem_euclid(DOUBLING) as f32 / DOUBLING as f32;
    f32::from_bits(((127 + whole) as u32) << 23) * (1.0 + part * (0.66 + 0.34 * part))
}
