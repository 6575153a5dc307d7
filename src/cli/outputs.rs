//! The files that a command writes. Each replaces only what Outflank wrote, and does so whole or not at all.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use outflank_arena::files::whole::{self, resolved};
use outflank_arena::report::{csv, export};
use same_file::{Handle, is_same_file};

/// The titles of a CSV fit in this.
const CSV_START_BYTES: u64 = 4 << 10;

/// A kind of file that a command writes afresh each time.
#[derive(Clone, Copy)]
pub(super) enum Output {
    Csv,
    Export,
}

impl Output {
    fn flag(self) -> &'static str {
        match self {
            Output::Csv => "--csv",
            Output::Export => "--export",
        }
    }

    /// Whether the file at `path` is empty, or is an earlier output of this kind.
    fn may_replace(self, path: &Path) -> io::Result<bool> {
        let max_bytes = match self {
            Output::Csv => CSV_START_BYTES,
            Output::Export => u64::MAX,
        };
        let mut bytes = Vec::new();
        File::open(path)?.take(max_bytes).read_to_end(&mut bytes)?;
        Ok(match self {
            _ if bytes.is_empty() => true,
            Output::Csv => csv::is_standings(&bytes),
            Output::Export => export::is_export(bytes),
        })
    }
}

pub(super) fn cannot_write(path: &Path) -> impl Fn(io::Error) -> String {
    move |cause| format!("cannot write {}: {cause}", path.display())
}

/// Refuses to write `output` to `path` if that is one of the command's other files, or holds anything but an
/// earlier output of its kind. `others` gives each of those files with its flag.
pub(super) fn check<'a>(
    output: Output,
    path: &Path,
    others: impl IntoIterator<Item = (&'static str, &'a PathBuf)>,
) -> Result<(), String> {
    let (flag, shown) = (output.flag(), path.display());
    if let Some((other_flag, _)) = others.into_iter().find(|(_, other)| are_one_file(path, other)) {
        return Err(format!("{flag} and {other_flag} both name {shown}: give each a file of its own"));
    }
    if path.is_file() && !is_standard_output(path) && !output.may_replace(path).map_err(cannot_write(path))? {
        return Err(format!(
            "{flag} would overwrite {shown}, which is not as an earlier {flag} wrote it: give another file, or delete it"
        ));
    }
    Ok(())
}

/// Writes an output as [`whole::replace`] does. A file that standard output goes to is added to instead, since
/// the results are printed there too.
pub(super) fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    if !is_standard_output(path) {
        return whole::replace(path, write);
    }
    let mut out = BufWriter::new(io::stdout());
    write(&mut out)?;
    out.flush()
}

/// Whether standard output is redirected to the file at `path`, as it may be for `/dev/stdout`.
fn is_standard_output(path: &Path) -> bool {
    path.is_file()
        && Handle::stdout().is_ok_and(|stdout| Handle::from_path(path).is_ok_and(|file| file == stdout))
}

/// Tells whether two paths name one file, which need not exist yet.
fn are_one_file(a: &Path, b: &Path) -> bool {
    if a.is_file() && b.is_file() {
        return is_same_file(a, b).unwrap_or(false);
    }
    matches!((resolved(a), resolved(b)), (Ok(a), Ok(b)) if a == b)
}
