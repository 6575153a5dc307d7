//! What an engine's play and its scores are worth, as `outflank-train calibrate` has measured it.

use serde::{Deserialize, Serialize};

use super::scale::Scale;

/// An engine's `calibration.json`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Calibration {
    pub scale: Scale,
    pub win_model: WinModel,
}

impl Calibration {
    pub(crate) fn embedded(json: &str) -> Calibration {
        serde_json::from_str(json).expect("the embedded calibration is valid")
    }
}

/// A logistic curve from an advantage to the expected result. It passes through a half at 0, and always rises.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct WinModel {
    /// The log-odds of an advantage of 1, at the very end of a game.
    pub slope: f64,
    /// Above 1 where a small advantage mostly ends in a draw.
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
    pub(crate) fn expected_result(&self, advantage: f64, moves_left: u32) -> f64 {
        let slope = self.slope / f64::from(1 + moves_left).powf(self.fading);
        let log_odds = (slope * advantage.abs().powf(self.power)).copysign(advantage);
        1.0 / (1.0 + (-log_odds).exp())
    }
}
