//! Multi-ProbCut's statistics: how far a shallow search's score strays from a deep one's.

use serde::{Deserialize, Serialize};

use super::score::DISC;

/// How many terms the error's formula has.
pub const TERMS: usize = 7;
/// Deeper searches are taken to stray no further than this one.
const DEEPEST: u32 = 31;
/// Likewise for searches to the end from more empty squares than this.
const MAX_EMPTIES: u32 = 26;
/// The final score's probe gains two plies for each `EMPTIES_PER_TWO_PLIES` empty squares beyond these.
const EMPTIES_WITHOUT_PROBE: u32 = 9;
const EMPTIES_PER_TWO_PLIES: u32 = 5;

/// The terms whose weighted sum is the standard deviation, in discs, between two searches of a
/// position. Only correctly rounded operations are used, so every machine gets the same margins.
pub fn terms(empties: u32, shallow: u32, deep: u32) -> [f64; TERMS] {
    let stage = f64::from(empties) / 60.0;
    let depth = f64::from(shallow).sqrt();
    let gap = f64::from(deep - shallow).sqrt().sqrt();
    [1.0, stage, stage * stage, depth, depth * stage, gap, gap * stage]
}

/// The depth of the search that predicts one of depth `deep`: about half, and of the same parity,
/// since the side that moves last sways a score.
#[inline(always)]
pub(crate) fn midgame_probe_depth(deep: u32) -> u32 {
    match deep {
        ..=3 => 0,
        5 => 1,
        _ => deep / 4 * 2 + deep % 2,
    }
}

/// The depth of the search that predicts the final score.
#[inline(always)]
pub(crate) fn endgame_probe_depth(empties: u32) -> u32 {
    let even_plies = empties.saturating_sub(EMPTIES_WITHOUT_PROBE) / EMPTIES_PER_TWO_PLIES * 2;
    (even_plies + empties % 2).min(empties / 2)
}

/// The fitted weights of [`terms`].
#[derive(Serialize, Deserialize)]
pub struct ErrorModel {
    pub midgame: [f64; TERMS],
    pub endgame: [f64; TERMS],
}

/// Standard deviations from a deep search, in [`DISC`]s.
#[derive(Clone, Copy)]
pub(super) struct Deviation {
    pub static_eval: i32,
    /// Of the search at the probe's depth.
    pub probe: i32,
}

impl Deviation {
    fn new(weights: &[f64; TERMS], empties: u32, probe_depth: u32, deep: u32) -> Deviation {
        let of_depth = |shallow| {
            let terms = terms(empties, shallow, deep);
            let discs: f64 = terms.iter().zip(weights).map(|(term, weight)| term * weight).sum();
            (discs.clamp(1.0, 12.0) * f64::from(DISC)) as i32
        };
        Deviation { static_eval: of_depth(0), probe: of_depth(probe_depth) }
    }
}

/// An [`ErrorModel`] as tables, by empty squares.
pub(crate) struct Deviations {
    midgame: Vec<[Deviation; DEEPEST as usize + 1]>,
    endgame: Vec<Deviation>,
}

impl Deviations {
    pub(crate) fn new(model: &ErrorModel) -> Deviations {
        let to_depth =
            |empties, deep| Deviation::new(&model.midgame, empties, midgame_probe_depth(deep), deep);
        let to_each_depth = |empties| std::array::from_fn(|deep| to_depth(empties, deep as u32));
        let to_the_end = |empties: u32| {
            let empties = empties.min(MAX_EMPTIES);
            Deviation::new(&model.endgame, empties, endgame_probe_depth(empties), empties)
        };
        Deviations {
            midgame: (0..=64).map(to_each_depth).collect(),
            endgame: (0..=64).map(to_the_end).collect(),
        }
    }

    #[inline(always)]
    pub(super) fn midgame(&self, empties: u32, depth: u32) -> Deviation {
        self.midgame[empties as usize][depth.min(DEEPEST) as usize]
    }

    #[inline(always)]
    pub(super) fn endgame(&self, empties: u32) -> Deviation {
        self.endgame[empties as usize]
    }
}
