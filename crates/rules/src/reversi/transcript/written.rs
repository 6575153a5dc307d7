//! A game as a file has it, whatever the format, and its replay.

use crate::game::files::FileGame;
use crate::game::header::Header;
use crate::game::rules::Rules;
use crate::game::{Game, Place, Record, Refusal, Setup, Side};
use crate::reversi::board::Board;
use crate::reversi::{Move, Reversi, Variant};

/// No game has nearly this many moves, even with every pass written. Any further moves are not stored.
const MAX_MOVES: usize = 1000;

/// A game as it was written, before the rules have seen it.
#[derive(Default)]
pub(in crate::reversi) struct WrittenGame<'a> {
    /// The line on which the game begins.
    pub line: usize,
    pub header: Header,
    pub board: Option<&'a str>,
    pub variant: Option<Variant>,
    pub moves: Vec<WrittenMove>,
    /// Why it is not a game under these rules, such as one on a larger board.
    pub other_game: Option<Refusal>,
    /// The first thing in it that could not be read.
    pub fault: Option<Refusal>,
}

pub(in crate::reversi) struct WrittenMove {
    pub line: Option<usize>,
    /// The mover, in formats that name it.
    pub side: Option<Side>,
    pub chosen: Move,
}

impl WrittenGame<'_> {
    /// Adds a move, unless the game already has a fault.
    pub(super) fn add_move(&mut self, line: usize, side: Option<Side>, chosen: Move) {
        if self.fault.is_some() {
            return;
        }
        if self.moves.len() == MAX_MOVES {
            return self.refuse(line, Refusal::bad_transcript("No game has so many moves."));
        }
        self.moves.push(WrittenMove { line: Some(line), side, chosen });
    }

    /// Notes a fault, unless there is an earlier one.
    pub(super) fn refuse(&mut self, line: usize, refusal: Refusal) {
        self.fault.get_or_insert(refusal.on_line(line).at(self.moves.len()));
    }

    /// Notes that the record is of another game, which has this `name`.
    pub(super) fn refuse_as(&mut self, line: usize, name: &str) {
        let detail = format!("The game is {name}, but Outflank plays ordinary Othello on 8x8.");
        self.other_game.get_or_insert(Refusal::bad_transcript(detail).on_line(line));
    }

    pub(in crate::reversi) fn into_file_game(self, setup: &Setup) -> FileGame<Record<Reversi>> {
        FileGame { line: Some(self.line), header: self.header.clone(), record: self.replay(setup) }
    }

    /// Plays the moves by the rules. An illegal move is reported before a fault of syntax, which can only
    /// come later in the text.
    pub(in crate::reversi) fn replay(self, setup: &Setup) -> Result<Record<Reversi>, Refusal> {
        if let Some(refusal) = self.other_game {
            return Err(refusal);
        }

        let mut setup = self.own_setup(setup)?;
        if let Some(variant) = self.variant {
            setup.settings.variant.get_or_insert_with(|| variant.to_string());
        }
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
                refusal
                    .within(Place::WrittenMove { number: index + 1, notation: chosen.to_string(), line })
                    .at(index)
                    .after(record.events())
            })?;
            may_pass = record.turn() == Some(mover);
        }

        match self.fault {
            Some(fault) => Err(fault.after(record.events())),
            None => Ok(record.with_header(self.header)),
        }
    }

    /// The `given` setup, with the game's own board if it has one. The two must agree.
    fn own_setup(&self, given: &Setup) -> Result<Setup, Refusal> {
        let Some(board) = self.board else { return Ok(given.clone()) };
        let first_board = |setup: &Setup| Record::<Reversi>::start(setup).map(|record| record.game().board());

        let on_line = |refusal: Refusal| refusal.on_line(self.line);
        let (_, named_side) = Board::read(board).map_err(on_line)?;
        if named_side.or(given.turn).is_none() {
            return Err(on_line(Refusal::bad_board("The side to move, X or O, must follow the board.")));
        }

        let own = Setup { board: Some(board.to_owned()), turn: given.turn, ..Setup::default() };
        let own_board = first_board(&own).map_err(on_line)?;
        if given.board.is_some() && first_board(given)? != own_board {
            return Err(Refusal::mismatch("`start_board` is not the board on which the transcript begins.")
                .about("start_board"));
        }

        // The usual start needs no board in the log, and its transcript then stands alone.
        let othello_board = first_board(&Setup::default().with_variant(Variant::Othello))?;
        let black_begins = self.moves.first().is_some_and(|first| first.side == Some(Side::Black));
        let is_usual = own_board == othello_board && black_begins;
        Ok(Setup { board: own.board.filter(|_| !is_usual), ..given.clone() })
    }
}
