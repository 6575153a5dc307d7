//! A game as a file has it, whatever the format, and its replay.

use crate::game::rules::Rules;
use crate::game::{Game, Record, Refusal, Setup, Side};
use crate::games::reversi::{Move, Reversi, Variant};

/// A game as it was written, before the rules have seen it.
#[derive(Default)]
pub(in crate::games::reversi) struct WrittenGame<'a> {
    /// Where it begins.
    pub line: usize,
    pub board: Option<&'a str>,
    pub moves: Vec<WrittenMove>,
    pub result: Option<String>,
    /// The first thing in it that could not be read.
    pub fault: Option<Refusal>,
}

pub(in crate::games::reversi) struct WrittenMove {
    pub line: Option<usize>,
    /// The mover, in formats that name it.
    pub side: Option<Side>,
    pub chosen: Move,
}

impl WrittenGame<'_> {
    /// Notes a fault, unless there is an earlier one.
    pub(super) fn refuse(&mut self, line: usize, refusal: Refusal) {
        self.fault.get_or_insert(refusal.within(format!("Line {line}")).at(self.moves.len()));
    }

    /// An illegal move is reported before a fault of syntax, which can only come later in the text.
    pub(in crate::games::reversi) fn replay(self, setup: &Setup) -> Result<Record<Reversi>, Refusal> {
        let mut setup = self.own_setup(setup)?;
        if let Some(first) = self.moves.first() {
            Reversi::infer_settings(&mut setup, &first.chosen.to_string());
        }
        let mut record = Record::<Reversi>::start(&setup)?;

        // A pass may be written once where the rules have just made one.
        let asked = record.events()[0].field("first")?;
        let mut may_pass = record.turn() != asked;
        for (index, WrittenMove { line, side, chosen }) in self.moves.into_iter().enumerate() {
            if chosen == Move::Pass && (std::mem::take(&mut may_pass) || record.turn().is_none()) {
                continue;
            }

            let mover = side.or(record.turn()).unwrap_or(Side::Black);
            record.play(mover, chosen).map_err(|refusal| {
                let line = line.map(|line| format!(" on line {line}")).unwrap_or_default();
                refusal.within(format!("Move {} ({chosen}){line}", index + 1)).at(index)
            })?;
            may_pass = record.turn() == Some(mover);
        }

        record.set_recorded_result(self.result);
        self.fault.map_or(Ok(record), Err)
    }

    /// The `given` setup, with the game's own board if it has one. The two must agree.
    fn own_setup(&self, given: &Setup) -> Result<Setup, Refusal> {
        let Some(board) = self.board else { return Ok(given.clone()) };
        let first_board = |setup: &Setup| Record::<Reversi>::start(setup).map(|record| record.game().board());

        let own = Setup { board: Some(board.to_owned()), turn: given.turn, ..Setup::default() };
        let own_board = first_board(&own).map_err(|refusal| refusal.within(format!("Line {}", self.line)))?;
        if given.board.is_some() && first_board(given)? != own_board {
            return Err(Refusal::mismatch("`start_board` is not the board on which the transcript begins."));
        }

        // The usual start needs no board in the log, and its transcript then stands alone.
        let othello_board = first_board(&Setup::default().with_variant(Variant::Othello))?;
        let black_begins = self.moves.first().is_some_and(|first| first.side == Some(Side::Black));
        let is_usual = own_board == othello_board && black_begins;
        Ok(Setup { board: own.board.filter(|_| !is_usual), ..given.clone() })
    }
}
