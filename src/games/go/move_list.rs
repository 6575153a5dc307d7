//! A plain list of moves, such as `E5 C3 pass` or `1. B E5, 2. W C3`.

use super::position::Stage;
use super::{Go, Move};
use crate::game::hosted::Fit;
use crate::game::text::{is_blank, tidy};
use crate::game::{Game, Record, Refusal, Setup, Side};

/// A list that fits an 8x8 board is more likely to be Reversi.
pub(super) fn recognise(text: &str) -> Fit {
    let moves: Option<Vec<Move>> = entries(text).take(40).map(|(_, entry)| entry.parse().ok()).collect();
    let is_far = |chosen: &Move| chosen.point().is_some_and(|point| point.column().max(point.row()) >= 8);
    if moves.is_some_and(|moves| moves.iter().any(is_far)) { Fit::Likely } else { Fit::No }
}

pub(super) fn read(text: &str, setup: &Setup) -> Result<Record<Go>, Refusal> {
    if tidy(text).starts_with(['(', ';']) {
        return Err(Refusal::bad_transcript("An SGF game begins with `(;`."));
    }

    let mut record = Record::<Go>::start(setup)?;
    let mut side = None;
    let mut index = 0;
    for (line, entry) in entries(text) {
        if let Ok(named) = entry.parse::<Side>() {
            side = Some(named);
            continue;
        }

        let played = if entry.eq_ignore_ascii_case("resign") {
            record.play_text(side.take(), &entry)
        } else {
            record.game().read_move(&entry).and_then(|chosen| play_recorded(&mut record, side.take(), chosen))
        };
        played.map_err(|refusal| refusal.within(format!("Line {line}, move {}", index + 1)).at(index))?;
        index += 1;
    }
    Ok(record)
}

/// Plays a move from a file. A stone or a pass after play has stopped implies a dispute.
pub(super) fn play_recorded(
    record: &mut Record<Go>,
    side: Option<Side>,
    chosen: Move,
) -> Result<(), Refusal> {
    if matches!(chosen, Move::Play(_) | Move::Pass) {
        if let Stage::Proposing(proposal) = record.game().stage {
            record.play(proposal.proposer, Move::Done)?;
        }
        if let Stage::Answering(proposal) = record.game().stage {
            record.play(!proposal.proposer, Move::Dispute)?;
        }
    }

    let turn = record.require_turn()?;
    record.play(side.unwrap_or(turn), chosen)
}

/// The moves of a list and the colours that may precede them, each with its line. Move numbers are dropped.
fn entries(text: &str) -> impl Iterator<Item = (usize, String)> {
    let is_separator = |letter| is_blank(letter) || matches!(letter, ',' | ';' | '.' | ':');
    let numbered_lines = text.lines().zip(1..);
    let words = numbered_lines
        .flat_map(move |(line, number)| line.split(is_separator).map(move |word| (number, word)));
    let mut words = words.filter(|(_, word)| !word.bytes().all(|byte| byte.is_ascii_digit()));

    std::iter::from_fn(move || {
        let (line, word) = words.next()?;
        let takes_point =
            ["mark", "unmark", "seki", "unseki"].iter().any(|kind| word.eq_ignore_ascii_case(kind));
        let point = if takes_point { words.next() } else { None };
        Some((line, point.map_or_else(|| word.to_owned(), |(_, point)| format!("{word} {point}"))))
    })
}
