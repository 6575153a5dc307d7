//! Users' files: reading game records, journals, openings and rosters, and writing a file whole.

pub mod entrant;
mod game_table;
mod json_games;
mod json_values;
pub mod keys;
pub mod openings;
pub mod pieces;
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

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

/// Reads a whole file, or standard input for `-`. An error names the file.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open(path)?.read_to_end(&mut bytes).map_err(|cause| unreadable(path, &cause))?;
    Ok(bytes)
}

fn open(path: &Path) -> io::Result<Box<dyn BufRead>> {
    if path == Path::new("-") {
        return Ok(Box::new(io::stdin().lock()));
    }
    let file = File::open(path).map_err(|cause| unreadable(path, &cause))?;
    Ok(Box::new(BufReader::new(file)))
}

fn unreadable(path: &Path, cause: &io::Error) -> io::Error {
    io::Error::other(format!("cannot read {}: {cause}", path.display()))
}
