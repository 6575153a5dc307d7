//! `outflank replay`.

use std::io;
use std::path::PathBuf;

use serde::Serialize;

use super::flags::parse_game;
use super::{CommandResult, Finding, print_json, print_line};
use crate::files::records::RecordFile;
use crate::game::hosted::FileGame;
use crate::games::any::{BoxedRecord, Kind};
use crate::wire::Problem;
use crate::wire::state::State;
use crate::{files, report};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Move lists, Othello PGN, GGF, WTHOR, PDN, .mat, SGF or event logs; `-` reads standard input
    file: PathBuf,
    /// [default: recognised from the content]
    #[arg(long, value_parser = parse_game)]
    game: Option<Kind>,
    /// Print a JSON line for each game: its state, or its problem
    #[arg(long)]
    json: bool,
    /// Print each game's canonical transcript, and report bad games on standard error
    #[arg(long, conflicts_with = "json", alias = "transcript")]
    transcripts: bool,
}

#[derive(Serialize)]
struct BadGame {
    #[serde(flatten)]
    problem: Problem,
    /// The game's number in the file, from 1.
    number: usize,
    /// Where the game begins.
    line: Option<usize>,
}

pub(super) fn run(arguments: &Arguments) -> CommandResult {
    let file = RecordFile::new(files::read(&arguments.file)?);

    let mut good = 0;
    let mut bad = 0;
    for (number, game) in (1..).zip(file.games(arguments.game)?) {
        match game.record {
            Ok(_) => good += 1,
            Err(_) => bad += 1,
        }
        print_game(arguments, number, game)?;
    }

    if good + bad == 0 {
        return Err(format!("{} holds no game", arguments.file.display()).into());
    }
    if !arguments.json && !arguments.transcripts {
        print_line(format_args!("{good} good, {bad} bad"))?;
    }
    Ok(Finding::well_if(bad == 0))
}

fn print_game(
    arguments: &Arguments,
    number: usize,
    FileGame { line, record }: FileGame<BoxedRecord>,
) -> io::Result<()> {
    let place = match line {
        Some(line) => format!("Game {number} (line {line})"),
        None => format!("Game {number}"),
    };

    match record {
        Ok(record) if arguments.json => print_json(&State::of(record)),
        Ok(record) if arguments.transcripts => print_line(record.transcript()),
        Ok(record) => print_line(format_args!("{place}: {}", report::game::summary(record.as_ref()))),
        Err(refusal) if arguments.json => {
            print_json(&BadGame { problem: refusal.within(place).into(), number, line })
        }
        Err(refusal) => {
            let complaint = format!("{place} is bad ({}). {refusal}", refusal.code);
            if arguments.transcripts {
                eprintln!("{complaint}");
                return Ok(());
            }
            print_line(complaint)
        }
    }
}
