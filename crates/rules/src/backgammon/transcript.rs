//! Backgammon's transcript, which is the text form of Game::Backgammon. This file also splits a text into
//! games, and hands those in `.mat` or SGF to their own readers.

use std::collections::BTreeMap;

use super::board::{Board, Circumstances};
use super::listing::{Line, ListedResult, ListedSeed, ListedTurn, Listing, result_words};
use super::mat::{self, MatchTags};
use super::position::Position;
use super::{Backgammon, Dice, Opening, diagram, sgf};
use crate::game::files::{FileGame, FileGames, Fit};
use crate::game::rules::Rules;
use crate::game::sgf::{Trees, first_tree};
use crate::game::text::{is_blank, is_comment, normalise, quote, tidy};
use crate::game::{Record, Refusal, Setup, Side};

/// The lines by which a file is recognised.
const SAMPLE_LINES: usize = 1000;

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
        lines.insert(thrown.is_some().into(), board_tag(board));
    }

    lines.extend(record.outcome().map(|outcome| format!("[result {}]\n", result_words(outcome))));
    lines.concat()
}

pub(super) fn board_tag(board: Board) -> String {
    format!("[board {} {}]\n", board.text(), board.mover)
}

/// Reads a text that holds one game, or none.
pub(super) fn read(text: &str, setup: &Setup) -> Result<Record<Backgammon>, Refusal> {
    let text = normalise(text);
    let mut games = split(&text);
    let first = games.next();
    if let Some(second) = games.next() {
        let detail = "A second game begins here, and a transcript holds one.";
        return Err(Refusal::bad_transcript(detail).on_line(second.line.unwrap_or(1)));
    }
    first.map_or_else(|| Ok(Listing::default()), |game| game.record)?.replay(setup)
}

/// The games of a text in any of the formats.
pub(super) fn split(text: &str) -> FileGames<'_, Listing> {
    if is_sgf(text) {
        return Trees::new(text).games(sgf::parse);
    }

    let lines: Vec<Line> = lines(text).collect();
    if is_diagram(&lines) {
        return Box::new(positions_in_diagrams(&lines).into_iter());
    }
    let starts = all_starts(&lines);

    let mut tags = MatchTags::default();
    let mut previous_start = 0;
    Box::new((0..starts.len()).map(move |index| {
        let (start, format) = starts[index];
        let end = starts.get(index + 1).map_or(lines.len(), |&(next, _)| next);

        // A game's tags stand above it. Those of a match hold until the next match begins.
        let above = &lines[previous_start..start];
        previous_start = start;
        let begins_match = format == Format::Text || above.iter().any(|(_, line)| mat::is_match_length(line));
        match MatchTags::read(above) {
            Some(new_tags) => tags = new_tags,
            None if begins_match => tags = MatchTags::default(),
            None => {}
        }

        let game = &lines[start..end];
        let parsed = match format {
            Format::Mat => mat::parse(game),
            Format::Text => parse(game),
        };
        let mut listing = tags.other_game.clone().map_or(parsed, Err);
        let mut header = mat::header(game, &tags);
        if let Ok(listing) = &mut listing {
            header.update(&listing.header);
            listing.header = header.clone();
        }
        FileGame { line: Some(game[0].0), header, record: listing }
    }))
}

/// Whether a text has a labelled ID among other matter, and nothing of a game. A list of bare boards is no
/// diagram, so that a faulty one among them is reported.
fn is_diagram(lines: &[Line]) -> bool {
    let is_of_game = |line: &str| {
        turn_parts(line).is_some() || mat::is_row(line) || tag(line).is_some_and(|words| is_own_tag(&words))
    };
    let is_prose = |line: &str| !is_remark(line) && tidy(line).contains(is_blank) && !is_bare_board(line);
    diagram::ids(lines).next().is_some()
        && lines.iter().any(|(_, line)| is_prose(line))
        && !lines.iter().any(|(_, line)| is_of_game(line))
}

fn is_own_tag(words: &[String]) -> bool {
    words.first().is_some_and(|name| ["seed", "board", "result"].contains(&name.as_str()))
}

/// Whether a line is a board, perhaps with a side, that has no label before it.
fn is_bare_board(line: &str) -> bool {
    tidy(line).split(is_blank).next().is_some_and(is_board_line) && tidy(line).split(is_blank).count() <= 2
}

/// Returns a game for each ID, and for each board on a line of its own. A diagram may give its position in two
/// forms, and then the first is kept.
fn positions_in_diagrams(lines: &[Line]) -> Vec<FileGame<Listing>> {
    let mut boards: BTreeMap<usize, String> = diagram::ids(lines).collect();
    let own_lines = lines.iter().filter(|(_, line)| is_bare_board(line) || line.matches(',').count() > 20);
    boards.extend(own_lines.map(|&(number, line)| (number, line.to_owned())));

    let mut listings: Vec<_> =
        boards.iter().map(|(&line, board)| (line, board.contains('='), parse(&[(line, board)]))).collect();
    let position = |listing: &Result<Listing, Refusal>| Some(listing.as_ref().ok()?.board?.1.position);
    listings.dedup_by(|(_, is_xgid, listing), (_, was_xgid, earlier)| {
        is_xgid != was_xgid && position(listing).is_some() && position(listing) == position(earlier)
    });
    listings.into_iter().map(|(line, _, listing)| FileGame::on_line(line, listing)).collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Mat,
    Text,
}

/// Where each game begins. An export has both formats where some of its games begin from a board.
fn all_starts(lines: &[Line]) -> Vec<(usize, Format)> {
    let shown_by = |line: &str| match tag(line).as_deref() {
        Some([name, ..]) if name == "seed" || name == "board" => Some(Format::Text),
        _ => (mat::is_heading(line) || mat::is_row(line)).then_some(Format::Mat),
    };

    // Whatever comes before the first line that shows a format belongs with that line.
    let mut sections: Vec<(usize, Format)> = Vec::new();
    for (index, (_, line)) in lines.iter().enumerate() {
        match (shown_by(line), sections.last()) {
            (Some(format), None) => sections.push((0, format)),
            (Some(format), Some(&(_, current))) if format != current => sections.push((index, format)),
            _ => {}
        }
    }
    if sections.is_empty() {
        sections.push((0, Format::Text));
    }

    let mut all = Vec::new();
    for (number, &(first, format)) in sections.iter().enumerate() {
        let section = &lines[first..sections.get(number + 1).map_or(lines.len(), |&(next, _)| next)];
        let starts = if format == Format::Mat { mat::starts(section) } else { starts(section) };
        all.extend(starts.into_iter().map(|start| (first + start, format)));
    }
    all
}

fn is_sgf(text: &str) -> bool {
    tidy(text).starts_with('(') && first_tree(text).is_some()
}

pub(super) fn recognise(text: &str) -> Fit {
    if is_sgf(text) {
        let is_ours = first_tree(text).is_some_and(|tree| tree.is_ok_and(|tree| tree.game() == sgf::GAME));
        return if is_ours { Fit::Certain } else { Fit::No };
    }

    let mut is_below_heading = false;
    let is_ours = |(_, line): Line| {
        let has_players = is_below_heading && mat::players(line).is_some();
        is_below_heading = mat::is_heading(line);

        let is_tag = tag(line).is_some_and(|words| matches!(&words[..], [name, _] if name == "seed"));
        has_players || is_tag || turn_parts(line).is_some() || mat::is_row(line)
    };
    if lines(text).take(SAMPLE_LINES).any(is_ours) {
        return Fit::Certain;
    }

    let sample: Vec<Line> = lines(text).take(SAMPLE_LINES).collect();
    if is_diagram(&sample) && positions_in_diagrams(&sample).iter().any(|game| game.record.is_ok()) {
        return Fit::Certain;
    }

    let reads_as_board = |lines: &[Line]| parse(lines).is_ok_and(|listing| listing.board.is_some());
    if lines(text).take(20).any(|line| reads_as_board(&[line])) { Fit::Likely } else { Fit::No }
}

fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    (1..).zip(text.lines()).filter(|(_, line)| !tidy(line).is_empty())
}

fn is_remark(line: &str) -> bool {
    is_comment(line) || tidy(line).starts_with(';') || mat::is_match_length(line)
}

/// Where each game begins: after a result, at a second seed, or at a board or a turn 1 that follows turns.
fn starts(lines: &[Line]) -> Vec<usize> {
    let name_of = |line| match tag(line) {
        Some(words) => words.into_iter().next(),
        None => is_board_line(line).then(|| "board".to_owned()),
    };
    let is_opening = |index: usize| {
        lines.get(index).is_some_and(|&(_, line)| {
            matches!(turn_parts(line), Some((Some(1), ..))) || name_of(line).as_deref() == Some("board")
        })
    };

    let mut starts = Vec::new();
    let mut so_far = Seen::default();
    for (index, (_, line)) in lines.iter().enumerate().filter(|(_, (_, line))| !is_remark(line)) {
        let name = name_of(line);
        let begins = match name.as_deref() {
            Some("seed") => so_far.seed || so_far.result || so_far.turns && is_opening(index + 1),
            Some("board") if so_far.board => true,
            _ => (so_far.turns || so_far.result) && is_opening(index),
        };
        if begins || starts.is_empty() {
            starts.push(index);
            so_far = Seen::default();
        }

        match name.as_deref() {
            None => so_far.turns = true,
            Some("seed") => so_far.seed = true,
            Some("board") => so_far.board = true,
            Some("result") => so_far.result = true,
            Some(_) => {}
        }
    }
    starts
}

/// The kinds of line that a game has had.
#[derive(Default)]
struct Seen {
    seed: bool,
    board: bool,
    turns: bool,
    result: bool,
}

fn parse(lines: &[Line]) -> Result<Listing, Refusal> {
    let mut listing = Listing::default();
    for &(number, line) in lines.iter().filter(|(_, line)| !is_remark(line)) {
        if listing.turns.is_empty() && listing.result.is_none() && is_board_line(line) {
            let (board, circumstances) = read_board_line(line).map_err(|refusal| refusal.on_line(number))?;
            listing.board = Some((number, board));
            listing.circumstances = circumstances;
            continue;
        }
        parse_line(&mut listing, (number, line))
            .map_err(|detail| Refusal::bad_transcript(detail).on_line(number))?;
    }
    Ok(listing)
}

/// Whether a line is meant as a board: an XGID, the 26 counts, or GNU Backgammon's IDs.
fn is_board_line(line: &str) -> bool {
    let is_xgid = tidy(line).get(..5).is_some_and(|start| start.eq_ignore_ascii_case("xgid="));
    is_xgid || tag(line).is_none() && (line.matches(',').count() > 20 || read_board_line(line).is_ok())
}

/// A board, which the side to move may follow. Where nothing names that side, it is White.
fn read_board_line(line: &str) -> Result<(Board, Circumstances), Refusal> {
    let with_side =
        tidy(line).rsplit_once(is_blank).and_then(|(board, side)| Some((board, side.parse().ok()?)));
    match with_side {
        Some((board, side)) => Board::read(board, &Setup::from_board(board, side)),
        None => Board::read(line, &Setup::default())
            .or_else(|_| Board::read(line, &Setup::from_board(line, Side::White))),
    }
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
