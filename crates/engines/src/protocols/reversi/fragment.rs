//! The Friday Fragment protocol's boards: a move is the board with one disc added.

use outflank_rules::game::Side;
use outflank_rules::reversi::board::Board;
use outflank_rules::reversi::square::{Square, Squares};

use crate::protocols::fragment::{BadFragment, FragmentCodec};

pub(crate) struct Fragment;

fn list(set: u64) -> String {
    if set == 0 {
        "nothing".to_owned()
    } else {
        Squares(set).map(|square| square.to_string()).collect::<Vec<_>>().join(" ")
    }
}

/// Reads a text that has exactly the protocol's form. The error names the cause.
fn read_board(text: &str) -> Result<Board, String> {
    Board::read_canonical(text).ok_or_else(|| {
        let stray = (1..).zip(text.chars()).find(|(_, character)| !matches!(character, 'X' | 'O' | '.'));
        match stray {
            Some((number, '…')) => format!("character {number} is an ellipsis (U+2026), not three dots"),
            Some((number, character)) => {
                format!("character {number} is '{}', not X, O or a dot", character.escape_default())
            }
            None => format!("it has {} characters, not 64", text.len()),
        }
    })
}

impl FragmentCodec for Fragment {
    fn piece(&self, side: Side) -> &'static str {
        match side {
            Side::Black => "X",
            Side::White => "O",
        }
    }

    /// The protocol answers a bad board with 64 `X`, and a bad piece with 64 dots.
    fn read_request<'a>(
        &self,
        board: Option<&'a str>,
        piece: Option<&str>,
    ) -> Result<(&'a str, Side), BadFragment> {
        let bad_board = |cause: &str| BadFragment { board: "X".repeat(64), cause: cause.to_owned() };
        let bad_piece = |cause: &str| BadFragment { board: ".".repeat(64), cause: cause.to_owned() };

        let board = board.ok_or_else(|| bad_board("board is missing"))?;
        read_board(board).map_err(|cause| bad_board(&format!("board is not valid: {cause}")))?;

        let piece = piece.ok_or_else(|| bad_piece("piece is missing"))?;
        let side = Side::BOTH.into_iter().find(|&side| self.piece(side) == piece);
        Ok((board, side.ok_or_else(|| bad_piece("piece is not X or O"))?))
    }

    fn write_reply(&self, board: &str, side: Side, chosen: &str) -> String {
        let mut reply = board.to_owned();
        if let Ok(square) = chosen.parse::<Square>() {
            reply.replace_range(square.index()..=square.index(), self.piece(side));
        }
        reply
    }

    fn read_reply(&self, board: &str, side: Side, reply: &str) -> Result<String, String> {
        let before = read_board(board)?.seen_by(side);
        let after = read_board(reply).map_err(|cause| format!("it is not a board: {cause}"))?.seen_by(side);

        let added = before.empty() & !after.empty();
        let removed = after.empty() & !before.empty();
        if after == before {
            return Ok("pass".to_owned());
        } else if added.count_ones() > 1 {
            return Err(format!("it adds {} discs, not one: {}", added.count_ones(), list(added)));
        } else if removed != 0 {
            return Err(format!("it takes discs off {}", list(removed)));
        } else if added == 0 {
            return Err("it flips discs but adds none".to_owned());
        }

        let square = Square::first_of(added);
        if added & after.own == 0 {
            return Err(format!("the new disc on {square} is {}, but the bot plays {side}", !side));
        }

        let flipped = before.other ^ after.other;
        let due = before.flipped_by(square);
        if flipped != 0 && flipped != due {
            return Err(format!("it flips {}, but {square} flips {}", list(flipped), list(due)));
        }
        Ok(square.to_string())
    }
}
