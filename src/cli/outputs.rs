//! Making sure that one file of a run does not overwrite another.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use same_file::is_same_file;

use crate::tournament::journal::LINE_START;

/// Refuses a `--csv` file that is one of the run's `others`, each with its flag, or that holds stored games.
pub(super) fn check_csv<'a>(
    csv: &Path,
    others: impl IntoIterator<Item = (&'static str, &'a PathBuf)>,
) -> Result<(), String> {
    for (flag, other) in others {
        if are_one_file(csv, other) {
            return Err(format!("--csv and {flag} both name {}: give each a file of its own", csv.display()));
        }
    }

    if is_journal(csv) {
        return Err(format!("--csv would overwrite the games in {}: give another file", csv.display()));
    }
    Ok(())
}

/// The files need not exist yet.
fn are_one_file(a: &Path, b: &Path) -> bool {
    if a.is_file() && b.is_file() {
        return is_same_file(a, b).unwrap_or(false);
    }
    resolved(a).is_some_and(|a| Some(a) == resolved(b))
}

/// The path with its folder in canonical form.
fn resolved(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
}

fn is_journal(path: &Path) -> bool {
    let mut start = [0; LINE_START.len()];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == LINE_START.as_bytes()
}
