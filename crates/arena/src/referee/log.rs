//! Keeping what a program writes for its author: its standard error in a game, or its build's output.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::secrets::Secrets;
use crate::folders;

/// This much is kept of the start, and as much of the end, where a traceback is.
const KEPT_BYTES: usize = 64 << 10;
/// A log that has been cut is a little longer than what it keeps, and is not cut again for that.
const SLACK_BYTES: usize = 1 << 10;

/// Returns the path of a bot's log of one game, in a folder of logs.
pub fn path(folder: &Path, bot: &str, game_id: &str) -> PathBuf {
    folder.join(folders::name_for(bot)).join(format!("{}.log", folders::name_for(game_id)))
}

/// Reads `output` to its end, and returns that as text with Outflank's secrets hidden. If it is long, its middle
/// is left out.
pub(super) fn collect(mut output: impl Read) -> String {
    let mut start = Vec::new();
    let mut end = End::default();
    // What was read before a failure is worth keeping all the same.
    let _ = output.by_ref().take(KEPT_BYTES as u64).read_to_end(&mut start);
    let _ = io::copy(&mut output, &mut end);

    if end.left_out > 0 {
        start.extend(format!("\n[{} bytes are left out here.]\n", end.left_out).bytes());
    }
    start.extend(end.bytes);
    Secrets::of_command().hide_in(&String::from_utf8_lossy(&start))
}

/// Adds a process's standard error to a log, which an earlier process of the same game may have begun. A
/// program that writes nothing has no log.
pub(super) fn keep(errors: impl Read, path: &Path) -> io::Result<()> {
    let text = match File::open(path) {
        Ok(earlier) => collect(earlier.chain(errors)),
        Err(_) => collect(errors),
    };
    if !text.is_empty() {
        path.parent().map(fs::create_dir_all).transpose()?;
        fs::write(path, text)?;
    }
    Ok(())
}

/// The last bytes that were written to it.
#[derive(Default)]
struct End {
    bytes: VecDeque<u8>,
    left_out: usize,
}

impl Write for End {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.bytes.extend(bytes);
        if self.bytes.len() > KEPT_BYTES + SLACK_BYTES {
            self.left_out += self.bytes.drain(..self.bytes.len() - KEPT_BYTES).len();
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_log_keeps_its_first_and_last_words_however_much_comes_between() {
        let folder = tempfile::tempdir().unwrap();
        let log = path(folder.path(), "../ada", "1");
        keep(&b""[..], &log).unwrap();
        assert!(!log.exists());

        keep(&b"first\n  indented\n"[..], &log).unwrap();
        for _ in 0..3 {
            keep(io::repeat(b'x').take(1 << 20).chain(&b"last"[..]), &log).unwrap();
        }
        let text = fs::read_to_string(&log).unwrap();
        assert!(
            text.starts_with("first\n  indented\n") && text.ends_with("last") && text.contains("left out")
        );
        assert!(
            text.len() < 2 * (KEPT_BYTES + SLACK_BYTES) && log.starts_with(folder.path().join("%2E.%2Fada"))
        );
    }
}
