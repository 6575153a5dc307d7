//! A journal's file, which one run at a time may read and change.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

const IN_USE: &str = "another match is writing to it";

/// An open journal, which is locked from before it is read until it is dropped. Its cursor is at its end.
pub(super) struct LockedFile {
    file: File,
    path: PathBuf,
}

/// How to make a file end with a whole line of UTF-8, so that more can follow.
pub(super) enum Repair {
    None,
    /// Cut off a torn line, to leave this many bytes.
    Truncate(u64),
    EndLine,
    /// Replace the whole file, which has another encoding or other line ends.
    Rewrite(String),
}

impl Repair {
    /// Returns the repair that turns the `bytes` of a file into its whole lines, which are `text`.
    pub(super) fn between(bytes: &[u8], text: String) -> Repair {
        if bytes == text.as_bytes() {
            Repair::None
        } else if bytes.starts_with(text.as_bytes()) {
            Repair::Truncate(text.len() as u64)
        } else if text.as_bytes().strip_suffix(b"\n") == Some(bytes) {
            Repair::EndLine
        } else {
            Repair::Rewrite(text)
        }
    }
}

impl LockedFile {
    /// Locks and reads a file. Returns `None` where it does not exist.
    pub(super) fn open(path: &Path) -> io::Result<Option<(LockedFile, Vec<u8>)>> {
        let mut file = match lock(false, path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            opened => opened?,
        };

        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        Ok(Some((LockedFile { file, path: path.to_owned() }, bytes)))
    }

    /// Creates a file that [`LockedFile::open`] did not find. It fails if another run has begun the file
    /// since.
    pub(super) fn create(path: &Path) -> io::Result<LockedFile> {
        let file = lock(true, path)?;
        if file.metadata()?.len() > 0 {
            return Err(io::Error::other(IN_USE));
        }
        Ok(LockedFile { file, path: path.to_owned() })
    }

    pub(super) fn append(&self, line: &[u8]) -> io::Result<()> {
        (&self.file).write_all(line)
    }

    pub(super) fn repair(&mut self, repair: Repair) -> io::Result<()> {
        match repair {
            Repair::None => Ok(()),
            Repair::EndLine => self.append(b"\n"),
            Repair::Truncate(length) => {
                self.file.set_len(length)?;
                self.file.seek(SeekFrom::End(0)).map(drop)
            }
            Repair::Rewrite(text) => self.replace(&text),
        }
    }

    /// A kill leaves either the old file or the new one, and the new one is locked before it has the name.
    fn replace(&mut self, text: &str) -> io::Result<()> {
        let folder = std::path::absolute(&self.path)?.with_file_name("");
        let mut spare = tempfile::Builder::new().make_in(folder, |name| lock(true, name))?;
        spare.write_all(text.as_bytes())?;
        spare.as_file().sync_all()?;
        self.file = spare.persist(&self.path)?;
        Ok(())
    }
}

/// Opens and locks a file. It does not open for appending, since Windows can neither lock nor truncate such a
/// file.
fn lock(may_create: bool, path: &Path) -> io::Result<File> {
    let file = OpenOptions::new().read(true).write(true).create(may_create).truncate(false).open(path)?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(io::Error::other(IN_USE)),
        // Some network file systems have no locks, and a run on one has to do without.
        Ok(()) | Err(TryLockError::Error(_)) => Ok(file),
    }
}
