//! Making sure that one file of a run does not overwrite another.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use outflank_arena::tournament::journal::LINE_START;
use same_file::is_same_file;

pub(super) fn cannot_write(path: &Path) -> impl Fn(io::Error) -> String {
    move |cause| format!("cannot write {}: {cause}", path.display())
}

/// Refuses to write to `path` if it holds stored games, or is one of the command's other files. `others`
/// gives each of those with its flag.
pub(super) fn check<'a>(
    flag: &str,
    path: &Path,
    others: impl IntoIterator<Item = (&'static str, &'a PathBuf)>,
) -> Result<(), String> {
    for (other_flag, other) in others {
        if are_one_file(path, other) {
            return Err(format!(
                "{flag} and {other_flag} both name {}: give each a file of its own",
                path.display()
            ));
        }
    }

    if is_journal(path) {
        return Err(format!("{flag} would overwrite the games in {}: give another file", path.display()));
    }
    Ok(())
}

/// Tells whether two paths name one file, which need not exist yet.
fn are_one_file(a: &Path, b: &Path) -> bool {
    if a.is_file() && b.is_file() {
        return is_same_file(a, b).unwrap_or(false);
    }
    resolved(a).is_some_and(|a| Some(a) == resolved(b))
}

/// Returns the path with its folder in canonical form.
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
