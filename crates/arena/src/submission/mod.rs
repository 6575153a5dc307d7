//! Code that entrants hand in: whose it is, what it holds, and the commands that build and run it.
//!
//! [`hand_ins`] lists a league's folder. [`Submission::read`] takes one entrant's files into memory, within
//! the limits below, and cleans them so that the same work has the same digest however it was packed. Nothing
//! here starts a process, and nothing is written but by [`Submission::copy_to`].

mod archive;
mod clean;
mod disk;
mod export;
mod hand_in;
mod kind;
mod language;
mod manifest;
mod recipe;
mod rejection;
mod source;
mod starter;
#[cfg(test)]
mod tests;
mod tree;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use sha2::{Digest, Sha256};

pub use self::hand_in::{HandIn, hand_ins};
pub use self::kind::is_main_file;
pub use self::language::Language;
pub use self::recipe::{ProgramRecipe, Recipe, Speaks};
pub use self::rejection::Rejection;
pub use self::starter::Starter;
use self::tree::{Files, Tree};

/// The most bytes that a submission's files may hold together, and that a zip may hold before it is unpacked.
pub const MAX_BYTES: usize = 64 << 20;
/// The most files in a submission.
pub const MAX_FILES: usize = 2_000;
/// The most entries in a zip or a folder's tree, counting folders and whatever is dropped.
pub const MAX_ENTRIES: usize = 50_000;
/// The most parts in a file's path.
pub const MAX_DEPTH: usize = 20;
/// The most bytes in a file's path.
pub const MAX_PATH_BYTES: usize = 250;
/// The most zips that may wrap a submission, one inside another.
pub const MAX_NESTED_ZIPS: usize = 3;
/// The most bytes in a `bot.toml`.
pub const MAX_MANIFEST_BYTES: usize = 16 << 10;

/// One version of an entrant's code, in memory.
pub struct Submission {
    files: Files,
    digest: String,
}

impl Submission {
    /// Reads what was handed in. It follows no link, and opens only plain files and folders.
    pub fn read(hand_in: &HandIn) -> Result<Submission, Rejection> {
        if hand_in.paths.iter().all(|path| export::Exported::at(path).is_some()) {
            return Submission::of(export::read(&hand_in.paths)?);
        }

        // A zip often lies beside the folder that it was unpacked into. Anything else is for a person to
        // settle.
        let mut found: Option<Submission> = None;
        for path in &hand_in.paths {
            let mut tree = Tree::default();
            disk::read(path, &disk::name_of(path), disk::Folder::IsTheTop, &mut tree)?;
            let submission = Submission::of(tree.finish()?)?;
            if found.is_some_and(|other| other.digest != submission.digest) {
                return Err(Rejection::Rivals(
                    hand_in.paths.iter().map(|path| disk::name_of(path)).collect(),
                ));
            }
            found = Some(submission);
        }
        found.ok_or(Rejection::Empty)
    }

    /// Reads a submission that is one file, such as a zip, from its name and its bytes.
    pub fn from_file(name: &str, bytes: Vec<u8>) -> Result<Submission, Rejection> {
        let mut tree = Tree::default();
        if let Some(path) = tree.admit(name)? {
            tree.add(path, bytes.as_slice(), |path, error| Rejection::unreadable(path, &error))?;
        }
        Submission::of(tree.finish()?)
    }

    fn of(files: Files) -> Result<Submission, Rejection> {
        let files = clean::clean(files)?;
        let mut hash = Sha256::new();
        for (path, bytes) in &files {
            // No path holds a zero byte, and the length says where the contents end.
            hash.update(path);
            hash.update([0, u8::from(kind::is_executable(path, bytes))]);
            hash.update((bytes.len() as u64).to_le_bytes());
            hash.update(bytes);
        }
        Ok(Submission { digest: hex(&hash.finalize()), files })
    }

    /// Returns the SHA-256 of the cleaned files' paths, executable bits and contents, in hex.
    pub fn digest(&self) -> &str {
        &self.digest
    }

    /// Returns how to build and run the submission, or where to call it.
    pub fn recipe(&self) -> Result<Recipe, Rejection> {
        recipe::find(&self.files)
    }

    /// Writes the files into `folder`, which must be empty and is made if it is missing. Whatever the umask,
    /// every user may read them, since a confined program may run as another.
    pub fn copy_to(&self, folder: &Path) -> io::Result<()> {
        fs::create_dir_all(folder)?;
        if folder.read_dir()?.next().is_some() {
            let cause = format!("{} is not empty", folder.display());
            return Err(io::Error::new(io::ErrorKind::DirectoryNotEmpty, cause));
        }

        for (path, bytes) in &self.files {
            for (end, _) in path.match_indices('/') {
                let parent = folder.join(&path[..end]);
                if !parent.exists() {
                    fs::create_dir(&parent)?;
                    set_mode(&parent, 0o755)?;
                }
            }
            let target = folder.join(path);
            File::create_new(&target)?.write_all(bytes)?;
            set_mode(&target, if kind::is_executable(path, bytes) { 0o755 } else { 0o644 })?;
        }
        Ok(())
    }
}

#[cfg(unix)]
fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode))
}

#[cfg(not(unix))]
fn set_mode(_: &Path, _: u32) -> io::Result<()> {
    Ok(())
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
