//! The two ways to begin a game.

use std::fmt;
use std::str::FromStr;

use super::board::Board;
use crate::game::text::{quote, tidy};
use crate::game::{Refusal, Side};

/// How the centre is filled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Variant {
    /// The board starts empty, and the players place the four centre discs.
    #[default]
    Historic,
    /// The board starts with Black on e4 and d5, and White on d4 and e5.
    Othello,
}

impl Variant {
    /// The variant of a game that begins on `board` and names none.
    pub(super) fn shown_by(board: Board) -> Variant {
        let is_centre_full = board.seen_by(Side::Black).free_centre() == 0;
        if is_centre_full { Variant::Othello } else { Variant::Historic }
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Variant::Historic { "historic" } else { "othello" })
    }
}

impl FromStr for Variant {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Variant, Refusal> {
        match tidy(text).to_ascii_lowercase().as_str() {
            "historic" => Ok(Variant::Historic),
            "othello" => Ok(Variant::Othello),
            _ => Err(Refusal::bad_request(format!("`variant` is {}, not historic or othello.", quote(text)))
                .about("variant")),
        }
    }
}
