//! Users' files: game records, openings and rosters.

pub(crate) mod entrant;
mod game_table;
mod json_games;
mod json_values;
pub(crate) mod openings;
pub(crate) mod positions;
pub(crate) mod records;
pub(crate) mod roster;
pub(crate) mod stored_game;
mod table;
#[cfg(test)]
mod tests;

use std::io::{self, Read};
use std::path::Path;

/// `-` is standard input. An error names the file.
pub(crate) fn read(path: &Path) -> io::Result<Vec<u8>> {
    let bytes = if path == Path::new("-") { read_standard_input() } else { std::fs::read(path) };
    bytes.map_err(|cause| io::Error::other(format!("cannot read {}: {cause}", path.display())))
}

fn read_standard_input() -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    Ok(bytes)
}
