//! A local program as a player.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use outflank_engines::clock::TimeLeft;
use outflank_engines::engine::StopFlag;
use outflank_engines::erased::{BoxedRecord, GameType};
use outflank_engines::protocols::console::{Greet, send_greeting};
use outflank_rules::game::text::{quote, tidy};
use tokio::runtime::Handle;
use tokio::sync::{Mutex, MutexGuard, OwnedMutexGuard};

use super::answer::Answer;
use super::blame::{Blame, Failure, is_shortage};
use super::command_line;
use super::launch::{Post, ProgramSpec};
use super::question::Question;
use super::secrets::Secrets;
use super::session::{Breakdown, Deadline, Session};
use super::strays::read_line;
use super::table::Table;
use super::timing::{Stall, Stopwatch, Timing, calls_thread};
use super::version::{ReportedVersion, digest_of_files};
use crate::wire::Problem;
use crate::wire::bot::BotReply;
use crate::wire::referee::{BotCommand, BotSpec, FaultCode, Origin};

/// The protocol of a program that reads a bot request on each line, and answers with a line.
const JSON_LINES: &str = "json";

/// The protocols in which a program can play this game, the default first.
pub fn line_protocols(game_type: GameType) -> Vec<&'static str> {
    (game_type.protocols)().iter().map(|protocol| protocol.name).chain([JSON_LINES]).collect()
}

/// Returns the first word of a command, which is empty if the command cannot be read.
pub fn executable_of(command: &BotCommand) -> String {
    command_line::split(&command.line).and_then(|words| words.into_iter().next()).unwrap_or_default()
}

fn greeter(game_type: GameType, protocol: &str) -> Greet {
    game_type.protocol(protocol).map_or(send_greeting, |protocol| protocol.greet)
}

/// A program that makes one move at a time, and is started again after any failure.
pub struct Program {
    pub(super) spec: ProgramSpec,
    post: Post,
    greet: Greet,
    /// A digest of its files, as they were when it was entered.
    pub(super) digest: String,
    /// All copies of the program share this.
    pub(super) version: Arc<ReportedVersion>,
    /// The running process, or `None` before the first question and where it could not be started again. A
    /// caller that leaves while it waits for this lock is forgotten.
    session: Arc<Mutex<Option<Session>>>,
    closing: StopFlag,
    /// Whether it has hung in a warm-up call, and has not answered since.
    pub(super) hangs_at_start: AtomicBool,
    /// The copies of this program that have played a game and wait for another, with the latest last.
    pub(super) idle_copies: parking_lot::Mutex<Vec<Arc<Program>>>,
}

/// A question, in the form that the program's protocol needs.
pub(super) enum Request {
    JsonLine(String),
    /// The last line was no answer, so the same question still waits for one.
    NextLine,
    Game(BoxedRecord, TimeLeft),
}

/// What came of a request.
pub(super) struct Heard {
    pub line: Result<String, Blame>,
    pub timing: Timing,
    /// When the clock was stopped.
    pub at: Instant,
    /// The program's process, if it lives on. It is paused, unless it may ponder.
    pub idle: Idle,
}

type Idle = OwnedMutexGuard<Option<Session>>;

struct RaiseOnDrop(StopFlag);

impl Drop for RaiseOnDrop {
    fn drop(&mut self) {
        self.0.raise();
    }
}

impl Program {
    fn new(spec: ProgramSpec, greet: Greet) -> Program {
        let digest = match &spec.options.origin {
            Origin::HandedIn { version } => version.clone(),
            Origin::Typed | Origin::Unusable { .. } => {
                digest_of_files(&spec.executable, &spec.arguments, spec.folder())
            }
        };
        Program {
            spec,
            post: Post::default(),
            greet,
            digest,
            version: Arc::default(),
            session: Arc::default(),
            closing: StopFlag::default(),
            hangs_at_start: false.into(),
            idle_copies: Default::default(),
        }
    }

    /// Enters a program in a match. It starts when it is first asked, and has only its warm-up call to load
    /// in.
    pub(super) fn enter(
        command: &BotCommand,
        bot: &BotSpec,
        game_type: GameType,
    ) -> Result<Arc<Program>, String> {
        let BotCommand { protocol, line } = command;
        if !line_protocols(game_type).contains(protocol) {
            return Err(format!("{} engines do not speak {protocol}.", game_type.title));
        }
        let words =
            command_line::split(line).ok_or("The command has a quotation mark that is not closed.")?;
        let (executable, arguments) = words.split_first().ok_or("The command is empty.")?;
        if let Some(folder) = bot.program.folder.as_ref().filter(|folder| !folder.is_dir()) {
            return Err(format!(
                "The program cannot run in {}, which is no folder.",
                quote(&folder.to_string_lossy())
            ));
        }

        let spec = ProgramSpec {
            name: bot.name.as_deref().map_or(executable.as_str(), tidy).to_owned(),
            executable: executable.clone(),
            arguments: arguments.to_vec(),
            protocol,
            options: bot.program.clone(),
            start_time: Duration::ZERO,
        };
        if let Some(sandbox) = spec.options.sandbox.as_ref().filter(|_| spec.options.origin == Origin::Typed)
        {
            let exposed = spec.own_files().iter().find_map(|path| sandbox.check_may_be_read(path).err());
            exposed.map_or(Ok(()), |exposed| Err(exposed.to_string()))?;
        }
        Ok(Arc::new(Program::new(spec, greeter(game_type, protocol))))
    }

    /// Starts and greets a program at once, so that a wrong command shows before any game.
    pub fn start(spec: ProgramSpec, game_type: GameType) -> Result<Arc<Program>, String> {
        let greet = greeter(game_type, spec.protocol);
        let program = Program::new(spec, greet);

        let mut session =
            Session::start(&program.spec, &program.post).map_err(|cause| program.cannot_start(&cause))?;
        let deadline = program.deadline(Duration::ZERO, Duration::ZERO, StopFlag::default());
        if let Err(failure) = session.greet(greet, &deadline) {
            return Err(session.break_down(failure).failure.cause);
        }
        Ok(Arc::new(Program { session: Arc::new(Mutex::new(Some(session))), ..program }))
    }

    /// Returns a copy of this program that will start a process of its own, for the game at `table`.
    pub(super) fn new_copy(&self, table: &Table) -> Arc<Program> {
        Arc::new(Program {
            spec: self.spec.clone(),
            post: self.spec.post_at(table),
            greet: self.greet,
            digest: self.digest.clone(),
            version: self.version.clone(),
            session: Arc::default(),
            closing: StopFlag::default(),
            hangs_at_start: false.into(),
            idle_copies: Default::default(),
        })
    }

    /// Ends the program for good, along with any move that it is making.
    pub async fn close(&self) {
        self.closing.raise();
        self.session.lock().await.take();
    }

    /// Whether each game has a process of its own. A confined program carries nothing from one game to the next,
    /// and a log holds nothing of another game.
    pub(super) fn is_for_one_game(&self) -> bool {
        self.spec.options.sandbox.is_some() || self.spec.options.logs.is_some()
    }

    pub(super) fn is_handed_in(&self) -> bool {
        self.spec.options.origin != Origin::Typed
    }

    /// Waits until a confined program has its core to itself.
    pub(super) async fn occupy_core(&self) -> Option<MutexGuard<'_, ()>> {
        Some(self.post.core.as_ref().filter(|_| !self.spec.options.oversubscribes)?.occupy().await)
    }

    pub(super) fn speaks_json(&self) -> bool {
        self.spec.protocol == JSON_LINES
    }

    /// Whether the next question would have to start a process, and a warm-up call might load it.
    pub(super) fn needs_waking(&self) -> bool {
        !self.hangs_at_start.load(Relaxed) && self.session.try_lock().is_ok_and(|session| session.is_none())
    }

    /// Ends the present process, so that nothing that it has thought or written reaches the next question.
    pub(super) async fn end_process(&self) {
        if let Some(session) = self.session.lock().await.take() {
            // Giving its memory back takes time on its core.
            let _own_core = self.occupy_core().await;
            let _ = tokio::task::spawn_blocking(move || drop(session)).await;
        }
    }

    /// Asks for a move. Dropping the future abandons the move and ends the process, since a search cannot be
    /// told from a hang.
    pub(super) async fn ask(self: &Arc<Self>, question: Question<'_>) -> Result<Answer<Blame>, Problem> {
        let Question { record, time, .. } = question;
        record.check_protocol(self.spec.protocol)?;
        let idle = self.session.clone().lock_owned().await;
        let (heard, stray) = if self.speaks_json() {
            let first =
                self.hear(idle, Request::JsonLine(question.as_json()), Duration::ZERO, time.allowed).await?;
            self.pass_over_strays(first, question).await?
        } else {
            let request = Request::Game(record.boxed_clone(), time.told);
            (self.hear(idle, request, Duration::ZERO, time.allowed).await?, None)
        };

        let reply = heard.line.as_ref().ok().cloned().or(stray).unwrap_or_default();
        let chosen = heard.line.map(|line| {
            self.hangs_at_start.store(false, Relaxed);
            let said = read_line(&line);
            let comment = said.comment.map(|comment| redact(&comment));
            // A submission's files are all that it has, and it must not get out of its games by a new version.
            let reported = said.version.filter(|_| !self.is_handed_in());
            let version = reported.and_then(|version| self.version.note(&version, redact));
            BotReply { comment, version, ..said }
        });
        Ok(Answer { timing: heard.timing, chosen, reply })
    }

    /// Lets the program run until it answers `request`. It has `used` some of the time that it is `allowed`.
    pub(super) async fn hear(
        self: &Arc<Self>,
        idle: Idle,
        request: Request,
        used: Duration,
        allowed: Duration,
    ) -> Result<Heard, Problem> {
        let abandoned = RaiseOnDrop(StopFlag::default());
        let (program, flag, caller) = (self.clone(), abandoned.0.clone(), Handle::current());
        let asking = calls_thread().spawn(async move {
            let deadline = program.deadline(used, allowed, flag);
            program.put(idle, request, deadline, caller).await
        });
        asking.await.ok().flatten().ok_or_else(Problem::internal)
    }

    /// Puts a request to the program. One JSON line to a waiting process is exchanged right here, on the
    /// thread for calls. Starting a process, ending one and speaking an engine's protocol all block, so they
    /// move to a blocking thread of the `caller`'s runtime.
    async fn put(
        self: Arc<Self>,
        mut idle: Idle,
        request: Request,
        deadline: Deadline,
        caller: Handle,
    ) -> Option<Heard> {
        let waiting = match &request {
            Request::JsonLine(line) => {
                idle.take_if(Session::is_waiting).map(|session| (session, Some(&**line)))
            }
            Request::NextLine => idle.take().map(|session| (session, None)),
            Request::Game(..) => None,
        };
        let mut failed = None;
        if let Some((mut session, line)) = waiting {
            let answered = session.exchange(&deadline, line).await;
            match end_turn(&session, answered, &deadline.stopwatch, deadline.allowed) {
                (Ok(line), timing) => {
                    *idle = Some(session);
                    return Some(Heard { line: Ok(line), timing, at: Instant::now(), idle });
                }
                (Err(failure), timing) => failed = Some((session, failure, timing)),
            }
        }

        let blocking = caller.spawn_blocking(move || {
            let is_new_question = !matches!(request, Request::NextLine);
            let (line, timing) = match failed
                .map(|(session, failure, timing)| (session.break_down(failure), timing))
            {
                Some((Breakdown { failure, had_finished }, timing)) if !(had_finished && is_new_question) => {
                    (Err(Blame::Bot(failure)), timing)
                }
                _ => self.put_blocking(&mut idle, &request, &deadline),
            };

            // A program that has no warm-up call to load in starts now, ahead of its next question.
            if idle.is_none() && !self.spec.start_time.is_zero() && !self.closing.is_raised() {
                *idle = Session::start(&self.spec, &self.post).ok();
            }
            Heard { line, timing, at: Instant::now(), idle }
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
    ) -> (Result<String, Blame>, Timing) {
        let spec = &self.spec;
        // A program may exit after a move. But one that was ended for going over a limit has lost by that.
        if let Some(ended) = idle.take_if(Session::has_ended) {
            let Breakdown { failure, .. } =
                ended.break_down(Failure::new(FaultCode::Unreachable, String::new()));
            if failure.limit.is_some() {
                return (Err(Blame::Bot(failure)), Timing::default());
            }
        }
        loop {
            let mut session = match idle.take().map_or_else(|| Session::start(spec, &self.post), Ok) {
                Ok(session) => session,
                Err(cause) => return (Err(self.blame_for_no_start(&cause)), Timing::default()),
            };

            let limit = session.time_limit(deadline.allowed);
            let answered = session.greet(self.greet, deadline).and_then(|()| match request {
                Request::JsonLine(line) => calls_thread().block_on(session.exchange(deadline, Some(line))),
                Request::NextLine => calls_thread().block_on(session.exchange(deadline, None)),
                Request::Game(record, time) => {
                    session.ask(deadline, |console| record.ask_engine(spec.protocol, *time, console))
                }
            });
            let (answered, timing) = end_turn(&session, answered, &deadline.stopwatch, limit);
            let failure = match answered {
                Ok(chosen) => {
                    *idle = Some(session);
                    return (Ok(chosen), timing);
                }
                Err(failure) => failure,
            };
            if let Breakdown { failure, had_finished: false } = session.break_down(failure) {
                return (Err(Blame::Bot(failure)), timing);
            }
        }
    }

    fn deadline(&self, used: Duration, allowed: Duration, abandoned: StopFlag) -> Deadline {
        Deadline { stopwatch: Stopwatch::resume(used), allowed, abandoned, closing: self.closing.clone() }
    }

    fn cannot_start(&self, cause: &io::Error) -> String {
        match &self.spec.options.origin {
            Origin::Unusable { cause } => cause.clone(),
            _ => format!("`{}` cannot be started: {cause}", self.spec.executable),
        }
    }

    fn blame_for_no_start(&self, cause: &io::Error) -> Blame {
        if is_shortage(cause) {
            Blame::Referee(self.cannot_start(cause))
        } else {
            Blame::Bot(Failure::new(FaultCode::Unreachable, self.cannot_start(cause)))
        }
    }
}

/// Stops the program's clock and the program together. A reply that was not seen within `limit` is a timeout.
fn end_turn(
    session: &Session,
    answered: Result<String, Failure>,
    stopwatch: &Stopwatch,
    limit: Duration,
) -> (Result<String, Failure>, Timing) {
    let mut timing = stopwatch.stop(limit, answered.is_ok());
    // It is then asked again, as after a stall. Feigning this gains nothing, since a new process knows nothing.
    if answered.as_ref().is_err_and(|failure| failure.code == FaultCode::Timeout) && session.is_starved() {
        timing.stall = Stall::Long;
    }
    session.pause();
    if timing.is_late() {
        return (
            Err(Failure::new(FaultCode::Timeout, "The engine did not answer in time.".to_owned())),
            timing,
        );
    }
    (answered, timing)
}

/// Hides Outflank's secrets in a text that came from a program.
pub(super) fn redact(text: &str) -> String {
    Secrets::of_command().hide_in(text)
}
