//! Protocols of one line at a time, in which Outflank asks an outside engine, or is the engine itself.

use std::io::{self, BufRead, Read, Write};
use std::time::Instant;

use outflank_rules::game::{Game, Record, Refusal};
use outflank_rules::go::rule_set::RuleSet;

use crate::clock::TimeLeft;
use crate::engine::{Budget, Effort, Goal, StopFlag};
use crate::strength::Strength;

/// No command comes near this length, not even one that holds a whole game.
const MAX_LINE_BYTES: usize = 1 << 20;

/// The standard input and output of a running engine. An error is a sentence for its operator.
pub trait Console {
    fn send(&mut self, line: &str) -> Result<(), String>;

    /// Sends the line that makes a lasting setting, unless it is the last such line that the engine has had.
    fn set(&mut self, line: &str) -> Result<(), String> {
        self.send(line)
    }

    /// The next line, without its line end. It fails where the engine has gone or the move's time is up.
    fn receive(&mut self) -> Result<String, String>;

    /// The lines that its operator wants sent each time that it starts.
    fn greeting(&self) -> Vec<String> {
        Vec::new()
    }
}

/// Begins a session with an engine that has just started, and sends its greeting.
pub type Greet = fn(&mut dyn Console) -> Result<(), String>;

/// A protocol in which one game's engines talk with their controllers.
#[derive(Clone, Copy)]
pub struct LineProtocol {
    /// Its name on the command line.
    pub name: &'static str,
    pub greet: Greet,
    /// Plays as the engine for a controller, until that quits or its input ends.
    pub serve: fn(&mut dyn BufRead, &mut (dyn Write + Send), EngineOptions) -> io::Result<()>,
}

/// The controller's side of a protocol, which asks an outside engine about a game of `G`.
pub struct Controller<G: Game> {
    pub protocol: LineProtocol,
    /// Refuses a game that the protocol cannot describe.
    pub check: fn(&Record<G>) -> Result<(), Refusal>,
    /// Gets the engine's move, in the game's notation. It assumes nothing about the position that the
    /// engine was last shown.
    pub ask: fn(&Record<G>, TimeLeft, &mut dyn Console) -> Result<String, String>,
}

/// How Outflank plays as an engine.
#[derive(Clone, Copy, Default)]
pub struct EngineOptions {
    /// The strength to play at, or `None` to let the controller's clock or depth decide.
    pub strength: Option<Strength>,
    pub threads: usize,
    pub variety: Option<u64>,
    pub book: bool,
    /// Whether it gives up a hopeless game.
    pub resigns: bool,
    /// Go's rules, until the controller names others.
    pub rules: Option<RuleSet>,
    /// Whether it captures Go's dead stones before it passes. By default it does under area counting.
    pub captures_dead: Option<bool>,
}

impl EngineOptions {
    /// The budget of a search under these options, which has no time yet.
    pub(super) fn budget(self, goal: Goal, stop: &StopFlag) -> Budget {
        let EngineOptions { threads, variety, book, .. } = self;
        Budget {
            goal,
            threads,
            variety,
            book,
            stop: stop.clone(),
            ..Budget::new(Effort::Until(Instant::now()))
        }
    }
}

/// Reads a controller's lines. The protocols are in ASCII, so bytes that are not UTF-8, as in a player's
/// name, are replaced and do no harm. A line beyond [`MAX_LINE_BYTES`] is an error.
pub(crate) fn lines(input: &mut dyn BufRead) -> impl Iterator<Item = io::Result<String>> {
    std::iter::from_fn(move || next_line(input).transpose())
}

fn next_line(input: &mut dyn BufRead) -> io::Result<Option<String>> {
    let mut line = Vec::new();
    if input.take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut line)? == 0 {
        return Ok(None);
    }
    line.pop_if(|last| *last == b'\n');
    if line.len() > MAX_LINE_BYTES {
        let cause = format!("the controller sent a line of more than {} MiB", MAX_LINE_BYTES >> 20);
        return Err(io::Error::new(io::ErrorKind::InvalidData, cause));
    }
    Ok(Some(String::from_utf8_lossy(&line).into_owned()))
}

/// Sends the greeting, in a protocol that does not answer it.
pub fn send_greeting(console: &mut dyn Console) -> Result<(), String> {
    console.greeting().iter().try_for_each(|line| console.send(line))
}
