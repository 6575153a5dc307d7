//! From a game to PDN.

use super::variant::ENGLISH;
use crate::checkers::{Checkers, Move, Position};
use crate::game::header::Header;
use crate::game::{Game, Outcome, Record, Side, tag_pair};

const LINE_WIDTH: usize = 79;
pub(super) const UNFINISHED: &str = "*";

/// Writes the transcript, which is PDN without the players, the event or the date.
pub(in crate::checkers) fn write(record: &Record<Checkers>) -> String {
    write_with(record, &Header::default(), record.outcome().map_or(UNFINISHED, result))
}

/// Reads the winner from a result. Returns `Some(None)` for a draw, and `None` for a result that cannot be
/// read.
pub(super) fn recorded_winner(recorded: &str) -> Option<Option<Side>> {
    match recorded {
        "1-0" | "2-0" => Some(Some(Side::Black)),
        "0-1" | "0-2" => Some(Some(Side::White)),
        "1/2-1/2" | "½-½" | "1-1" => Some(None),
        _ => None,
    }
}

pub(super) fn result(outcome: &Outcome) -> &'static str {
    match outcome.winner {
        Some(Side::Black) => "1-0",
        Some(Side::White) => "0-1",
        None if outcome.reason == "abandoned" => UNFINISHED,
        None => "1/2-1/2",
    }
}

pub(super) fn write_with(record: &Record<Checkers>, header: &Header, result: &str) -> String {
    let mut text = tag_pair::write_header(header);
    text += &tag_pair::write("GameType", ENGLISH);
    text += &tag_pair::write("Result", result);
    let first = record.first_position();
    if first.position() != Position::START {
        text += &tag_pair::write("SetUp", "1");
        text += &tag_pair::write("FEN", &first.board());
    }

    let moves = record.plies().iter().filter(|ply| ply.played != Move::DRAW);
    let words = moves.enumerate().map(|(index, ply)| match ply.side {
        Side::Black => format!("{}. {}", index.div_ceil(2) + 1, ply.played),
        Side::White if index == 0 => format!("1... {}", ply.played),
        Side::White => ply.played.to_string(),
    });
    // Another way of writing a result is safe only inside a tag.
    let last_word = if recorded_winner(result).is_some() { result } else { UNFINISHED };

    let mut column = LINE_WIDTH;
    for word in words.chain([last_word.to_owned()]) {
        let fits = column + 1 + word.len() <= LINE_WIDTH;
        column = if fits { column + 1 + word.len() } else { word.len() };
        text.push(if fits { ' ' } else { '\n' });
        text += &word;
    }
    text + "\n"
}
