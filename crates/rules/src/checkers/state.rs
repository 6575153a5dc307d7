//! A game in progress, and how one begins.

use super::Position;
use super::history::History;
use crate::game::rules::check_turn;
use crate::game::{Event, Refusal, Setup, Side};

/// A game of English draughts: the position, and as much of its past as the draw rules need.
#[derive(Clone, Debug, PartialEq)]
pub struct Checkers {
    #[doc(hidden)]
    pub history: History,
    #[doc(hidden)]
    pub mover: Side,
    /// Present where repetition and lack of progress do not end the game: the past that `history` then
    /// forgets, by which a referee rules a draw.
    pub(super) unenforced_history: Option<History>,
    pub(super) agreed_drawn: bool,
}

impl Checkers {
    /// The pieces and the side to move.
    pub fn position(&self) -> Position {
        Position { board: self.history.board, turn: self.mover }
    }

    /// The plies that count towards the `no_progress` draw, which comes at 80. It stays at 0 in a
    /// recorded game that has no automatic draws.
    pub fn quiet_plies(&self) -> usize {
        self.history.quiet_plies()
    }

    pub(super) fn begin(position: Position, auto_draws: bool, log: &mut Vec<Event>) -> Checkers {
        let start = Event::system("start").with("board", position.to_string());
        log.push(if auto_draws { start } else { start.with("auto_draws", false) });
        Checkers {
            history: History::new(position.board),
            mover: position.turn,
            unenforced_history: (!auto_draws).then(|| History::new(position.board)),
            agreed_drawn: false,
        }
    }
}

/// The position at which a setup begins.
pub(super) fn first_position(setup: &Setup) -> Result<Position, Refusal> {
    let Some(fen) = &setup.board else {
        return Ok(Position { turn: setup.turn.unwrap_or(Side::Black), ..Position::START });
    };
    let position = Position::from_fen(fen)?;
    check_turn(setup.turn.unwrap_or(position.turn), position.turn)?;
    Ok(position)
}
