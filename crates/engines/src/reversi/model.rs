//! What training supplies to the search: the network, and ProbCut's margins.

use std::sync::LazyLock;

use super::network::{Network, Weights};
use super::probcut::{Deviations, ErrorModel};

pub struct Model {
    pub network: Network,
    pub(super) deviations: Deviations,
}

impl Model {
    /// These weights, with the embedded margins.
    pub fn new(weights: Weights) -> Model {
        let errors: ErrorModel =
            serde_json::from_str(include_str!("data/probcut.json")).expect("the embedded margins are valid");
        Model { network: Network::new(weights), deviations: Deviations::new(&errors) }
    }

    pub fn embedded() -> &'static Model {
        static EMBEDDED: LazyLock<Model> = LazyLock::new(|| {
            Model::new(Weights::read(include_bytes!("data/weights.bin")).expect("the embedded weights fit"))
        });
        &EMBEDDED
    }
}
