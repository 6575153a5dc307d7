//! A local program as a player.

use std::io;
use std::sync::{Arc, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::runtime::Handle;
use tokio::sync::{Mutex, OwnedMutexGuard};

use super::answer::Answer;
use super::blame::{Blame, Failure, is_shortage};
use super::question::Question;
use super::remote::read_json_reply;
use super::session::{Breakdown, Patience, ProgramSpec, Session};
use super::timing::{Stopwatch, calls_thread};
use crate::game::clock::TimeLeft;
use crate::game::console::{Greet, send_greeting};
use crate::game::engine::StopFlag;
use crate::game::text::tidy;
use crate::games::any::{BoxedRecord, Kind};
use crate::wire::Problem;
use crate::wire::bot::BotReply;
use crate::wire::referee::{BotCommand, FaultCode};

/// The dialect of a program that reads a bot request on each line, and answers with a line.
const JSON_LINES: &str = "json";

/// The dialects in which a program can play this game, the default first.
pub(crate) fn dialects(kind: Kind) -> Vec<&'static str> {
    let mut dialects = kind.dialects();
    dialects.push(JSON_LINES);
    dialects
}

/// A program that makes one move at a time, and is started again after any failure.
pub(crate) struct Program {
    spec: ProgramSpec,
    greet: Greet,
    /// `None` where it could not be started again. A caller that leaves while it waits for this is forgotten.
    session: Arc<Mutex<Option<Session>>>,
    closing: StopFlag,
    /// Those that have played a game for it, and wait for another. The latest is last.
    idle_copies: std::sync::Mutex<Vec<Arc<Program>>>,
}

/// A question, in the form that the program's dialect needs.
enum Request {
    JsonLine(String),
    Game(BoxedRecord, TimeLeft),
}

/// A program's line or its failure, and the time that it took.
type Timed = (Result<String, Blame>, Duration);

struct RaiseOnDrop(StopFlag);

impl Drop for RaiseOnDrop {
    fn drop(&mut self) {
        self.0.raise();
    }
}

impl Program {
    fn new(spec: ProgramSpec, greet: Greet) -> Program {
        Program {
            spec,
            greet,
            session: Arc::default(),
            closing: StopFlag::default(),
            idle_copies: Default::default(),
        }
    }

    /// An entrant of a match. It starts when it is first asked, and has only its warm-up call to load in.
    pub(super) fn enter(command: &BotCommand, kind: Kind) -> Result<Arc<Program>, String> {
        let BotCommand { dialect, line } = command;
        if !dialects(kind).contains(dialect) {
            return Err(format!("{} engines do not speak {dialect}.", kind.facts().title));
        }
        let words = shlex::split(line).ok_or("The command has a quotation mark that is not closed.")?;
        let (executable, arguments) = words.split_first().ok_or("The command is empty.")?;

        let spec = ProgramSpec {
            executable: executable.clone(),
            arguments: arguments.to_vec(),
            dialect,
            greeting: Vec::new(),
            start_time: Duration::ZERO,
        };
        Ok(Arc::new(Program::new(spec, kind.greeter(dialect).unwrap_or(send_greeting))))
    }

    /// Starts and greets it at once, so that a wrong command shows before any game.
    pub(crate) fn start(spec: ProgramSpec, kind: Kind) -> Result<Arc<Program>, String> {
        let greet = kind.greeter(spec.dialect).unwrap_or(send_greeting);
        let program = Program::new(spec, greet);

        let mut session = Session::start(&program.spec).map_err(|cause| program.cannot_start(&cause))?;
        let patience = program.patience(Duration::ZERO, StopFlag::default());
        if let Err(failure) = session.greet(&program.spec, greet, &patience) {
            return Err(session.break_down(failure).failure.cause);
        }
        Ok(Arc::new(Program { session: Arc::new(Mutex::new(Some(session))), ..program }))
    }

    /// The same program, with a process of its own.
    pub(super) fn new_copy(&self) -> Arc<Program> {
        Arc::new(Program::new(self.spec.clone(), self.greet))
    }

    pub(super) fn take_idle_copy(&self) -> Option<Arc<Program>> {
        self.idle_copies().pop()
    }

    pub(super) fn keep_idle_copy(&self, copy: Arc<Program>) {
        self.idle_copies().push(copy);
    }

    fn idle_copies(&self) -> MutexGuard<'_, Vec<Arc<Program>>> {
        self.idle_copies.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Ends it for good, and any move that it is making.
    pub(crate) async fn close(&self) {
        self.closing.raise();
        self.session.lock().await.take();
    }

    pub(super) fn name(&self) -> &str {
        &self.spec.executable
    }

    pub(super) fn dialect(&self) -> &'static str {
        self.spec.dialect
    }

    pub(super) fn speaks_json(&self) -> bool {
        self.spec.dialect == JSON_LINES
    }

    pub(super) fn arguments_and_greeting(&self) -> Vec<String> {
        [&self.spec.arguments[..], &self.spec.greeting].concat()
    }

    /// Dropping this abandons the move, which ends the program's run: a search cannot be told from a hang.
    pub(super) async fn ask(self: &Arc<Self>, question: Question<'_>) -> Result<Answer<Blame>, Problem> {
        let Question { record, time, .. } = question;
        record.check_dialect(self.spec.dialect)?;
        let idle = self.session.clone().lock_owned().await;
        let request = if self.speaks_json() {
            Request::JsonLine(question.as_json())
        } else {
            Request::Game(record.boxed_clone(), time.told)
        };

        let abandoned = RaiseOnDrop(StopFlag::default());
        let patience = self.patience(time.allowed, abandoned.0.clone());
        let asking = calls_thread().spawn(self.clone().put(idle, request, patience, Handle::current()));
        let (line, taken) = asking.await.ok().flatten().ok_or_else(Problem::internal)?;

        // A line that names no move is passed on as it is, for the rules to refuse.
        let reply = line.as_ref().ok().cloned().unwrap_or_default();
        let chosen = line.map(|line| read_json_reply(tidy(&line)).unwrap_or_else(|_| BotReply::bare(line)));
        Ok(Answer { taken, chosen, reply })
    }

    /// Runs on the thread for calls, which is all that a line to a waiting program needs. Starting a process,
    /// ending one and an engine's dialect all block, so they take a thread of the `caller`'s.
    async fn put(
        self: Arc<Self>,
        mut idle: OwnedMutexGuard<Option<Session>>,
        request: Request,
        patience: Patience,
        caller: Handle,
    ) -> Option<Timed> {
        let mut failed = None;
        if let Request::JsonLine(line) = &request
            && let Some(mut session) = idle.take_if(Session::is_waiting)
        {
            match session.exchange(&self.spec, &patience, line).await {
                Ok(reply) => {
                    *idle = Some(session);
                    return Some((Ok(reply), patience.stopwatch.elapsed()));
                }
                Err(failure) => failed = Some((session, failure)),
            }
        }

        let blocking = caller.spawn_blocking(move || {
            let line = match failed.map(|(session, failure)| session.break_down(failure)) {
                Some(Breakdown { had_finished: false, failure }) => Err(Blame::Bot(failure)),
                _ => self.put_blocking(&mut idle, &request, &patience),
            };
            let taken = patience.stopwatch.elapsed();

            // It loads while the next game is being readied.
            if idle.is_none() && !self.closing.is_raised() {
                *idle = Session::start(&self.spec).ok();
            }
            (line, taken)
        });
        blocking.await.ok()
    }

    /// The session goes back into `idle` only if it answers.
    fn put_blocking(
        &self,
        idle: &mut Option<Session>,
        request: &Request,
        patience: &Patience,
    ) -> Result<String, Blame> {
        let spec = &self.spec;
        idle.take_if(Session::has_ended);
        loop {
            let mut session = match idle.take() {
                Some(session) => session,
                None => Session::start(spec).map_err(|cause| self.blame_for_no_start(&cause))?,
            };

            let answered = session.greet(spec, self.greet, patience).and_then(|()| match request {
                Request::JsonLine(line) => calls_thread().block_on(session.exchange(spec, patience, line)),
                Request::Game(record, time) => {
                    session.ask(spec, patience, |console| record.ask_engine(spec.dialect, *time, console))
                }
            });
            match answered {
                Ok(chosen) => {
                    *idle = Some(session);
                    return Ok(chosen);
                }
                Err(failure) => {
                    let Breakdown { failure, had_finished } = session.break_down(failure);
                    if !had_finished {
                        return Err(Blame::Bot(failure));
                    }
                }
            }
        }
    }

    fn patience(&self, allowed: Duration, abandoned: StopFlag) -> Patience {
        Patience { stopwatch: Stopwatch::start(), allowed, abandoned, closing: self.closing.clone() }
    }

    fn cannot_start(&self, cause: &io::Error) -> String {
        format!("`{}` cannot be started: {cause}", self.spec.executable)
    }

    fn blame_for_no_start(&self, cause: &io::Error) -> Blame {
        if is_shortage(cause) {
            Blame::Referee(self.cannot_start(cause))
        } else {
            Blame::Bot(Failure::of_program(FaultCode::Unreachable, self.cannot_start(cause)))
        }
    }
}
