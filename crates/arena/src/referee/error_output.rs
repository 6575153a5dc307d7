//! Passing a program's standard error on to Outflank's own, as labelled text.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::time::{Duration, Instant};

use outflank_rules::game::text::clip;

use super::secrets::Secrets;
use crate::report::terminal::printable;

/// How many bytes from the end of a program's standard error are kept.
const TAIL_BYTES: usize = 600;
/// A longer line is cut. A secret that begins in the part that is shown still ends in the part that is read.
const MAX_SHOWN_CHARS: usize = 2000;
const MAX_READ_BYTES: u64 = 64 << 10;
/// This much is shown of one process in each period, so that it cannot fill the pipe that all of them share.
const MAX_PERIOD_BYTES: usize = 64 << 10;
const PERIOD: Duration = Duration::from_secs(1);

/// Writes each line of `errors` to `shown`, after the program's `name`, and returns the end of them. Secrets
/// are hidden in both, and no character that is shown can control a terminal.
pub(super) fn pass_on(errors: impl Read, name: &str, secrets: &Secrets, mut shown: impl Write) -> String {
    let mut errors = BufReader::new(errors);
    let mut show = |text: &str| {
        let line = printable(&format!("[{name}] {}", clip(text, MAX_SHOWN_CHARS).replace('\t', "    ")));
        let _ = shown.write_all(format!("{line}\n").as_bytes());
    };
    let mut tail = Tail::default();
    let mut period_began = Instant::now();
    let mut period_bytes = 0;

    while let Ok(Some(line)) = next_line(&mut errors) {
        if period_began.elapsed() >= PERIOD {
            (period_began, period_bytes) = (Instant::now(), 0);
        }
        if period_bytes < MAX_PERIOD_BYTES {
            show(&secrets.hide_in(&line));
            period_bytes += name.len() + line.len() + 1;
            if period_bytes >= MAX_PERIOD_BYTES {
                show("(It writes too much, so the lines of up to a second are left out.)");
            }
        }
        tail.push(line);
    }

    let end = secrets.hide_in(&Vec::from(tail.lines).join("\n"));
    end[end.ceil_char_boundary(end.len().saturating_sub(TAIL_BYTES))..].trim().to_owned()
}

/// Reads a line, of which it keeps at most [`MAX_READ_BYTES`].
fn next_line(errors: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut line = Vec::new();
    if errors.take(MAX_READ_BYTES).read_until(b'\n', &mut line)? == 0 {
        return Ok(None);
    }
    if !line.ends_with(b"\n") {
        errors.skip_until(b'\n')?;
    }
    Ok(Some(String::from_utf8_lossy(&line).trim_end().to_owned()))
}

/// The fewest whole lines that hold the last [`TAIL_BYTES`]. They are whole so that no secret is cut in two.
#[derive(Default)]
struct Tail {
    lines: VecDeque<String>,
    bytes: usize,
}

impl Tail {
    fn push(&mut self, line: String) {
        self.bytes += line.len() + 1;
        self.lines.push_back(line);
        while let Some(first) = self.lines.pop_front_if(|first| self.bytes - first.len() > TAIL_BYTES) {
            self.bytes -= first.len() + 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use outflank_rules::game::rng::Rng;
    use reqwest::header::HeaderMap;

    use super::*;

    #[test]
    fn whatever_is_written_each_line_is_labelled_text_with_no_secret() {
        let secrets = Secrets::of_bot(&"http://a/?key=hunter2".parse().unwrap(), &HeaderMap::new());
        let filler = "x".repeat(597);
        let pieces = ["hunter2", "\n", "\r", "\x1b[2J", "\u{9b}", "\u{202e}", "é", "\0", " ", &filler];
        let mut rng = Rng::new(5);
        for _ in 0..300 {
            let written: String = (0..rng.below(60)).map(|_| pieces[rng.below(pieces.len())]).collect();
            let mut shown = Vec::new();
            let tail = pass_on(written.as_bytes(), "ada", &secrets, &mut shown);

            let shown = String::from_utf8(shown).unwrap();
            let is_text = |line: &str| line.starts_with("[ada] ") && !line.contains(char::is_control);
            assert!(shown.split_terminator('\n').all(is_text), "{shown:?}");
            assert!(tail.len() <= TAIL_BYTES && !shown.contains('\u{202e}'));
            assert!([shown, tail].iter().all(|text| !text.contains("hunt") && !text.contains("er2")));
        }
    }
}
