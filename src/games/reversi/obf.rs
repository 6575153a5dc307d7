//! OBF files: a position on each line, as `BOARD SIDE;` and then anything.

use super::bits::Discs;
use super::board::Board;
use crate::game::Refusal;
use crate::game::text::tidy;

/// Each position for its side to move, with its line. Lines that begin with `%` or `#` are comments.
pub(crate) fn positions(text: &str) -> impl Iterator<Item = (usize, Result<Discs, Refusal>)> {
    let lines = (1..)
        .zip(text.lines().map(tidy))
        .filter(|(_, line)| !line.is_empty() && !line.starts_with(['%', '#']));
    lines.map(|(number, line)| {
        let position =
            Board::read(line.split(['%', '#']).next().unwrap_or(line)).and_then(|(board, turn)| {
                let turn = turn
                    .ok_or_else(|| Refusal::bad_board("The side to move, X or O, must follow the board."))?;
                Ok(board.seen_by(turn))
            });
        (number, position.map_err(|refusal| refusal.within(format!("Line {number}"))))
    })
}
