//! What training has taught the search.

use std::sync::LazyLock;

use super::probcut::{ErrorFit, Spreads};
use super::weights::Weights;

pub(crate) struct Knowledge {
    pub(super) weights: Weights,
    pub(super) spreads: Spreads,
}

impl Knowledge {
    /// `None` where `weights_file` is not one.
    pub(crate) fn with_weights(weights_file: &[u8]) -> Option<Knowledge> {
        let fit: ErrorFit = serde_json::from_str(include_str!("data/probcut.json")).ok()?;
        Some(Knowledge { weights: Weights::unpack(weights_file)?, spreads: Spreads::new(&fit) })
    }

    /// The evaluation alone, with no search.
    #[cfg(feature = "train")]
    pub(crate) fn estimate(&self, discs: crate::games::reversi::bits::Discs) -> i32 {
        let moves = [discs.legal(), discs.passed().legal()];
        self.weights.evaluate(&super::patterns::Features::of(discs), moves, discs.empty_count())
    }

    pub(crate) fn embedded() -> &'static Knowledge {
        static EMBEDDED: LazyLock<Knowledge> = LazyLock::new(|| {
            Knowledge::with_weights(include_bytes!("data/weights.bin")).expect("the embedded data is valid")
        });
        &EMBEDDED
    }
}
