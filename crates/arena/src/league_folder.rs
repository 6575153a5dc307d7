//! A league's folder, which is its whole state.
//!
//! ```text
//! games.ndjson                 the journal
//! site/  private/  grades.csv  the outputs, which follow from the rest
//! state/entrants/NAME.json     each entrant's dossier
//! state/versions/DIGEST/       each version's copy, built; DIGEST.json beside it says that it is whole
//! state/logs/NAME/GAME_ID.log  the programs' standard error
//! ```
//!
//! Each file is replaced whole, and each step can be taken again, so a kill at any moment leaves a league that the
//! next run goes on with.

use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::files::whole;
use crate::folders;
use crate::report::site;
use crate::submission::Recipe;
use crate::wire::league::{Build, Dossier};

/// The version of the files in `state`, which is the text of its lock file.
const STATE_VERSION: &str = "1\n";
/// This much of a digest names a version's folder. It is too much for anyone to make a classmate's on purpose.
const FOLDER_DIGITS: usize = 32;

/// A version's copy that has been built.
#[derive(Clone, Serialize, Deserialize)]
pub struct BuiltVersion {
    pub recipe: Recipe,
    pub build: Build,
}

/// A league's folder, which no other league uses for as long as this lasts.
pub struct LeagueFolder {
    root: PathBuf,
    _lock: File,
}

/// Returns the digest of anything that can be written as JSON, in hex.
pub fn digest_of(value: &impl Serialize) -> String {
    let json = serde_json::to_vec(value).expect("the keys are strings");
    Sha256::digest(json).iter().map(|byte| format!("{byte:02x}")).collect()
}

impl LeagueFolder {
    /// Opens the league in `root`, or begins one there.
    pub fn open(root: &Path) -> io::Result<LeagueFolder> {
        let (state, lock) = (root.join("state"), root.join("state/lock"));
        if !lock.exists() && state.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
            return Err(io::Error::other("it has a folder `state` that is not a league's"));
        }
        fs::create_dir_all(&state)?;
        folders::make_private(&state)?;

        let file = File::options().read(true).write(true).create(true).truncate(false).open(&lock)?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(io::Error::other("another league is at work in it"));
        }
        match io::read_to_string(&file)?.as_str() {
            "" => io::Write::write_all(&mut &file, STATE_VERSION.as_bytes())?,
            STATE_VERSION => {}
            _ => return Err(io::Error::other("a later release of Outflank wrote it")),
        }

        for part in ["entrants", "versions", "logs"] {
            fs::create_dir_all(state.join(part))?;
        }
        Ok(LeagueFolder { root: root.canonicalize()?, _lock: file })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn journal(&self) -> PathBuf {
        self.root.join("games.ndjson")
    }

    pub fn site(&self) -> PathBuf {
        self.root.join("site")
    }

    pub fn private(&self) -> PathBuf {
        self.root.join("private")
    }

    pub fn grades(&self) -> PathBuf {
        self.root.join("grades.csv")
    }

    fn state(&self, part: &str) -> PathBuf {
        self.root.join("state").join(part)
    }

    /// Returns the folder of the games' logs.
    pub fn logs(&self) -> PathBuf {
        self.state("logs")
    }

    /// Returns the folder in which logs wait while their versions are checked.
    pub fn check_logs(&self) -> PathBuf {
        self.state("checks")
    }

    /// Returns the place of the copy of the version with this digest.
    pub fn copy_of(&self, digest: &str) -> PathBuf {
        self.state("versions").join(folders::name_for(digest.get(..FOLDER_DIGITS).unwrap_or(digest)))
    }

    /// Returns what was built from the version with this digest, if its copy is whole.
    pub fn built(&self, digest: &str) -> io::Result<Option<BuiltVersion>> {
        let copy = self.copy_of(digest);
        if copy.is_dir() { read_json(&copy.with_extension("json")) } else { Ok(None) }
    }

    /// Removes what there is of a version's copy, and returns its place.
    pub fn clear_copy(&self, digest: &str) -> io::Result<PathBuf> {
        let copy = self.copy_of(digest);
        if copy.with_extension("json").exists() {
            fs::remove_file(copy.with_extension("json"))?;
        }
        folders::remove(&copy)?;
        Ok(copy)
    }

    pub fn save_built(&self, digest: &str, built: &BuiltVersion) -> io::Result<()> {
        write_json(&self.copy_of(digest).with_extension("json"), built)
    }

    pub fn dossiers(&self) -> io::Result<Vec<Dossier>> {
        let mut dossiers = Vec::new();
        for entry in fs::read_dir(self.state("entrants"))? {
            let path = entry?.path();
            if path.extension().is_some_and(|extension| extension == "json") {
                dossiers.extend(read_json(&path)?);
            }
        }
        Ok(dossiers)
    }

    pub fn save_dossier(&self, dossier: &Dossier) -> io::Result<()> {
        write_json(&self.state("entrants").join(folders::name_for(&dossier.name) + ".json"), dossier)
    }

    /// Returns, and removes, the logs of the checks of one bot, in the order in which they were written.
    pub fn take_check_logs(&self, bot: &str) -> io::Result<String> {
        let folder = self.check_logs().join(folders::name_for(bot));
        let mut logs = Vec::new();
        for entry in fs::read_dir(&folder).into_iter().flatten() {
            let entry = entry?;
            logs.push((entry.metadata()?.modified()?, fs::read_to_string(entry.path()).unwrap_or_default()));
        }
        folders::remove(&folder)?;
        logs.sort();
        Ok(logs.into_iter().map(|(_, text)| text).collect())
    }

    /// Removes the logs of all games but these.
    pub fn keep_logs_of(&self, game_ids: &HashSet<String>) -> io::Result<()> {
        for bot in fs::read_dir(self.logs())? {
            for log in fs::read_dir(bot?.path()).into_iter().flatten() {
                let path = log?.path();
                if !path.file_stem().and_then(|id| id.to_str()).is_some_and(|id| game_ids.contains(id)) {
                    fs::remove_file(path)?;
                }
            }
        }
        Ok(())
    }

    /// Returns an output that someone has written or edited, and that the league would have to overwrite.
    pub fn foreign_file(&self) -> io::Result<Option<PathBuf>> {
        let is_foreign = self.grades_digest()?.is_some_and(|digest| !self.own_grades().contains(&digest));
        Ok(is_foreign.then(|| self.grades()).or_else(|| site::foreign_file(&self.site())))
    }

    fn grades_digest(&self) -> io::Result<Option<String>> {
        Ok(read_if_there(&self.grades())?.map(|bytes| digest_of(&bytes)))
    }

    /// Returns the digests that the grades have if they are as the league wrote them.
    fn own_grades(&self) -> Vec<String> {
        read_json(&self.state("grades.json")).ok().flatten().unwrap_or_default()
    }

    /// Replaces the grades. The caller has to have made sure that they are no [foreign file](Self::foreign_file).
    pub fn save_grades(&self, csv: &[u8]) -> io::Result<()> {
        let (old, new) = (self.grades_digest()?, digest_of(&csv));
        if old.as_ref() == Some(&new) {
            return Ok(());
        }
        // A kill may come between the two steps, so either file has to be known for the league's own.
        write_json(&self.state("grades.json"), &Vec::from_iter(old.iter().chain([&new])))?;
        whole::replace(&self.grades(), |out| out.write_all(csv))?;
        if old.is_none() { folders::make_private(&self.grades()) } else { Ok(()) }
    }

    /// Whether the pages in the folder `pages` were last written from inputs with this digest.
    pub fn is_published(&self, pages: &Path, inputs: &str) -> bool {
        pages.is_dir()
            && read_json::<String>(&self.stamp_of(pages)).is_ok_and(|stamp| stamp.as_deref() == Some(inputs))
    }

    pub fn note_published(&self, pages: &Path, inputs: &str) -> io::Result<()> {
        write_json(&self.stamp_of(pages), &inputs)
    }

    fn stamp_of(&self, pages: &Path) -> PathBuf {
        self.state("").join(pages.file_name().unwrap_or_default()).with_extension("json")
    }
}

fn read_if_there(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        read => read.map(Some).map_err(|cause| io::Error::other(format!("{}: {cause}", path.display()))),
    }
}

fn read_json<T: DeserializeOwned>(path: &Path) -> io::Result<Option<T>> {
    let damaged = |cause| io::Error::other(format!("{} is damaged ({cause}): delete it", path.display()));
    read_if_there(path)?.map(|bytes| serde_json::from_slice(&bytes).map_err(damaged)).transpose()
}

fn write_json(path: &Path, value: &impl Serialize) -> io::Result<()> {
    whole::replace(path, |out| Ok(serde_json::to_writer(out, value)?))
}
