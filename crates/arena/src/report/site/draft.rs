//! Putting a new site in the place of an old one, whole or not at all.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use tempfile::TempDir;

use super::seal;

/// These folders hold the numbered pages.
pub(super) const BOTS: &str = "bots";
pub(super) const GAMES: &str = "games";

pub(super) fn page_path(folder: &str, number: u64) -> PathBuf {
    Path::new(folder).join(format!("{number}.html"))
}

/// A site that is being written. Its files wait in a hidden folder, which is removed when this is dropped.
pub(super) struct Draft<'a> {
    folder: &'a Path,
    /// It is inside `folder`, so that moving a file into place takes no room on the disk.
    waiting: TempDir,
    /// The path of each file in the site, in the order in which they are to be moved there.
    files: Vec<PathBuf>,
}

impl<'a> Draft<'a> {
    pub(super) fn begin(folder: &'a Path) -> io::Result<Draft<'a>> {
        fs::create_dir_all(folder)?;
        let waiting = tempfile::Builder::new().prefix(".outflank-").tempdir_in(folder)?;
        for pages in [BOTS, GAMES] {
            fs::create_dir(waiting.path().join(pages))?;
        }
        Ok(Draft { folder, waiting, files: Vec::new() })
    }

    /// Adds the file at this `path` in the site, unless someone else's is there.
    pub(super) fn add(&mut self, path: PathBuf, text: &str) -> io::Result<()> {
        let target = self.folder.join(&path);
        if seal::is_foreign(&target) {
            let cause = format!("it would overwrite {}, which Outflank did not write", target.display());
            return Err(io::Error::new(io::ErrorKind::AlreadyExists, cause));
        }
        fs::write(self.waiting.path().join(&path), seal::sealed(&path, text))?;
        self.files.push(path);
        Ok(())
    }

    /// Moves the new files in, and the old site's out. If a move fails, those before it are undone.
    pub(super) fn publish(self) -> io::Result<()> {
        let moves = self.moves()?;
        for (done, (from, to)) in moves.iter().enumerate() {
            if let Err(error) = fs::rename(from, to) {
                for (from, to) in moves[..done].iter().rev() {
                    // The first error is the one to report, and each file that can go back should.
                    let _ = fs::rename(to, from);
                }
                return Err(error);
            }
        }
        Ok(())
    }

    /// Lists the moves that replace the site, each as its source and its destination.
    fn moves(&self) -> io::Result<Vec<(PathBuf, PathBuf)>> {
        let aside = |number: usize| self.waiting.path().join(format!("old-{number}"));
        let mut moves = Vec::new();
        for path in &self.files {
            let target = self.folder.join(path);
            if target.exists() {
                moves.push((target.clone(), aside(moves.len())));
            }
            moves.push((self.waiting.path().join(path), target));
        }

        let new: HashSet<_> = self.files.iter().collect();
        for pages in [BOTS, GAMES] {
            fs::create_dir_all(self.folder.join(pages))?;
            for entry in fs::read_dir(self.folder.join(pages))? {
                let entry = entry?;
                let path = Path::new(pages).join(entry.file_name());
                // A copy that the user keeps under another name is theirs.
                let number = path.file_stem().and_then(|stem| stem.to_str()?.parse().ok());
                let is_numbered = number.is_some_and(|number| page_path(pages, number) == path);
                if is_numbered && !new.contains(&path) && seal::is_ours(&entry.path()) {
                    moves.push((entry.path(), aside(moves.len())));
                }
            }
        }
        Ok(moves)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_that_fails_leaves_the_old_site() {
        let folder = tempfile::tempdir().unwrap();
        let draft_of = |text: &str| {
            let mut draft = Draft::begin(folder.path()).unwrap();
            (1..=3).for_each(|number| draft.add(page_path(GAMES, number), text).unwrap());
            draft
        };
        draft_of("old").publish().unwrap();

        let damaged = draft_of("new");
        fs::remove_file(damaged.waiting.path().join(page_path(GAMES, 3))).unwrap();
        assert!(damaged.publish().is_err());
        for number in 1..=3 {
            assert!(
                fs::read_to_string(folder.path().join(page_path(GAMES, number))).unwrap().starts_with("old")
            );
        }
    }
}
