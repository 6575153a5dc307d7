//! Users' files: reading game records, journals, openings and rosters, and writing a file whole.

pub mod entrant;
mod game_table;
mod json_games;
mod json_values;
pub mod keys;
pub mod openings;
pub mod positions;
pub mod read_game;
pub mod records;
pub mod roster;
pub mod source;
pub mod start;
pub(crate) mod stored;
pub mod stored_game;
mod table;
#[cfg(test)]
mod tests;
pub mod whole;

use std::io::{self, Read};
use std::path::Path;

/// Reads a whole file, or standard input for `-`. An error names the file.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let bytes = if path == Path::new("-") { read_standard_input() } else { std::fs::read(path) };
    bytes.map_err(|cause| io::Error::other(format!("cannot read {}: {cause}", path.display())))
}

fn read_standard_input() -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    Ok(bytes)
}
