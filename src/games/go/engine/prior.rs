//! How likely each move is to be the best, before any search.

use std::sync::LazyLock;

use super::features::{self, Features, WEIGHTS};
use super::goban::Goban;
use super::ownership::Ownership;
use crate::games::go::point::Size;

/// A weight counts this many steps for each doubling of a move's odds.
pub(crate) const DOUBLING: i32 = 256;

/// A log-linear model of moves. Its weights are integers, so its sums are the same on every machine.
pub(crate) struct Prior(pub Vec<i16>);

pub(crate) static TRAINED: LazyLock<Prior> = LazyLock::new(|| {
    let weights: &[u8; 2 * WEIGHTS] = include_bytes!("prior.bin");
    Prior(weights.as_chunks().0.iter().copied().map(i16::from_le_bytes).collect())
});

impl Prior {
    /// The odds of a legal move, to be compared with those of the others.
    pub(super) fn odds<const W: usize>(
        &self,
        goban: &Goban<W>,
        ownership: &Ownership<W>,
        cell: usize,
    ) -> f32 {
        let features: Features = features::describe(goban, ownership, cell);
        let sum: i32 = features.iter().map(|&feature| i32::from(self.0[usize::from(feature)])).sum();
        power_of_two(sum + opening_bonus(goban, cell))
    }
}

/// The weights come from 9x9, where the centre is large. On bigger boards an empty area is entered
/// on the third or fourth line, corners first.
fn opening_bonus<const W: usize>(goban: &Goban<W>, cell: usize) -> i32 {
    let is_open = || Goban::<W>::neighbours(cell).into_iter().all(|next| !goban.shape(next).has_stones());
    if Goban::<W>::SIZE == Size::Nine || !is_open() {
        return 0;
    }
    DOUBLING
        * match features::lines::<W>(cell) {
            (2 | 3, 3) => 4,
            (2 | 3, _) => 1,
            _ => -2,
        }
}

/// Two to the power of `steps` / [`DOUBLING`], within 1%, and without the platform's `exp`.
fn power_of_two(steps: i32) -> f32 {
    let whole = steps.div_euclid(DOUBLING).clamp(-60, 60);
    let part = steps.rem_euclid(DOUBLING) as f32 / DOUBLING as f32;
    f32::from_bits(((127 + whole) as u32) << 23) * (1.0 + part * (0.66 + 0.34 * part))
}
