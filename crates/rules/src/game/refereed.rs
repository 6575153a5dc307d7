//! What a referee needs to know of a position, beyond its legal moves.

use super::{BySide, Game, Refusal, Setup, Side};

/// A game that a referee can run.
pub trait Refereed: Game {
    /// Returns the move or ruling that a referee makes without asking the player, because there is no choice
    /// or because the game has to end.
    fn automatic_move(&self) -> Option<Self::Move> {
        None
    }

    /// Estimates, on the high side, how many more moves the side to move will make. Clocks and memory are
    /// budgeted by this number.
    fn moves_left(&self) -> u32 {
        40
    }

    /// Finds the move of `legal` that each text names, or `None` where a text names no legal move.
    fn find_among(&self, legal: &[Self::Move], texts: &[&str]) -> Vec<Option<Self::Move>> {
        let find = |text: &&str| self.read_move(text).ok().filter(|named| legal.contains(named));
        texts.iter().map(find).collect()
    }

    /// Returns the pass to report where a request asks a side to move on a board on which that side has no
    /// move. The position is already past the pass, so it is answered but never played.
    fn forced_pass(&self, _asked: Side) -> Option<Self::Move> {
        None
    }

    /// Reads the position on `board` with `asked` to move, for a caller that needs no record of the game.
    fn from_board(board: &str, asked: Side) -> Result<Self, Refusal> {
        Self::start(&Setup::from_board(board, asked), &mut Vec::new())
    }

    /// The score that the players are being asked to agree on, if they are.
    fn proposed_score(&self) -> Option<BySide<f64>> {
        None
    }

    /// Returns any further counts that a state shows, such as kings, each with its name.
    fn extra_counts(&self) -> Vec<(&'static str, BySide<u32>)> {
        Vec::new()
    }
}
