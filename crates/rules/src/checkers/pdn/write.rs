//! From a game to PDN.

use super::variant::ENGLISH;
use crate::checkers::{Checkers, Move, Position};
use crate::game::header::Header;
use crate::game::{Game, Outcome, Record, Side, tag_pair};

const LINE_WIDTH: usize = 79;
const UNFINISHED: &str = "*";

/// Writes the transcript, which is PDN without the players, the event or the date. Each jump has its whole path.
pub(in crate::checkers) fn write(record: &Record<Checkers>) -> String {
    let result = record.outcome().map_or(UNFINISHED, result);
    let moves = record.plies().iter().filter(|ply| ply.played != Move::DRAW);
    tags(record, &Header::default(), result)
        + &move_text(moves.map(|ply| (ply.side, ply.played.to_string())), result)
}

/// Writes the game as PDN 3.0 asks of a writer: the result is only in its tag, and a jump has its whole path only
/// where its ends are ambiguous. An open game keeps the result that its file recorded.
pub(super) fn export(record: &Record<Checkers>) -> String {
    let recorded = record.recorded_result().map(|text| text.parse().map_or(text, |winner| win_for(winner)));
    let result = record.outcome().map(result).or(recorded).unwrap_or(UNFINISHED);
    let moves = record.history().filter(|(_, ply)| ply.played != Move::DRAW);
    let moves = moves.map(|(faced, ply)| (ply.side, shortest_notation(&ply.played, &faced.position())));
    tags(record, record.header(), result)
        + &tag_pair::write_stop(record)
        + &move_text(moves, UNFINISHED)
        + "\n"
}

fn shortest_notation(played: &Move, position: &Position) -> String {
    let ends = |whole: &Move| (whole.path().first().copied(), whole.path().last().copied());
    let is_unique = || position.legal().iter().filter(|other| ends(other) == ends(played)).count() == 1;
    match played.path() {
        [from, _, .., to] if is_unique() => format!("{from}x{to}"),
        _ => played.to_string(),
    }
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

fn result(outcome: &Outcome) -> &'static str {
    match outcome.winner {
        Some(winner) => win_for(winner),
        None if outcome.reason == "abandoned" => UNFINISHED,
        None => "1/2-1/2",
    }
}

fn win_for(winner: Side) -> &'static str {
    if winner == Side::Black { "1-0" } else { "0-1" }
}

fn tags(record: &Record<Checkers>, header: &Header, result: &str) -> String {
    let mut text = tag_pair::write_header(header);
    text += &tag_pair::write("GameType", ENGLISH);
    text += &tag_pair::write("Result", result);
    let first = record.first_position();
    if first.position() != Position::START {
        text += &tag_pair::write("SetUp", "1");
        text += &tag_pair::write("FEN", &first.board());
    }
    text
}

/// Numbers the moves, and wraps them into lines below a blank one.
fn move_text(moves: impl Iterator<Item = (Side, String)>, last_word: &str) -> String {
    let words = moves.enumerate().map(|(index, (side, notation))| match side {
        Side::Black => format!("{}. {notation}", index.div_ceil(2) + 1),
        Side::White if index == 0 => format!("1... {notation}"),
        Side::White => notation,
    });

    let mut text = String::new();
    let mut column = LINE_WIDTH;
    for word in words.chain([last_word.to_owned()]) {
        let fits = column + 1 + word.len() <= LINE_WIDTH;
        column = if fits { column + 1 + word.len() } else { word.len() };
        text.push(if fits { ' ' } else { '\n' });
        text += &word;
    }
    text + "\n"
}
