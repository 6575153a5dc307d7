//! Reading a move: `11-15`, `23x14x7`, `f6-e5`, `f6e5`.

use super::moves::MAX_PATH;
use super::{Move, Piece, Position, Square, illegal};
use crate::game::text::{quote, tidy};
use crate::game::{Cause, Refusal, Side};

/// Any of these may stand between the squares of any move. The last two are Cyrillic.
pub(super) const SEPARATORS: [char; 12] = ['-', 'x', 'X', ':', '–', '—', '‐', '‑', '−', '×', 'х', 'Х'];

/// A move's squares as someone wrote them: at least two, and maybe not all.
pub(super) struct WrittenMove<'a> {
    text: &'a str,
    squares: Vec<Square>,
}

impl<'a> WrittenMove<'a> {
    pub(super) fn read(text: &'a str) -> Result<WrittenMove<'a>, Refusal> {
        let read_all = |read: fn(&str) -> Option<Square>| -> Option<Vec<Square>> {
            text.split(SEPARATORS).map(|name| read(tidy(name))).collect()
        };
        let read_run_together = || {
            let names = text.as_bytes().chunks(2).take(MAX_PATH + 1);
            names.map(|name| Square::from_algebraic(str::from_utf8(name).ok()?)).collect()
        };

        match read_all(Square::from_number)
            .or_else(|| read_all(Square::from_algebraic))
            .or_else(read_run_together)
        {
            Some(squares) if (2..=MAX_PATH).contains(&squares.len()) => Ok(WrittenMove { text, squares }),
            _ => Err(Refusal::not_a_move(format!(
                "{} is not a move: write squares from 1 to 32, as in `11-15` or `23x14x7`.",
                quote(text)
            ))),
        }
    }

    /// Returns this move as it is written on a board that is turned half round.
    pub(super) fn turned(self) -> WrittenMove<'a> {
        WrittenMove { squares: self.squares.into_iter().map(Square::turned).collect(), ..self }
    }

    pub(super) fn is_algebraic(&self) -> bool {
        self.text.starts_with(|first: char| first.is_ascii_alphabetic())
    }

    /// Adds `next`, if the two are hops of one legal jump. Some servers write each hop as a move.
    pub(super) fn join(&mut self, next: &WrittenMove, position: &Position) -> bool {
        if self.squares.last() != next.squares.first() {
            return false;
        }

        let joined = [&self.squares[..], &next.squares[1..]].concat();
        let is_one_jump = position.legal().iter().any(|whole| whole.path().starts_with(&joined));
        if is_one_jump {
            self.squares = joined;
        }
        is_one_jump
    }

    pub(super) fn ends(&self) -> (Square, Square) {
        (self.squares[0], self.squares[self.squares.len() - 1])
    }

    /// Whether each square is so many steps from the one before.
    pub(super) fn has_hops_of(&self, steps: u8) -> bool {
        self.squares.windows(2).all(|hop| hop[0].is_steps_from(hop[1], steps))
    }

    /// Whether this is `whole`, perhaps with some landings on the way left out.
    fn abbreviates(&self, whole: &Move) -> bool {
        let [from, on_the_way @ .., to] = whole.path() else { return false };
        let mut landings = on_the_way.iter();
        let named = &self.squares[1..self.squares.len() - 1];
        self.ends() == (*from, *to) && named.iter().all(|square| landings.any(|landing| landing == square))
    }

    /// The one legal move that this stands for.
    pub(super) fn resolve(&self, position: &Position) -> Result<Move, Refusal> {
        let legal = position.legal();
        if let Some(exact) = legal.iter().find(|whole| whole.path() == self.squares) {
            return Ok(*exact);
        }

        let readings: Vec<&Move> = legal.iter().filter(|whole| self.abbreviates(whole)).collect();
        match readings[..] {
            [] => Err(self.refusal_in(position, &legal)),
            [only] => Ok(*only),
            _ => {
                let readings: Vec<String> = readings.iter().map(ToString::to_string).collect();
                let cause =
                    format!("{} could be {}: write the whole path.", quote(self.text), readings.join(" or "));
                Err(Refusal::new(Cause::Ambiguous, cause).with_legal(|| readings))
            }
        }
    }

    /// Why no legal move fits: the first cause that applies.
    fn refusal_in(&self, position: &Position, legal: &[Move]) -> Refusal {
        let refuse = |cause, why: String| Refusal::new(cause, format!("{} {why}.", quote(self.text)));
        let (from, to) = self.ends();
        let mover = position.turn();

        if self.squares == [from, from] {
            return refuse(Cause::NotAMove, "is not a move: it goes nowhere".into());
        }
        if self.squares.len() > 2 && !self.has_hops_of(2) {
            return refuse(Cause::NotAMove, "is not a move: only jumps can follow one another".into());
        }

        let Some(piece) = position.piece_at(from).filter(|piece| piece.side() == mover) else {
            return refuse(
                illegal::NOT_YOUR_PIECE,
                format!("cannot be played: {mover} has no piece on {from}"),
            );
        };
        if to != from && position.piece_at(to).is_some() {
            return refuse(illegal::OCCUPIED, format!("cannot be played: square {to} is occupied"));
        }

        let goes_back = match piece {
            Piece::Man(Side::Black) => to.row() < from.row(),
            Piece::Man(Side::White) => to.row() > from.row(),
            Piece::King(_) => false,
        };
        if goes_back {
            return refuse(
                illegal::WRONG_DIRECTION,
                format!("goes backwards, and the piece on {from} is not a king"),
            );
        }

        if let Some(whole) = legal.iter().find(|whole| whole.path().starts_with(&self.squares)) {
            return refuse(Cause::NotLegal, format!("stops short: the jump must be finished, as in {whole}"));
        }
        match legal.iter().find(|open| open.is_jump()) {
            Some(jump) => refuse(
                illegal::MUST_CAPTURE,
                format!("cannot be played: {mover} must make a jump, such as {jump}"),
            ),
            None => {
                refuse(Cause::NotLegal, format!("is not a step or a jump that the piece on {from} can make"))
            }
        }
    }
}
