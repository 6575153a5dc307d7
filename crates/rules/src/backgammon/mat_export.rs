//! Writing games as a `.mat` file, so that GNU Backgammon reads the same players, winners and points.
//!
//! It keeps each player in one column for a whole file, and counts every win of a money session without the cube
//! as one point. So the games of two players are written as one long match, whatever their colours.

use super::mat::{BLACK_ON_THE_LEFT, TAGS, listed_name};
use super::{Backgammon, Turn};
use crate::game::export::{Export, OpenMatch};
use crate::game::header::{Field, Header};
use crate::game::rules::Rules;
use crate::game::{Record, Side, stop_note, tag_pair};

/// The width of the left column, which holds the longest turn.
const COLUMN: usize = 33;
/// The longest match that GNU Backgammon takes.
const MATCH_LENGTH: u32 = 64;

/// The comment tags for the event, the players and the date.
pub(super) fn tags(header: &Header) -> String {
    let tags = TAGS
        .into_iter()
        .filter_map(|(name, field)| Some(tag_pair::write(name, &tag_pair::value_of(header, field)?)));
    tags.map(|tag| format!("; {tag}")).collect()
}

/// Writes a game from the usual start, as the next of the open match if it belongs there. The format has no place
/// for a seed.
pub(super) fn write(record: &Record<Backgammon>, export: &mut Export) -> String {
    let mut text = String::new();
    let left = export.open_match.as_ref().and_then(|open| left_side(record.header(), open));
    if left.is_none() {
        export.begin_part(None);
        text += &format!("{}\n {MATCH_LENGTH} point match\n\n", tags(record.header()));
    }
    let new_match = || OpenMatch { header: record.header().clone(), points: [0, 0], games: 0 };
    let open = export.open_match.get_or_insert_with(new_match);
    let left = left.unwrap_or(Side::White);

    open.games += 1;
    text += &heading(record, open, left);
    let right_begins = record.plies().first().is_some_and(|ply| ply.side != left);
    let mut cells = if right_begins { vec![String::new()] } else { Vec::new() };
    cells.extend(record.plies().iter().map(|ply| cell(&ply.played)));
    for (number, row) in (1..).zip(cells.chunks(2)) {
        text += &line(&format!("{number:>3})"), &row[0], row.get(1).map_or("", String::as_str));
    }

    if let Some((winner, points)) = result(record) {
        let wins = format!("Wins {points} point{}", if points == 1 { "" } else { "s" });
        text += &if winner == left { line("    ", &wins, "") } else { line("    ", "", &wins) };
        open.points[usize::from(winner != left)] += u32::from(points);
    }
    text + "\n"
}

/// The colour of the player in the left column, if a game with this header can go on with the match.
fn left_side(header: &Header, open: &OpenMatch) -> Option<Side> {
    if open.points.iter().any(|&points| points >= MATCH_LENGTH) {
        return None;
    }
    let wanted = tags(&open.header);
    if tags(header) == wanted {
        return Some(Side::White);
    }
    (tags(&header.clone().with_swapped_colours()) == wanted).then_some(Side::Black)
}

/// The game's number, with the notes that the format has no other place for, and then the score.
fn heading(record: &Record<Backgammon>, open: &OpenMatch, left: Side) -> String {
    let notes = (left == Side::Black)
        .then(|| BLACK_ON_THE_LEFT.to_owned())
        .into_iter()
        .chain(stop_note::write(record));
    let notes: String = notes.map(|note| format!(" ; {note}")).collect();

    let [left, right] =
        [(Side::White, open.points[0]), (Side::Black, open.points[1])].map(|(column, points)| {
            format!("{} : {points}", listed_name(open.header.get(Field::Player(column)).unwrap_or_default()))
        });
    format!(" Game {}{notes}\n {left:<width$} {right}\n", open.games, width = COLUMN + 3)
}

fn line(number: &str, left: &str, right: &str) -> String {
    format!("{number} {left:<COLUMN$}{right}").trim_end().to_owned() + "\n"
}

/// One step for each die, with 25 for the bar and 0 for off, which every program reads.
fn cell(turn: &Turn) -> String {
    let [first, second] = turn.dice().faces();
    let steps = turn
        .steps()
        .iter()
        .map(|step| format!(" {}/{}{}", step.from, step.to, if step.hit { "*" } else { "" }));
    format!("{first}{second}:{}", steps.collect::<String>())
}

/// The winner and the points: from the outcome, or else as the game's own file had them.
fn result(record: &Record<Backgammon>) -> Option<(Side, u16)> {
    let Some(outcome) = record.outcome() else {
        let (winner, rest) = record.recorded_result()?.split_once([':', '+'])?;
        let digits = rest.split(|character: char| !character.is_ascii_digit()).find(|run| !run.is_empty())?;
        return Some((winner.parse().ok()?, digits.parse().ok()?));
    };
    let (points, _) = (1..).zip(Backgammon::MARGINS).find(|&(_, &margin)| Some(margin) == outcome.margin)?;
    Some((outcome.winner?, points))
}
