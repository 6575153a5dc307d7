//! The file that `match --out` writes: a `start` line, then a `game` line as each game ends.

use std::fs::{File, OpenOptions};
use std::io::Write;
use std::path::Path;

use serde::Deserialize;

use super::{Failure, files};
use crate::game::text::decode;
use crate::wire::json;
use crate::wire::tournament::{FORMAT_VERSION, Line, Start, TournamentGame};

/// What a file holds. A saved HTTP stream will do too.
#[derive(Default)]
pub(super) struct Stored {
    pub start: Option<Start>,
    pub games: Vec<TournamentGame>,
    /// Its whole lines, as plain UTF-8, where the file is not just that.
    repaired: Option<String>,
}

#[derive(Deserialize)]
struct Tagged {
    r#type: String,
    version: Option<u32>,
}

#[derive(Deserialize)]
struct GameLine {
    game: TournamentGame,
}

impl Stored {
    pub(super) fn read(path: &Path) -> Result<Stored, Failure> {
        Ok(Stored::parse(&files::read(path)?).map_err(|cause| format!("{}, {cause}", path.display()))?)
    }

    /// A last line that a kill tore is left out. Any other damage is an error, so that nothing is overwritten.
    pub(super) fn parse(bytes: &[u8]) -> Result<Stored, String> {
        // A tear may split a character, which must not make the whole file look like Latin-1.
        let whole = match std::str::from_utf8(bytes) {
            Err(error) if error.error_len().is_none() => &bytes[..error.valid_up_to()],
            _ => bytes,
        };
        let (mut text, mut stored) = (decode(whole), Stored::default());
        let last = text.trim_end().rfind('\n').map_or(0, |at| at + 1);
        let tail = text[last..].trim_end_matches(['\0', '\n', ' ']);
        let opening = r#"{"type":"#;
        let is_torn = serde_json::from_str::<serde::de::IgnoredAny>(tail).is_err()
            && (tail.starts_with(opening) || opening.starts_with(tail));
        if is_torn {
            text.truncate(last);
        } else if !text.ends_with('\n') {
            text.push('\n');
        }
        for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
            stored.add(line).map_err(|cause| format!("line {number}: {cause}"))?;
        }
        stored.repaired = (text.as_bytes() != bytes).then_some(text);
        Ok(stored)
    }

    fn add(&mut self, line: &str) -> Result<(), Failure> {
        let Tagged { r#type, version } =
            serde_json::from_str(line).map_err(|_| "this is not a line of a match file")?;
        match r#type.as_str() {
            "start" if version > Some(FORMAT_VERSION) => {
                return Err("a later release of Outflank wrote this file".into());
            }
            "start" => self.start = Some(serde_json::from_str(line)?),
            "game" => self.games.push(serde_json::from_str::<GameLine>(line)?.game),
            _ => {}
        }
        Ok(())
    }
}

pub(super) struct Journal(File);

impl Journal {
    /// Opens the file that `stored` was read from, to add to it.
    pub(super) fn open(path: &Path, stored: &Stored, start: &Start) -> std::io::Result<Journal> {
        if let Some(text) = &stored.repaired {
            let mut spare = path.as_os_str().to_owned();
            spare.push(".repaired");
            std::fs::write(&spare, text)?;
            std::fs::rename(spare, path)?;
        }
        let journal = Journal(OpenOptions::new().create(true).append(true).open(path)?);
        if let Err(std::fs::TryLockError::WouldBlock) = journal.0.try_lock() {
            return Err(std::io::Error::other("another match is writing to it"));
        }
        if stored.start.as_ref().is_none_or(|old| (&old.players, old.games) != (&start.players, start.games))
        {
            journal.append(&Line::Start(start))?;
        }
        Ok(journal)
    }

    pub(super) fn append(&self, line: &Line) -> std::io::Result<()> {
        (&self.0).write_all(&json::line(line))
    }
}
