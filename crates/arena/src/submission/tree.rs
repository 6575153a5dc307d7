//! The one gate through which a file enters a submission, from a folder or from a zip. It holds the rules for
//! paths, and the limits.

use std::collections::BTreeMap;
use std::io::{self, Read};

use icu_normalizer::ComposingNormalizerBorrowed;

use super::{MAX_BYTES, MAX_DEPTH, MAX_ENTRIES, MAX_FILES, MAX_PATH_BYTES, Rejection, kind};

/// Contents by path. A path is relative and in NFC, has `/` between its parts, and has no `.` or `..`.
pub(super) type Files = BTreeMap<String, Vec<u8>>;

/// A path that has passed [`Tree::admit`].
pub(super) struct SafePath(String);

impl SafePath {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// Files as they are gathered.
#[derive(Default)]
pub(super) struct Tree {
    files: Files,
    bytes: usize,
    entries: usize,
}

impl Tree {
    /// Counts an entry and checks its path, which may have Windows' separators. Returns `None` for litter.
    pub fn admit(&mut self, given: &str) -> Result<Option<SafePath>, Rejection> {
        self.entries += 1;
        if self.entries > MAX_ENTRIES {
            return Err(Rejection::TooManyEntries);
        }

        let parts: Vec<&str> = given.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
        let has_drive =
            |part: &&str| matches!(part.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
        let is_absolute = given.starts_with(['/', '\\']) && !parts.is_empty();
        if is_absolute || parts.contains(&"..") || parts.first().is_some_and(has_drive) {
            return Err(Rejection::PathOutside(given.to_owned()));
        }
        let parents = std::iter::once(&"").chain(&parts);
        if parts.is_empty() || parents.zip(&parts).any(|(parent, name)| kind::is_litter(parent, name)) {
            return Ok(None);
        }

        let path = composed(&parts.join("/"));
        // On Windows, a colon anywhere names a drive or a stream.
        if path.contains(char::is_control) || cfg!(windows) && path.contains(':') {
            Err(Rejection::BadName(path))
        } else if parts.len() > MAX_DEPTH {
            Err(Rejection::TooDeep(path))
        } else if path.len() > MAX_PATH_BYTES {
            Err(Rejection::PathTooLong(path))
        } else {
            Ok(Some(SafePath(path)))
        }
    }

    /// Reads a file in, and stops at the first byte over the limit, whatever size the file claims to have.
    pub fn add(
        &mut self,
        SafePath(path): SafePath,
        contents: impl Read,
        blame: impl FnOnce(&str, io::Error) -> Rejection,
    ) -> Result<(), Rejection> {
        if self.files.len() == MAX_FILES {
            return Err(Rejection::TooManyFiles);
        }
        if self.files.contains_key(&path) {
            return Err(Rejection::Duplicate(path));
        }

        let room = MAX_BYTES - self.bytes;
        let mut bytes = Vec::new();
        contents.take(room as u64 + 1).read_to_end(&mut bytes).map_err(|error| blame(&path, error))?;
        if bytes.len() > room {
            return Err(Rejection::TooManyBytes(path));
        }
        self.bytes += bytes.len();
        self.files.insert(path, bytes);
        Ok(())
    }

    pub fn finish(self) -> Result<Files, Rejection> {
        match self.files.keys().find(|path| has_folder(&self.files, path)) {
            Some(path) => Err(Rejection::Duplicate(path.clone())),
            None => Ok(self.files),
        }
    }
}

fn has_folder(files: &Files, path: &str) -> bool {
    let inside = format!("{path}/");
    files.range(inside.clone()..).next().is_some_and(|(other, _)| other.starts_with(&inside))
}

/// Whether no file or folder has this path.
pub(super) fn is_free(files: &Files, path: &str) -> bool {
    !files.contains_key(path) && !has_folder(files, path)
}

/// Gives a file another name in its folder, unless that name is taken or the path would be too long.
pub(super) fn rename(files: &mut Files, path: &str, name: &str) {
    let target = format!("{}{name}", kind::folder(path));
    if target.len() <= MAX_PATH_BYTES
        && is_free(files, &target)
        && let Some(bytes) = files.remove(path)
    {
        files.insert(target, bytes);
    }
}

/// Returns the text in NFC. macOS writes an accent as a character of its own, and other systems do not.
pub(super) fn composed(text: &str) -> String {
    ComposingNormalizerBorrowed::new_nfc().normalize(text).into_owned()
}
