//! `outflank-train`: the seeded programs that make the engines' data files.

mod adam;
mod backgammon;
mod calibrate;
mod checkers;
mod checkpoint;
mod duel;
mod go;
mod reversi;
mod spsa;
mod tuning;

use std::process::ExitCode;

use clap::Parser;

/// What a trainer's command returns.
type Outcome = Result<(), Box<dyn std::error::Error>>;

/// Makes the engines' weights, books and opening lists.
#[derive(Parser)]
#[command(name = "outflank-train")]
enum Command {
    /// Reversi's data.
    #[command(subcommand)]
    Reversi(Box<reversi::Command>),
    /// Checkers's data.
    #[command(subcommand)]
    Checkers(checkers::Command),
    /// Backgammon's data.
    #[command(subcommand)]
    Backgammon(backgammon::Command),
    /// Go's data.
    #[command(subcommand)]
    Go(go::Command),
    /// Measures what an engine's play and its scores are worth.
    Calibrate(calibrate::Options),
}

fn main() -> ExitCode {
    let outcome: Outcome = match Command::parse() {
        Command::Reversi(command) => reversi::run(*command),
        Command::Checkers(command) => checkers::run(command),
        Command::Backgammon(command) => backgammon::run(command),
        Command::Go(command) => go::run(command),
        Command::Calibrate(options) => calibrate::run(&options),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
