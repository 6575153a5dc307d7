//! Reads an entrant's files from the disk, where the entrant may be changing them meanwhile.

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::path::Path;

use outflank_rules::encoding::decode;

use super::Rejection;
use super::tree::{SafePath, Tree, composed};

/// Where the contents of a folder go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Folder {
    IsTheTop,
    KeepsItsName,
}

/// What an entry turned out to be. Only a plain file or a folder is opened.
enum Entry {
    File(File),
    Folder(system::Folder),
    SymbolicLink,
    #[cfg_attr(not(unix), expect(dead_code))]
    HardLink,
    Other,
}

/// Returns the last part of a path, as text.
pub(super) fn name_of(path: &Path) -> String {
    text_of(path.file_name().unwrap_or(path.as_os_str()))
}

/// A name that is not UTF-8 comes from a zip that Windows made, and is decoded as any text of unknown origin
/// is.
fn text_of(name: &OsStr) -> String {
    composed(&name.to_str().map_or_else(|| decode(name.as_encoded_bytes()), Into::into))
}

/// Adds the file or folder at `path` to the tree, under `name`.
pub(super) fn read(path: &Path, name: &str, folder: Folder, tree: &mut Tree) -> Result<(), Rejection> {
    let unreadable = |error| Rejection::unreadable(name, &error);
    // A `/` at the end would make the system follow a link.
    let entry = system::open(path.components().as_path()).map_err(unreadable)?;
    match entry {
        Entry::Folder(top) if folder == Folder::IsTheTop => read_folder(&top, None, tree),
        entry => tree.admit(name)?.map_or(Ok(()), |path| read_entry(entry, path, tree)),
    }
}

fn read_entry(entry: Entry, path: SafePath, tree: &mut Tree) -> Result<(), Rejection> {
    let refuse = match entry {
        Entry::File(file) => return tree.add(path, file, |path, error| Rejection::unreadable(path, &error)),
        Entry::Folder(folder) => return read_folder(&folder, Some(&path), tree),
        Entry::SymbolicLink => Rejection::SymbolicLink,
        Entry::HardLink => Rejection::HardLink,
        Entry::Other => Rejection::NotAFile,
    };
    Err(refuse(path.as_str().to_owned()))
}

/// The tree's limit on depth bounds the recursion.
fn read_folder(folder: &system::Folder, at: Option<&SafePath>, tree: &mut Tree) -> Result<(), Rejection> {
    let at = at.map_or(".", SafePath::as_str);
    let unreadable = |error: io::Error| Rejection::unreadable(at, &error);

    let mut entries = Vec::new();
    for name in folder.names().map_err(unreadable)? {
        let name = name.map_err(unreadable)?;
        entries.extend(tree.admit(&format!("{at}/{}", text_of(&name)))?.map(|path| (name, path)));
    }
    // The order decides which of several faults is told, and that should not vary.
    entries.sort_by(|(one, _), (other, _)| one.cmp(other));

    for (name, path) in entries {
        let entry = folder.open(&name).map_err(|error| Rejection::unreadable(path.as_str(), &error))?;
        read_entry(entry, path, tree)?;
    }
    Ok(())
}

/// Each entry is opened from its folder's descriptor and judged once it is open, so a link or a pipe that is
/// swapped in after a first look is still refused.
#[cfg(unix)]
mod system {
    use std::ffi::{OsStr, OsString};
    use std::fs::File;
    use std::io;
    use std::os::fd::{AsFd, BorrowedFd};
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::MetadataExt;
    use std::path::Path;

    use rustix::fs::{AtFlags, CWD, Dir, FileType, Mode, OFlags, openat, statat};

    use super::Entry;

    pub struct Folder(File);

    pub(super) fn open(path: &Path) -> io::Result<Entry> {
        open_in(CWD, path.as_os_str())
    }

    fn open_in(folder: BorrowedFd, name: &OsStr) -> io::Result<Entry> {
        match FileType::from_raw_mode(statat(folder, name, AtFlags::SYMLINK_NOFOLLOW)?.st_mode) {
            FileType::RegularFile | FileType::Directory => {}
            FileType::Symlink => return Ok(Entry::SymbolicLink),
            _ => return Ok(Entry::Other),
        }

        let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::NOCTTY | OFlags::CLOEXEC;
        let file = File::from(openat(folder, name, flags, Mode::empty())?);
        let opened = file.metadata()?;
        if opened.is_dir() {
            return Ok(Entry::Folder(Folder(file)));
        }
        if !opened.is_file() {
            return Ok(Entry::Other);
        }

        // A hard link that is removed just after it is opened leaves a count of one, so the name must still
        // lead to the same file.
        let named = statat(folder, name, AtFlags::SYMLINK_NOFOLLOW)?;
        if named.st_ino != opened.ino() {
            return Err(io::ErrorKind::ResourceBusy.into());
        }
        Ok(if opened.nlink() > 1 || named.st_nlink > 1 { Entry::HardLink } else { Entry::File(file) })
    }

    impl Folder {
        pub(super) fn open(&self, name: &OsStr) -> io::Result<Entry> {
            open_in(self.0.as_fd(), name)
        }

        pub(super) fn names(&self) -> io::Result<impl Iterator<Item = io::Result<OsString>>> {
            let names = Dir::read_from(&self.0)?
                .map(|entry| Ok(OsStr::from_bytes(entry?.file_name().to_bytes()).to_owned()));
            Ok(names.filter(|name| !matches!(name, Ok(name) if name == "." || name == "..")))
        }
    }
}

#[cfg(not(unix))]
mod system {
    use std::ffi::{OsStr, OsString};
    use std::fs::File;
    use std::io;
    use std::path::{Path, PathBuf};

    use super::Entry;

    pub struct Folder(PathBuf);

    pub(super) fn open(path: &Path) -> io::Result<Entry> {
        Ok(match path.symlink_metadata()?.file_type() {
            kind if kind.is_symlink() => Entry::SymbolicLink,
            kind if kind.is_dir() => Entry::Folder(Folder(path.to_owned())),
            kind if kind.is_file() => Entry::File(File::open(path)?),
            _ => Entry::Other,
        })
    }

    impl Folder {
        pub(super) fn open(&self, name: &OsStr) -> io::Result<Entry> {
            open(&self.0.join(name))
        }

        pub(super) fn names(&self) -> io::Result<impl Iterator<Item = io::Result<OsString>>> {
            Ok(self.0.read_dir()?.map(|entry| Ok(entry?.file_name())))
        }
    }
}
