//! Noticing that files have changed, for `league --watch`.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::Duration;

use outflank_arena::submission::MAX_ENTRIES;

const POLL: Duration = Duration::from_secs(1);

/// Some files and folders, as they were when they were last looked at.
pub(super) struct Watch {
    paths: Vec<PathBuf>,
    /// The league's own folder, which may lie inside one of them.
    ignored: PathBuf,
    seen: u64,
}

impl Watch {
    pub(super) fn begin(paths: Vec<PathBuf>, ignored: &Path) -> Watch {
        let paths = paths.into_iter().map(|path| path.canonicalize().unwrap_or(path)).collect();
        let watch = Watch { paths, ignored: ignored.to_owned(), seen: 0 };
        Watch { seen: watch.look(), ..watch }
    }

    pub(super) fn has_changed(&self) -> bool {
        self.look() != self.seen
    }

    /// Waits until something has changed, and has then stayed as it is for a moment, as a file that is still being
    /// copied does not.
    pub(super) async fn changed(&self) {
        let mut last = self.seen;
        loop {
            tokio::time::sleep(POLL).await;
            let now = self.look();
            if now != self.seen && now == last {
                return;
            }
            last = now;
        }
    }

    /// Returns a hash of each file's path, size and time.
    fn look(&self) -> u64 {
        let entries =
            self.paths.iter().flat_map(|path| std::iter::once(path.clone()).chain(entries_of(path)));
        let tops = entries.filter(|entry| *entry != self.ignored);
        tops.map(|top| if self.paths.contains(&top) { hash_of(&top) } else { self.hash_of_tree(top) })
            .fold(0, u64::wrapping_add)
    }

    /// No more is looked at than a submission may hold.
    fn hash_of_tree(&self, top: PathBuf) -> u64 {
        let (mut sum, mut unseen) = (0_u64, vec![top]);
        for _ in 0..MAX_ENTRIES {
            let Some(path) = unseen.pop() else { break };
            sum = sum.wrapping_add(hash_of(&path));
            unseen.extend(entries_of(&path).filter(|entry| *entry != self.ignored));
        }
        sum
    }
}

/// Lists what is in a folder. A link to one has nothing in it.
fn entries_of(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let is_folder = path.symlink_metadata().is_ok_and(|found| found.is_dir());
    let entries = is_folder.then(|| path.read_dir().ok()).flatten();
    entries.into_iter().flatten().flatten().map(|entry| entry.path())
}

fn hash_of(path: &Path) -> u64 {
    let file = path.symlink_metadata().ok().filter(|found| !found.is_dir());
    let mut hasher = DefaultHasher::new();
    (path, file.map(|file| (file.len(), file.modified().ok()))).hash(&mut hasher);
    hasher.finish()
}
