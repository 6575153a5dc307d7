//! A tournament's openings, as a file gives them.

use std::collections::HashSet;

use outflank_engines::erased::GameType;
use outflank_rules::game::{Refusal, Settings, Setup};

use super::read_game::ReadGame;
use super::records::{RecordFile, content_lines, is_whole_game};
use crate::wire::{Detail, Problem, Remedy};

/// Returns the transcript of each game in a file. From a journal or a report, it returns each distinct
/// opening.
pub fn read(bytes: Vec<u8>, game_type: GameType, settings: Settings) -> Result<Vec<String>, Problem> {
    let setup = Setup { settings, ..Setup::default() };
    let file = RecordFile::open(bytes, Some(game_type), setup.clone())?;

    // A file with an opening on each line is kept as it is written, since stored games are matched by that
    // text.
    let lines = || content_lines(file.text()).map(|(_, line)| line);
    if !file.is_json() && lines().all(|line| is_whole_game(game_type, line, &setup)) {
        return Ok(lines().map(str::to_owned).collect());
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
