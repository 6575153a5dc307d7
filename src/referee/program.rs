//! A local program as a player.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::process::Process;
use super::turn::{Answer, Failure, MoveTime};
use crate::game::console::{Console, gtp};
use crate::game::text::tidy;
use crate::games::any::{AnyRecord, Kind};
use crate::wire::Problem;
use crate::wire::bot::{BotReply, BotRequest};
use crate::wire::referee::FaultCode;

/// The dialect of a program that reads a bot request on each line, and answers with a line.
const JSON_LINES: &str = "json";

/// The dialects in which a program can play this game, the default first.
pub(crate) fn dialects(kind: Kind) -> Vec<&'static str> {
    let mut dialects = kind.dialects();
    dialects.push(JSON_LINES);
    dialects
}

/// How to run a program.
pub(crate) struct ProgramSpec {
    /// The executable and its arguments.
    pub command: Vec<String>,
    /// One of the game's [`dialects`].
    pub dialect: &'static str,
    /// Lines to send each time that it starts.
    pub greeting: Vec<String>,
    /// The time that it has to take the greeting.
    pub start_time: Duration,
}

impl ProgramSpec {
    fn spawn(&self) -> Result<Process, String> {
        let mut process = Process::spawn(&self.command, Instant::now() + self.start_time)?;
        for line in &self.greeting {
            // GTP answers each line, and an answer left unread would be taken for the next one's.
            if self.dialect == "gtp" {
                gtp(&mut process, line)?;
            } else {
                process.send(line)?;
            }
        }
        Ok(process)
    }
}

/// A program that makes one move at a time, and is started again after any failure.
pub(crate) struct Program {
    spec: ProgramSpec,
    /// `None` after a failure.
    process: Mutex<Option<Process>>,
}

impl Program {
    /// Starts it at once, so that a wrong command shows before any game.
    pub(crate) fn start(spec: ProgramSpec) -> Result<Arc<Program>, String> {
        let process = spec.spawn()?;
        Ok(Arc::new(Program { spec, process: Mutex::new(Some(process)) }))
    }

    pub(super) fn name(&self) -> &str {
        self.spec.command.first().map_or("", String::as_str)
    }

    pub(super) fn dialect(&self) -> &'static str {
        self.spec.dialect
    }

    pub(super) async fn ask(
        self: &Arc<Self>,
        record: &dyn AnyRecord,
        time: MoveTime,
    ) -> Result<Answer, Problem> {
        let program = self.clone();
        let record = record.boxed_clone();
        let asking = tokio::task::spawn_blocking(move || program.ask_blocking(record.as_ref(), time));
        asking.await.map_err(|_| Problem::internal())
    }

    /// A program that fails with time to spare, as one that had crashed does, is asked once more.
    fn ask_blocking(&self, record: &dyn AnyRecord, time: MoveTime) -> Answer {
        let mut process = self.process.lock().unwrap_or_else(PoisonError::into_inner);
        let began = Instant::now();

        let mut chosen = self.attempt(&mut process, record, time);
        if chosen.is_err() && began.elapsed() < time.told {
            chosen = self.attempt(&mut process, record, time);
        }

        let taken = began.elapsed();
        let code = if taken >= time.allowed { FaultCode::Timeout } else { FaultCode::Unreachable };
        Answer {
            taken,
            reply: chosen.clone().unwrap_or_default(),
            chosen: chosen.map_err(|cause| Failure::new(code, cause)),
        }
    }

    /// The process goes back into `idle` only if it answers. Otherwise it is dropped, which ends it.
    fn attempt(
        &self,
        idle: &mut Option<Process>,
        record: &dyn AnyRecord,
        time: MoveTime,
    ) -> Result<String, String> {
        let mut process = match idle.take() {
            Some(process) => process,
            None => self.spec.spawn()?,
        };

        process.begin_move(Instant::now() + time.allowed);
        let chosen = match self.spec.dialect {
            JSON_LINES => ask_in_json_lines(record, time.told, &mut process)?,
            dialect => record.ask_engine(dialect, time.told, &mut process)?,
        };

        *idle = Some(process);
        Ok(chosen)
    }
}

fn ask_in_json_lines(
    record: &dyn AnyRecord,
    time: Duration,
    console: &mut dyn Console,
) -> Result<String, String> {
    console.send(&serde_json::json!(BotRequest::of(record, time)).to_string())?;

    let mut line = console.receive()?;
    while tidy(&line).is_empty() {
        line = console.receive()?;
    }

    Ok(match serde_json::from_str(&line) {
        Ok(BotReply { chosen }) => chosen,
        Err(_) => tidy(&line).trim_matches('"').to_owned(),
    })
}
