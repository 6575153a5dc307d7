//! A tournament's openings, as a file gives them.

use std::collections::HashSet;

use outflank_engines::erased::GameType;
use outflank_rules::game::Refusal;
use outflank_rules::game::files::GameFile;

use super::read_game::ReadGame;
use super::records::{RecordFile, content_lines, is_whole_game};
use crate::wire::{Detail, Problem, Remedy};

/// Returns the transcript of each game in a `file` that was opened for this type of game. From a journal or a
/// report, it returns each distinct opening.
pub fn read(file: &RecordFile, game_type: GameType) -> Result<Vec<String>, Problem> {
    // Such a file is kept as it is written, since stored games are matched by that text.
    let lines: Vec<_> = content_lines(file.text()).map(|(_, line)| line).collect();
    if !file.is_json() && has_an_opening_on_each_line(file, &lines, game_type) {
        return Ok(lines.into_iter().map(str::to_owned).collect());
    }

    let apparent = file.apparent_game_type();
    let mut openings = Vec::new();
    for (number, game) in (1..).zip(file.openings()) {
        let place = game.place(number);
        if let Some(other) = other_type(&game, apparent, game_type) {
            let cause = format!("{place} is a game of {}.", other.name);
            return Err(Problem::mismatch(Detail::with_remedy(cause, Remedy::NameGame(Some(other)))));
        }
        openings.push(transcript(game).map_err(|refusal| Problem::from(refusal).within(place))?);
    }

    if file.is_json() {
        let mut seen = HashSet::new();
        openings.retain(|opening| seen.insert(opening.clone()));
    }
    Ok(openings)
}

/// Moves below a bare position go on from it, unless the file's reader has found that they cannot.
fn has_an_opening_on_each_line(file: &RecordFile, lines: &[&str], game_type: GameType) -> bool {
    let setup = file.setup();
    let has_moves =
        |line: &str| game_type.rules.read_transcript(line, setup).is_ok_and(|record| record.move_count() > 0);
    let reads_as_one = |pair: &[&str]| {
        let text = pair.join("\n");
        !has_moves(pair[0]) && game_type.rules.read_file(&GameFile::from_text(&text), setup).count() == 1
    };
    lines.iter().all(|line| is_whole_game(game_type, line, setup))
        && (file.is_by_line() || !lines.windows(2).any(reads_as_one))
}

/// Returns the type of game that an entry seems to be, if that is not the `expected` one.
fn other_type(game: &ReadGame, apparent: Option<GameType>, expected: GameType) -> Option<GameType> {
    // Another game's moves may be refused, or may all be taken for something else, such as scores.
    let has_moves = game.record.as_ref().is_ok_and(|record| record.move_count() > 0);
    let game_type = if has_moves { game.game_type } else { apparent? };
    (game_type.name != expected.name).then_some(game_type)
}

fn transcript(game: ReadGame) -> Result<String, Refusal> {
    let record = game.record?;
    if record.turn().is_none() {
        return Err(Refusal::bad_transcript("It is over, so no game can begin from it."));
    }
    Ok(record.standalone_transcript())
}
