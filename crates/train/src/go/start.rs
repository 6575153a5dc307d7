//! What the trainers and measurements begin from.

use std::path::Path;

use outflank_engines::go::network::Network;
use outflank_rules::game::{Record, Refusal, Settings, Setup};
use outflank_rules::go::Go;

/// An even game with komi 6.5.
pub(super) fn new_game(size: u8) -> Result<Record<Go>, Refusal> {
    let settings = Settings { size: Some(size), ..Settings::default() };
    Record::start(&Setup { settings, ..Setup::default() })
}

pub(super) fn read_network(path: &Path) -> Result<Network, String> {
    let name_file = |error: &dyn std::error::Error| format!("{}: {error}", path.display());
    let file = std::fs::read(path).map_err(|error| name_file(&error))?;
    Network::read(&file).map_err(|error| name_file(&error))
}

/// The network in a file, which then plays on every board, or else the embedded ones.
pub(super) struct Networks(Option<Network>);

impl Networks {
    pub(super) fn load(path: Option<&Path>) -> Result<Networks, String> {
        path.map(read_network).transpose().map(Networks)
    }

    pub(super) fn for_game(&self, record: &Record<Go>) -> &Network {
        self.0.as_ref().unwrap_or_else(|| Network::embedded(record.game().terms.size))
    }
}
