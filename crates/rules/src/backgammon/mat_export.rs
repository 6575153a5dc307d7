//! Writing a game as a `.mat` file.

use super::mat::TAGS;
use super::{Backgammon, Turn};
use crate::game::header::Header;
use crate::game::{Record, Side, tag_pair};

/// The width of the left column, which holds the longest turn.
const COLUMN: usize = 33;

/// The comment tags for all that `header` has but the result.
pub(super) fn tags(header: &Header) -> String {
    let tags = TAGS.into_iter().filter_map(|(name, field)| Some(tag_pair::write(name, header.get(field)?)));
    tags.map(|tag| format!("; {tag}")).collect()
}

/// A money game from the usual start. The format has no place for a seed.
pub(super) fn write(record: &Record<Backgammon>) -> String {
    let name = |side| record.player(side).unwrap_or("?");
    let mut text = tags(record.header());
    text += "\n 0 point match\n\n Game 1\n";
    text += &format!(
        " {:<width$} {} : 0\n",
        format!("{} : 0", name(Side::White)),
        name(Side::Black),
        width = COLUMN + 3
    );

    let black_begins = record.plies().first().is_some_and(|ply| ply.side == Side::Black);
    let mut cells = if black_begins { vec![String::new()] } else { Vec::new() };
    cells.extend(record.plies().iter().map(|ply| cell(&ply.played)));
    for (number, row) in (1..).zip(cells.chunks(2)) {
        text += &line(&format!("{number:>3})"), &row[0], row.get(1).map_or("", String::as_str));
    }

    match result(record) {
        Some((Side::White, wins)) => text += &line("    ", &wins, ""),
        Some((Side::Black, wins)) => text += &line("    ", "", &wins),
        None => {}
    }
    text + "\n"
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

/// The winner and the words for its column: from the outcome, or else as another `.mat` file had them.
fn result(record: &Record<Backgammon>) -> Option<(Side, String)> {
    let Some(outcome) = record.outcome() else {
        let (winner, words) = record.recorded_result()?.split_once(": Wins ")?;
        let is_plain = words.chars().all(|character| character.is_ascii_alphanumeric() || character == ' ');
        return Some((winner.parse().ok().filter(|_| is_plain)?, format!("Wins {words}")));
    };

    let words = match outcome.margin {
        Some("backgammon") => "Wins 3 points",
        Some("gammon") => "Wins 2 points",
        _ => "Wins 1 point",
    };
    Some((outcome.winner?, words.to_owned()))
}
