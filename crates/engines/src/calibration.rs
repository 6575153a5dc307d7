//! What an engine's play and its scores are worth, as `outflank-train calibrate` has measured it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::scale::Scale;

/// An engine's `calibration.json`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Calibration {
    #[serde(default)]
    pub scale: Scale,
    pub win_models: WinModels,
    /// The models of each [variant](crate::engine::Engine::variant) that has its own.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub variants: BTreeMap<String, WinModels>,
}

/// Models, keyed by the level to whose games each was fitted. The same lead is safer between stronger players.
pub type WinModels = BTreeMap<u8, WinModel>;

impl Calibration {
    pub(crate) fn embedded(json: &str) -> Calibration {
        serde_json::from_str(json).expect("the embedded calibration is valid")
    }

    /// Returns the model for a level. A level with no model of its own takes the nearest, and the lower of
    /// two that are equally near.
    pub fn win_model(&self, variant: Option<&str>, level: u8) -> WinModel {
        let models = variant.and_then(|name| self.variants.get(name)).unwrap_or(&self.win_models);
        let nearest = models.iter().min_by_key(|(fitted, _)| fitted.abs_diff(level));
        nearest.map(|(_, &model)| model).unwrap_or_default()
    }

    pub fn set_win_model(&mut self, variant: Option<&str>, level: u8, model: WinModel) {
        let models = match variant {
            Some(name) => self.variants.entry(name.to_owned()).or_default(),
            None => &mut self.win_models,
        };
        models.insert(level, model);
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
    fn a_level_takes_its_own_win_model_or_the_nearest_of_its_variant() {
        let mut calibration = Calibration::default();
        for (variant, level, slope) in [(None, 2, 2.0), (None, 4, 5.0), (Some("large"), 3, 7.0)] {
            calibration.set_win_model(variant, level, WinModel { slope, ..WinModel::default() });
        }
        let slopes = |variant| [1, 3, 4, 10].map(|level| calibration.win_model(variant, level).slope);
        assert_eq!(slopes(None), [2.0, 2.0, 5.0, 5.0]);
        assert_eq!(slopes(Some("large")), [7.0; 4]);
    }
}
