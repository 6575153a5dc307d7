//! What a referee needs to know of a position, beyond its legal moves.

use super::{BySide, Game, Refusal, Setup, Side};

/// A game that a referee can run.
pub trait Refereed: Game {
    /// A move or a ruling that a referee makes without asking: there is no choice, or the game has to end.
    fn automatic_move(&self) -> Option<Self::Move> {
        None
    }

    /// About how many more moves the side to move will make, on the high side. Clocks and memory are
    /// budgeted by it.
    fn moves_left(&self) -> u32 {
        40
    }

    /// For each text, the move of `legal` that it names.
    fn find_among(&self, legal: &[Self::Move], texts: &[&str]) -> Vec<Option<Self::Move>> {
        let find = |text: &&str| self.read_move(text).ok().filter(|named| legal.contains(named));
        texts.iter().map(find).collect()
    }

    /// The move to report for `asked`, where the rules took its turn away on the board that a request gave.
    /// The position is already past it, so it is answered but never played.
    fn forced_pass(&self, _asked: Side) -> Option<Self::Move> {
        None
    }

    /// The position on `board` with `asked` to move, where no record of the game is needed.
    fn from_board(board: &str, asked: Side) -> Result<Self, Refusal> {
        Self::start(&Setup::from_board(board, asked), &mut Vec::new())
    }

    /// The score that the players are being asked to agree on, if they are.
    fn proposed_score(&self) -> Option<BySide<f64>> {
        None
    }

    /// Further named counts for a state, such as kings.
    fn extra_counts(&self) -> Vec<(&'static str, BySide<u32>)> {
        Vec::new()
    }
}
