//! Replacing a whole folder of pages in one step, so that no reader, and no kill, ever finds it half written.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::seal;
use crate::folders;

/// A new edition of a folder, which is written beside it. Only one process may be at work on that folder.
pub(super) struct Edition {
    folder: PathBuf,
    /// The edition is here while it is written.
    draft: PathBuf,
    /// A whole edition is here: the new one until the two change places, and then the old one.
    spare: PathBuf,
}

impl Edition {
    /// Begins an edition, after clearing away whatever a run that was killed has left.
    pub(super) fn begin(folder: &Path) -> io::Result<Edition> {
        // A link, such as one into a web server's folder, stays a link.
        let folder = crate::files::whole::resolved(folder)?;
        let beside = |ending: &str| {
            let name = folder.file_name().unwrap_or_default().to_string_lossy();
            folder.with_file_name(format!(".outflank-{name}-{ending}"))
        };
        let edition = Edition { draft: beside("draft"), spare: beside("spare"), folder };

        edition.retire_spare()?;
        folders::remove(&edition.draft)?;
        fs::create_dir(&edition.draft)?;
        Ok(edition)
    }

    /// Keeps other users of the machine out of the edition.
    pub(super) fn make_private(&self) -> io::Result<()> {
        folders::make_private(&self.draft)
    }

    /// Adds the file at this `path` in the folder.
    pub(super) fn add(&self, path: &Path, text: &str) -> io::Result<()> {
        let (target, text) = (self.draft.join(path), seal::sealed(path, text));
        fs::write(&target, &text).or_else(|_| {
            target.parent().map(fs::create_dir_all).transpose()?;
            fs::write(&target, &text)
        })
    }

    /// Puts the edition in the folder's place. Whatever Outflank did not write there is kept.
    pub(super) fn publish(self) -> io::Result<()> {
        if !self.folder.exists() {
            return fs::rename(&self.draft, &self.folder);
        }
        fs::rename(&self.draft, &self.spare)?;
        if exchange(&self.spare, &self.folder).is_err() {
            // On such a file system the folder is missing for a moment, but it is still never half written.
            fs::rename(&self.spare, &self.draft)?;
            fs::rename(&self.folder, &self.spare)?;
            fs::rename(&self.draft, &self.folder)?;
        }
        self.retire_spare()
    }

    fn retire_spare(&self) -> io::Result<()> {
        if self.spare.exists() {
            move_foreign_files(&self.spare, &self.folder)?;
        }
        folders::remove(&self.spare)
    }
}

/// Moves all that Outflank did not write from one folder to the same place in another.
fn move_foreign_files(from: &Path, to: &Path) -> io::Result<()> {
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (path, target) = (entry.path(), to.join(entry.file_name()));
        // A hidden folder, such as `.git`, is moved whole, since it needs its empty folders too.
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        if entry.file_type()?.is_dir() && (!is_hidden || target.exists()) {
            move_foreign_files(&path, &target)?;
        } else if !seal::is_ours(&path) {
            fs::create_dir_all(to)?;
            fs::rename(path, target)?;
        }
    }
    Ok(())
}

#[cfg(any(target_os = "linux", target_os = "macos"))]
fn exchange(one: &Path, other: &Path) -> io::Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    Ok(renameat_with(CWD, one, CWD, other, RenameFlags::EXCHANGE)?)
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn exchange(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_that_an_entrant_prints_makes_a_page_seem_the_users() {
        let parent = tempfile::tempdir().unwrap();
        let folder = parent.path().join("private");
        for text in ["\r\r\n", "a\r", "\n\n", "<!-- Written by Outflank, sha256 0 -->\n", "\0", "last"] {
            let edition = Edition::begin(&folder).unwrap();
            edition.add(Path::new("1.html"), text).unwrap();
            edition.publish().unwrap();
            assert!(seal::is_ours(&folder.join("1.html")), "{text:?}");
        }
    }

    #[test]
    fn the_users_files_outlast_every_edition_and_a_kill_at_any_step() {
        for steps_before_kill in 0..4 {
            let parent = tempfile::tempdir().unwrap();
            let folder = parent.path().join("site");
            let write = |page: &str| {
                let edition = Edition::begin(&folder).unwrap();
                ["index.html", page].iter().for_each(|path| edition.add(Path::new(path), page).unwrap());
                edition
            };
            write("games/1.html").publish().unwrap();
            fs::create_dir_all(folder.join(".git/refs")).unwrap();
            ["CNAME", "games/notes.html"]
                .iter()
                .for_each(|name| fs::write(folder.join(name), "mine").unwrap());

            let killed = write("games/2.html");
            let steps: [&dyn Fn() -> io::Result<()>; 3] = [
                &|| fs::rename(&killed.draft, &killed.spare),
                &|| exchange(&killed.spare, &killed.folder),
                &|| killed.retire_spare(),
            ];
            let _ = steps[..steps_before_kill].iter().try_for_each(|step| step());
            let index = fs::read_to_string(folder.join("index.html")).unwrap();
            assert!(folder.join(index.lines().next().unwrap()).exists(), "the site is whole");

            write("games/3.html").publish().unwrap();
            let has = |name: &str| folder.join(name).exists();
            assert!(has("CNAME") && has("games/notes.html") && has(".git/refs") && has("games/3.html"));
            assert!(!has("games/1.html") && !has("games/2.html"));
            assert_eq!(parent.path().read_dir().unwrap().count(), 1);
        }
    }
}
