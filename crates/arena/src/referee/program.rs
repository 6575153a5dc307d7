//! A local program as a player.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use outflank_engines::clock::TimeLeft;
use outflank_engines::engine::StopFlag;
use outflank_engines::erased::{BoxedRecord, GameType};
use outflank_engines::protocols::console::{Greet, send_greeting};
use outflank_rules::game::text::tidy;
use tokio::runtime::Handle;
use tokio::sync::{Mutex, OwnedMutexGuard};

use super::answer::Answer;
use super::blame::{Blame, Failure, is_shortage};
use super::question::Question;
use super::remote::read_json_reply;
use super::session::{Breakdown, Deadline, ProgramSpec, Session};
use super::timing::{Stopwatch, calls_thread};
use super::version::{ReportedVersion, as_label, digest_of_files};
use crate::wire::Problem;
use crate::wire::bot::BotReply;
use crate::wire::referee::{BotCommand, FaultCode};

/// The protocol of a program that reads a bot request on each line, and answers with a line.
const JSON_LINES: &str = "json";

/// The protocols in which a program can play this game, the default first.
pub fn line_protocols(game_type: GameType) -> Vec<&'static str> {
    (game_type.protocols)().iter().map(|protocol| protocol.name).chain([JSON_LINES]).collect()
}

fn greeter(game_type: GameType, protocol: &str) -> Greet {
    game_type.protocol(protocol).map_or(send_greeting, |protocol| protocol.greet)
}

/// A program that makes one move at a time, and is started again after any failure.
pub struct Program {
    pub(super) spec: ProgramSpec,
    greet: Greet,
    /// A digest of its files, as they were when it was entered.
    pub(super) digest: String,
    /// All copies of the program share this.
    pub(super) version: Arc<ReportedVersion>,
    /// The running process, or `None` before the first question and where it could not be started again. A
    /// caller that leaves while it waits for this lock is forgotten.
    session: Arc<Mutex<Option<Session>>>,
    closing: StopFlag,
    /// The copies of this program that have played a game and wait for another, with the latest last.
    pub(super) idle_copies: parking_lot::Mutex<Vec<Arc<Program>>>,
}

/// A question, in the form that the program's protocol needs.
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
        let digest = digest_of_files(&spec.executable, &spec.arguments, Path::new(""));
        Program {
            spec,
            greet,
            digest,
            version: Arc::default(),
            session: Arc::default(),
            closing: StopFlag::default(),
            idle_copies: Default::default(),
        }
    }

    /// Enters a program in a match. It starts when it is first asked, and has only its warm-up call to load
    /// in.
    pub(super) fn enter(command: &BotCommand, game_type: GameType) -> Result<Arc<Program>, String> {
        let BotCommand { protocol, line } = command;
        if !line_protocols(game_type).contains(protocol) {
            return Err(format!("{} engines do not speak {protocol}.", game_type.title));
        }
        let words = shlex::split(line).ok_or("The command has a quotation mark that is not closed.")?;
        let (executable, arguments) = words.split_first().ok_or("The command is empty.")?;

        let spec = ProgramSpec {
            executable: executable.clone(),
            arguments: arguments.to_vec(),
            protocol,
            greeting: Vec::new(),
            start_time: Duration::ZERO,
        };
        Ok(Arc::new(Program::new(spec, greeter(game_type, protocol))))
    }

    /// Starts and greets a program at once, so that a wrong command shows before any game.
    pub fn start(spec: ProgramSpec, game_type: GameType) -> Result<Arc<Program>, String> {
        let greet = greeter(game_type, spec.protocol);
        let program = Program::new(spec, greet);

        let mut session = Session::start(&program.spec).map_err(|cause| program.cannot_start(&cause))?;
        let deadline = program.deadline(Duration::ZERO, StopFlag::default());
        if let Err(failure) = session.greet(greet, &deadline) {
            return Err(session.break_down(failure).failure.cause);
        }
        Ok(Arc::new(Program { session: Arc::new(Mutex::new(Some(session))), ..program }))
    }

    /// Returns a copy of this program that will start a process of its own.
    pub(super) fn new_copy(&self) -> Arc<Program> {
        Arc::new(Program {
            spec: self.spec.clone(),
            greet: self.greet,
            digest: self.digest.clone(),
            version: self.version.clone(),
            session: Arc::default(),
            closing: StopFlag::default(),
            idle_copies: Default::default(),
        })
    }

    /// Ends the program for good, along with any move that it is making.
    pub async fn close(&self) {
        self.closing.raise();
        self.session.lock().await.take();
    }

    pub(super) fn speaks_json(&self) -> bool {
        self.spec.protocol == JSON_LINES
    }

    /// Asks for a move. Dropping the future abandons the move and ends the process, since a search cannot be
    /// told from a hang.
    pub(super) async fn ask(self: &Arc<Self>, question: Question<'_>) -> Result<Answer<Blame>, Problem> {
        let Question { record, time, .. } = question;
        record.check_protocol(self.spec.protocol)?;
        let idle = self.session.clone().lock_owned().await;
        let request = if self.speaks_json() {
            Request::JsonLine(question.as_json())
        } else {
            Request::Game(record.boxed_clone(), time.told)
        };

        let abandoned = RaiseOnDrop(StopFlag::default());
        let deadline = self.deadline(time.allowed, abandoned.0.clone());
        let asking = calls_thread().spawn(self.clone().put(idle, request, deadline, Handle::current()));
        let (line, taken) = asking.await.ok().flatten().ok_or_else(Problem::internal)?;

        // A line that names no move is passed on as it is, for the rules to refuse.
        let reply = line.as_ref().ok().cloned().unwrap_or_default();
        let chosen = line.map(|line| read_json_reply(tidy(&line)).unwrap_or_else(|_| BotReply::bare(line)));
        let chosen = chosen.map(|said| BotReply { version: said.version.as_deref().and_then(as_label), ..said });
        if let Ok(BotReply { version: Some(version), .. }) = &chosen {
            self.version.set(version);
        }
        Ok(Answer { taken, chosen, reply })
    }

    /// Puts a request to the program. One JSON line to a waiting process is exchanged right here, on the
    /// thread for calls. Starting a process, ending one and speaking an engine's protocol all block, so they
    /// move to a blocking thread of the `caller`'s runtime.
    async fn put(
        self: Arc<Self>,
        mut idle: OwnedMutexGuard<Option<Session>>,
        request: Request,
        deadline: Deadline,
        caller: Handle,
    ) -> Option<Timed> {
        let mut failed = None;
        if let Request::JsonLine(line) = &request
            && let Some(mut session) = idle.take_if(Session::is_waiting)
        {
            match session.exchange(&deadline, line).await {
                Ok(reply) => {
                    *idle = Some(session);
                    return Some((Ok(reply), deadline.stopwatch.elapsed()));
                }
                Err(failure) => failed = Some((session, failure)),
            }
        }

        let blocking = caller.spawn_blocking(move || {
            let line = match failed.map(|(session, failure)| session.break_down(failure)) {
                Some(Breakdown { had_finished: false, failure }) => Err(Blame::Bot(failure)),
                _ => self.put_blocking(&mut idle, &request, &deadline),
            };
            let taken = deadline.stopwatch.elapsed();

            // A new process starts now, so that it loads while the next game is being readied.
            if idle.is_none() && !self.closing.is_raised() {
                *idle = Session::start(&self.spec).ok();
            }
            (line, taken)
        });
        blocking.await.ok()
    }

    /// Gets an answer, and starts a process where there is none or the last one has finished. The session
    /// goes back into `idle` only if it answers.
    fn put_blocking(
        &self,
        idle: &mut Option<Session>,
        request: &Request,
        deadline: &Deadline,
    ) -> Result<String, Blame> {
        let spec = &self.spec;
        idle.take_if(Session::has_ended);
        loop {
            let mut session = match idle.take() {
                Some(session) => session,
                None => Session::start(spec).map_err(|cause| self.blame_for_no_start(&cause))?,
            };

            let answered = session.greet(self.greet, deadline).and_then(|()| match request {
                Request::JsonLine(line) => calls_thread().block_on(session.exchange(deadline, line)),
                Request::Game(record, time) => {
                    session.ask(deadline, |console| record.ask_engine(spec.protocol, *time, console))
                }
            });
            let failure = match answered {
                Ok(chosen) => {
                    *idle = Some(session);
                    return Ok(chosen);
                }
                Err(failure) => failure,
            };
            if let Breakdown { failure, had_finished: false } = session.break_down(failure) {
                return Err(Blame::Bot(failure));
            }
        }
    }

    fn deadline(&self, allowed: Duration, abandoned: StopFlag) -> Deadline {
        Deadline { stopwatch: Stopwatch::start(), allowed, abandoned, closing: self.closing.clone() }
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
