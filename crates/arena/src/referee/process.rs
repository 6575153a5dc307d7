//! A child process that is spoken to a line at a time, and that leaves nothing running.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::process::{Child, ChildStderr, Command, ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStdin, ChildStdout};
use tokio::sync::mpsc::{self, Receiver, Sender, UnboundedReceiver, UnboundedSender};
use tokio::time::{sleep, timeout};

use super::process_group::ProcessGroup;
use super::timing::calls_thread;

pub(super) const MAX_LINE_BYTES: usize = 64 << 10;
/// With this many lines unread, the child blocks on its output.
const MAX_UNREAD_LINES: usize = 256;
/// Bounds the discarding of old output, which would never end for a child that keeps writing.
const MAX_STALE_LINES: usize = 10_000;
/// How many bytes from the end of a child's standard error are kept.
const STDERR_TAIL_BYTES: usize = 600;
/// The time for a child that has closed its output to exit, and for its last errors to arrive.
const EXIT_TIME: Duration = Duration::from_millis(100);
const ERRORS_THREAD_STACK: usize = 64 << 10;

/// What comes of waiting for a line.
pub(super) enum Received {
    Line(String),
    /// A line longer than [`MAX_LINE_BYTES`], after which nothing more is read.
    TooLong,
    TimedOut,
    /// The child has exited, or has closed its output.
    End,
}

/// How a process ended.
pub(super) struct Ending {
    /// The exit status, or `None` where the process had to be killed.
    pub status: Option<ExitStatus>,
    pub last_errors: String,
}

/// A running child. Tasks on the [thread for calls](super::timing) serve its input and output, so that a
/// child that neither reads nor writes cannot hang its caller. Dropping this ends the child, and all that it
/// started.
pub(super) struct Process {
    child: Child,
    group: ProcessGroup,
    input: UnboundedSender<String>,
    output: Receiver<Received>,
    /// Gives the end of its standard error, once that has closed.
    errors: std::sync::mpsc::Receiver<String>,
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
        let (input, to_write) = mpsc::unbounded_channel();
        let (received, output) = mpsc::channel(MAX_UNREAD_LINES);
        let (last_errors, errors) = std::sync::mpsc::channel();
        let process = Process { child, group, input, output, errors };

        let _on_calls_thread = calls_thread().enter();
        tokio::spawn(write_lines(ChildStdin::from_std(stdin)?, to_write));
        tokio::spawn(read_lines(ChildStdout::from_std(stdout)?, received));
        // This has a thread of its own, since Outflank's standard error may block.
        thread::Builder::new()
            .stack_size(ERRORS_THREAD_STACK)
            .spawn(move || _ = last_errors.send(pass_errors_on(stderr)))?;
        Ok(process)
    }

    /// Queues a line for the child. If the child has gone, the next [`Process::listen`] reports that.
    pub(super) fn send(&self, line: &str) {
        let _ = self.input.send(format!("{line}\n"));
    }

    /// Waits at most `time` for the child's next line.
    pub(super) async fn listen(&mut self, time: Duration) -> Received {
        let mut received = timeout(time, self.output.recv()).await;
        if received.is_err() && self.has_exited() {
            // A process that it started may hold its output open. Its own last line may be on its way.
            received = Ok(timeout(EXIT_TIME, self.output.recv()).await.unwrap_or(None));
        }
        match received {
            Ok(Some(received)) => received,
            Ok(None) => Received::End,
            Err(_) => Received::TimedOut,
        }
    }

    /// Discards any lines that the child has written without being asked.
    pub(super) async fn discard_output(&mut self) {
        for _ in 0..MAX_STALE_LINES {
            if self.output.try_recv().is_err() {
                return;
            }
            if self.output.is_empty() {
                // The reader may have been waiting for room.
                tokio::task::yield_now().await;
            }
        }
    }

    pub(super) fn has_exited(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }

    /// Gives the child a moment to exit by itself.
    pub(super) async fn await_exit(&mut self) {
        let began = Instant::now();
        while !self.has_exited() && began.elapsed() < EXIT_TIME {
            sleep(Duration::from_millis(1)).await;
        }
    }

    /// Kills the child if it is still running, and reports how it ended.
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

async fn write_lines(mut stdin: ChildStdin, mut lines: UnboundedReceiver<String>) {
    while let Some(line) = lines.recv().await {
        if stdin.write_all(line.as_bytes()).await.is_err() {
            return;
        }
    }
}

async fn read_lines(stdout: ChildStdout, lines: Sender<Received>) {
    let mut stdout = BufReader::new(stdout);
    let mut line = Vec::new();
    while let Ok(1..) = (&mut stdout).take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut line).await {
        if line.len() > MAX_LINE_BYTES {
            let _ = lines.send(Received::TooLong).await;
            return;
        }
        if lines.send(Received::Line(String::from_utf8_lossy(&line).trim_end().to_owned())).await.is_err() {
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
        last.drain(..last.len().saturating_sub(STDERR_TAIL_BYTES));
    }
    String::from_utf8_lossy(last.make_contiguous()).trim().to_owned()
}
