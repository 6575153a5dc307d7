//! Board text: `B:W21,22:BK7`.

use std::fmt;
use std::ops::RangeInclusive;

use super::{Piece, Position, Square};
use crate::game::text::{is_blank, quote, tidy};
use crate::game::{Refusal, Side};

const FULL_SIDE: u32 = 12;

impl Position {
    /// Reads a FEN. The lists may come in either order, be empty, and hold ranges such as `1-12`. A
    /// man on the crowning row stays a man. Squares may be algebraic, and the FEN may still be in its tag.
    pub fn from_fen(text: &str) -> Result<Position, Refusal> {
        let bare = without_tag(text).trim_matches(|character| is_blank(character) || character == '"');
        let mut fields: Vec<&str> = bare.strip_suffix('.').unwrap_or(bare).splitn(6, ':').map(tidy).collect();
        while fields.last().is_some_and(|field| is_counter(field)) {
            fields.pop();
        }

        let [turn, first, second] = fields[..] else {
            return Err(Refusal::bad_board(format!(
                "{} is not a FEN, which is the side to move and two lists, as in `B:W21,22:BK7`.",
                quote(text)
            )));
        };
        let Some((turn, "")) = leading_side(turn) else {
            return Err(Refusal::bad_board(format!("A FEN begins with B or W, not {}.", quote(turn))));
        };

        let mut position = Position::empty(turn);
        let mut previous_side = None;
        for list in [first, second].into_iter().filter(|list| !list.is_empty()) {
            let side = position.put_list(list)?;
            if previous_side.replace(side) == Some(side) {
                return Err(Refusal::bad_board(format!("The FEN has two lists for {side}.")));
            }
        }
        Ok(position)
    }

    /// Reads a FEN as [`Position::from_fen`] does, but refuses more than twelve pieces a side.
    pub fn from_fen_strict(text: &str) -> Result<Position, Refusal> {
        let position = Position::from_fen(text)?;
        for side in Side::BOTH {
            let count = position.men(side) + position.kings(side);
            if count > FULL_SIDE {
                let cause =
                    format!("The FEN gives {side} {count} pieces, but a side has {FULL_SIDE} at most.");
                return Err(Refusal::bad_board(cause));
            }
        }
        Ok(position)
    }

    /// Adds one side's pieces, and returns that side.
    fn put_list(&mut self, list: &str) -> Result<Side, Refusal> {
        let (side, entries) = leading_side(list).ok_or_else(|| {
            Refusal::bad_board(format!("The FEN's list {} does not begin with B or W.", quote(list)))
        })?;

        for entry in entries.split(',').map(tidy).filter(|entry| !entry.is_empty()) {
            let (piece, squares) = match entry.strip_prefix(['K', 'k']) {
                Some(squares) => (Piece::King(side), squares),
                None => (Piece::Man(side), entry),
            };
            let range = read_range(squares).ok_or_else(|| {
                let cause = format!(
                    "{} in {side}'s list is not a square from 1 to 32, or a range of them.",
                    quote(entry)
                );
                Refusal::bad_board(cause)
            })?;

            for square in Square::all().filter(|square| range.contains(square)) {
                if self.piece_at(square).is_some() {
                    return Err(Refusal::bad_board(format!("The FEN lists square {square} twice.")));
                }
                self.put(square, piece);
            }
        }
        Ok(side)
    }
}

/// The value of `[FEN "…"]`, or else the text itself.
fn without_tag(text: &str) -> &str {
    let inside = tidy(text).strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    let name_and_value = inside.and_then(|inside| tidy(inside).split_at_checked(3));
    name_and_value.filter(|(name, _)| name.eq_ignore_ascii_case("fen")).map_or(text, |(_, value)| value)
}

/// Some servers add the quiet plies and the move's number, as in `:H0:F1`. A position has neither.
fn is_counter(field: &str) -> bool {
    field.strip_prefix(['H', 'h', 'F', 'f']).is_some_and(|count| count.parse::<u32>().is_ok())
}

fn leading_side(field: &str) -> Option<(Side, &str)> {
    let black = field.strip_prefix(['B', 'b']).map(|rest| (Side::Black, rest));
    black.or_else(|| field.strip_prefix(['W', 'w']).map(|rest| (Side::White, rest)))
}

fn read_range(text: &str) -> Option<RangeInclusive<Square>> {
    let Some((first, last)) = text.split_once('-') else {
        return Square::read(tidy(text)).map(|square| square..=square);
    };
    let range = Square::from_number(tidy(first))?..=Square::from_number(tidy(last))?;
    (!range.is_empty()).then_some(range)
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = |side| if side == Side::Black { 'B' } else { 'W' };
        write!(f, "{}", letter(self.turn))?;
        for side in [Side::White, Side::Black] {
            write!(f, ":{}", letter(side))?;
            for (index, (square, piece)) in self.pieces(side).enumerate() {
                let comma = if index > 0 { "," } else { "" };
                let crown = if piece.is_king() { "K" } else { "" };
                write!(f, "{comma}{crown}{square}")?;
            }
        }
        Ok(())
    }
}
