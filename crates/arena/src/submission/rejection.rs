//! Why a submission cannot be taken, worded for its author.

use std::{fmt, io};

use outflank_rules::game::text::clip;

use super::{MAX_BYTES, MAX_DEPTH, MAX_ENTRIES, MAX_FILES, MAX_NESTED_ZIPS, MAX_PATH_BYTES};

const MAX_SHOWN_CHARS: usize = 120;
const MAX_SHOWN_FILES: usize = 5;

/// Why a submission cannot be taken. A path in it starts at the submission, so it shows nothing of the
/// organiser's folders.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rejection {
    Empty,
    Unreadable {
        path: String,
        cause: String,
    },
    /// Different things were handed in under one entrant's name.
    Rivals(Vec<String>),
    SymbolicLink(String),
    HardLink(String),
    /// A pipe, a socket or a device.
    NotAFile(String),
    /// A path that is absolute, or has `..` or a drive letter.
    PathOutside(String),
    BadName(String),
    /// Two files, or a file and a folder, have this path.
    Duplicate(String),
    TooManyBytes(String),
    TooManyFiles,
    TooManyEntries,
    TooDeep(String),
    PathTooLong(String),
    TooManyZips(String),
    DamagedZip(String),
    EncryptedZip(String),
    /// A zip that is compressed by another method than Deflate.
    UnusualZip(String),
    /// An archive that is no zip.
    OtherArchive(String),
    /// A document, where code was expected.
    Document(String),
    /// These files hold nothing that can be run.
    NoProgram(Vec<String>),
    /// Any of these files could be the program.
    SeveralPrograms(Vec<String>),
    /// A `bot` that is neither a script nor a program for this system.
    NotExecutable(String),
    /// A mistake in `bot.toml`. The cause is one or more whole sentences.
    Manifest {
        line: Option<usize>,
        cause: String,
    },
}

impl Rejection {
    pub(super) fn unreadable(path: &str, error: &io::Error) -> Rejection {
        let cause = match error.kind() {
            io::ErrorKind::NotFound => "there is no such file or folder".to_owned(),
            kind => kind.to_string(),
        };
        Rejection::Unreadable { path: path.to_owned(), cause }
    }
}

impl fmt::Display for Rejection {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        const ZIP_AGAIN: &str = "Zip your folder again, and hand that in.";
        const REAL_FILE: &str = "Put a copy of the file itself in its place.";
        const LEAVE_OUT: &str = "Leave out what the bot does not need, such as build output.";
        const HAND_IN_CODE: &str = "Hand in your source file, or a .zip of your folder.";

        let sentence = match self {
            Rejection::Empty => {
                format!("The submission has no files, apart from hidden ones. {HAND_IN_CODE}")
            }
            Rejection::Unreadable { path, cause } => {
                format!("{} cannot be read: {cause}. Check its name and its permissions.", shown(path))
            }
            Rejection::Rivals(paths) => {
                format!("{} differ, but have one entrant's name. Remove or rename all but one.", list(paths))
            }
            Rejection::SymbolicLink(path) => {
                format!("{} is a symbolic link, and links are never followed. {REAL_FILE}", shown(path))
            }
            Rejection::HardLink(path) => {
                format!("{} is a hard link, so it may be somebody else's file. {REAL_FILE}", shown(path))
            }
            Rejection::NotAFile(path) => {
                format!("{} is a pipe, a socket or a device. Remove it.", shown(path))
            }
            Rejection::PathOutside(path) => {
                format!("The path {} leads outside the submission. {ZIP_AGAIN}", shown(path))
            }
            Rejection::BadName(path) => {
                format!("The name {} has a character that no file's name may have. Rename it.", shown(path))
            }
            Rejection::Duplicate(path) => {
                format!("The submission has {} twice. Remove or rename one of the two.", shown(path))
            }
            Rejection::TooManyBytes(path) => {
                format!("{} takes the submission over {} MiB. {LEAVE_OUT}", shown(path), MAX_BYTES >> 20)
            }
            Rejection::TooManyFiles => format!("The submission has more than {MAX_FILES} files. {LEAVE_OUT}"),
            Rejection::TooManyEntries => format!(
                "The submission has more than {MAX_ENTRIES} files and folders, counting hidden ones. \
                 {LEAVE_OUT}"
            ),
            Rejection::TooDeep(path) => {
                format!("The path {} has more than {MAX_DEPTH} parts. Use fewer folders.", shown(path))
            }
            Rejection::PathTooLong(path) => {
                format!("The path {} is longer than {MAX_PATH_BYTES} bytes. Use shorter names.", shown(path))
            }
            Rejection::TooManyZips(path) => {
                format!(
                    "{} is a zip inside {MAX_NESTED_ZIPS} others. Zip your folder just once.",
                    shown(path)
                )
            }
            Rejection::DamagedZip(path) => {
                format!("{} is damaged, cut short or no zip. {ZIP_AGAIN}", shown(path))
            }
            Rejection::EncryptedZip(path) => {
                format!("{} needs a password. Zip your folder again without one.", shown(path))
            }
            Rejection::UnusualZip(path) => format!(
                "{} is compressed by an unusual method. Zip your folder again with the usual one, Deflate.",
                shown(path)
            ),
            Rejection::OtherArchive(path) => {
                format!("{} is an archive that cannot be opened here. {HAND_IN_CODE}", shown(path))
            }
            Rejection::Document(path) => format!("{} is a document, not code. {HAND_IN_CODE}", shown(path)),
            Rejection::NoProgram(paths) => format!(
                "There is no program in {}. Name your main file bot.py, bot.js, Bot.java, bot.c, bot.cpp, \
                 bot.rs or bot.go, or add a bot.toml whose `run` is your command.",
                list(paths)
            ),
            Rejection::SeveralPrograms(paths) => format!(
                "{} could each be the program. Give the name `bot`, with its extension, to the main file \
                 alone, or add a bot.toml whose `run` is your command.",
                list(paths)
            ),
            Rejection::NotExecutable(path) => format!(
                "{} is no program for this system. Hand in its source or, if it is a script, begin it with a \
                 line such as `#!/bin/sh`.",
                shown(path)
            ),
            Rejection::Manifest { line: Some(line), cause } => format!("bot.toml, line {line}: {cause}"),
            Rejection::Manifest { line: None, cause } => format!("bot.toml: {cause}"),
        };
        out.write_str(&sentence)
    }
}

impl std::error::Error for Rejection {}

/// Quotes and shortens an entrant's text, so that it is safe to put in a message.
pub(super) fn shown(text: &str) -> String {
    let start = clip(text, MAX_SHOWN_CHARS);
    format!("`{}{}`", printable(start), if start.len() < text.len() { "…" } else { "" })
}

/// Escapes whatever would not show as itself, and leaves quotes and backslashes alone.
pub(super) fn printable(text: &str) -> String {
    let escape = |character: char| match character {
        '\'' | '"' | '\\' => character.to_string(),
        _ if character.is_alphanumeric() => character.to_string(),
        _ => character.escape_debug().to_string(),
    };
    text.chars().map(escape).collect()
}

/// Lists the first few names, as in "`a`, `b` and `c`".
pub(super) fn list(names: &[impl AsRef<str>]) -> String {
    let mut items: Vec<_> = names.iter().take(MAX_SHOWN_FILES).map(|name| shown(name.as_ref())).collect();
    if names.len() > MAX_SHOWN_FILES {
        items.push(format!("{} more", names.len() - MAX_SHOWN_FILES));
    }
    match items.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}
