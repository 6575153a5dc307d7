//! One run of a program, from its start to its first failure.

use std::io;
use std::time::{Duration, Instant};

use outflank_engines::engine::StopFlag;
use outflank_engines::protocols::console::{Console, Greet};
use outflank_rules::game::text::{quote, tidy};

use super::blame::Failure;
use super::launch::{Post, ProgramSpec};
use super::process::{Ending, MAX_LINE_BYTES, Process, Received};
use super::secrets::Secrets;
use super::strays::Answers;
use super::timing::{LAST_LOOK, Stopwatch, calls_thread};
use crate::sandbox::Limit;
use crate::wire::referee::FaultCode;

/// How often a wait looks at its flags, and at whether the program has exited.
const POLL: Duration = Duration::from_millis(5);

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
    /// Whether it was starved when this turn's time ran out.
    was_starved: bool,
    /// The first line that it wrote, unless that was blank.
    first_line: Option<String>,
    /// The last line that was sent with [`Console::set`].
    last_setting: Option<String>,
    /// What is known of its JSON answers so far.
    pub answers: Answers,
}

/// A session that has failed, and has ended.
pub(super) struct Breakdown {
    pub failure: Failure,
    /// Whether the program had made a move and then exited with success, as one that serves one move does.
    pub had_finished: bool,
}

impl Session {
    pub(super) fn start(spec: &ProgramSpec, post: &Post) -> io::Result<Session> {
        Ok(Session {
            spec: spec.clone(),
            process: Process::spawn(spec, post)?,
            started: Instant::now(),
            is_greeted: false,
            has_spoken: false,
            has_moved: false,
            was_starved: false,
            first_line: None,
            last_setting: None,
            answers: Answers::default(),
        })
    }

    /// Stops the program and all that it has started until its next question, unless it may ponder.
    pub(super) fn pause(&self) {
        if !self.spec.options.ponders {
            self.process.group.pause();
        }
    }

    fn resume(&mut self) {
        self.was_starved = false;
        if !self.spec.options.ponders {
            self.process.group.resume();
        }
    }

    /// Returns how long the program is waited for, where a move is `allowed` this long.
    pub(super) fn time_limit(&self, allowed: Duration) -> Duration {
        if self.has_moved { allowed } else { self.spec.start_time.max(allowed) }
    }

    /// Whether it is confined, and has been kept from its core for much of this turn.
    pub(super) fn is_starved(&self) -> bool {
        self.was_starved || self.process.group.monitor().is_some_and(|monitor| monitor.is_starved())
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
        // A process that has been started for this question has written nothing yet, except by chance. So its
        // banner is always read, and has the same effect in every run.
        if self.has_moved || !self.spec.start_time.is_zero() {
            calls_thread().block_on(self.process.discard_output(|_| {}));
        }
        self.resume();
        let mut conversation = Conversation::new(self, deadline);
        let chosen = ask(&mut conversation).map_err(|cause| conversation.failure(cause))?;
        if chosen.is_empty() {
            return Err(Failure::new(FaultCode::BadReply, "The engine's response names no move.".to_owned()));
        }
        self.has_moved = true;
        Ok(chosen)
    }

    /// Sends a request, if there is one, and returns the next line that is not blank.
    pub(super) async fn exchange(
        &mut self,
        deadline: &Deadline,
        request: Option<&str>,
    ) -> Result<String, Failure> {
        if let Some(request) = request {
            self.process.discard_output(|line| self.answers.note_unasked(line)).await;
            self.process.send(request);
        }
        self.resume();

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
        let Failure { mut code, cause, mut limit, .. } = failure;
        let secrets = Secrets::of_command();
        let mut cause = secrets.hide_in(&cause);
        match &self.first_line {
            _ if self.has_moved => {}
            None if code == FaultCode::Timeout => {
                cause += " It wrote no whole line: a program has to flush its output after each one.";
            }
            // This is how GTP begins a response. The responses after such a banner are each taken one too late.
            Some(line) if line.starts_with('=') && line.len() > 1 => {
                let line = quote(&secrets.hide_in(line));
                cause +=
                    &format!(" Its first line was {line}. If that is a banner, write it to standard error.");
            }
            _ => {}
        }

        let Ending { status, last_errors, breach, remark } = self.process.end();
        if let Some(breach) = breach {
            (code, cause, limit) = (FaultCode::Unreachable, breach.to_string(), Some(breach.limit));
        } else if let Some(status) = status {
            cause += &format!(" It ended with {status}.");
            cause.extend(remark.map(|remark| format!(" {remark}")));
        }
        if !last_errors.is_empty() {
            cause += &format!(" Its standard error ends: {last_errors}");
        }

        let had_finished = self.has_moved && limit.is_none() && status.is_some_and(|status| status.success());
        Breakdown { failure: Failure { limit, ..Failure::new(code, cause) }, had_finished }
    }
}

/// The lines that pass between the referee and a session under one deadline.
struct Conversation<'a> {
    session: &'a mut Session,
    deadline: &'a Deadline,
    is_late: bool,
    has_written_too_much: bool,
    has_looked_last: bool,
}

impl<'a> Conversation<'a> {
    fn new(session: &'a mut Session, deadline: &'a Deadline) -> Conversation<'a> {
        Conversation {
            session,
            deadline,
            is_late: false,
            has_written_too_much: false,
            has_looked_last: false,
        }
    }

    fn failure(&self, cause: String) -> Failure {
        let code = if self.is_late { FaultCode::Timeout } else { FaultCode::Unreachable };
        Failure { limit: self.has_written_too_much.then_some(Limit::Output), ..Failure::new(code, cause) }
    }

    fn is_out_of_time(&self) -> bool {
        let Session { ref spec, started, has_spoken, has_moved, .. } = *self.session;
        let Deadline { stopwatch, allowed, abandoned, closing } = self.deadline;
        let allowed = self.session.time_limit(*allowed);

        // A program that is still loading is left to finish even if its caller has gone. Otherwise it would
        // never become ready for callers who wait less than it takes to load.
        let is_loading = !has_spoken && !has_moved && started.elapsed() < spec.start_time;
        stopwatch.elapsed() >= allowed || closing.is_raised() || abandoned.is_raised() && !is_loading
    }

    /// Returns how long to listen next, or `None` where the wait is over.
    fn next_wait(&mut self) -> Option<Duration> {
        let Deadline { stopwatch, allowed, .. } = self.deadline;
        let limit = self.session.time_limit(*allowed);
        if !self.is_out_of_time() {
            return Some(POLL.min(limit.saturating_sub(stopwatch.elapsed())));
        }
        // A reply may have come while the referee stalled. And a confined program that has just finished must not be
        // taken for one that sleeps.
        let is_in_doubt = stopwatch.has_overslept(limit) || self.session.spec.options.sandbox.is_some();
        let is_last_look = is_in_doubt && !std::mem::replace(&mut self.has_looked_last, true);
        self.session.was_starved |= is_last_look && self.session.is_starved();
        is_last_look.then_some(LAST_LOOK)
    }

    async fn next_line(&mut self) -> Result<String, String> {
        while let Some(time) = self.next_wait() {
            match self.session.process.listen(time).await {
                Received::TimedOut => {}
                Received::Line(line) => {
                    // Its first words end its loading, but the answer that they begin is worth waiting for.
                    self.session.has_spoken |= !self.deadline.abandoned.is_raised();
                    if self.session.first_line.is_none() && !line.is_empty() {
                        self.session.first_line = Some(line.clone());
                    }
                    return Ok(line);
                }
                Received::TooLong => {
                    self.has_written_too_much = true;
                    let kilobytes = MAX_LINE_BYTES >> 10;
                    return Err(format!(
                        "The engine wrote a line longer than {kilobytes} KiB, its limit on output."
                    ));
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
        self.session.spec.options.greeting.clone()
    }

    fn set(&mut self, line: &str) -> Result<(), String> {
        if self.session.last_setting.as_deref() != Some(line) {
            self.session.last_setting = Some(line.to_owned());
            self.session.process.send(line);
        }
        Ok(())
    }
}
