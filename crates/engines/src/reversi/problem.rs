//! The position that a game from a file gives the solver.

use outflank_rules::game::{Event, Refusal, Side};
use outflank_rules::reversi::bits::Discs;
use outflank_rules::reversi::board::Board;

/// A game's `board`, for the side to move. `turn` is that side, unless the game is over.
///
/// Where no move was played, it is for the side that the file names, even one that has to pass. Once moves
/// have ended the game, it is for Black.
pub fn discs(board: &str, turn: Option<Side>, events: &[Event]) -> Result<Discs, Refusal> {
    let has_moves = events.iter().any(|event| event.notation.is_some());
    let side = match events.first() {
        Some(start) if !has_moves => start.field("first")?,
        _ => turn,
    };

    let (board, _) = Board::read(board)?;
    Ok(board.seen_by(side.unwrap_or(Side::Black)))
}
