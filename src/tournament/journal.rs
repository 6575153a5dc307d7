//! The file that `match --out` writes: a `start` line, then a `game` line as each game ends.

use std::cell::RefCell;
use std::collections::HashSet;
use std::error::Error;
use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::IgnoredAny;
use tokio::sync::Notify;

use super::plan::Games;
use crate::files;
use crate::game::text::decode;
use crate::games::any::Kind;
use crate::wire::json;
use crate::wire::stream::{FORMAT_VERSION, Line, Start};
use crate::wire::tournament::{TournamentGame, TournamentRequest};

/// How every line of a journal begins.
const LINE_START: &str = r#"{"type":"#;

/// What a journal holds. A saved HTTP stream will do too.
#[derive(Default)]
pub(crate) struct Stored {
    start: Option<Start>,
    games: Vec<TournamentGame>,
    /// Its whole lines, as plain UTF-8, where the file is not just that.
    repaired: Option<String>,
}

#[derive(Deserialize)]
struct AnyLine {
    r#type: String,
    version: Option<u32>,
}

#[derive(Deserialize)]
struct GameLine {
    game: TournamentGame,
}

impl Stored {
    fn read(path: &Path) -> io::Result<Stored> {
        Stored::parse(&files::read(path)?)
            .map_err(|cause| io::Error::other(format!("{}, {cause}", path.display())))
    }

    /// A last line that a kill tore is left out. Any other damage is an error, so that nothing is overwritten.
    pub(crate) fn parse(bytes: &[u8]) -> Result<Stored, String> {
        let text = whole_lines(bytes);

        let mut stored = Stored::default();
        for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
            stored.add(line).map_err(|cause| format!("line {number}: {cause}"))?;
        }

        stored.repaired = (text.as_bytes() != bytes).then_some(text);
        Ok(stored)
    }

    fn add(&mut self, line: &str) -> Result<(), Box<dyn Error>> {
        let AnyLine { r#type, version } =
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

/// The file's text, without a torn last line.
fn whole_lines(bytes: &[u8]) -> String {
    // A tear may split a character, which must not make the whole file look like Latin-1.
    let mut text = match str::from_utf8(bytes) {
        Err(error) if error.error_len().is_none() => decode(&bytes[..error.valid_up_to()]),
        _ => decode(bytes),
    };

    // After a crash, a file system may have filled the end of the file with zeros.
    let last_start = text.trim_end().rfind('\n').map_or(0, |at| at + 1);
    let last = text[last_start..].trim_end_matches(['\0', '\n', ' ']);

    let is_ours = last.starts_with(LINE_START) || LINE_START.starts_with(last);
    if is_ours && serde_json::from_str::<IgnoredAny>(last).is_err() {
        text.truncate(last_start);
    } else if !text.ends_with('\n') {
        text.push('\n');
    }
    text
}

/// What identifies a game from one run to the next: its black, its white and its round.
type GameKey = (String, String, u32);

fn key(game: &TournamentGame) -> GameKey {
    (game.black.clone(), game.white.clone(), game.round)
}

/// The earlier runs that a run goes on from.
pub(crate) struct History {
    /// What the run's own journal holds.
    own: Stored,
    own_games: HashSet<GameKey>,
    /// The journals that are only read, such as other shards'.
    others: Vec<Stored>,
}

impl History {
    /// The run's `own` journal need not exist yet.
    pub(crate) fn read(own: Option<&Path>, others: &[PathBuf]) -> io::Result<History> {
        let own = match own {
            Some(path) if path.exists() => Stored::read(path)?,
            _ => Stored::default(),
        };
        Ok(History {
            own_games: own.games.iter().map(key).collect(),
            own,
            others: others.iter().map(|path| Stored::read(path)).collect::<io::Result<_>>()?,
        })
    }

    /// Moves the stored games into `request`, with the seed and the opening list that they were played from.
    pub(crate) fn resume(&mut self, request: &mut TournamentRequest, kind: Kind) -> Result<(), &'static str> {
        let mut finished = Vec::new();
        let mut first_start = None;
        for stored in std::iter::once(&mut self.own).chain(&mut self.others) {
            finished.append(&mut stored.games);
            first_start = first_start.or(stored.start.as_ref());
        }
        request.finished = Some(finished);

        let Some(start) = first_start else { return Ok(()) };
        let has_other_seed = match (&request.seed, &start.seed) {
            (Some(given), Some(stored)) => !given.trim().eq_ignore_ascii_case(stored),
            _ => false,
        };
        if has_other_seed || start.game != kind.facts().name {
            return Err("the stored games have another --game or --seed: give theirs, or a new file");
        }

        request.seed = request.seed.take().or_else(|| start.seed.clone());
        request.opening_list = start.opening_list.clone();
        Ok(())
    }
}

/// A journal that is open for writing, and locked against other runs.
pub(crate) struct Journal {
    file: File,
    failure: RefCell<Option<io::Error>>,
    failed: Notify,
}

impl Journal {
    /// Opens the run's own journal, and brings it up to date with `start` and the `finished` games.
    pub(crate) fn open(
        path: &Path,
        history: &History,
        start: &Start,
        finished: &Games,
    ) -> io::Result<Journal> {
        if let Some(text) = &history.own.repaired {
            replace_atomically(path, text)?;
        }

        let mut file = OpenOptions::new().create(true).append(true).open(path)?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(io::Error::other("another match is writing to it"));
        }

        let old_start = history.own.start.as_ref();
        if old_start.is_none_or(|old| old.players != start.players || old.games != start.games) {
            file.write_all(&json::line(&Line::<()>::Start(start)))?;
        }

        let journal = Journal { file, failure: RefCell::default(), failed: Notify::new() };
        for game in finished.values().filter(|game| !history.own_games.contains(&key(game))) {
            journal.append(game);
        }
        Ok(journal)
    }

    /// A failure to write is kept, and wakes [`Journal::failed`].
    pub(crate) fn append(&self, game: &TournamentGame) {
        let line: Line = Line::Game { game };
        if let Err(cause) = (&self.file).write_all(&json::line(&line)) {
            self.failure.replace(Some(cause));
            self.failed.notify_one();
        }
    }

    /// Comes when a game could not be written, after which there is no use in playing more.
    pub(crate) async fn failed(&self) {
        self.failed.notified().await;
    }

    /// An error, if any game could not be written.
    pub(crate) fn close(self) -> io::Result<()> {
        self.failure.into_inner().map_or(Ok(()), Err)
    }
}

/// A kill leaves either the old file or the new one.
fn replace_atomically(path: &Path, text: &str) -> io::Result<()> {
    let spare = path.with_added_extension("repaired");
    std::fs::write(&spare, text)?;
    std::fs::rename(spare, path)
}
