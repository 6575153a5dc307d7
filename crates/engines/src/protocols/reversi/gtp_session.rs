//! Othello in GTP, with the extensions by which GRhino, Quarry and GoGui tell it from Go.

use outflank_rules::game::rules::Rules;
use outflank_rules::game::{Game, Setup, Side};
use outflank_rules::reversi::Reversi;

use super::session::{ReversiSession, Turn};
use crate::protocols::gtp::engine::{
    Arguments, GtpSession, Response, succeed_if, syntax_error, write_score, write_vertex,
};

impl GtpSession for ReversiSession {
    type Game = Reversi;

    const OWN_COMMANDS: &[&str] = &[
        "grhino-setup_board",
        "list_games",
        "set_game",
        "gogui-rules_game_id",
        "gogui-rules_board_size",
        "gogui-rules_board",
        "gogui-rules_side_to_move",
        "gogui-rules_legal_moves",
        "gogui-rules_final_result",
    ];

    fn set_size(&mut self, size: u8) -> bool {
        if size == 8 {
            self.clear();
        }
        size == 8
    }

    fn clear(&mut self) {
        *self = ReversiSession::default();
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

    fn run(&mut self, command: &str, arguments: &Arguments) -> Response {
        match command {
            "grhino-setup_board" => {
                let side = arguments.get(1)?;
                let start =
                    Reversi::start(&Setup::from_board(arguments.get::<String>(0)?, side), &mut Vec::new());
                *self = ReversiSession::starting_at(start.map_err(|_| syntax_error())?, side);
                Ok(String::new())
            }
            "list_games" | "gogui-rules_game_id" => Ok("Othello".to_owned()),
            "set_game" => {
                let name = arguments.get::<String>(0)?.to_lowercase();
                succeed_if(matches!(name.as_str(), "othello" | "reversi"), "unsupported game")
            }
            "gogui-rules_board_size" => Ok("8".to_owned()),
            "gogui-rules_board" => Ok(rows_from_the_eighth(self.game())),
            "gogui-rules_side_to_move" => Ok(self.now().side.to_string()),
            "gogui-rules_legal_moves" => Ok(legal_moves(self.now())),
            "gogui-rules_final_result" => {
                Ok(self.final_lead().map_or_else(|_| "The game is not over.".to_owned(), write_score))
            }
            _ => Err("unknown command".to_owned()),
        }
    }
}

/// GoGui numbers the rows from the bottom, as in Go.
fn rows_from_the_eighth(game: &Reversi) -> String {
    let board = game.board();
    let rows: Vec<&str> = (0..8).rev().map(|row| &board[8 * row..8 * (row + 1)]).collect();
    rows.join("\n")
}

/// Lists the legal moves for GoGui. There are none once the game is over.
fn legal_moves(Turn { game, side }: &Turn) -> String {
    if game.turn() == Some(!*side) {
        return "pass".to_owned();
    }
    game.legal().iter().map(write_vertex).collect::<Vec<_>>().join(" ")
}
