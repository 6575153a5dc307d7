//! OBF files: a position on each line, as `BOARD SIDE;` and then anything.

use super::bits::Discs;
use super::board::Board;
use crate::game::Refusal;
use crate::game::text::tidy;

const COMMENT: [char; 2] = ['%', '#'];

/// Each position for its side to move, with its line. Lines that begin with `%` or `#` are comments.
pub(crate) fn positions(text: &str) -> impl Iterator<Item = (usize, Result<Discs, Refusal>)> {
    let numbered = (1..).zip(text.lines().map(tidy));
    let lines = numbered.filter(|(_, line)| !line.is_empty() && !line.starts_with(COMMENT));
    lines.map(|(number, line)| {
        (number, position(line).map_err(|refusal| refusal.within(format!("Line {number}"))))
    })
}

fn position(line: &str) -> Result<Discs, Refusal> {
    let before_comment = line.split(COMMENT).next().unwrap_or(line);
    let (board, turn) = Board::read(before_comment)?;
    let turn = turn.ok_or_else(|| Refusal::bad_board("The side to move, X or O, must follow the board."))?;
    Ok(board.seen_by(turn))
}
