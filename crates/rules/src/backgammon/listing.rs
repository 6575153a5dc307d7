//! A game as a file lists it, whatever the format, and its verified replay.

use super::board::{Board, Circumstances};
use super::position::Position;
use super::state::Origin;
use super::{Backgammon, Dice, Opening, dice};
use crate::game::header::Header;
use crate::game::rules::check_turn;
use crate::game::{Outcome, Record, Refusal, Seed, Setup, Side, Stop};

/// A line of text that is not blank, with its number from 1.
pub(super) type Line<'a> = (usize, &'a str);

pub(super) struct ListedTurn {
    pub line: usize,
    pub side: Side,
    pub dice: Dice,
    pub text: String,
}

pub(super) struct ListedSeed {
    pub line: usize,
    pub seed: Seed,
    /// The turns that are listed before it, which it did not roll.
    pub after_turns: usize,
}

/// A claim that must be true, unless it stops a game that is still open.
pub(super) struct ListedResult {
    pub line: usize,
    pub winner: Option<Side>,
    pub margin: Option<&'static str>,
    pub reason: String,
}

#[derive(Default)]
pub(super) struct Listing {
    pub seed: Option<ListedSeed>,
    /// Where the game begins, and the line that says so.
    pub board: Option<(usize, Board)>,
    pub turns: Vec<ListedTurn>,
    /// Whether the last turn may be a roll that was never played, as where its player resigned on seeing it.
    pub may_end_on_a_roll: bool,
    pub result: Option<ListedResult>,
    /// What came with `board`.
    pub circumstances: Circumstances,
    /// The header's result is passed on without being checked.
    pub header: Header,
}

impl Listing {
    pub(super) fn replay(self, setup: &Setup) -> Result<Record<Backgammon>, Refusal> {
        let mut record = self.start(&self.own_setup(setup)?)?;
        if let Some(dice) =
            self.circumstances.dice.filter(|_| record.seed().is_none() && record.turn().is_some())
        {
            record.give_dice(dice.faces())?;
        }

        for (index, turn) in self.turns.iter().enumerate() {
            turn.play(&mut record, self.may_end_on_a_roll && index + 1 == self.turns.len())
                .map_err(|refusal| refusal.on_line(turn.line).at(index).after(record.events()))?;
        }
        if let Some(result) = &self.result {
            result
                .apply(&mut record)
                .map_err(|refusal| refusal.on_line(result.line).after(record.events()))?;
        }
        Ok(record.with_header(self.header))
    }

    /// The `given` setup, with the listing's own board where it names none.
    fn own_setup(&self, given: &Setup) -> Result<Setup, Refusal> {
        let Some((line, board)) = self.board else { return Ok(given.clone()) };
        let is_same = given.board.as_ref().map_or(Ok(true), |text| board.is_written_as(text))?;
        if !is_same || given.turn.is_some_and(|turn| turn != board.mover) {
            let detail = "This is not the start that `start_board` and `start_turn` give.";
            return Err(Refusal::mismatch(detail).on_line(line));
        }

        let text = given.board.clone().or_else(|| (board.position != Position::START).then(|| board.text()));
        Ok(Setup { board: text, turn: Some(board.mover), ..given.clone() })
    }

    fn start(&self, setup: &Setup) -> Result<Record<Backgammon>, Refusal> {
        let (seed, unseeded_turns) = match (&self.seed, &setup.seed) {
            (Some(listed), Some(given)) if listed.seed != *given => {
                let detail = "This seed is not the one given as `seed`.";
                return Err(Refusal::mismatch(detail).on_line(listed.line));
            }
            (Some(listed), _) => (Some(listed.seed.clone()), listed.after_turns),
            // Turns that the seed did not roll are a set opening, and the seed rolls those that follow.
            (None, Some(given)) if !self.was_rolled_by(given, setup) => {
                (Some(given.clone()), self.turns.len())
            }
            (None, given) => (given.clone(), 0),
        };

        let origin = Origin {
            first: self.turns.first().map(|turn| turn.side),
            unseeded_turns,
            seed_sha256: None,
            match_score: self.circumstances.match_score,
        };
        let mut events = Vec::new();
        let game = Backgammon::begin(&Setup { seed: seed.clone(), ..setup.clone() }, origin, &mut events)?;
        Ok(Record::begin(game, events, seed).limited_by(setup))
    }

    fn was_rolled_by(&self, seed: &Seed, setup: &Setup) -> bool {
        let throw_decides_start = setup.board.is_none() && setup.turn.is_none();
        if throw_decides_start
            && self.turns.first().is_some_and(|turn| turn.side != Opening::from_seed(seed).first)
        {
            return false;
        }

        let mut numbered = self.turns.iter().zip(1..);
        numbered.all(|(turn, number)| turn.dice.is_same_roll(dice::for_turn(seed, number)))
    }
}

impl ListedTurn {
    fn play(&self, record: &mut Record<Backgammon>, may_be_unplayed: bool) -> Result<(), Refusal> {
        check_turn(self.side, record.require_turn()?)?;
        if let Some(rolled) = record.game().other_roll(self.dice) {
            return Err(Refusal::bad_transcript(format!(
                "The dice are {}, but the roll is {rolled}.",
                self.dice
            )));
        }

        record.give_dice(self.dice.faces())?;
        if may_be_unplayed
            && self.text.is_empty()
            && record.legal().iter().any(|turn| !turn.steps().is_empty())
        {
            return Ok(());
        }
        let turn = record.game().read_turn(&self.text, None);
        record.play(self.side, turn.map_err(|refusal| refusal.with_legal(|| record.legal_text()))?)
    }
}

impl ListedResult {
    fn apply(&self, record: &mut Record<Backgammon>) -> Result<(), Refusal> {
        let stop = match (self.winner, self.reason.as_str()) {
            (Some(winner), "resign") => Some(Stop::Resign(!winner)),
            (Some(winner), "timeout") => Some(Stop::Timeout(!winner)),
            (Some(winner), "forfeit") => Some(Stop::Forfeit(!winner, "unknown".to_owned())),
            (Some(winner), "abandoned") => Some(Stop::AbandonedBy(!winner)),
            (None, "abandoned") => Some(Stop::Abandon),
            _ => None,
        };
        if let Some(stop) = stop
            && record.outcome().is_none()
        {
            record.concede(stop, self.margin)?;
        }

        let truth = match record.outcome() {
            Some(end) if (end.winner, end.margin, end.reason) == (self.winner, self.margin, &self.reason) => {
                return Ok(());
            }
            Some(end) => format!("the game gives `{}`", result_words(end)),
            None => {
                "the game is not over, and only `resign`, `timeout`, `forfeit` or `abandoned` stops it".into()
            }
        };
        Err(Refusal::bad_transcript(format!("The result is false: {truth}.")))
    }
}

/// The winner, the margin and the reason.
pub(super) fn result_words(outcome: &Outcome) -> String {
    let winner = outcome.winner.map_or("none", Side::name);
    format!("{winner} {} {}", outcome.margin.unwrap_or("none"), outcome.reason)
}
