//! Othello as a GTP or NBoard controller plays it: a pass is a move, though it may be left out.

use super::{Move, Reversi, Variant};
use crate::game::gtp_engine::{Arguments, Response, Table, succeed_if, syntax_error};
use crate::game::rules::Rules;
use crate::game::{Game, Refusal, Setup, Side};

/// A position, and the side that moves or passes next in it.
#[derive(Clone)]
pub(super) struct Stand {
    pub game: Reversi,
    pub side: Side,
}

/// It always has the first position.
pub(super) struct ReversiTable {
    history: Vec<Stand>,
}

impl Default for ReversiTable {
    fn default() -> ReversiTable {
        let start = Reversi::start(&Setup::default().with_variant(Variant::Othello), &mut Vec::new());
        ReversiTable::starting_at(start.expect("the usual start is valid"), Side::Black)
    }
}

impl ReversiTable {
    pub(super) fn starting_at(game: Reversi, side: Side) -> ReversiTable {
        ReversiTable { history: vec![Stand { game, side }] }
    }

    /// The position after each move and pass, from the first.
    pub(super) fn history(&self) -> &[Stand] {
        &self.history
    }

    pub(super) fn now(&self) -> &Stand {
        &self.history[self.history.len() - 1]
    }

    /// A side may pass only where it has no move.
    pub(super) fn make(&mut self, side: Side, chosen: Move) -> Result<(), Refusal> {
        let mut game = self.now().game;
        if chosen != Move::Pass || game.turn() == Some(side) {
            game.turn().ok_or_else(Refusal::game_over)?;
            game.play(side, &chosen, &mut Vec::new())?;
        }
        self.history.push(Stand { game, side: !side });
        Ok(())
    }
}

impl Table for ReversiTable {
    type Game = Reversi;

    const OWN_COMMANDS: &[&str] = &["grhino-setup_board"];

    fn set_size(&mut self, size: u8) -> bool {
        if size == 8 {
            self.clear();
        }
        size == 8
    }

    fn clear(&mut self) {
        *self = ReversiTable::default();
    }

    /// Controllers made for Go send one whatever the game, so it is ignored.
    fn set_komi(&mut self, _komi: f64) -> bool {
        true
    }

    fn play(&mut self, side: Side, vertex: &str) -> Response {
        let chosen = vertex.parse().map_err(|_| syntax_error())?;
        succeed_if(self.make(side, chosen).is_ok(), "illegal move")
    }

    fn undo(&mut self) -> bool {
        self.history.len() > 1 && self.history.pop().is_some()
    }

    fn game(&self) -> &Reversi {
        &self.now().game
    }

    fn position_for(&self, side: Side) -> Option<Reversi> {
        Some(*self.game()).filter(|game| game.turn() == Some(side))
    }

    fn final_lead(&self) -> Result<f64, String> {
        let score = self.game().outcome().and_then(|outcome| outcome.score).ok_or("cannot score")?;
        Ok(score.black - score.white)
    }

    fn run(
        &mut self,
        _setup_board: &str,
        arguments: &Arguments,
        _choose: &mut dyn FnMut(&Reversi) -> String,
    ) -> Response {
        let side = arguments.get(1)?;
        let start = Reversi::start(&Setup::from_board(arguments.get::<String>(0)?, side), &mut Vec::new());
        *self = ReversiTable::starting_at(start.map_err(|_| syntax_error())?, side);
        Ok(String::new())
    }
}
