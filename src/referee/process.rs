//! A child process that is spoken to a line at a time.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Instant;

use crate::game::console::Console;

/// A longer line is split.
const LONGEST_LINE: u64 = 1 << 20;
/// With this many lines unread, the child blocks on its output.
const MOST_UNREAD_LINES: usize = 1024;
/// Bounds the discarding of old output, which would never end for a child that keeps writing.
const MOST_STALE_LINES: usize = 10_000;

const EXITED: &str = "The engine has exited.";
const TOO_LATE: &str = "The engine did not answer in time.";

/// A thread serves each pipe, so that a child that neither reads nor writes cannot hang its caller.
/// Dropping this ends the child.
pub(super) struct Process {
    child: Child,
    input: Sender<String>,
    output: Receiver<String>,
    deadline: Instant,
}

impl Process {
    pub(super) fn spawn(command: &[String], deadline: Instant) -> Result<Process, String> {
        let [program, arguments @ ..] = command else { return Err("There is no command to run.".to_owned()) };
        let mut child = Command::new(program)
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(|cause| format!("`{program}` cannot be started: {cause}."))?;

        let input = spawn_writer(child.stdin.take().expect("the pipe was asked for"));
        let output = spawn_reader(child.stdout.take().expect("the pipe was asked for"));
        Ok(Process { child, input, output, deadline })
    }

    /// Sets the time by which the child has to answer, and drops what it has said unasked.
    pub(super) fn begin_move(&mut self, deadline: Instant) {
        self.deadline = deadline;
        self.output.try_iter().take(MOST_STALE_LINES).for_each(drop);
    }
}

fn spawn_writer(mut stdin: ChildStdin) -> Sender<String> {
    let (sender, lines) = mpsc::channel::<String>();
    thread::spawn(move || lines.iter().try_for_each(|line| stdin.write_all(line.as_bytes())));
    sender
}

fn spawn_reader(stdout: ChildStdout) -> Receiver<String> {
    let (sender, lines) = mpsc::sync_channel(MOST_UNREAD_LINES);
    thread::spawn(move || {
        let mut stdout = BufReader::new(stdout);
        let mut line = Vec::new();
        while let Ok(1..) = stdout.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line) {
            if sender.send(String::from_utf8_lossy(&line).trim_end().to_owned()).is_err() {
                break;
            }
            line.clear();
        }
    });
    lines
}

impl Console for Process {
    fn send(&mut self, line: &str) -> Result<(), String> {
        self.input.send(format!("{line}\n")).map_err(|_| EXITED.to_owned())
    }

    fn receive(&mut self) -> Result<String, String> {
        let time_left = self.deadline.checked_duration_since(Instant::now()).ok_or(TOO_LATE)?;
        self.output.recv_timeout(time_left).map_err(|cause| match cause {
            RecvTimeoutError::Timeout => TOO_LATE.to_owned(),
            RecvTimeoutError::Disconnected => EXITED.to_owned(),
        })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Either fails only where the child has ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
