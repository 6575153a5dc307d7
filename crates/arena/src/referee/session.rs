//! One run of a program, from its start to its first failure.

use std::io;
use std::time::{Duration, Instant};

use outflank_engines::engine::StopFlag;
use outflank_engines::protocols::console::{Console, Greet};
use outflank_rules::game::text::tidy;

use super::blame::Failure;
use super::process::{Ending, MAX_LINE_BYTES, Process, Received};
use super::timing::{Stopwatch, calls_thread};
use crate::wire::referee::FaultCode;

/// How often a wait looks at its flags, and at whether the program has exited.
const POLL: Duration = Duration::from_millis(5);

/// How to run a program.
#[derive(Clone)]
pub struct ProgramSpec {
    pub executable: String,
    pub arguments: Vec<String>,
    /// The protocol that it speaks, which is one of the game's
    /// [`line_protocols`](super::program::line_protocols).
    pub protocol: &'static str,
    /// Lines to send each time that it starts.
    pub greeting: Vec<String>,
    /// The time that it may take to load, and so to make its first move.
    pub start_time: Duration,
}

/// When to stop waiting for a program: once its time is up, or once either flag is raised.
pub(super) struct Deadline {
    pub stopwatch: Stopwatch,
    pub allowed: Duration,
    /// This is raised when nobody waits for the move any more.
    pub abandoned: StopFlag,
    /// This is raised when Outflank is about to exit.
    pub closing: StopFlag,
}

/// A program's process, and how far it has got. The methods that are not `async` may block. After any
/// failure, the session must be ended with [`Session::break_down`].
pub(super) struct Session {
    spec: ProgramSpec,
    process: Process,
    started: Instant,
    is_greeted: bool,
    has_spoken: bool,
    has_moved: bool,
}

/// A session that has failed, and has ended.
pub(super) struct Breakdown {
    pub failure: Failure,
    /// Whether the program had made a move and then exited with success, as one that serves one move does.
    pub had_finished: bool,
}

impl Session {
    pub(super) fn start(spec: &ProgramSpec) -> io::Result<Session> {
        Ok(Session {
            spec: spec.clone(),
            process: Process::spawn(&spec.executable, &spec.arguments)?,
            started: Instant::now(),
            is_greeted: false,
            has_spoken: false,
            has_moved: false,
        })
    }

    /// Whether it has exited since its last move.
    pub(super) fn has_ended(&mut self) -> bool {
        self.has_moved && self.process.has_exited()
    }

    /// Whether it has made a move, and waits for the next question.
    pub(super) fn is_waiting(&mut self) -> bool {
        self.has_moved && !self.process.has_exited()
    }

    /// Sends the greeting, unless that has been done.
    pub(super) fn greet(&mut self, greet: Greet, deadline: &Deadline) -> Result<(), Failure> {
        if !self.is_greeted {
            let mut conversation = Conversation::new(self, deadline);
            greet(&mut conversation).map_err(|cause| conversation.failure(cause))?;
            self.is_greeted = true;
        }
        Ok(())
    }

    /// Gets a move in an engine's protocol, which may take many lines.
    pub(super) fn ask(
        &mut self,
        deadline: &Deadline,
        ask: impl FnOnce(&mut dyn Console) -> Result<String, String>,
    ) -> Result<String, Failure> {
        calls_thread().block_on(self.process.discard_output());
        let mut conversation = Conversation::new(self, deadline);
        let chosen = ask(&mut conversation).map_err(|cause| conversation.failure(cause))?;
        self.has_moved = true;
        Ok(chosen)
    }

    /// Sends one line, and returns the next that is not blank.
    pub(super) async fn exchange(&mut self, deadline: &Deadline, request: &str) -> Result<String, Failure> {
        self.process.discard_output().await;
        self.process.send(request);

        let mut conversation = Conversation::new(self, deadline);
        let mut reply = String::new();
        while tidy(&reply).is_empty() {
            reply = conversation.next_line().await.map_err(|cause| conversation.failure(cause))?;
        }
        self.has_moved = true;
        Ok(reply)
    }

    /// Ends the process, and adds to the failure how it ended.
    pub(super) fn break_down(self, failure: Failure) -> Breakdown {
        let Failure { code, mut cause, .. } = failure;
        let Ending { status, last_errors } = self.process.end();
        if let Some(status) = status {
            cause += &format!(" It ended with {status}.");
        }
        if !last_errors.is_empty() {
            cause += &format!(" Its standard error ends: {last_errors}");
        }

        let had_finished = self.has_moved && status.is_some_and(|status| status.success());
        Breakdown { failure: Failure::of_program(code, cause), had_finished }
    }
}

/// The lines that pass between the referee and a session under one deadline.
struct Conversation<'a> {
    session: &'a mut Session,
    deadline: &'a Deadline,
    is_late: bool,
}

impl<'a> Conversation<'a> {
    fn new(session: &'a mut Session, deadline: &'a Deadline) -> Conversation<'a> {
        Conversation { session, deadline, is_late: false }
    }

    fn failure(&self, cause: String) -> Failure {
        Failure::of_program(if self.is_late { FaultCode::Timeout } else { FaultCode::Unreachable }, cause)
    }

    fn is_out_of_time(&self) -> bool {
        let Session { ref spec, started, has_spoken, has_moved, .. } = *self.session;
        let Deadline { stopwatch, allowed, abandoned, closing } = self.deadline;
        let allowed = if has_moved { *allowed } else { spec.start_time.max(*allowed) };

        // A program that is still loading is left to finish even if its caller has gone. Otherwise it would
        // never become ready for callers who wait less than it takes to load.
        let is_loading = !has_spoken && !has_moved && started.elapsed() < spec.start_time;
        stopwatch.elapsed() >= allowed || closing.is_raised() || abandoned.is_raised() && !is_loading
    }

    async fn next_line(&mut self) -> Result<String, String> {
        while !self.is_out_of_time() {
            match self.session.process.listen(POLL).await {
                Received::TimedOut => {}
                Received::Line(line) => {
                    // Its first words end its loading, but the answer that they begin is worth waiting for.
                    self.session.has_spoken |= !self.deadline.abandoned.is_raised();
                    return Ok(line);
                }
                Received::TooLong => {
                    return Err(format!("The engine wrote a line longer than {} KiB.", MAX_LINE_BYTES >> 10));
                }
                Received::End => {
                    self.session.process.await_exit().await;
                    return Err("The engine has exited.".to_owned());
                }
            }
        }

        self.is_late = true;
        Err("The engine did not answer in time.".to_owned())
    }
}

impl Console for Conversation<'_> {
    fn send(&mut self, line: &str) -> Result<(), String> {
        self.session.process.send(line);
        Ok(())
    }

    fn receive(&mut self) -> Result<String, String> {
        calls_thread().block_on(self.next_line())
    }

    fn greeting(&self) -> Vec<String> {
        self.session.spec.greeting.clone()
    }
}
