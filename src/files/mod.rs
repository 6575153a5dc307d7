//! Users' files: game records, openings and rosters.

pub(crate) mod entrant;
mod logs;
pub(crate) mod records;
pub(crate) mod roster;

use std::io::{self, Read};
use std::path::Path;

use crate::game::text::decode;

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

pub(crate) fn read_text(path: &Path) -> io::Result<String> {
    Ok(decode(&read(path)?))
}

/// A file with an opening's transcript on each line.
pub(crate) fn read_openings(path: &Path) -> io::Result<Vec<String>> {
    let text = read_text(path)?;
    Ok(text.lines().map(str::trim).filter(|line| !line.is_empty()).map(str::to_owned).collect())
}
