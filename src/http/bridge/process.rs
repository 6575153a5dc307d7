//! An engine as a child process.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Instant;

use crate::game::console::Console;

const LONGEST_LINE: u64 = 1 << 20;

/// A thread serves each pipe, so that an engine that neither reads nor writes cannot hang the bridge.
/// Dropping this ends the engine.
pub(super) struct Process {
    child: Child,
    input: Sender<String>,
    output: Receiver<String>,
    deadline: Instant,
}

impl Process {
    pub(super) fn start(command: &[String], deadline: Instant) -> Result<Process, String> {
        let [program, arguments @ ..] = command else { return Err("There is no command to run.".to_owned()) };
        let spawned =
            Command::new(program).args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = spawned.map_err(|cause| format!("`{program}` cannot be started: {cause}."))?;
        let (mut stdin, stdout) =
            child.stdin.take().zip(child.stdout.take()).expect("both pipes were asked for");
        let ((input, to_write), (was_read, output)) = (mpsc::channel::<String>(), mpsc::sync_channel(1024));
        std::thread::spawn(move || to_write.iter().try_for_each(|line| stdin.write_all(line.as_bytes())));
        std::thread::spawn(move || {
            let (mut stdout, mut line) = (BufReader::new(stdout), Vec::new());
            while stdout.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).is_ok_and(|bytes| bytes > 0)
                && was_read.send(String::from_utf8_lossy(&line).trim_end().to_owned()).is_ok()
            {
                line.clear();
            }
        });
        Ok(Process { child, input, output, deadline })
    }

    /// Sets the time by which the engine has to answer, and drops what it has said unasked.
    pub(super) fn begin_move(&mut self, deadline: Instant) {
        self.deadline = deadline;
        self.output.try_iter().take(10_000).for_each(drop);
    }
}

impl Console for Process {
    fn send(&mut self, line: &str) -> Result<(), String> {
        self.input.send(format!("{line}\n")).map_err(|_| "The engine has exited.".to_owned())
    }

    fn receive(&mut self) -> Result<String, String> {
        let left = self.deadline.checked_duration_since(Instant::now()).ok_or(RecvTimeoutError::Timeout);
        left.and_then(|left| self.output.recv_timeout(left)).map_err(|cause| match cause {
            RecvTimeoutError::Timeout => "The engine did not answer in time.".to_owned(),
            RecvTimeoutError::Disconnected => "The engine has exited.".to_owned(),
        })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Either fails only where the engine has ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
