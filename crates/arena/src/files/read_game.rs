//! One game of a file, whatever the file's layout.

use std::cmp::Reverse;

use outflank_engines::catalog::games;
use outflank_engines::erased::{BoxedRecord, GameType};
use outflank_rules::game::files::{Fit, GameFile};
use outflank_rules::game::header::Header;
use outflank_rules::game::{Refusal, Setup};

use crate::wire::referee::Fault;

/// One game of a file. A bad one does not hide those after it.
pub struct ReadGame {
    pub game_type: GameType,
    /// The line on which it begins, from 1; `None` in a binary file.
    pub line: Option<usize>,
    /// What the file says about it, which is known even where its moves are refused.
    pub header: Header,
    pub record: Result<BoxedRecord, Refusal>,
    /// Present where a bot's failure ended a refereed game.
    pub fault: Option<Box<Fault>>,
}

impl ReadGame {
    pub(super) fn on_line(
        game_type: GameType,
        line: usize,
        record: Result<BoxedRecord, Refusal>,
    ) -> ReadGame {
        let header = record.as_ref().map(|record| record.header().clone()).unwrap_or_default();
        ReadGame { game_type, line: Some(line), header, record, fault: None }
    }

    /// Adds what the file says about the game outside its own text.
    pub(super) fn with_header(mut self, header: &Header) -> ReadGame {
        self.header.update_from_file(header);
        if let Ok(record) = &mut self.record {
            record.header_mut().update_from_file(header);
        }
        self
    }

    /// Renumbers its lines, for a text that comes after so many `lines` of its file.
    pub(super) fn moved_down(self, lines: usize) -> ReadGame {
        let move_down = |refusal: Refusal| match refusal.line() {
            Some(_) => refusal.in_file_from_line(1 + lines),
            None => refusal,
        };
        ReadGame { line: self.line.map(|line| line + lines), record: self.record.map_err(move_down), ..self }
    }

    /// Names the file's game with this `number` for a message, as in `Game 3 (line 12)`.
    pub fn place(&self, number: usize) -> String {
        match self.line {
            Some(line) => format!("Game {number} (line {line})"),
            None => format!("Game {number}"),
        }
    }
}

/// Reads a game whose text begins on this `line` of its file.
pub(super) fn read_line(game_type: GameType, text: &str, line: usize, setup: &Setup) -> ReadGame {
    let record =
        game_type.rules.read_transcript(text, setup).map_err(|refusal| refusal.in_file_from_line(line));
    ReadGame::on_line(game_type, line, record)
}

/// Returns the type of game that fits the file best. A tie goes to the earlier in the catalog.
pub(super) fn recognise(file: &GameFile) -> Option<GameType> {
    let fits = games().iter().map(|&game_type| (game_type, game_type.rules.recognise(file)));
    let (best, fit) = fits.min_by_key(|&(_, fit)| Reverse(fit))?;
    (fit > Fit::No).then_some(best)
}
