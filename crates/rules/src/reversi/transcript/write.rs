//! Writing a game with its first board, as a list of moves or as Othello PGN.

use crate::game::{Game, Record, Side, tag_pair};
use crate::reversi::board::Board;
use crate::reversi::{Reversi, Variant};

/// The moves, after the first board and its side to move where those are not the usual ones.
pub(in crate::reversi) fn standalone(record: &Record<Reversi>) -> String {
    let first = record.first_position();
    let (moves, shows_variant) = match unusual_start(record) {
        Some(start) => {
            let shown = Board::read(&first.board()).map(|(board, _)| Variant::shown_by(board));
            (format!("{start} {}", record.transcript()), shown == Ok(first.variant()))
        }
        None => (record.transcript(), !record.plies().is_empty()),
    };

    let tag =
        if shows_variant { String::new() } else { tag_pair::write("Variant", &first.variant().to_string()) };
    (tag + &moves).trim_end().to_owned()
}

/// Writes PGN in the form of the published collections, with two moves on each numbered line and no passes.
pub(in crate::reversi) fn pgn(record: &Record<Reversi>) -> String {
    let result = match record.outcome() {
        None => record.recorded_result().unwrap_or("*").to_owned(),
        Some(outcome) => match (outcome.score, outcome.winner) {
            (Some(score), _) => format!("{}-{}", score.black, score.white),
            (None, Some(Side::Black)) => "1-0".to_owned(),
            (None, Some(Side::White)) => "0-1".to_owned(),
            (None, None) => "*".to_owned(),
        },
    };

    let mut text = tag_pair::write_header(record.header());
    text += &tag_pair::write("Result", &result);
    text += &tag_pair::write_stop(record);
    text += &tag_pair::write("Variant", &record.game().variant().to_string());
    if let Some(start) = unusual_start(record) {
        text += &tag_pair::write("FEN", &start);
    }
    text.push('\n');

    for (number, pair) in (1..).zip(record.plies().chunks(2)) {
        let moves: Vec<String> = pair.iter().map(|ply| ply.played.to_string().to_uppercase()).collect();
        text += &format!("{number}. {}\n", moves.join(" "));
    }

    // Another server's way of writing a result is safe only inside a tag.
    let is_score = result
        .split_once('-')
        .is_some_and(|(black, white)| [black, white].iter().all(|discs| discs.parse::<u8>().is_ok()));
    text + if is_score { &result } else { "*" } + "\n\n"
}

/// Writes the first board and its side to move as OBF does. Returns `None` for the usual start.
fn unusual_start(record: &Record<Reversi>) -> Option<String> {
    let first = record.first_position();
    let is_given = record.events()[0].payload.contains_key("board");
    if !is_given && first.turn() == Some(Side::Black) {
        return None;
    }
    let side = if first.turn() == Some(Side::White) { 'O' } else { 'X' };
    Some(format!("{} {side}", first.board().replace('.', "-")))
}
