//! A journal's file, which one run at a time may read and add to.

use std::cell::{Cell, RefCell};
use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;
use tokio::sync::Notify;

use super::Journal;
use super::read::{Reader, whole_lines};
use crate::files::whole;
use crate::wire::stream::Line;
use crate::wire::tournament::TournamentReport;
use crate::wire::{Detail, Problem, Remedy, json};

const IN_USE: &str = "another match is writing to it";

/// The file that a run adds its lines to. It is locked from before it is read until it is dropped, and is
/// neither made nor changed before the first line is [appended](JournalFile::append).
pub struct JournalFile {
    path: PathBuf,
    /// This is `None` while the file does not exist.
    file: RefCell<Option<Handle>>,
    /// What has to be done before a line can follow.
    repair: Cell<Repair>,
    /// The length that the file has, unless another program has changed it.
    length: Cell<u64>,
    failure: RefCell<Option<io::Error>>,
    failed: Notify,
}

/// How to make a file end with a whole line of UTF-8.
#[derive(Default)]
enum Repair {
    #[default]
    None,
    /// Cut off a torn line, to leave this many bytes.
    Truncate(u64),
    EndLine,
    /// Replace the whole file, which has another encoding or other line ends.
    Rewrite(String),
}

impl Repair {
    /// Returns the repair that turns the `bytes` of a file into its whole lines, which are `text`.
    fn between(bytes: &[u8], text: String) -> Repair {
        if bytes == text.as_bytes() {
            Repair::None
        } else if bytes.starts_with(text.as_bytes()) {
            Repair::Truncate(text.len() as u64)
        } else if text.as_bytes().strip_suffix(b"\n") == Some(bytes) {
            Repair::EndLine
        } else {
            Repair::Rewrite(text)
        }
    }
}

impl JournalFile {
    /// Locks and reads the journal at `path`, which need not exist. Any other kind of file is refused.
    pub fn open(path: &Path) -> Result<(JournalFile, Journal), Problem> {
        let locate = |problem: Problem| problem.within(format_args!("cannot write {}", path.display()));
        let refuse = |cause: Detail| locate(Problem::bad_request(cause));
        let (file, bytes) = read_locked(path).map_err(|cause| refuse(cause.to_string().into()))?;

        let text = whole_lines(&bytes);
        let Reader { journal, has_other_form } = Reader::of_text(&text).map_err(locate)?;
        if journal.start.is_none() && !text.trim().is_empty() {
            return Err(refuse("it is not a journal, since it has no `start` line".into()));
        }
        // Whoever keeps a report or a list means to read it in that form again, so it is not turned into lines.
        if has_other_form {
            let cause = "it is a report or a list, and games are added only to a journal's lines.";
            return Err(refuse(Detail::with_remedy(cause, Remedy::GoOnInNewJournal)));
        }

        let file = JournalFile {
            path: path.to_owned(),
            file: RefCell::new(file),
            length: Cell::new(bytes.len() as u64),
            repair: Cell::new(Repair::between(&bytes, text)),
            failure: RefCell::default(),
            failed: Notify::new(),
        };
        Ok((file, journal))
    }

    /// Makes or repairs the file, and adds the lines with which a run begins.
    pub fn begin<'a>(&self, lines: impl IntoIterator<Item = Line<'a>>) -> io::Result<()> {
        let begun = self
            .write(&[])
            .and_then(|()| lines.into_iter().try_for_each(|line| self.write(&json::line(&line))));
        begun.map_err(|cause| io::Error::other(format!("cannot write {}: {cause}", self.path.display())))
    }

    /// Adds a line. A failure is kept, and wakes [`JournalFile::failed`]. Nothing is written after one, since
    /// only the last line of a journal may be torn.
    pub fn append(&self, line: &Line) {
        let mut failure = self.failure.borrow_mut();
        if failure.is_none()
            && let Err(cause) = self.write(&json::line(line))
        {
            *failure = Some(cause);
            self.failed.notify_one();
        }
    }

    /// Completes when a line could not be written, after which there is no use in playing more.
    pub async fn failed(&self) {
        self.failed.notified().await;
    }

    /// Returns an error if a line could not be written.
    pub fn check(&self) -> io::Result<()> {
        let failure = self.failure.borrow();
        let cannot_write = |cause| io::Error::other(format!("cannot write {}: {cause}", self.path.display()));
        failure.as_ref().map_or(Ok(()), |cause| Err(cannot_write(cause)))
    }

    /// Ends the run that gave `report`. If the file lacks any line, all of the report's games are saved in a
    /// new journal beside it, which the error names.
    pub fn close(self, report: &TournamentReport) -> io::Result<()> {
        let Some(cause) = self.failure.take().or_else(|| self.write(&[]).err()) else { return Ok(()) };
        let rescue = match self.rescue(report) {
            Ok(path) => format!(". All {} games are saved in {}", report.games.len(), path.display()),
            Err(_) => String::new(),
        };
        Err(io::Error::other(format!("cannot write {}: {cause}{rescue}", self.path.display())))
    }

    fn rescue(&self, report: &TournamentReport) -> io::Result<PathBuf> {
        let mut prefix = self.path.file_stem().unwrap_or_default().to_owned();
        prefix.push("-rescued-");
        let folder = std::path::absolute(&self.path)?.with_file_name("");
        let mut spare = tempfile::Builder::new().prefix(&prefix).suffix(".ndjson").tempfile_in(folder)?;

        let mut out = BufWriter::new(&mut spare);
        super::write(report, &mut out)?;
        out.into_inner()?.as_file().sync_all()?;
        Ok(spare.keep()?.1)
    }

    /// Adds `bytes`, if the path still leads to the file as this run left it. A lock does not keep an editor
    /// from replacing the file, and lines that went to the old one would be lost.
    fn write(&self, bytes: &[u8]) -> io::Result<()> {
        let mut slot = self.file.borrow_mut();
        let handle = match &mut *slot {
            Some(handle) => handle,
            None => slot.insert(Handle::from_file(lock(true, &self.path)?)?),
        };
        let is_in_place =
            self.path.is_file() && Handle::from_path(&self.path).is_ok_and(|now| now == *handle);
        if !is_in_place || handle.as_file().metadata()?.len() != self.length.get() {
            return Err(io::Error::other("another program has changed, replaced or removed it"));
        }

        match self.repair.take() {
            Repair::None => {}
            Repair::EndLine => handle.as_file().write_all(b"\n")?,
            Repair::Truncate(length) => handle.as_file().set_len(length)?,
            Repair::Rewrite(text) => *handle = self.replace(&text)?,
        }
        let mut file = handle.as_file();
        let end = file.seek(SeekFrom::End(0))?;
        file.write_all(bytes)?;
        self.length.set(end + bytes.len() as u64);
        Ok(())
    }

    /// A kill leaves either the old file or the new one, and the new one is locked before it has the name.
    fn replace(&self, text: &str) -> io::Result<Handle> {
        Handle::from_file(whole::replace_file(&self.path, |new| {
            try_lock(new)?;
            new.write_all(text.as_bytes())
        })?)
    }
}

/// Locks and reads a file, if there is one. A device or a pipe is refused unopened, since it could block.
fn read_locked(path: &Path) -> io::Result<(Option<Handle>, Vec<u8>)> {
    let mut bytes = Vec::new();
    match path.metadata() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok((None, bytes)),
        Ok(found) if !found.is_file() => {
            return Err(io::Error::other("a journal has to be an ordinary file, which a later run can read"));
        }
        Err(error) => return Err(error),
        Ok(_) => {}
    }

    let handle = Handle::from_file(lock(false, path)?)?;
    if [Handle::stdout(), Handle::stderr()].into_iter().flatten().any(|printed_to| printed_to == handle) {
        return Err(io::Error::other("the results are printed there, and a journal needs a file of its own"));
    }
    handle.as_file().read_to_end(&mut bytes)?;
    Ok((Some(handle), bytes))
}

/// Opens and locks a file. It does not open for appending, since Windows can neither lock nor truncate such a
/// file.
fn lock(may_create: bool, path: &Path) -> io::Result<File> {
    let file = OpenOptions::new().read(true).write(true).create(may_create).truncate(false).open(path)?;
    try_lock(&file)?;
    Ok(file)
}

fn try_lock(file: &File) -> io::Result<()> {
    match super::lock::try_lock(file) {
        Err(TryLockError::WouldBlock) => Err(io::Error::other(IN_USE)),
        // Some network file systems have no locks, and a run on one has to do without.
        Ok(()) | Err(TryLockError::Error(_)) => Ok(()),
    }
}
