//! The files that a command writes. Each replaces only what Outflank wrote, and does so whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use outflank_arena::report::{csv, export};
use same_file::{Handle, is_same_file};

/// A chain of more symbolic links than this is taken for a loop.
const MAX_LINKS: usize = 40;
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

/// Makes what `write` writes the content of the file at `path`. If anything fails, the file is as it was.
/// A pipe or a device has no content to keep, so it is simply written to.
pub(super) fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let write_to = |file: &mut dyn Write| {
        let mut out = BufWriter::new(file);
        write(&mut out)?;
        out.flush()
    };
    if is_standard_output(path) {
        return write_to(&mut io::stdout());
    }
    let earlier = fs::metadata(path).ok();
    if let Some(earlier) = &earlier {
        // This also refuses a read-only file, which renaming would replace.
        let mut file = File::options().write(true).open(path)?;
        if !earlier.is_file() {
            return write_to(&mut file);
        }
    }

    let target = resolved(path)?;
    let folder = target.parent().ok_or(io::ErrorKind::IsADirectory)?;
    // A file that is made this way has the usual permissions, and not those of a private temporary one.
    let mut draft =
        tempfile::Builder::new().prefix(".outflank-").make_in(folder, |path| File::create_new(path))?;
    if let Some(earlier) = earlier {
        draft.as_file().set_permissions(earlier.permissions())?;
    }
    write_to(draft.as_file_mut())?;
    draft.as_file().sync_all()?;
    draft.persist(target)?;
    Ok(())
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

/// Returns the canonical path of the file that writing to `path` would make or change. Unlike
/// `canonicalize`, it follows a link to a file that does not exist yet.
fn resolved(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let (folder, name) = path.parent().zip(path.file_name()).ok_or(io::ErrorKind::IsADirectory)?;
        let folder = folder.canonicalize()?;
        match fs::read_link(&path) {
            Ok(target) => path = folder.join(target),
            Err(_) => return Ok(folder.join(name)),
        }
    }
    Err(io::Error::other("its symbolic links form a loop"))
}
