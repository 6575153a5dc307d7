//! The text form of a game, which is Game::Backgammon's, and the way in to every text format.

use super::board::Board;
use super::listing::{Line, ListedResult, ListedSeed, ListedTurn, Listing, on_line, result_words};
use super::position::Position;
use super::{Backgammon, Dice, Opening, mat};
use crate::game::hosted::Fit;
use crate::game::rules::Rules;
use crate::game::text::{is_blank, normalise, quote, tidy};
use crate::game::{Record, Refusal, Setup, Side};

pub(super) fn write(record: &Record<Backgammon>) -> String {
    let turns = record.plies().iter().zip(1..);
    let mut lines: Vec<String> = turns
        .map(|(ply, number)| format!("{number}. {} {}: {}\n", ply.side, ply.played.dice(), ply.played))
        .collect();

    let Backgammon { board, unseeded_turns, .. } = *record.first_position();
    if let Some(seed) = record.seed() {
        lines.insert(unseeded_turns.min(lines.len()), format!("[seed {}]\n", seed.to_hex()));
    }

    let thrown = record.seed().filter(|_| unseeded_turns == 0).map(Opening::from_seed);
    if board.position != Position::START || thrown.is_some_and(|opening| opening.first != board.mover) {
        lines.insert(thrown.is_some().into(), format!("[board {} {}]\n", board.text(), board.mover));
    }

    lines.extend(record.outcome().map(|outcome| format!("[result {}]\n", result_words(outcome))));
    lines.concat()
}

/// Reads a text that holds one game, or none.
pub(super) fn read(text: &str, setup: &Setup) -> Result<Record<Backgammon>, Refusal> {
    let text = normalise(text);
    let mut games = split(&text);
    let first = games.next();
    if let Some((line, _)) = games.next() {
        return Err(on_line(line)(Refusal::bad_transcript(
            "A second game begins here, and a transcript holds one.",
        )));
    }
    first.map_or_else(|| Ok(Listing::default()), |(_, listing)| listing)?.replay(setup)
}

/// The games of a text in either format, each with its first line.
pub(super) fn split(text: &str) -> impl Iterator<Item = (usize, Result<Listing, Refusal>)> {
    let lines: Vec<Line> = lines(text).collect();
    let is_match_file = lines.iter().any(|(_, line)| mat::is_row(line) || mat::is_heading(line));
    let parse = if is_match_file { mat::parse } else { parse };
    let mut starts = if is_match_file { mat::starts(&lines) } else { starts(&lines) };
    starts.push(lines.len());

    (1..starts.len()).map(move |next| {
        let (first_line, _) = lines[starts[next - 1]];
        (first_line, parse(&lines[starts[next - 1]..starts[next]]))
    })
}

pub(super) fn recognise(text: &str) -> Fit {
    let is_ours = |(_, line): Line| {
        let is_seed = tag(line).is_some_and(|words| words.len() == 2 && words[0] == "seed");
        is_seed || turn_parts(line).is_some() || mat::is_row(line)
    };
    if lines(text).any(is_ours) { Fit::Certain } else { Fit::No }
}

fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    (1..).zip(text.lines()).filter(|(_, line)| !tidy(line).is_empty())
}

/// Where each game begins: after a result, at a second seed, or at a board or a turn 1 that follows turns.
fn starts(lines: &[Line]) -> Vec<usize> {
    let name_of = |line| tag(line).and_then(|words| words.into_iter().next());
    let is_opening = |index: usize| {
        lines.get(index).is_some_and(|&(_, line)| {
            matches!(turn_parts(line), Some((Some(1), ..))) || name_of(line).as_deref() == Some("board")
        })
    };

    let mut starts = Vec::new();
    let mut has_seed = false;
    let mut has_turns = false;
    let mut has_result = false;
    for (index, (_, line)) in lines.iter().enumerate() {
        let name = name_of(line);
        let is_seed = name.as_deref() == Some("seed");
        let begins = if is_seed {
            has_seed || has_result || has_turns && is_opening(index + 1)
        } else {
            (has_turns || has_result) && is_opening(index)
        };
        if begins || index == 0 {
            starts.push(index);
            (has_seed, has_turns, has_result) = (false, false, false);
        }

        has_seed |= is_seed;
        has_turns |= name.is_none();
        has_result |= name.as_deref() == Some("result");
    }
    starts
}

fn parse(lines: &[Line]) -> Result<Listing, Refusal> {
    let mut listing = Listing::default();
    for &(number, line) in lines {
        parse_line(&mut listing, (number, line)).map_err(Refusal::bad_transcript).map_err(on_line(number))?;
    }
    Ok(listing)
}

/// A line that may hold the seed is never quoted, since errors get logged.
fn parse_line(listing: &mut Listing, (line, text): Line) -> Result<(), String> {
    if listing.result.is_some() {
        return Err("Nothing may follow the result.".to_owned());
    }
    if let Some(words) = tag(text) {
        return parse_tag(listing, line, &words.iter().map(String::as_str).collect::<Vec<_>>());
    }

    let (number, side, dice, text) =
        turn_parts(text).ok_or("This is not a turn like `1. white 31: 8/5 6/5`, nor a tag in brackets.")?;
    let expected = listing.turns.len() + 1;
    if let Some(number) = number.filter(|&number| number != expected) {
        return Err(format!("This is turn {expected}, but it is numbered {number}."));
    }
    listing.turns.push(ListedTurn { line, side, dice, text: text.to_owned() });
    Ok(())
}

fn parse_tag(listing: &mut Listing, line: usize, words: &[&str]) -> Result<(), String> {
    match *words {
        ["seed", digits] => {
            let seed = digits.parse().map_err(|refusal: Refusal| refusal.detail)?;
            listing.seed = Some(ListedSeed { line, seed, after_turns: listing.turns.len() });
        }
        ["board", counts, side] if listing.turns.is_empty() && listing.board.is_none() => {
            let read = side.parse().and_then(|side| Board::read(counts, &Setup::from_board(counts, side)));
            listing.board = Some((line, read.map_err(|refusal| refusal.detail)?.0));
        }
        ["result", winner, margin, reason] => {
            let winner = (winner != "none").then(|| winner.parse()).transpose();
            let winner = winner.map_err(|refusal: Refusal| refusal.detail)?;
            let known = Backgammon::MARGINS.iter().copied().find(|&known| known == margin);
            if known.is_none() && margin != "none" {
                return Err(format!(
                    "{} is not a margin: write single, gammon or backgammon.",
                    quote(margin)
                ));
            }
            listing.result = Some(ListedResult { line, winner, margin: known, reason: reason.to_owned() });
        }
        _ => return Err("A tag is `[seed HEX]`, one `[board COUNTS SIDE]` before the turns, or `[result WINNER MARGIN REASON]`.".to_owned()),
    }
    Ok(())
}

/// The lower-case words of a line in brackets.
fn tag(line: &str) -> Option<Vec<String>> {
    let inside = tidy(line).strip_prefix('[')?.strip_suffix(']')?;
    Some(inside.split(is_blank).filter(|word| !word.is_empty()).map(str::to_ascii_lowercase).collect())
}

/// The number, which may be left out, the side, the dice and the move of `1. white 31: 8/5 6/5`.
fn turn_parts(line: &str) -> Option<(Option<usize>, Side, Dice, &str)> {
    let (head, text) = line.split_once(':')?;
    let (number, head) = match head.split_once('.') {
        Some((number, rest)) => (Some(tidy(number).parse().ok()?), rest),
        None => (None, head),
    };
    let (side, dice) = tidy(head).split_once(is_blank)?;
    Some((number, side.parse().ok()?, Dice::read(tidy(dice))?, text))
}
