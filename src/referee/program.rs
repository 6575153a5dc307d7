//! A local program as a player.

use std::io;
use std::sync::{Arc, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::Mutex;

use super::answer::Answer;
use super::blame::{Blame, Failure, is_shortage};
use super::question::Question;
use super::remote::read_json_reply;
use super::session::{Breakdown, Patience, ProgramSpec, Session};
use super::timing::Stopwatch;
use crate::game::console::{Console, Greet, send_greeting};
use crate::game::engine::StopFlag;
use crate::game::text::tidy;
use crate::games::any::Kind;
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

        let session = Session::start(&program.spec).map_err(|cause| program.cannot_start(&cause))?;
        let patience = program.patience(Duration::ZERO, StopFlag::default());
        let session =
            session.greeted(&program.spec, greet, &patience).map_err(|broken| broken.failure.cause)?;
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
        let Question { record, side, time, .. } = question;
        record.check_dialect(self.spec.dialect)?;
        let mut session = self.session.clone().lock_owned().await;

        let abandoned = RaiseOnDrop(StopFlag::default());
        let patience = self.patience(time.allowed, abandoned.0.clone());
        let program = self.clone();
        let record = record.boxed_clone();
        let game_id = question.game_id.to_owned();
        let asking = tokio::task::spawn_blocking(move || {
            let question = Question { record: record.as_ref(), side, game_id: &game_id, time };
            let line = program.ask_blocking(&mut session, question, &patience);
            let taken = patience.stopwatch.elapsed();

            // It loads while the next game is being readied.
            if session.is_none() && !program.closing.is_raised() {
                *session = Session::start(&program.spec).ok();
            }

            // A line that names no move is passed on as it is, for the rules to refuse.
            let reply = line.as_ref().ok().cloned().unwrap_or_default();
            let chosen =
                line.map(|line| read_json_reply(tidy(&line)).unwrap_or_else(|_| BotReply::bare(line)));
            Answer { taken, chosen, reply }
        });
        asking.await.map_err(|_| Problem::internal())
    }

    /// The session goes back into `idle` only if it answers.
    fn ask_blocking(
        &self,
        idle: &mut Option<Session>,
        question: Question,
        patience: &Patience,
    ) -> Result<String, Blame> {
        idle.take_if(Session::has_ended);
        loop {
            let session = match idle.take() {
                Some(session) => session,
                None => Session::start(&self.spec).map_err(|cause| self.blame_for_no_start(&cause))?,
            };

            let greeted = session.greeted(&self.spec, self.greet, patience);
            let answered = greeted.and_then(|session| {
                session.ask(&self.spec, patience, |console| match self.spec.dialect {
                    JSON_LINES => ask_in_json_lines(question, console),
                    dialect => question.record.ask_engine(dialect, question.time.told, console),
                })
            });
            match answered {
                Ok((session, chosen)) => {
                    *idle = Some(session);
                    return Ok(chosen);
                }
                Err(Breakdown { had_finished: true, .. }) => {}
                Err(Breakdown { failure, .. }) => return Err(Blame::Bot(failure)),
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

fn ask_in_json_lines(question: Question, console: &mut dyn Console) -> Result<String, String> {
    console.send(&question.as_json())?;
    let mut line = console.receive()?;
    while tidy(&line).is_empty() {
        line = console.receive()?;
    }
    Ok(line)
}
