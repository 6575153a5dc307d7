//! Games as text: SGF, or a plain list of moves.

use super::position::Stage;
use super::sgf::{self, Trees};
use super::{Go, Move};
use crate::game::hosted::{FileGame, FileGames, Fit};
use crate::game::text::{is_blank, normalise, tidy};
use crate::game::{Game, Record, Refusal, Setup, Side};

/// Reads exactly one game.
pub(super) fn read(text: &str, setup: &Setup) -> Result<Record<Go>, Refusal> {
    let text = normalise(text);
    let mut trees = Trees::new(&text);
    let Some((_, game)) = trees.next() else { return read_list(&text, setup) };
    let game = game?;
    if let Some((line, _)) = trees.next() {
        return Err(Refusal::bad_transcript(format!(
            "Line {line}: a second game begins; give one at a time."
        )));
    }
    sgf::read(&game, setup)
}

/// Every game of an SGF collection, or the one game of a move list.
pub(super) fn read_all(text: &str) -> FileGames<'_, Record<Go>> {
    let trees = Trees::new(text);
    if trees.next_tree().is_none() {
        return Box::new(std::iter::once_with(|| FileGame {
            line: Some(1),
            record: read_list(text, &Setup::default()),
        }));
    }
    Box::new(trees.map(|(line, game)| FileGame {
        line: Some(line),
        record: game.and_then(|game| sgf::read(&game, &Setup::default())),
    }))
}

pub(super) fn recognise(text: &str) -> Fit {
    match Trees::new(text).next() {
        // Othello's GGF has SGF's brackets, and names its game.
        Some((_, Ok(game))) if game.is_go() => Fit::Certain,
        Some((_, Ok(_))) => Fit::No,
        Some((_, Err(_))) => Fit::Likely,
        None => {
            // A list that fits an 8x8 board is more likely to be Reversi.
            let moves: Option<Vec<Move>> =
                entries(text).take(40).map(|(_, entry)| entry.parse().ok()).collect();
            let is_far =
                |chosen: &Move| chosen.point().is_some_and(|point| point.column().max(point.row()) >= 8);
            if moves.is_some_and(|moves| moves.iter().any(is_far)) { Fit::Likely } else { Fit::No }
        }
    }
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

fn read_list(text: &str, setup: &Setup) -> Result<Record<Go>, Refusal> {
    if tidy(text).starts_with(['(', ';']) {
        return Err(Refusal::bad_transcript("An SGF game begins with `(;`."));
    }
    let mut record = Record::<Go>::start(setup)?;
    let (mut side, mut index) = (None, 0);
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

/// The moves of a list and the colours that may precede them, each with its line. Move numbers are dropped.
fn entries(text: &str) -> impl Iterator<Item = (usize, String)> {
    let words = text.lines().zip(1..).flat_map(|(line, number)| {
        line.split(|letter| is_blank(letter) || matches!(letter, ',' | ';' | '.' | ':'))
            .map(move |word| (number, word))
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
