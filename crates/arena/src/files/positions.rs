//! The positions that a file of games or boards asks about.

use outflank_engines::erased::{AnyRecord, BoxedRecord, GameType, Step};
use outflank_rules::game::header::Field;
use outflank_rules::game::text::normalise;
use outflank_rules::game::{Cause, Place, Refusal};

use super::records::RecordFile;
use crate::wire::game::LoadedGame;
use crate::wire::moves::MAX_MOVES;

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

/// Lists a file's games, each with its positions. A board or an unfinished game gives its last position, and a
/// game with a result gives every one. Positions with nothing to choose are left out.
pub fn by_game(file: &RecordFile) -> impl Iterator<Item = Result<Exercises, Refusal>> {
    let mut lines = (1..).zip(file.text().lines()).peekable();
    (1..).zip(file.games()).map(move |(number, game)| {
        while lines.next_if(|&(line, _)| Some(line) < game.line).is_some() {}
        // A line's scores belong to its first game, so a line of many games is searched only once.
        let line = lines.next_if(|&(line, _)| Some(line) == game.line).map_or("", |(_, text)| text);
        let place = game.place(number);
        let exercises = game.record.and_then(|record| Exercises::of(place.clone(), record, line));
        exercises.map_err(|refusal| refusal.within(Place::Other(place)))
    })
}

/// Lists the positions of all of a file's games, as [`by_game`] gives them.
pub fn exercises(file: &RecordFile) -> impl Iterator<Item = Result<Exercise, Refusal>> {
    by_game(file).flat_map(|game| {
        let (exercises, refusal) =
            game.map_or_else(|refusal| (None, Some(refusal)), |game| (Some(game), None));
        exercises.into_iter().flatten().chain(refusal.map(Err))
    })
}

/// The positions of one game. The game is played through once, and is copied only for a position that is taken.
pub struct Exercises {
    /// Where the game is in its file.
    pub place: String,
    record: BoxedRecord,
    scores: Vec<(String, f64)>,
    /// The steps that `record` has yet to take. It is `None` where only the last position is wanted.
    steps: Option<std::vec::IntoIter<Step>>,
    /// How many positions are left to look at, with that of `record`.
    left: usize,
    has_begun: bool,
}

impl Exercises {
    fn of(place: String, record: BoxedRecord, line: &str) -> Result<Exercises, Refusal> {
        if record.outcome().is_none()
            && (record.header().get(Field::Result).is_none() || record.move_count() == 0)
        {
            record.require_mover()?;
            let LoadedGame { record, forced_pass } = last_position(record);
            let scores = if record.move_count() == 0 { scores_in(line, &record) } else { Vec::new() };
            let left = usize::from(forced_pass.is_none());
            return Ok(Exercises { place, record, scores, steps: None, left, has_begun: false });
        }

        // Each question carries the game so far, so the limit keeps a suite's work in proportion to its file.
        let moves = record.move_count();
        if moves > MAX_MOVES {
            let cause = format!("It has {moves} moves, and a suite takes games of up to {MAX_MOVES}.");
            return Err(Refusal::new(Cause::TooLarge, cause));
        }
        // A player who resigned had a choice too.
        let resignations = record.events().iter().filter(|event| event.kind == "resign").count();
        let start = record.undone(record.decisions().len() + resignations)?;
        let steps = record.steps().1.split_off(start.move_count());
        let left = steps.len() + resignations;
        let steps = Some(steps.into_iter());
        Ok(Exercises { place, record: start, scores: Vec::new(), steps, left, has_begun: false })
    }

    pub fn game_type(&self) -> GameType {
        self.record.game_type()
    }

    /// Counts the positions that are left, without copying the game.
    pub fn count_left(mut self) -> Result<usize, Refusal> {
        let mut count = 0;
        while self.advance()? {
            count += 1;
        }
        Ok(count)
    }

    /// Plays on to the next position with a choice, and says whether there is one.
    fn advance(&mut self) -> Result<bool, Refusal> {
        while self.left > 0 {
            self.left -= 1;
            let has_begun = std::mem::replace(&mut self.has_begun, true);
            if let Some(steps) = &mut self.steps {
                if has_begun && let Some(Step { side, played, .. }) = steps.next() {
                    self.record.play_text(Some(side), &played)?;
                }
                // Without a seed, only the next step tells the roll.
                if let Some(dice) = steps.as_slice().first().and_then(|step| step.dice) {
                    self.record.give_dice(dice)?;
                }
            }
            if self.record.require_mover().is_ok() && (has_choice(&*self.record) || !self.scores.is_empty()) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl Iterator for Exercises {
    type Item = Result<Exercise, Refusal>;

    fn next(&mut self) -> Option<Self::Item> {
        match self.advance() {
            Ok(false) => return None,
            Ok(true) => {}
            Err(refusal) => {
                self.left = 0;
                return Some(Err(refusal.within(Place::Other(self.place.clone()))));
            }
        }
        let place = match self.steps {
            Some(_) => format!("{}, move {}", self.place, self.record.move_count() + 1),
            None => self.place.clone(),
        };
        Some(Ok(Exercise {
            place,
            record: self.record.boxed_clone(),
            scores: std::mem::take(&mut self.scores),
        }))
    }
}

fn has_choice(record: &dyn AnyRecord) -> bool {
    record.phase() != "marking" && record.legal().len() > 1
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
