//! The Friday Fragment protocol's boards: a move is the board with one disc added.

use super::board::Board;
use super::square::{Square, Squares};
use crate::game::Side;
use crate::game::hosted::FragmentCodec;

pub(super) struct Fragment;

fn list(set: u64) -> String {
    if set == 0 {
        "nothing".to_owned()
    } else {
        Squares(set).map(|square| square.to_string()).collect::<Vec<_>>().join(" ")
    }
}

impl FragmentCodec for Fragment {
    fn check_board(&self, board: &str) -> Result<(), String> {
        match board.chars().enumerate().find(|(_, letter)| !matches!(letter, 'X' | 'O' | '.')) {
            Some((index, '…')) => {
                Err(format!("character {} is an ellipsis (U+2026), not three dots", index + 1))
            }
            Some((index, letter)) => {
                Err(format!("character {} is '{}', not X, O or a dot", index + 1, letter.escape_default()))
            }
            None if board.len() != 64 => Err(format!("it has {} characters, not 64", board.len())),
            None => Ok(()),
        }
    }

    fn write_reply(&self, board: &str, side: Side, chosen: &str) -> String {
        let mut reply = board.to_owned();
        if let Ok(square) = chosen.parse::<Square>() {
            reply.replace_range(square.index()..=square.index(), if side == Side::Black { "X" } else { "O" });
        }
        reply
    }

    fn read_reply(&self, board: &str, side: Side, reply: &str) -> Result<String, String> {
        self.check_board(reply).map_err(|cause| format!("it is not a board: {cause}"))?;
        let seen =
            |text| Board::read(text).map(|(board, _)| board.seen_by(side)).map_err(|refusal| refusal.detail);
        let (before, after) = (seen(board)?, seen(reply)?);
        let (added, removed) = (before.empty() & !after.empty(), after.empty() & !before.empty());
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
        let (flipped, due) = (before.other ^ after.other, before.flipped_by(square));
        if flipped != 0 && flipped != due {
            return Err(format!("it flips {}, but {square} flips {}", list(flipped), list(due)));
        }
        Ok(square.to_string())
    }
}
