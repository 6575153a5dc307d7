//! The file that `match --out` writes: a `start` line, then a line as each game ends.
//!
//! It only ever grows. What becomes of a changed bot's games is written as a [`Ruling`] after them.

mod file;
mod history;
mod stored;

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::io::{self, Write};

use serde::{Deserialize, Serialize};
use tokio::sync::Notify;

use crate::wire::json;
use crate::wire::stream::{FORMAT_VERSION, Line, Start};
use crate::wire::tournament::TournamentReport;
use file::LockedFile;
pub use history::History;
pub(crate) use stored::Stored;

/// How every line of a journal begins.
pub const LINE_START: &str = r#"{"type":"#;

/// A line that settles the games of one bot that come before it.
#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Ruling {
    /// The games are set aside, and the bot that now has this `hash` plays them again.
    Rerun { name: String, hash: String },
    /// The bot's rerun is complete, so another `--rerun` begins a new one.
    RerunEnd { name: String },
    /// The games count as those of the bot with this `hash`.
    Same { name: String, hash: String },
    /// The bot plays no more, until a `rerun` or a `same`.
    Withdraw { name: String },
}

/// A journal that is open for writing, and locked against other runs.
pub struct Journal {
    file: LockedFile,
    /// The bots whose reruns this run has to complete.
    reruns: Vec<String>,
    /// The stages whose pairings the file has already.
    stages: RefCell<BTreeSet<u32>>,
    failure: RefCell<Option<io::Error>>,
    failed: Notify,
}

impl Journal {
    /// Writes a line of a run's stream, if it is one that a later run needs.
    pub fn record(&self, line: &Line) {
        let is_needed = match line {
            Line::Game { .. } | Line::Excluded { .. } | Line::Absent { .. } => true,
            Line::Stage { stage, .. } => self.stages.borrow_mut().insert(*stage),
            _ => false,
        };
        if is_needed {
            self.append(line);
        }
    }

    /// A failure to write is kept, and wakes [`Journal::failed`]. Nothing is written after one, since
    /// only the last line of a journal may be torn.
    fn append(&self, line: &impl Serialize) {
        let mut failure = self.failure.borrow_mut();
        if failure.is_none()
            && let Err(cause) = self.file.append(&json::line(line))
        {
            *failure = Some(cause);
            self.failed.notify_one();
        }
    }

    /// Completes when a line could not be written, after which there is no use in playing more.
    pub async fn failed(&self) {
        self.failed.notified().await;
    }

    /// Marks the reruns as complete if the run is. Returns an error if any line could not be written.
    pub fn close(self, is_run_complete: bool) -> io::Result<()> {
        if is_run_complete {
            for name in &self.reruns {
                self.append(&Ruling::RerunEnd { name: name.clone() });
            }
        }
        self.failure.into_inner().map_or(Ok(()), Err)
    }
}

/// Writes the journal that the run of `report` would have left.
pub fn write(report: &TournamentReport, out: &mut impl Write) -> io::Result<()> {
    let start = Start {
        version: FORMAT_VERSION,
        game: report.game.to_owned(),
        players: report.players.clone(),
        games: report.games.len(),
        seed: Some(report.seed.clone()),
        opening_list: report.opening_list.clone(),
        format: Some(report.format),
        games_per_pair: Some(report.games_per_pair),
        stages: report.stages,
        unnamed: Some(report.unnamed.clone()),
        sprt: None,
    };
    let stages = report.pairings.chunk_by(|a, b| a.stage == b.stage);

    let lines = std::iter::once::<Line>(Line::Start(&start))
        .chain(stages.map(|pairings| Line::Stage { stage: pairings[0].stage, pairings }))
        .chain(report.games.iter().map(|game| Line::Game { game }))
        .chain(report.excluded.iter().map(|bot| Line::Excluded { bot }))
        .chain(report.absent.iter().map(|bot| Line::Absent { bot }));
    for line in lines {
        out.write_all(&json::line(&line))?;
    }
    for name in &report.withdrawn {
        out.write_all(&json::line(&Ruling::Withdraw { name: name.clone() }))?;
    }
    Ok(())
}
