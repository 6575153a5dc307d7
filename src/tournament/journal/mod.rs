//! The file that `match --out` writes: a `start` line, then a line as each game ends.
//!
//! It only ever grows. What becomes of a changed bot's games is written as a [`Ruling`] after them.

mod file;
mod history;
mod stored;

use std::cell::RefCell;
use std::io;

use serde::{Deserialize, Serialize};
use tokio::sync::Notify;

use crate::wire::json;
use file::LockedFile;
pub(crate) use history::History;
#[cfg(any(fuzzing, test))]
pub(crate) use stored::Stored;

/// How every line of a journal begins.
pub(crate) const LINE_START: &str = r#"{"type":"#;

/// A line that settles the games of one bot that come before it.
#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Ruling {
    /// They are set aside, and the bot that now has this `hash` plays them again.
    Rerun { name: String, hash: String },
    /// That rerun is complete, so another `--rerun` begins a new one.
    RerunEnd { name: String },
    /// They count as games of the bot with this `hash`.
    Same { name: String, hash: String },
    /// They are left out, and it plays no more, until a `rerun` or a `same`.
    Withdraw { name: String },
}

/// A journal that is open for writing, and locked against other runs.
pub(crate) struct Journal {
    file: LockedFile,
    /// The bots whose reruns this run has to complete.
    reruns: Vec<String>,
    failure: RefCell<Option<io::Error>>,
    failed: Notify,
}

impl Journal {
    /// A failure to write is kept, and wakes [`Journal::failed`]. Nothing is written after one, since
    /// only the last line of a journal may be torn.
    pub(crate) fn append(&self, line: &impl Serialize) {
        let mut failure = self.failure.borrow_mut();
        if failure.is_none()
            && let Err(cause) = self.file.append(&json::line(line))
        {
            *failure = Some(cause);
            self.failed.notify_one();
        }
    }

    /// Comes when a game could not be written, after which there is no use in playing more.
    pub(crate) async fn failed(&self) {
        self.failed.notified().await;
    }

    /// An error, if any line could not be written.
    pub(crate) fn close(self, is_run_complete: bool) -> io::Result<()> {
        if is_run_complete {
            for name in &self.reruns {
                self.append(&Ruling::RerunEnd { name: name.clone() });
            }
        }
        self.failure.into_inner().map_or(Ok(()), Err)
    }
}
