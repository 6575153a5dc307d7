//! The command-line front end: each command reads its flags and files, calls one operation, and prints the reply.

mod analyse;
mod bridge;
mod check;
mod command;
mod confinement;
mod engine;
mod export;
mod flags;
mod gate;
mod league;
mod matches;
mod new;
mod outputs;
mod perft;
mod positions;
mod program_flags;
mod progress;
mod rate;
mod replay;
mod report;
mod results;
mod review;
mod roster;
mod serve;
mod solve;
mod suite;
#[cfg(test)]
mod tests;
mod watch;
mod wording;

use std::process::ExitCode;

use clap::Parser;
use outflank_engines::engine::Goal;

use self::command::{CommandResult, Outcome, is_broken_pipe, print_line};
use crate::http;

/// Plays and referees board games.
#[derive(Parser)]
#[command(name = "outflank", version)]
enum Command {
    /// Run the HTTP service
    Serve(http::config::Config),
    /// Play a match or tournament, with ratings
    Match(Box<matches::Arguments>),
    /// Run a league of handed-in code, from the submissions to the grades
    League(Box<league::Arguments>),
    /// Make standings, exports and a web site from stored games
    Report(report::Arguments),
    /// Write a starter bot, to improve and hand in
    New(new::Arguments),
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
    /// Score the moves in each position of a file, or label every position of its games
    #[command(alias = "analyze")]
    Analyse(analyse::Arguments),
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
        Command::League(arguments) => league::run(&arguments),
        Command::Report(arguments) => report::run(&arguments),
        Command::New(arguments) => new::run(&arguments),
        Command::Check(arguments) => check::run(&arguments),
        Command::Rate(arguments) => rate::run(&arguments),
        Command::Suite(arguments) => suite::run(&arguments),
        Command::Engine(arguments) => engine::run(&arguments),
        Command::Move(arguments) => positions::run(&arguments, Goal::BestMove),
        Command::Analyse(arguments) => analyse::run(&arguments),
        Command::Bridge(arguments) => bridge::run(arguments),
        Command::Replay(arguments) => replay::run(&arguments),
        Command::Review(arguments) => review::run(&arguments),
        Command::Solve(arguments) => solve::run(&arguments),
        Command::Perft(arguments) => perft::run(&arguments),
        Command::Openapi => print_spec(),
    };

    match result {
        Ok(Outcome::Success) => ExitCode::SUCCESS,
        Ok(Outcome::Failure) => ExitCode::from(1),
        // Whoever was reading, such as `head`, has seen enough.
        Err(error) if is_broken_pipe(error.as_ref()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {}", wording::of_error(error.as_ref()));
            ExitCode::from(2)
        }
    }
}

fn print_spec() -> CommandResult {
    print_line(http::spec::json().trim_end())?;
    Ok(Outcome::Success)
}
