//! The folder to which a confined program may write.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// A file or a folder counts for at least this much, which limits their number too.
const MIN_ENTRY_BYTES: u64 = 16 << 10;

/// A new, empty folder, which is removed when this is dropped.
pub(super) struct Scratch(PathBuf);

impl Scratch {
    pub(super) fn new() -> io::Result<Scratch> {
        let mut builder = tempfile::Builder::new();
        let folder =
            builder.prefix("outflank-scratch-").permissions(Permissions::from_mode(0o700)).tempdir()?;
        File::open(&folder)?.set_modified(SystemTime::UNIX_EPOCH)?;
        let real_path = folder.path().canonicalize()?;
        let _ = folder.keep();
        Ok(Scratch(real_path))
    }

    pub(super) fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // Nothing can be done about a folder that stays, and no later program can read it.
        let _ = crate::folders::remove(&self.0);
    }
}

/// Whether anything has ever been put in a scratch folder. A program cannot set its time back.
pub(super) fn has_been_used(folder: &Path) -> bool {
    folder.metadata().and_then(|folder| folder.modified()).is_ok_and(|time| time != SystemTime::UNIX_EPOCH)
}

/// Adds up the sizes of all that is in `folders`, and stops once that is above `max`. What cannot be measured,
/// such as a folder that has been made unreadable, counts as too much.
pub(super) fn size(folders: &[PathBuf], max: u64) -> u64 {
    let mut total = 0;
    let mut unread = folders.to_vec();
    while let Some(folder) = unread.pop() {
        let entries = match fs::read_dir(folder) {
            Ok(entries) => entries,
            Err(error) if has_gone(&error) => continue,
            Err(_) => return u64::MAX,
        };
        for entry in entries.flatten() {
            match entry.metadata() {
                Ok(found) => {
                    total += found.len().max(MIN_ENTRY_BYTES);
                    unread.extend(found.is_dir().then(|| entry.path()));
                }
                Err(error) if has_gone(&error) => {}
                Err(_) => return u64::MAX,
            }
            if total > max {
                return total;
            }
        }
    }
    total
}

/// A program may remove or replace a file while it is being measured.
fn has_gone(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}
