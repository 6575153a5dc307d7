//! A user's file before it is read: its bytes, its encoding, and what is said where that is in doubt.

use std::path::{Path, PathBuf};
use std::{fs, io};

use outflank_rules::encoding::{Doubt, Encoding};
use outflank_rules::game::files::Companion;
use outflank_rules::game::text::quote;

use crate::wire::files::Remark;
use crate::wire::{Detail, Remedy};

/// The bytes of a file, with what its user has said of them.
pub struct Source {
    pub bytes: Vec<u8>,
    /// The encoding that the user chose.
    pub encoding: Option<Encoding>,
    /// The folder that it is in, unless it was uploaded or piped.
    folder: Option<PathBuf>,
}

impl From<Vec<u8>> for Source {
    fn from(bytes: Vec<u8>) -> Source {
        Source::uploaded(bytes, None)
    }
}

impl Source {
    pub fn uploaded(bytes: Vec<u8>, encoding: Option<Encoding>) -> Source {
        Source { bytes, encoding, folder: None }
    }

    /// Reads a file as [`super::read`] does.
    pub fn at(path: &Path, encoding: Option<Encoding>) -> io::Result<Source> {
        Ok(Source::read_from(path, super::read(path)?, encoding))
    }

    pub(super) fn read_from(path: &Path, bytes: Vec<u8>, encoding: Option<Encoding>) -> Source {
        let file = std::path::absolute(path).ok().filter(|file| file.is_file());
        let folder = file.and_then(|file| Some(file.parent()?.to_owned()));
        Source { bytes, encoding, folder }
    }

    /// Reads those of the files with these `names`, in any letter case, that are beside this one.
    pub(super) fn companions(&self, names: &[&'static str]) -> io::Result<Vec<Companion>> {
        let Some(folder) = self.folder.as_ref().filter(|_| !names.is_empty()) else { return Ok(Vec::new()) };
        let beside = fs::read_dir(folder).into_iter().flatten().flatten();
        let wanted = beside.filter_map(|entry| {
            let name = *names.iter().find(|name| entry.file_name().eq_ignore_ascii_case(name))?;
            Some(super::read(&entry.path()).map(|bytes| Companion { name, bytes }))
        });
        wanted.collect()
    }
}

/// Words a doubt about the encoding of `text`, with the first word that it touches.
pub(super) fn notice(doubt: Doubt, text: &str) -> Remark {
    let is_doubtful = |character: char| match doubt {
        Doubt::Guessed(_) => !character.is_ascii(),
        Doubt::Damaged(_) => character == char::REPLACEMENT_CHARACTER,
    };
    let (before, rest) = text.split_at(text.find(is_doubtful).unwrap_or(0));
    let is_of_word = |character: char| character.is_alphabetic() || !character.is_ascii();
    let word = &text
        [before.trim_end_matches(is_of_word).len()..text.len() - rest.trim_start_matches(is_of_word).len()];

    let cause = match doubt {
        Doubt::Guessed(encoding) => {
            format!(
                "The file's encoding was guessed to be {encoding}, in which this line has {}.",
                quote(word)
            )
        }
        Doubt::Damaged(encoding) => format!("Some bytes are no letter in {encoding}, as in {}.", quote(word)),
    };
    Remark::new(1 + before.matches('\n').count(), Detail::with_remedy(cause, Remedy::ChooseEncoding))
}
