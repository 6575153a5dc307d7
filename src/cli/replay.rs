//! `outflank replay`.

use std::path::PathBuf;

use serde::Serialize;

use super::{Verdict, files, game_named, say, say_json};
use crate::game::hosted::{FileGame, GameFile};
use crate::game::text::decode;
use crate::games::any::{AnyRecord, Kind};
use crate::wire::Problem;
use crate::wire::state::State;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Move lists, Othello PGN, GGF, WTHOR, PDN, .mat, SGF or event logs; `-` reads standard input
    file: PathBuf,
    /// [default: recognised from the content]
    #[arg(long, value_parser = game_named)]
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

pub(super) fn run(arguments: &Arguments) -> Verdict {
    let bytes = files::read(&arguments.file)?;
    let (text, mut good, mut bad) = (decode(&bytes), 0, 0);
    for (number, FileGame { line, record }) in
        (1..).zip(files::games(&GameFile { bytes: &bytes, text: &text }, arguments.game)?)
    {
        let place =
            format!("Game {number}{}", line.map(|line| format!(" (line {line})")).unwrap_or_default());
        *(if record.is_ok() { &mut good } else { &mut bad }) += 1;
        match record {
            Ok(record) if arguments.json => say_json(&State::of(record.as_ref()))?,
            Ok(record) if arguments.transcripts => say(record.transcript())?,
            Ok(record) => say(format_args!("{place}: {}", summary(record.as_ref())))?,
            Err(refusal) if arguments.json => {
                say_json(&BadGame { problem: refusal.within(place).into(), number, line })?
            }
            Err(refusal) if arguments.transcripts => {
                eprintln!("{place} is bad ({}). {refusal}", refusal.code)
            }
            Err(refusal) => say(format_args!("{place} is bad ({}). {refusal}", refusal.code))?,
        }
    }
    if good + bad == 0 {
        return Err(format!("{} holds no game", arguments.file.display()).into());
    } else if !arguments.json && !arguments.transcripts {
        say(format_args!("{good} good, {bad} bad"))?;
    }
    Ok(bad == 0)
}

fn summary(record: &dyn AnyRecord) -> String {
    let ending = record.outcome().map_or_else(
        || "unfinished".to_owned(),
        |outcome| {
            let winner = outcome.winner.map_or_else(|| "no winner".to_owned(), |side| format!("{side} wins"));
            let score =
                outcome.score.map(|score| format!(" {}-{}", score.black, score.white)).unwrap_or_default();
            format!("{winner}{score} ({})", outcome.reason)
        },
    );
    let recorded = record
        .recorded_result()
        .map(|result| format!(", recorded as {}", result.escape_debug()))
        .unwrap_or_default();
    format!("{}, {} moves, {ending}{recorded}", record.kind().facts().name, record.move_count())
}
