//! Othello as a GTP or NBoard controller plays it: a pass is a move, though it may be left out.

use outflank_rules::game::rules::Rules;
use outflank_rules::game::{Game, Refusal, Setup, Side};
use outflank_rules::reversi::{Move, Reversi, Variant};

/// A position, and the side that moves or passes next in it.
#[derive(Clone)]
pub(super) struct Turn {
    pub game: Reversi,
    pub side: Side,
}

/// The game that a controller has built up.
pub(super) struct ReversiSession {
    /// The position after each move and pass. It begins with the first position, so it is never empty.
    pub history: Vec<Turn>,
}

impl Default for ReversiSession {
    fn default() -> ReversiSession {
        let start = Reversi::start(&Setup::default().with_variant(Variant::Othello), &mut Vec::new());
        ReversiSession::starting_at(start.expect("the usual start is valid"), Side::Black)
    }
}

impl ReversiSession {
    pub(super) fn starting_at(game: Reversi, side: Side) -> ReversiSession {
        ReversiSession { history: vec![Turn { game, side }] }
    }

    pub(super) fn now(&self) -> &Turn {
        &self.history[self.history.len() - 1]
    }

    /// Makes a move or a pass. A side may pass only where it has no move.
    pub(super) fn make(&mut self, side: Side, chosen: Move) -> Result<(), Refusal> {
        let mut game = self.now().game;
        if chosen != Move::Pass || game.turn() == Some(side) {
            game.play(side, &chosen, &mut Vec::new())?;
        }
        self.history.push(Turn { game, side: !side });
        Ok(())
    }
}
