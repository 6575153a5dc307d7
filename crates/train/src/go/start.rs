//! What the trainers and measurements begin from.

use std::path::Path;

use outflank_engines::go::network::{EMBEDDED, Network};
use outflank_rules::game::{Record, Refusal, Settings, Setup};
use outflank_rules::go::Go;

/// An even game with komi 6.5.
pub(super) fn new_game(size: u8) -> Result<Record<Go>, Refusal> {
    let settings = Settings { size: Some(size), ..Settings::default() };
    Record::start(&Setup { settings, ..Setup::default() })
}

/// The weights in a file, which then last as long as the program, or else the embedded ones.
pub(super) fn load_network(path: Option<&Path>) -> Result<&'static Network, String> {
    let Some(path) = path else { return Ok(&EMBEDDED) };
    let name_file = |error: &dyn std::error::Error| format!("{}: {error}", path.display());
    let file = std::fs::read(path).map_err(|error| name_file(&error))?;
    let network = Network::read(&file).map_err(|error| name_file(&error))?;
    Ok(Box::leak(Box::new(network)))
}
