//! A child process that is spoken to a line at a time, and that leaves nothing running.

use std::io::{self, Read};
use std::path::PathBuf;
use std::process::{ChildStderr, ExitStatus};
use std::thread;
use std::time::{Duration, Instant};

use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStdin, ChildStdout};
use tokio::sync::mpsc::{self, Receiver, Sender, UnboundedReceiver, UnboundedSender};
use tokio::time::{sleep, sleep_until, timeout};

use super::launch::{Post, ProgramSpec};
use super::process_group::ProcessGroup;
use super::secrets::Secrets;
use super::timing::calls_thread;
use super::{error_output, log};
use crate::sandbox::{Breach, Limit, Monitor};

pub(super) const MAX_LINE_BYTES: usize = 64 << 10;
/// With this many lines unread, the child blocks on its output.
const MAX_UNREAD_LINES: usize = 256;
/// Bounds the discarding of old output, which would never end for a child that keeps writing.
const MAX_STALE_LINES: usize = 10_000;
/// At most this much of a child's output is read in each period, so that a flood leaves the thread for calls
/// free for the others. A line counts for at least [`MIN_LINE_BYTES`].
const MAX_PERIOD_BYTES: usize = 128 << 10;
const MIN_LINE_BYTES: usize = 128;
const PERIOD: Duration = Duration::from_millis(10);
/// The time for a child that has closed its output to exit, and for its last errors to arrive.
const EXIT_TIME: Duration = Duration::from_millis(100);
/// The time for the log of a child that has ended to be written.
const LOG_TIME: Duration = Duration::from_secs(5);
const ERRORS_THREAD_STACK: usize = 128 << 10;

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
    /// The end of its standard error, unless that went to a log.
    pub last_errors: String,
    pub breach: Option<Breach>,
    /// A sentence on its memory, if it came near its limit on that.
    pub remark: Option<String>,
}

/// A running child. Tasks on the [thread for calls](super::timing) serve its input and output, so that a
/// child that neither reads nor writes cannot hang its caller. Dropping this ends the child, and all that it
/// started.
pub(super) struct Process {
    pub group: ProcessGroup,
    input: UnboundedSender<String>,
    output: Receiver<Received>,
    /// Gives the end of its standard error, once that has closed.
    errors: std::sync::mpsc::Receiver<String>,
    has_log: bool,
}

impl Process {
    pub(super) fn spawn(spec: &ProgramSpec, post: &Post) -> io::Result<Process> {
        let mut group = spec.launch(post)?;
        let stdin = group.leader.stdin.take().expect("the pipe was asked for");
        let stdout = group.leader.stdout.take().expect("the pipe was asked for");
        let stderr = group.leader.stderr.take().expect("the pipe was asked for");
        let (input, to_write) = mpsc::unbounded_channel();
        let (received, output) = mpsc::channel(MAX_UNREAD_LINES);
        let (last_errors, errors) = std::sync::mpsc::channel();
        let process = Process { group, input, output, errors, has_log: post.log.is_some() };

        let _on_calls_thread = calls_thread().enter();
        tokio::spawn(write_lines(ChildStdin::from_std(stdin)?, to_write));
        tokio::spawn(read_lines(ChildStdout::from_std(stdout)?, received));
        // This has a thread of its own, since Outflank's standard error may block.
        let (name, log, monitor) = (spec.name.clone(), post.log.clone(), process.group.monitor());
        let serve = move || _ = last_errors.send(read_errors(stderr, &name, log, monitor));
        thread::Builder::new().stack_size(ERRORS_THREAD_STACK).spawn(serve)?;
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

    /// Discards any lines that the child has written without being asked, after showing each to `note`.
    pub(super) async fn discard_output(&mut self, mut note: impl FnMut(&str)) {
        for _ in 0..MAX_STALE_LINES {
            match self.output.try_recv() {
                Ok(Received::Line(line)) => note(&line),
                Ok(_) => {}
                Err(_) => return,
            }
            if self.output.is_empty() {
                // The reader may have been waiting for room.
                tokio::task::yield_now().await;
            }
        }
    }

    pub(super) fn has_exited(&mut self) -> bool {
        self.group.has_exited()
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
        let had_exited = self.has_exited();
        let remark = self.group.monitor().and_then(|monitor| monitor.remark_on_memory());
        let (status, breach) = self.group.kill();
        let last_errors = self.errors.recv_timeout(EXIT_TIME).unwrap_or_default();
        Ending { status: status.filter(|_| had_exited), last_errors, breach, remark }
    }
}

impl Drop for Process {
    /// A log is whole by the time that its game is stored.
    fn drop(&mut self) {
        if self.has_log {
            self.group.kill();
            let _ = self.errors.recv_timeout(LOG_TIME);
        }
    }
}

/// Passes a child's standard error to its `log`, or else to Outflank's own, in which case it returns the end of
/// it. A confined child, which has a `monitor`, is ended if it writes too much.
fn read_errors(stderr: ChildStderr, name: &str, log: Option<PathBuf>, monitor: Option<Monitor>) -> String {
    let mut errors = stderr.take(monitor.as_ref().map_or(u64::MAX, |monitor| monitor.limits().output));
    let mut last_errors = String::new();
    match log {
        Some(path) => {
            if let Err(cause) = log::keep(&mut errors, &path) {
                eprintln!(
                    "notice: A log cannot be written in {}: {cause}",
                    path.with_file_name("").display()
                );
            }
        }
        None => last_errors = error_output::pass_on(&mut errors, name, &Secrets::of_command(), io::stderr()),
    }
    monitor.filter(|_| errors.limit() == 0).inspect(|monitor| monitor.end_for(Limit::Output));
    last_errors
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
    let mut period_began = Instant::now();
    let mut period_bytes = 0;
    while let Ok(1..) = (&mut stdout).take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut line).await {
        if line.len() > MAX_LINE_BYTES {
            let _ = lines.send(Received::TooLong).await;
            return;
        }
        if lines.send(Received::Line(String::from_utf8_lossy(&line).trim_end().to_owned())).await.is_err() {
            return;
        }

        period_bytes += line.len().max(MIN_LINE_BYTES);
        if period_bytes >= MAX_PERIOD_BYTES {
            sleep_until((period_began + PERIOD).into()).await;
            (period_began, period_bytes) = (Instant::now(), 0);
        }
        line.clear();
    }
}
