//! What an engine's play and its scores are worth, as `outflank-train calibrate` has measured it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::scale::Scale;

/// An engine's `calibration.json`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Calibration {
    #[serde(default)]
    pub scale: Scale,
    /// The models, keyed by the level to whose games each was fitted. The same lead is safer between stronger
    /// players.
    pub win_models: BTreeMap<u8, WinModel>,
}

impl Calibration {
    pub(crate) fn embedded(json: &str) -> Calibration {
        serde_json::from_str(json).expect("the embedded calibration is valid")
    }

    /// Returns the model for a level. A level with no model of its own takes the nearest, and the lower of
    /// two that are equally near.
    pub fn win_model(&self, level: u8) -> WinModel {
        let nearest = self.win_models.iter().min_by_key(|(fitted, _)| fitted.abs_diff(level));
        nearest.map(|(_, &model)| model).unwrap_or_default()
    }
}

/// A logistic curve from an advantage to the expected result. It passes through a half at 0, and always rises.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct WinModel {
    /// The log-odds of an advantage of 1, at the very end of a game.
    pub slope: f64,
    /// The exponent of the advantage. It is above 1 where a small advantage mostly ends in a draw.
    pub power: f64,
    /// How fast the slope falls with the moves that are left, as a power of their number.
    pub fading: f64,
}

impl Default for WinModel {
    fn default() -> WinModel {
        WinModel { slope: 1.0, power: 1.0, fading: 0.0 }
    }
}

impl WinModel {
    pub fn expected_result(&self, advantage: f64, moves_left: u32) -> f64 {
        let slope = self.slope / f64::from(1 + moves_left).powf(self.fading);
        let log_odds = (slope * advantage.abs().powf(self.power)).copysign(advantage);
        1.0 / (1.0 + (-log_odds).exp())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_level_takes_its_own_win_model_or_the_nearest() {
        let with_slope = |slope| WinModel { slope, ..WinModel::default() };
        let win_models = BTreeMap::from([(2, with_slope(2.0)), (4, with_slope(5.0))]);
        let calibration = Calibration { win_models, ..Calibration::default() };
        assert_eq!([1, 3, 4, 10].map(|level| calibration.win_model(level).slope), [2.0, 2.0, 5.0, 5.0]);
    }
}
