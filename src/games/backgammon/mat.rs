//! `.mat` match files: under each `Game N`, numbered rows with White's action on the left and
//! Black's on the right. The columns' widths differ from program to program.

use super::Dice;
use super::listing::{Line, ListedTurn, Listing, on_line};
use crate::game::text::{is_blank, quote, tidy};
use crate::game::{Refusal, Side};

/// The words that begin an action that moves no checker.
const CUBE_AND_RESULTS: [&str; 12] = [
    "doubles",
    "redoubles",
    "takes",
    "accepts",
    "drops",
    "passes",
    "rejects",
    "beavers",
    "raccoons",
    "resigns",
    "losses",
    "loses",
];
/// An action that is indented this far has an empty left column before it.
const RIGHT_COLUMN: usize = 16;
const TAB: usize = 8;

/// What one player did in one row.
enum Action {
    Roll(Dice, String),
    Wins(String),
    Other,
}

pub(super) fn is_heading(line: &str) -> bool {
    let mut words = words(line);
    words.next().is_some_and(|word| word.eq_ignore_ascii_case("game"))
        && words.next().is_some_and(|number| number.parse::<u32>().is_ok())
        && words.next().is_none()
}

/// Whether this is a numbered row that begins with a roll.
pub(super) fn is_row(line: &str) -> bool {
    after_number(line).and_then(|row| words(row).next()).is_some_and(|word| roll(word).is_some())
}

/// Where each game begins. The first may have no heading.
pub(super) fn starts(lines: &[Line]) -> Vec<usize> {
    let mut starts = Vec::new();
    for (index, (_, line)) in lines.iter().enumerate() {
        if is_heading(line) || starts.is_empty() && has_move(line) {
            starts.push(index);
        }
    }
    starts
}

pub(super) fn parse(lines: &[Line]) -> Result<Listing, Refusal> {
    let mut listing = Listing::default();
    let mut rolling_rows_left =
        lines.iter().filter(|(_, line)| after_number(line).is_some_and(has_roll)).count();
    // A move of `????` was not recorded, and nothing after it can be replayed.
    let mut is_recorded = true;

    for &(line, text) in lines {
        let row = match after_number(text) {
            Some(row) => row,
            None if words(text).next().is_some_and(|word| word.eq_ignore_ascii_case("wins")) => text,
            None if has_move(text) => {
                return Err(on_line(line)(Refusal::bad_transcript(
                    "A row begins with a number, as in `1)`.",
                )));
            }
            // The players, the score and the length of the match.
            None => continue,
        };

        rolling_rows_left = rolling_rows_left.saturating_sub(has_roll(row).into());
        let actions = actions(row).map_err(on_line(line))?;

        // Play goes on after a first roll that stands alone only if it is Black's, however it is spaced.
        let is_opening_row = listing.turns.is_empty() && rolling_rows_left > 0;
        let is_blacks_alone = actions.len() == 1 && (indent(row) >= RIGHT_COLUMN || is_opening_row);
        let columns = [Side::White, Side::Black].into_iter().skip(is_blacks_alone.into());

        for (side, action) in columns.zip(actions) {
            match action {
                Action::Roll(_, text) if text.starts_with('?') => is_recorded = false,
                Action::Roll(dice, text) if is_recorded => {
                    listing.turns.push(ListedTurn { line, side, dice, text })
                }
                Action::Wins(text) => listing.recorded_result = Some(format!("{side}: {text}")),
                Action::Roll(..) | Action::Other => {}
            }
        }
    }
    Ok(listing)
}

fn actions(row: &str) -> Result<Vec<Action>, Refusal> {
    let mut actions = Vec::new();
    for word in words(row) {
        if let Some((dice, glued)) = roll(word) {
            actions.push(Action::Roll(dice, glued.to_owned()));
        } else if word.eq_ignore_ascii_case("wins") {
            actions.push(Action::Wins(word.to_owned()));
        } else if CUBE_AND_RESULTS.iter().any(|known| known.eq_ignore_ascii_case(word)) {
            actions.push(Action::Other);
        } else {
            match actions.last_mut() {
                Some(Action::Roll(_, text) | Action::Wins(text)) => {
                    text.extend([if text.is_empty() { "" } else { " " }, word]);
                }
                Some(Action::Other) if !word.contains('/') => {}
                _ => {
                    return Err(Refusal::bad_transcript(format!(
                        "{} does not follow a roll like `31:`.",
                        quote(word)
                    )));
                }
            }
        }
    }

    if actions.len() > 2 {
        return Err(Refusal::bad_transcript("A row holds one action for each player, and this has more."));
    }
    Ok(actions)
}

/// The words before any comment.
fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split([';', '#']).take(1).flat_map(|text| text.split(is_blank)).filter(|word| !word.is_empty())
}

/// What follows the `12)` of a row.
fn after_number(line: &str) -> Option<&str> {
    line.split_once(')').filter(|(number, _)| tidy(number).parse::<u32>().is_ok()).map(|(_, row)| row)
}

/// Reads `31:`, and returns also whatever is glued to it.
fn roll(word: &str) -> Option<(Dice, &str)> {
    word.split_once(':').and_then(|(dice, glued)| Some((Dice::read(dice)?, glued)))
}

fn has_roll(row: &str) -> bool {
    words(row).any(|word| roll(word).is_some())
}

fn has_move(line: &str) -> bool {
    is_row(line) || has_roll(line) && words(line).any(|word| word.contains('/'))
}

fn indent(row: &str) -> usize {
    row.chars().take_while(|&letter| is_blank(letter)).map(|blank| if blank == '\t' { TAB } else { 1 }).sum()
}
