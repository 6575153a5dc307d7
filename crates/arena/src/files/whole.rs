//! Writing a file whole or not at all: beside its place at first, and then moved in.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

/// A chain of more symbolic links than this is taken for a loop.
const MAX_LINKS: usize = 40;

/// Makes what `write` writes the content of the file at `path`, which need not exist. If anything fails, or the
/// process is killed, the file is as it was.
///
/// A symbolic link is followed, an earlier file's permissions are kept, and a read-only file is refused. A pipe or
/// a device has no content to keep, so it is simply written to. It is for the caller to see that the file is its
/// own to replace.
pub fn replace(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let fill = |file: &mut File| {
        let mut out = BufWriter::new(file);
        write(&mut out)?;
        out.flush()
    };
    if fs::metadata(path).is_ok_and(|earlier| !earlier.is_file()) {
        return fill(&mut File::options().write(true).open(path)?);
    }
    replace_file(path, fill).map(drop)
}

/// Replaces an ordinary file as [`replace`] does. `fill` has the new file before that has its name, and so may
/// lock it. It is returned open for reading and writing.
pub(crate) fn replace_file(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<File> {
    let target = resolved(path)?;
    // Opening it refuses a read-only file, which renaming would replace.
    let permissions = match File::options().write(true).open(&target) {
        Ok(earlier) => Some(earlier.metadata()?.permissions()),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };

    let folder = target.parent().ok_or(io::ErrorKind::IsADirectory)?;
    // A file that is made this way has the usual permissions, and not those of a private temporary one.
    let mut draft =
        tempfile::Builder::new().prefix(".outflank-").make_in(folder, |path| File::create_new(path))?;
    if let Some(permissions) = permissions {
        draft.as_file().set_permissions(permissions)?;
    }
    fill(draft.as_file_mut())?;
    draft.as_file().sync_all()?;
    Ok(draft.persist(target)?)
}

/// Returns the canonical path of the file that writing to `path` would make or change. Unlike
/// `canonicalize`, it follows a link to a file that does not exist yet.
pub fn resolved(path: &Path) -> io::Result<PathBuf> {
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
