//! `outflank replay` verifies every game in a file, and can print each in another form.

use std::io;
use std::path::PathBuf;

use outflank_arena::files::read_game::ReadGame;
use outflank_arena::report;
use outflank_arena::wire::Problem;
use outflank_arena::wire::state::State;
use outflank_rules::game::export::Export;
use serde::Serialize;

use super::command::{CommandResult, Outcome, print_json, print_line};
use super::export;
use super::flags::RecordFlags;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Move lists, Othello PGN, GGF, WTHOR, PDN, .mat, SGF, CSV, event logs, or the output of `match`; `-`
    /// reads standard input
    file: PathBuf,
    /// Print a JSON line for each game: its state, or its problem
    #[arg(long, group = "output")]
    json: bool,
    /// Print each game's canonical transcript, and report bad games on standard error
    #[arg(long, group = "output")]
    transcripts: bool,
    /// Print each game as PGN, PDN, .mat or SGF, with its players, and report bad games on standard error
    #[arg(long, group = "output")]
    export: bool,
    /// Exit with 1 where a game's moves contradict its recorded result
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    records: RecordFlags,
}

#[derive(Serialize)]
struct BadGame {
    #[serde(flatten)]
    problem: Problem,
    /// The game's number in the file, from 1.
    number: usize,
    /// Where the game begins. It takes the place of the problem's own `line`.
    line: Option<usize>,
}

pub(super) fn run(arguments: &Arguments) -> CommandResult {
    let file = arguments.records.open(&arguments.file)?;

    let mut export = Export::default();
    let mut good = 0;
    let mut bad = 0;
    let mut contradicted = 0;
    for (number, game) in (1..).zip(file.games()) {
        match &game.record {
            Ok(record) if record.result_mismatch().is_some() => contradicted += 1,
            Ok(_) => good += 1,
            Err(_) => bad += 1,
        }
        print_game(arguments, number, game, &mut export)?;
    }
    export::warn_of_several_matches(export.part() + 1, "Split it where each match begins.");

    if good + bad + contradicted == 0 {
        return Err(format!("{} holds no game", arguments.file.display()).into());
    }
    if !(arguments.json || arguments.transcripts || arguments.export) {
        let more = format!("; {contradicted} of the good ones contradict their recorded result");
        let more = if contradicted > 0 { more.as_str() } else { "" };
        print_line(format_args!("{} good, {bad} bad{more}", good + contradicted))?;
    }
    Ok(Outcome::success_if(bad == 0 && !(arguments.strict && contradicted > 0)))
}

fn print_game(arguments: &Arguments, number: usize, game: ReadGame, export: &mut Export) -> io::Result<()> {
    let place = game.place(number);
    let prints_records = arguments.transcripts || arguments.export;

    match game.record {
        Ok(record) if arguments.json => print_json(&State::of(record)),
        Ok(record) if prints_records => {
            if let Some(mismatch) = record.result_mismatch() {
                eprintln!("{place}: {mismatch}");
            }
            print_line(if arguments.export { record.export(export) } else { record.transcript() })
        }
        Ok(record) => print_line(format_args!("{place}: {}", report::game::summary(record.as_ref()))),
        Err(refusal) if arguments.json => {
            let problem = Problem { line: None, ..Problem::from(refusal).within(place) };
            print_json(&BadGame { problem, number, line: game.line })
        }
        Err(refusal) => {
            let complaint = format!("{place} is bad ({}). {refusal}", refusal.code);
            if prints_records {
                eprintln!("{complaint}");
                return Ok(());
            }
            print_line(complaint)
        }
    }
}
