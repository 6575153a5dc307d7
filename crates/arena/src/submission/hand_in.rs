//! Whose each entry of a league's folder is.

use std::collections::{BTreeMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use outflank_rules::game::text::tidy;
use sha2::{Digest, Sha256};

use super::export::Exported;
use super::rejection::{list, shown};
use super::{disk, hex, kind};
use crate::wire::names::appearance;

/// With whatever sets it apart, a name still fits a bot's name and a folder's.
const MAX_NAME_BYTES: usize = 150;
const MAX_ID_BYTES: usize = 20;

/// What one entrant handed in: where it is, and whose it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HandIn {
    /// A valid name for a bot. It has no e-mail address or path separator, and does not begin with a dot.
    pub name: String,
    /// There are several where a class's download has one student's files side by side, or where several
    /// entries have this name.
    pub paths: Vec<PathBuf>,
}

impl HandIn {
    /// Returns the hand-in at a path that the organiser gave, named after its folder or file, without the
    /// extension. That path alone may be a link.
    pub fn at(path: &Path) -> HandIn {
        let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let named = if path.file_name().is_some() { path } else { &real };
        HandIn { name: Owner::of(named, real.is_dir()).name(), paths: vec![real] }
    }
}

/// An entrant, as an entry's name gives it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Owner {
    given: String,
    /// The student's number, if the entry is from a class's download.
    id: Option<String>,
}

impl Owner {
    fn of(path: &Path, is_folder: bool) -> Owner {
        let name = disk::name_of(path);
        match Exported::at(path) {
            Some(entry) => Owner { given: entry.student, id: Some(entry.id) },
            None if is_folder => Owner { given: name, id: None },
            None => Owner { given: kind::split(&name).0.to_owned(), id: None },
        }
    }

    /// Returns a name that is fit to publish. Of an e-mail address, only the part before the `@` is kept.
    fn name(&self) -> String {
        let words = self.given.split(|c: char| c.is_whitespace() || c.is_control() || c == '\\');
        let words = words.flat_map(|word| word.split('@').find(|part| !part.is_empty()));
        let name = words.collect::<Vec<_>>().join(" ");
        let name = name.trim_start_matches(|c: char| c == '.' || tidy(c.encode_utf8(&mut [0; 4])).is_empty());
        let name = tidy(&name[..name.floor_char_boundary(MAX_NAME_BYTES)]);
        if name.is_empty() { "bot" } else { name }.to_owned()
    }

    /// Returns what sets this owner apart from others of its name. It depends on nobody else.
    fn mark(&self) -> String {
        match &self.id {
            Some(id) if (1..=MAX_ID_BYTES).contains(&id.len()) && id.chars().all(char::is_alphanumeric) => {
                id.clone()
            }
            _ => self.digest(3),
        }
    }

    fn digest(&self, bytes: usize) -> String {
        let id = self.id.as_ref().map_or(String::new(), |id| format!("/{id}"));
        hex(&Sha256::digest(format!("{}{id}", self.given))[..bytes])
    }
}

/// Returns each entrant in a league's folder, sorted by name, and a sentence for each entry that was passed
/// over or is ambiguous. Hidden files and the like get no sentence. No entry is opened.
pub fn hand_ins(folder: &Path) -> io::Result<(Vec<HandIn>, Vec<String>)> {
    let entries =
        folder.read_dir()?.map(|entry| entry.and_then(|entry| Ok((entry.path(), entry.file_type()?))));
    let mut entries = entries.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by(|(one, _), (other, _)| one.cmp(other));

    let mut notes = Vec::new();
    let mut owners: BTreeMap<Owner, Vec<PathBuf>> = BTreeMap::new();
    for (path, file_type) in entries {
        let name = disk::name_of(&path);
        if name.starts_with('.') || kind::is_litter("", &name) {
            continue;
        }
        let objection = match Exported::at(&path) {
            _ if file_type.is_symlink() => Some("it is a symbolic link, and links are never followed"),
            _ if !file_type.is_dir() && !file_type.is_file() => Some("it is neither a file nor a folder"),
            Some(entry) => entry.is_remark.then_some("it is typed text, and no uploaded file"),
            None => (file_type.is_file() && is_no_entry(&name)).then_some("it is neither code nor a zip"),
        };
        match objection {
            Some(reason) => notes.push(passed_over(&path, reason)),
            None => owners.entry(Owner::of(&path, file_type.is_dir())).or_default().push(path),
        }
    }

    for (owner, paths) in &mut owners {
        match owner.id {
            Some(_) => keep_latest_uploads(paths, &mut notes),
            None => note_rivals(paths, &mut notes),
        }
    }
    let mut hand_ins = name_apart(owners, &mut notes);
    hand_ins.sort_by(|one, other| one.name.cmp(&other.name));
    note_look_alikes(&hand_ins, &mut notes);
    Ok((hand_ins, notes))
}

/// Whether a loose file is the organiser's own, or is still being downloaded. Any other is somebody's
/// attempt, and its author should hear what is wrong with it.
fn is_no_entry(name: &str) -> bool {
    const EXTENSIONS: &str =
        "txt csv tsv xls xlsx ods json ndjson html log png jpg jpeg part crdownload tmp bak";
    kind::has_extension(name, EXTENSIONS)
        || kind::is_prose(name) && !kind::is_document(name) && !kind::is_zip(name)
        || kind::is_one_of(name, "Makefile")
}

fn passed_over(path: &Path, reason: &str) -> String {
    format!("{} was passed over: {reason}.", shown(&disk::name_of(path)))
}

/// A new download that is unpacked over an old one leaves both of a student's uploads from Canvas.
fn keep_latest_uploads(paths: &mut Vec<PathBuf>, notes: &mut Vec<String>) {
    let upload = |path: &Path| {
        let entry = Exported::at(path)?;
        // A zip holds the whole program, so a later one replaces it under any name.
        let slot = if kind::is_zip(&entry.file) { String::new() } else { entry.own_name() };
        Some((slot, (entry.upload?, path.to_owned())))
    };
    let mut uploads: Vec<_> = paths.iter().filter_map(|path| upload(path)).collect();
    uploads.sort();
    let latest: BTreeMap<_, _> = uploads.into_iter().collect();

    paths.retain(|path| {
        let is_replaced = upload(path).is_some_and(|(slot, own)| latest[&slot] != own);
        notes.extend(is_replaced.then(|| passed_over(path, "a later upload replaces it")));
        !is_replaced
    });
}

/// Passes over a report that lies beside the code, and tells of any other entries that share a name.
fn note_rivals(paths: &mut Vec<PathBuf>, notes: &mut Vec<String>) {
    let is_document = |path: &PathBuf| kind::is_document(&disk::name_of(path));
    if !paths.iter().all(is_document) {
        let documents = paths.extract_if(.., |path| is_document(path));
        notes.extend(documents.map(|path| passed_over(&path, "it is a document beside the code")));
    }
    if paths.len() > 1 {
        let entries = list(&paths.iter().map(|path| disk::name_of(path)).collect::<Vec<_>>());
        notes.push(format!(
            "{entries} have one entrant's name, so none is taken unless they hold the same files."
        ));
    }
}

/// Names each owner. Where several would have one name, only an entry that is called exactly that keeps it,
/// so that no student's name passes to another who hands in later.
fn name_apart(owners: BTreeMap<Owner, Vec<PathBuf>>, notes: &mut Vec<String>) -> Vec<HandIn> {
    let mut by_name: BTreeMap<String, Vec<_>> = BTreeMap::new();
    for (owner, paths) in owners {
        by_name.entry(owner.name()).or_default().push((owner, paths));
    }

    let mut taken: HashSet<String> = by_name.keys().cloned().collect();
    let mut hand_ins = Vec::new();
    for (name, owners) in by_name {
        let (is_shared, first) = (owners.len() > 1, hand_ins.len());
        for (owner, paths) in owners {
            let mut own = name.clone();
            if is_shared && (owner.id.is_some() || owner.given != name) {
                own = format!("{name} ({})", owner.mark());
                if !taken.insert(own.clone()) {
                    own = format!("{name} ({})", owner.digest(16));
                }
            }
            hand_ins.push(HandIn { name: own, paths });
        }
        if is_shared {
            let names = list(&hand_ins[first..].iter().map(|hand_in| &hand_in.name).collect::<Vec<_>>());
            notes.push(format!("Several entrants are called {}, so they play as {names}.", shown(&name)));
        }
    }
    hand_ins
}

fn note_look_alikes(hand_ins: &[HandIn], notes: &mut Vec<String>) {
    let mut by_look: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for hand_in in hand_ins {
        by_look.entry(appearance(&hand_in.name).to_lowercase()).or_default().push(&hand_in.name);
    }
    for names in by_look.values().filter(|names| names.len() > 1) {
        notes.push(format!("{} look alike, but play as different entrants.", list(names)));
    }
}
