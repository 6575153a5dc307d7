//! A child process that is spoken to a line at a time, and that leaves nothing running.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use super::process_group::ProcessGroup;

pub(super) const LONGEST_LINE: usize = 64 << 10;
/// With this many lines unread, the child blocks on its output.
const MOST_UNREAD_LINES: usize = 256;
/// Bounds the discarding of old output, which would never end for a child that keeps writing.
const MOST_STALE_LINES: usize = 10_000;
/// The bytes at the end of its standard error that are kept.
const LAST_ERRORS: usize = 600;
/// The time for a child that has closed its output to exit, and for its last errors to arrive.
const EXIT_TIME: Duration = Duration::from_millis(100);
const PIPE_THREAD_STACK: usize = 64 << 10;

/// What comes of waiting for a line.
pub(super) enum Heard {
    Line(String),
    /// A line longer than [`LONGEST_LINE`], after which nothing more is read.
    Flood,
    Silence,
    /// It has exited, or closed its output.
    End,
}

/// How a process ended.
pub(super) struct Ending {
    /// `None` where it had to be killed.
    pub status: Option<ExitStatus>,
    pub last_errors: String,
}

/// A thread serves each pipe, so that a child that neither reads nor writes cannot hang its caller.
/// Dropping this ends the child, and all that it started.
pub(super) struct Process {
    child: Child,
    group: ProcessGroup,
    input: Sender<String>,
    output: Receiver<Heard>,
    /// Gives the end of its standard error, once that has closed.
    errors: Receiver<String>,
}

impl Process {
    pub(super) fn spawn(program: &str, arguments: &[String]) -> io::Result<Process> {
        let group = ProcessGroup::new()?;
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = group.spawn(&mut command)?;

        let stdin = child.stdin.take().expect("the pipe was asked for");
        let stdout = child.stdout.take().expect("the pipe was asked for");
        let stderr = child.stderr.take().expect("the pipe was asked for");
        let (input, to_write) = mpsc::channel();
        let (heard, output) = mpsc::sync_channel(MOST_UNREAD_LINES);
        let (last_errors, errors) = mpsc::channel();
        let process = Process { child, group, input, output, errors };

        spawn_thread(move || write_lines(stdin, &to_write))?;
        spawn_thread(move || read_lines(stdout, &heard))?;
        spawn_thread(move || _ = last_errors.send(pass_errors_on(stderr)))?;
        Ok(process)
    }

    /// A child that has gone shows when it is next listened to.
    pub(super) fn send(&self, line: &str) {
        let _ = self.input.send(format!("{line}\n"));
    }

    pub(super) fn listen(&mut self, time: Duration) -> Heard {
        match self.output.recv_timeout(time) {
            Ok(heard) => heard,
            Err(RecvTimeoutError::Disconnected) => Heard::End,
            // A process that it started may hold its output open. Its own last line may be on its way.
            Err(RecvTimeoutError::Timeout) if self.has_exited() => {
                self.output.recv_timeout(EXIT_TIME).unwrap_or(Heard::End)
            }
            Err(RecvTimeoutError::Timeout) => Heard::Silence,
        }
    }

    /// Drops what it has said unasked.
    pub(super) fn discard_output(&self) {
        self.output.try_iter().take(MOST_STALE_LINES).for_each(drop);
    }

    pub(super) fn has_exited(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }

    /// Gives it a moment to exit by itself.
    pub(super) fn await_exit(&mut self) {
        let began = Instant::now();
        while !self.has_exited() && began.elapsed() < EXIT_TIME {
            thread::sleep(Duration::from_millis(1));
        }
    }

    pub(super) fn end(mut self) -> Ending {
        let status = self.child.try_wait().ok().flatten();
        self.kill();
        Ending { status, last_errors: self.errors.recv_timeout(EXIT_TIME).unwrap_or_default() }
    }

    fn kill(&mut self) {
        self.group.kill();
        // Either fails only where the child has ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

fn spawn_thread(work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    thread::Builder::new().stack_size(PIPE_THREAD_STACK).spawn(work).map(drop)
}

fn write_lines(mut stdin: ChildStdin, lines: &Receiver<String>) {
    let _ = lines.iter().try_for_each(|line| stdin.write_all(line.as_bytes()));
}

fn read_lines(stdout: ChildStdout, lines: &SyncSender<Heard>) {
    let mut stdout = BufReader::new(stdout);
    let mut line = Vec::new();
    while let Ok(1..) = stdout.by_ref().take(LONGEST_LINE as u64 + 1).read_until(b'\n', &mut line) {
        if line.len() > LONGEST_LINE {
            let _ = lines.send(Heard::Flood);
            return;
        }
        if lines.send(Heard::Line(String::from_utf8_lossy(&line).trim_end().to_owned())).is_err() {
            return;
        }
        line.clear();
    }
}

/// Copies a child's standard error to Outflank's own, and returns the end of it.
fn pass_errors_on(mut stderr: ChildStderr) -> String {
    let mut last = VecDeque::new();
    let mut buffer = vec![0; 8 << 10];
    while let Ok(length @ 1..) = stderr.read(&mut buffer) {
        let _ = io::stderr().write_all(&buffer[..length]);
        last.extend(&buffer[..length]);
        last.drain(..last.len().saturating_sub(LAST_ERRORS));
    }
    String::from_utf8_lossy(last.make_contiguous()).trim().to_owned()
}
