//! The positions that a file of games or boards asks about.

use outflank_engines::erased::BoxedRecord;
use outflank_rules::game::header::Field;
use outflank_rules::game::text::normalise;
use outflank_rules::game::{Place, Refusal};

use super::read_game::ReadGame;
use super::records::RecordFile;
use crate::wire::game::LoadedGame;

/// A position of a test suite.
pub struct Exercise {
    /// Where it is in its file, such as `Game 3 (line 12), move 7`.
    pub place: String,
    pub record: BoxedRecord,
    /// The legal moves that the file scores, as an OBF line does with `G8:+18; H1:+12`.
    pub scores: Vec<(String, f64)>,
}

/// Returns a game's last position. A bare board may name a side that can only pass.
pub fn last_position(record: BoxedRecord) -> LoadedGame {
    let named = record.events()[0].field("first").ok().flatten().filter(|_| record.move_count() == 0);
    LoadedGame { forced_pass: named.and_then(|side| record.forced_pass(side)), record }
}

/// Lists a file's positions. A board or an unfinished game gives its last position, and a game with a result
/// gives every one. Positions with nothing to choose are left out.
pub fn exercises(file: &RecordFile) -> impl Iterator<Item = Result<Exercise, Refusal>> {
    let mut lines = (1..).zip(file.text().lines()).peekable();
    (1..).zip(file.games()).flat_map(move |(number, game)| {
        while lines.next_if(|&(line, _)| Some(line) < game.line).is_some() {}
        // A line's scores belong to its first game, so a line of many games is searched only once.
        let line = lines.next_if(|&(line, _)| Some(line) == game.line).map_or("", |(_, text)| text);
        match of_game(game.place(number), game, line) {
            Ok(exercises) => exercises.into_iter().map(Ok).collect(),
            Err(refusal) => vec![Err(refusal)],
        }
    })
}

fn of_game(place: String, game: ReadGame, line: &str) -> Result<Vec<Exercise>, Refusal> {
    let locate = |refusal: Refusal| refusal.within(Place::Other(place.clone()));
    let record = game.record.map_err(locate)?;
    let has_choice = |record: &BoxedRecord| record.phase() != "marking" && record.legal().len() > 1;

    let mut exercises = Vec::new();
    if record.outcome().is_none()
        && (record.header().get(Field::Result).is_none() || record.move_count() == 0)
    {
        record.require_mover().map_err(locate)?;
        if let LoadedGame { record, forced_pass: None } = last_position(record) {
            let scores = if record.move_count() == 0 { scores_in(line, &record) } else { Vec::new() };
            exercises.push(Exercise { place, record, scores });
        }
    } else {
        let mut later = record;
        while let Ok(record) = later.undone(1) {
            let place = format!("{place}, move {}", record.move_count() + 1);
            exercises.push(Exercise { place, record: record.boxed_clone(), scores: Vec::new() });
            later = record;
        }
        exercises.reverse();
    }
    exercises.retain(|exercise| {
        exercise.record.require_mover().is_ok()
            && (has_choice(&exercise.record) || !exercise.scores.is_empty())
    });
    Ok(exercises)
}

fn scores_in(line: &str, record: &BoxedRecord) -> Vec<(String, f64)> {
    let position = record.position();
    let scored = |entry: &str| {
        let (notation, score) = entry.split_once(':')?;
        let score: f64 = score.trim().replace('−', "-").parse().ok()?;
        Some((position.legal_spelling(notation.trim())?, score)).filter(|_| score.is_finite())
    };
    normalise(line).split(';').skip(1).filter_map(scored).collect()
}
