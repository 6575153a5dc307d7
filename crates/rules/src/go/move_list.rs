//! A plain list of moves, such as `E5 C3 pass` or `1. B E5, 2. W C3`. A board and its side to move may
//! come first.

use super::board::Board;
use super::point::Size;
use super::position::Stage;
use super::{Go, Move};
use crate::game::files::Fit;
use crate::game::text::{is_blank, is_comment, tidy};
use crate::game::{Game, Place, Record, Refusal, Setup, Side};

/// An 8x8 board, or a list that fits one, is more likely to be Reversi.
pub(super) fn recognise(text: &str) -> Fit {
    if let Some(board) = leading_board(text) {
        return if board.len() == 8 * 8 { Fit::No } else { Fit::Certain };
    }

    let words = entries(text, 1).map(|(_, entry)| entry);
    let moves = words.filter(|word| word.parse::<Side>().is_err() && !word.eq_ignore_ascii_case("resign"));
    let moves: Option<Vec<Move>> = moves.take(40).map(|entry| entry.parse().ok()).collect();
    let is_far = |chosen: &Move| chosen.point().is_some_and(|point| point.column().max(point.row()) >= 8);
    if moves.is_some_and(|moves| moves.iter().any(is_far)) { Fit::Likely } else { Fit::No }
}

/// The lists of a text, each with its first line. Only a board begins another.
pub(super) fn split(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut rest = text;
    let mut line = 1;
    std::iter::from_fn(move || {
        let mut length = 0;
        let mut lines = 0;
        let mut has_content = false;
        for next in rest.split_inclusive('\n') {
            if has_content && leading_board(next).is_some() {
                break;
            }
            has_content |= !is_comment(next) && !tidy(next).is_empty();
            length += next.len();
            lines += 1;
        }

        let (list, after) = rest.split_at(length);
        rest = after;
        line += lines;
        has_content.then_some((line - lines, list))
    })
}

/// The board that is a text's first word.
fn leading_board(text: &str) -> Option<&str> {
    let first_line = text.lines().find(|line| !is_comment(line) && !tidy(line).is_empty())?;
    tidy(first_line).split(is_blank).next().filter(|word| is_board(word))
}

fn is_board(word: &str) -> bool {
    Size::with_area(word.len()).is_some() && word.bytes().all(|byte| b"XOxo.".contains(&byte))
}

/// The `given` setup, on the list's own board if it has one.
fn own_setup(text: &str, given: &Setup) -> Result<Setup, Refusal> {
    let Some(board) = leading_board(text) else { return Ok(given.clone()) };
    if let Some(asked) = &given.board
        && Board::read(asked)? != Board::read(board)?
    {
        return Err(Refusal::mismatch("`start_board` is not the board on which the transcript begins.")
            .about("start_board"));
    }

    let named = entries(text, 1).nth(1).and_then(|(_, word)| word.parse().ok());
    let turn = given.turn.or(named);
    let turn = turn.ok_or_else(|| Refusal::bad_board("The side to move, X or O, must follow the board."))?;
    Ok(Setup { board: Some(board.to_owned()), turn: Some(turn), ..given.clone() })
}

/// Reads one list, which begins on `first_line` of its file.
pub(super) fn read(text: &str, first_line: usize, setup: &Setup) -> Result<Record<Go>, Refusal> {
    if tidy(text).starts_with(['(', ';']) {
        return Err(Refusal::bad_transcript("An SGF game begins with `(;`."));
    }

    let mut record = Record::<Go>::start(&own_setup(text, setup)?)?;
    let has_board = leading_board(text).is_some();
    let mut side = None;
    let mut index = 0;
    for (line, entry) in entries(text, first_line).skip(usize::from(has_board)) {
        if let Ok(named) = entry.parse::<Side>() {
            side = Some(named);
            continue;
        }

        let played = if entry.eq_ignore_ascii_case("resign") {
            record.play_text(side.take(), &entry)
        } else {
            record.game().read_move(&entry).and_then(|chosen| play_recorded(&mut record, side.take(), chosen))
        };
        played.map_err(|refusal| {
            refusal.within(Place::MoveOnLine { number: index + 1, line }).at(index).after(record.events())
        })?;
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
        resume_play(record)?;
    }

    let turn = record.require_turn()?;
    record.play(side.unwrap_or(turn), chosen)
}

/// Ends the confirmation phase with a dispute, if the game is in it.
pub(super) fn resume_play(record: &mut Record<Go>) -> Result<(), Refusal> {
    if let Stage::Proposing(proposal) = record.game().stage {
        record.play(proposal.proposer, Move::Done)?;
    }
    if let Stage::Answering(proposal) = record.game().stage {
        record.play(!proposal.proposer, Move::Dispute)?;
    }
    Ok(())
}

/// The board, the moves and the colours of a list, each with its line. Move numbers are dropped.
fn entries(text: &str, first_line: usize) -> impl Iterator<Item = (usize, String)> {
    let lines = (first_line..).zip(text.lines()).filter(|(_, line)| !is_comment(line));
    let spaced = lines.flat_map(|(number, line)| line.split(is_blank).map(move |part| (number, part)));
    let words = spaced.flat_map(|(number, part)| {
        // A board has full stops in it.
        let separators: &[char] = if is_board(part) { &[] } else { &[',', ';', '.', ':'] };
        part.split(separators).map(move |word| (number, word))
    });
    let mut words = words.filter(|(_, word)| !word.bytes().all(|byte| byte.is_ascii_digit()));

    std::iter::from_fn(move || {
        let (line, word) = words.next()?;
        let takes_point =
            ["mark", "unmark", "seki", "unseki"].iter().any(|kind| word.eq_ignore_ascii_case(kind));
        let point = if takes_point { words.next() } else { None };
        Some((line, point.map_or_else(|| word.to_owned(), |(_, point)| format!("{word} {point}"))))
    })
}
