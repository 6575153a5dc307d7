//! A board with as much of its past as the draw rules need.

use super::board::{Action, Board};

/// The game is drawn after this many plies with no capture or man's move.
pub const QUIET_LIMIT: usize = 80;

/// The present board, and the earlier ones that could still recur.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct History {
    pub board: Board,
    /// The boards since the last capture or man's move, oldest first, less the present one.
    earlier: Vec<Board>,
}

impl History {
    #[inline]
    pub fn new(board: Board) -> History {
        History { board, earlier: Vec::new() }
    }

    #[inline]
    pub fn play(&mut self, action: Action) {
        if self.board.is_progress(action) {
            self.earlier.clear();
        } else {
            self.earlier.push(self.board);
        }
        self.board = self.board.after(action);
    }

    #[inline]
    pub fn after(&self, action: Action) -> History {
        let mut next = self.clone();
        next.play(action);
        next
    }

    /// The plies since the last capture or man's move.
    #[inline]
    pub fn quiet_plies(&self) -> usize {
        self.earlier.len()
    }

    /// The boards that could recur, oldest first and ending with the present one, each with the
    /// number of times that it had occurred by then with the same side to move.
    #[inline]
    pub fn occurrences(&self) -> impl Iterator<Item = (Board, usize)> {
        let boards = self.earlier.iter().chain([&self.board]).enumerate();
        boards.map(|(ply, &board)| (board, self.times_seen(ply, board)))
    }

    /// Whether some position would end the game if it came once more.
    #[inline]
    pub fn has_repeated(&self) -> bool {
        self.occurrences().any(|(_, times)| times > 1)
    }

    #[inline]
    fn times_seen(&self, ply: usize, board: Board) -> usize {
        let same_side_to_move = self.earlier[..ply].iter().skip(ply % 2).step_by(2);
        1 + same_side_to_move.filter(|&&other| other == board).count()
    }

    /// The draw rule that ends the game here. A side with no move has lost instead.
    #[inline]
    pub fn draw(&self) -> Option<&'static str> {
        if self.times_seen(self.quiet_plies(), self.board) >= 3 {
            Some("repetition")
        } else {
            (self.quiet_plies() >= QUIET_LIMIT && self.board.can_move()).then_some("no_progress")
        }
    }
}
