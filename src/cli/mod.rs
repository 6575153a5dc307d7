//! The command-line front end: each command reads its flags and files, calls one operation, and prints the reply.

mod bridge;
mod check;
mod engine;
mod flags;
mod gate;
mod matches;
mod outputs;
mod perft;
mod positions;
mod progress;
mod rate;
mod replay;
mod report;
mod results;
mod review;
mod serve;
mod solve;
mod suite;
#[cfg(test)]
mod tests;
mod wording;

use std::error::Error;
use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use clap::Parser;
use outflank_arena::wire::Problem;
use outflank_arena::wire::batch::Operation;
use serde::Serialize;

use crate::http;

/// What a command found. An error means that it could not run at all.
type CommandResult = Result<Finding, Box<dyn Error>>;

enum Finding {
    AllWell,
    /// A check failed, a game is bad, or a run was cut short.
    SomethingBad,
}

impl Finding {
    fn well_if(is_well: bool) -> Finding {
        if is_well { Finding::AllWell } else { Finding::SomethingBad }
    }
}

/// Plays and referees board games.
#[derive(Parser)]
#[command(name = "outflank", version)]
enum Command {
    /// Run the HTTP service
    Serve(http::config::Config),
    /// Play a match or tournament, with ratings
    Match(Box<matches::Arguments>),
    /// Make standings, exports and a web site from stored games
    Report(report::Arguments),
    /// Find what is wrong with a bot
    Check(check::Arguments),
    /// Find a bot's rating, by games against the engine
    Rate(rate::Arguments),
    /// Find the positions of a file in which a bot goes wrong
    Suite(suite::Arguments),
    /// Be an engine for a GUI or a referee, on standard input and output
    Engine(engine::Arguments),
    /// Serve a local engine as a bot URL
    Bridge(bridge::Arguments),
    /// Verify every game in a file
    Replay(replay::Arguments),
    /// Get the engine's move in each position of a file
    Move(positions::Arguments),
    /// Score every legal move in each position of a file
    #[command(alias = "analyze")]
    Analyse(positions::Arguments),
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
    let result = match Command::parse() {
        Command::Serve(config) => serve::run(config),
        Command::Match(arguments) => matches::run(&arguments),
        Command::Report(arguments) => report::run(&arguments),
        Command::Check(arguments) => check::run(&arguments),
        Command::Rate(arguments) => rate::run(&arguments),
        Command::Suite(arguments) => suite::run(&arguments),
        Command::Engine(arguments) => engine::run(&arguments),
        Command::Move(arguments) => positions::run(&arguments, Operation::Move),
        Command::Analyse(arguments) => positions::run(&arguments, Operation::Analyse),
        Command::Bridge(arguments) => bridge::run(arguments),
        Command::Replay(arguments) => replay::run(&arguments),
        Command::Review(arguments) => review::run(&arguments),
        Command::Solve(arguments) => solve::run(&arguments),
        Command::Perft(arguments) => perft::run(&arguments),
        Command::Openapi => print_spec(),
    };

    match result {
        Ok(Finding::AllWell) => ExitCode::SUCCESS,
        Ok(Finding::SomethingBad) => ExitCode::from(1),
        // Whoever was reading, such as `head`, has seen enough.
        Err(error) if is_broken_pipe(error.as_ref()) => ExitCode::SUCCESS,
        Err(error) => {
            let problem = error.downcast_ref::<Problem>();
            eprintln!(
                "error: {}",
                problem.map_or_else(|| error.to_string(), |problem| wording::worded(&problem.detail))
            );
            ExitCode::from(2)
        }
    }
}

fn is_broken_pipe(error: &(dyn Error + 'static)) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

fn print_spec() -> CommandResult {
    print_line(http::spec::json().trim_end())?;
    Ok(Finding::AllWell)
}

/// Unlike `println!`, it does not panic on a closed pipe.
fn print_line(line: impl Display) -> io::Result<()> {
    writeln!(io::stdout(), "{line}")
}

fn print_json(value: &impl Serialize) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    serde_json::to_writer(&mut out, value)?;
    writeln!(out)?;
    out.flush()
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
