//! Reversi's events. Their payloads number squares as Game::Reversi does: a8 is 0, and h1 is 63.

use super::board::Board;
use super::square::{Square, Squares};
use super::{Move, Variant};
use crate::game::{BySide, Event, Refusal, Setup, Side};

/// Flipping the three bits of the row turns the board upside down.
fn number(square: Square) -> i32 {
    square.index() as i32 ^ 56
}

pub(super) fn start(variant: Variant, first: Side, board: Option<Board>) -> Event {
    let event = Event::system("start").with("variant", variant.to_string()).with("first", first.letter());
    match board {
        Some(board) => event.with("board", board.upside_down().spelled(BySide { black: b'b', white: b'w' })),
        None => event,
    }
}

pub(super) fn read_start(event: &Event) -> Result<Setup, Refusal> {
    let turn = event.field("first")?.or(Some(Side::Black));
    let mut setup = Setup { board: event.field("board")?, turn, ..Setup::default() };
    setup.settings.variant = event.field("variant")?;
    Ok(setup)
}

/// A `place` in the opening, where nothing flips, and a `play` after it.
pub(super) fn placement(side: Side, square: Square, flips: u64) -> Event {
    if flips == 0 {
        return Event::player(side, "place", square).with("square", number(square));
    }

    // By direction, and the nearest first.
    let origin = number(square);
    let mut flipped: Vec<i32> = Squares(flips).map(number).collect();
    let direction = |to: i32| 8 * (to / 8 - origin / 8).signum() + (to % 8 - origin % 8).signum();
    flipped.sort_by_key(|&to| (direction(to), to.abs_diff(origin)));
    Event::player(side, "play", square).with("square", origin).with("flips", flipped).changing(Squares(flips))
}

pub(super) fn pass(side: Side) -> Event {
    Event::system("pass").with("colour", side.letter())
}

pub(super) fn read_move(event: &Event) -> Result<Option<Move>, Refusal> {
    if event.actor.side().is_none() || !matches!(event.kind.as_str(), "place" | "play") {
        return Ok(None);
    }
    if let Some(text) = &event.notation {
        return text.parse().map(Some);
    }

    let number: i64 = event.required("square")?;
    let square = usize::try_from(number ^ 56).ok().and_then(Square::from_index);
    let square =
        square.ok_or_else(|| Refusal::not_a_move(format!("Square {number} is not from 0 to 63.")))?;
    Ok(Some(Move::Place(square)))
}
