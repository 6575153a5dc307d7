//! One run of a program, from its start to its first failure.

use std::io;
use std::time::{Duration, Instant};

use super::blame::Failure;
use super::process::{Ending, Heard, LONGEST_LINE, Process};
use super::timing::Stopwatch;
use crate::game::console::{Console, Greet};
use crate::game::engine::StopFlag;
use crate::wire::referee::FaultCode;

/// How often a wait looks at its flags, and at whether the program has exited.
const POLL: Duration = Duration::from_millis(5);

/// How to run a program.
#[derive(Clone)]
pub(crate) struct ProgramSpec {
    pub executable: String,
    pub arguments: Vec<String>,
    /// One of the game's [`dialects`](super::program::dialects).
    pub dialect: &'static str,
    /// Lines to send each time that it starts.
    pub greeting: Vec<String>,
    /// The time that it may take to load, and so to make its first move.
    pub start_time: Duration,
}

/// How long a program is waited for.
pub(super) struct Patience {
    pub stopwatch: Stopwatch,
    pub allowed: Duration,
    /// Raised when nobody waits for the move any more.
    pub abandoned: StopFlag,
    /// Raised when Outflank is about to exit.
    pub closing: StopFlag,
}

pub(super) struct Session {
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
        let process = Process::spawn(&spec.executable, &spec.arguments)?;
        Ok(Session {
            process,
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

    /// Sends the greeting, unless that has been done.
    pub(super) fn greeted(
        self,
        spec: &ProgramSpec,
        greet: Greet,
        patience: &Patience,
    ) -> Result<Session, Breakdown> {
        if self.is_greeted {
            return Ok(self);
        }
        let (session, ()) = self.converse(spec, patience, greet)?;
        Ok(Session { is_greeted: true, ..session })
    }

    pub(super) fn ask(
        self,
        spec: &ProgramSpec,
        patience: &Patience,
        ask: impl FnOnce(&mut dyn Console) -> Result<String, String>,
    ) -> Result<(Session, String), Breakdown> {
        self.process.discard_output();
        let (session, chosen) = self.converse(spec, patience, ask)?;
        Ok((Session { has_moved: true, ..session }, chosen))
    }

    fn converse<T>(
        mut self,
        spec: &ProgramSpec,
        patience: &Patience,
        talk: impl FnOnce(&mut dyn Console) -> Result<T, String>,
    ) -> Result<(Session, T), Breakdown> {
        let mut conversation = Conversation { session: &mut self, spec, patience, is_late: false };
        let cause = match talk(&mut conversation) {
            Ok(outcome) => return Ok((self, outcome)),
            Err(cause) => cause,
        };

        let code = if conversation.is_late { FaultCode::Timeout } else { FaultCode::Unreachable };
        let ending = self.process.end();
        let had_finished = self.has_moved && ending.status.is_some_and(|status| status.success());
        Err(Breakdown { failure: Failure::of_program(code, describe(cause, ending)), had_finished })
    }
}

fn describe(mut cause: String, Ending { status, last_errors }: Ending) -> String {
    if let Some(status) = status {
        cause += &format!(" It ended with {status}.");
    }
    if !last_errors.is_empty() {
        cause += &format!(" Its standard error ends: {last_errors}");
    }
    cause
}

struct Conversation<'a> {
    session: &'a mut Session,
    spec: &'a ProgramSpec,
    patience: &'a Patience,
    is_late: bool,
}

impl Conversation<'_> {
    fn is_out_of_time(&self) -> bool {
        let Session { started, has_spoken, has_moved, .. } = *self.session;
        let Patience { stopwatch, allowed, abandoned, closing } = self.patience;
        let allowed = if has_moved { *allowed } else { self.spec.start_time.max(*allowed) };

        // One that is still loading is left to, or it would never be ready for callers who wait less than that.
        let is_loading = !has_spoken && !has_moved && started.elapsed() < self.spec.start_time;
        stopwatch.elapsed() >= allowed || closing.is_raised() || abandoned.is_raised() && !is_loading
    }
}

impl Console for Conversation<'_> {
    fn send(&mut self, line: &str) -> Result<(), String> {
        self.session.process.send(line);
        Ok(())
    }

    fn receive(&mut self) -> Result<String, String> {
        while !self.is_out_of_time() {
            match self.session.process.listen(POLL) {
                Heard::Silence => {}
                Heard::Line(line) => {
                    // Its first words end its loading, but the answer that they begin is worth waiting for.
                    self.session.has_spoken |= !self.patience.abandoned.is_raised();
                    return Ok(line);
                }
                Heard::Flood => {
                    return Err(format!("The engine wrote a line longer than {} KiB.", LONGEST_LINE >> 10));
                }
                Heard::End => {
                    self.session.process.await_exit();
                    return Err("The engine has exited.".to_owned());
                }
            }
        }

        self.is_late = true;
        Err("The engine did not answer in time.".to_owned())
    }

    fn greeting(&self) -> Vec<String> {
        self.spec.greeting.clone()
    }
}
