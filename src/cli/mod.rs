//! The command line.

mod bridge;
mod check;
mod files;
#[cfg(any(fuzzing, test))]
pub mod fuzz;
mod journal;
mod matches;
mod perft;
mod replay;
mod review;
mod roster;
mod serve;
mod solve;
mod tables;

use std::io::Write;
use std::process::ExitCode;
use std::sync::Arc;

use clap::Parser;
use tokio::sync::Semaphore;

use crate::games::any::Kind;
use crate::games::reversi::bits::InstructionSet;
use crate::pool::{self, Pool};
use crate::referee::Referee;
use crate::referee::address::AddressRule;
use crate::referee::caller::Caller;
use crate::wire::Limits;

type Failure = Box<dyn std::error::Error>;

/// Whether all was well with what a command looked at; an error is a failure to look at all.
type Verdict = Result<bool, Failure>;

/// Plays and referees board games.
#[derive(Parser)]
#[command(name = "outflank", version)]
enum Command {
    /// Run the HTTP service
    Serve(crate::http::config::Config),
    /// Play a match or tournament, with ratings
    Match(Box<matches::Arguments>),
    /// Find what is wrong with a bot
    Check(check::Arguments),
    /// Serve a local engine as a bot URL
    Bridge(bridge::Arguments),
    /// Verify every game in a file
    Replay(replay::Arguments),
    /// Find where a game was lost
    Review(review::Arguments),
    /// Solve the Reversi positions of an OBF file
    Solve(solve::Arguments),
    /// Count the leaves of a game's tree
    Perft(perft::Arguments),
    /// Print the OpenAPI spec
    Openapi,
}

/// Runs the `outflank` command. It exits 1 where a check or a game is bad, and 2 where it cannot run.
pub fn main() -> ExitCode {
    let verdict = match Command::parse() {
        Command::Serve(config) => serve::run(config),
        Command::Match(arguments) => matches::run(*arguments),
        Command::Check(arguments) => check::run(arguments),
        Command::Bridge(arguments) => bridge::run(arguments),
        Command::Replay(arguments) => replay::run(&arguments),
        Command::Review(arguments) => review::run(&arguments),
        Command::Solve(arguments) => solve::run(&arguments),
        Command::Perft(arguments) => perft::run(&arguments),
        Command::Openapi => say(crate::http::spec::json().trim_end()).map(|()| true),
    };
    match verdict {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(1),
        // Whoever was reading, such as `head`, has seen enough.
        Err(error)
            if error
                .downcast_ref()
                .is_some_and(|error: &std::io::Error| error.kind() == std::io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

/// Prints a line. Unlike `println!`, it does not panic on a closed pipe.
fn say(line: impl std::fmt::Display) -> Result<(), Failure> {
    Ok(writeln!(std::io::stdout(), "{line}")?)
}

fn say_json(value: &impl serde::Serialize) -> Result<(), Failure> {
    let mut out = std::io::BufWriter::new(std::io::stdout().lock());
    serde_json::to_writer(&mut out, value).map_err(std::io::Error::from)?;
    Ok(writeln!(out).and_then(|()| out.flush())?)
}

fn game_named(name: &str) -> Result<Kind, String> {
    crate::games::find(name).ok_or_else(|| format!("the games are {}", crate::games::names().join(", ")))
}

fn instruction_set_named(name: &str) -> Result<InstructionSet, String> {
    let available = InstructionSet::available();
    let names: Vec<_> = available.iter().map(|set| set.name()).collect();
    let found = available.into_iter().find(|set| set.name().eq_ignore_ascii_case(name));
    found.ok_or_else(|| format!("this processor has {}", names.join(", ")))
}

/// The command line runs as its user, so it has no address rule.
fn local_referee() -> Referee {
    let caller =
        Caller::new(AddressRule::anywhere(), Arc::new(Semaphore::new(Limits::NONE.bot_calls as usize)));
    Referee { caller, pool: Arc::new(Pool::new(pool::cores(), pool::cores())) }
}

fn block_on<T>(work: impl Future<Output = T>) -> T {
    actix_web::rt::System::new().block_on(work)
}

/// Comes with Ctrl-C or SIGTERM. They are caught from this call on, which has to be inside a runtime.
fn stop_signal() -> impl Future<Output = ()> + Send + 'static {
    #[cfg(unix)]
    let terminate = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate());
    async move {
        #[cfg(unix)]
        if let Ok(mut terminate) = terminate {
            tokio::select! {
                _ = terminate.recv() => return,
                _ = tokio::signal::ctrl_c() => return,
            }
        }
        let _ = tokio::signal::ctrl_c().await;
    }
}
