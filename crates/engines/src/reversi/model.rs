//! What training supplies to the search: the network, ProbCut's margins, and the constants.

use std::sync::LazyLock;

use super::network::{Network, Weights};
use super::probcut::{Deviations, ErrorModel};
use super::tuning::Tuning;
use crate::tuning::Tunable;

pub struct Model {
    pub network: Network,
    pub tuning: Tuning,
    pub(super) deviations: Deviations,
}

impl Model {
    /// These weights, with the embedded margins and constants.
    pub fn new(weights: Weights) -> Model {
        let errors: ErrorModel =
            serde_json::from_str(include_str!("data/probcut.json")).expect("the embedded margins are valid");
        Model { network: Network::new(weights), deviations: Deviations::new(&errors), tuning: Tuning::BEST }
    }

    pub fn embedded() -> &'static Model {
        static EMBEDDED: LazyLock<Model> = LazyLock::new(|| Model::new(Model::embedded_weights()));
        &EMBEDDED
    }

    pub fn embedded_weights() -> Weights {
        // A static, so that the binary holds the file once.
        static FILE: &[u8] = include_bytes!("data/weights.bin");
        Weights::read(FILE).expect("the embedded weights fit")
    }
}
