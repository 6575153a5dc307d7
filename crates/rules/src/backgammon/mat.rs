//! `.mat` match files: under each `Game N`, numbered rows with White's action on the left and
//! Black's on the right. The columns' widths differ from program to program.

use super::Dice;
use super::listing::{Line, ListedTurn, Listing};
use crate::game::header::{Field, Header};
use crate::game::tag_pair::{unescape, unquote};
use crate::game::text::{is_blank, quote, tidy};
use crate::game::{BySide, Refusal, Side};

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
/// The comment tags that a header is read from and written as.
pub(super) const TAGS: [(&str, Field); 4] = [
    ("Event", Field::Event),
    ("Player 1", Field::Player(Side::White)),
    ("Player 2", Field::Player(Side::Black)),
    ("EventDate", Field::Date),
];
/// The note with which an export marks a game whose columns are the other way round.
pub(super) const BLACK_ON_THE_LEFT: &str = "Black is on the left.";
/// An action that is indented this far has an empty left column before it.
const RIGHT_COLUMN: usize = 16;
const TAB: usize = 8;

/// What the comment tags above a match say of its games, as in `; [Event "Club night"]`.
#[derive(Default)]
pub(super) struct MatchTags {
    pub header: Header,
    /// Present where the tags name another game than backgammon.
    pub other_game: Option<Refusal>,
}

impl MatchTags {
    /// Reads the tags among these lines. Returns `None` where there is no tag.
    pub(super) fn read(lines: &[Line]) -> Option<MatchTags> {
        let mut found: Option<MatchTags> = None;
        for &(line, text) in lines {
            let Some((name, value)) = comment_tag(text) else { continue };
            let tags = found.get_or_insert_default();

            if let Some((_, field)) = TAGS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
                tags.header.set(*field, &value);
            }
            let is_backgammon = ["", "backgammon", "standard"].contains(&value.to_lowercase().as_str());
            if name.eq_ignore_ascii_case("variation") && !is_backgammon {
                let detail = format!("The game is {}, but Outflank plays backgammon.", quote(&value));
                tags.other_game = Some(Refusal::bad_transcript(detail).on_line(line));
            }
        }
        found
    }
}

fn comment_tag(line: &str) -> Option<(&str, String)> {
    let inside = tidy(tidy(line).strip_prefix(';')?).strip_prefix('[')?.strip_suffix(']')?;
    let (name, value) = inside.split_at(inside.find('"')?);
    Some((tidy(name), unescape(unquote(value))))
}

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

/// Whether this is a line such as `7 point match`.
pub(super) fn is_match_length(line: &str) -> bool {
    tidy(line).strip_suffix(" point match").is_some_and(|points| points.parse::<u32>().is_ok())
}

/// The names in a line such as `ann : 0    bo : 2`, where White's is the first.
pub(super) fn players(line: &str) -> Option<BySide<&str>> {
    /// The text after the score that follows a colon, if one does.
    fn after_score(after_colon: &str) -> Option<&str> {
        let score = after_colon.trim_start_matches(is_blank);
        let rest = score.trim_start_matches(|character: char| character.is_ascii_digit());
        (rest.len() < score.len() && (rest.is_empty() || rest.starts_with(is_blank))).then_some(rest)
    }

    let (before_last_score, last_score) = tidy(line).rsplit_once(':')?;
    after_score(last_score).filter(|rest| rest.is_empty())?;
    before_last_score.match_indices(':').find_map(|(colon, _)| {
        let black = after_score(&before_last_score[colon + 1..])?;
        Some(BySide { white: tidy(&before_last_score[..colon]), black: tidy(black) })
    })
}

/// Whether this is a numbered row that begins with a roll.
pub(super) fn is_row(line: &str) -> bool {
    after_number(line).and_then(|row| words(row).next()).is_some_and(|word| roll(word).is_some())
}

/// Where each game begins. The first may have no heading.
pub(super) fn starts(lines: &[Line]) -> Vec<usize> {
    let mut starts = Vec::new();
    for (index, (_, line)) in lines.iter().enumerate() {
        if is_heading(line) || starts.is_empty() && (has_move(line) || sets_position(line)) {
            starts.push(index);
        }
    }
    starts
}

/// A name as the line of the score can hold it. Other programs end a name at these marks.
pub(super) fn listed_name(name: &str) -> String {
    let words: Vec<&str> = name.split([':', ',', ';', '#', ' ']).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "?".to_owned() } else { words.join(" ") }
}

/// The header of the game with these lines, without its result.
pub(super) fn header(lines: &[Line], tags: &MatchTags) -> Header {
    let mut header = tags.header.clone();
    let Some((_, score_line)) = score_line(lines) else { return header };

    // A name may hold anything, so the tags are surer where they are in the order of the columns.
    let left = header.get(Field::Player(Side::White));
    let after_left = left.and_then(|name| tidy(score_line).strip_prefix(name));
    let after_left = after_left.filter(|rest| tidy(rest).starts_with(':'));
    if let Some(names) = players(after_left.unwrap_or(score_line)) {
        let is_in_order = after_left.is_some()
            || names.white == "?"
            || left.map(listed_name).as_deref() == Some(names.white);
        let set = if is_in_order { Header::fill } else { Header::set };
        for side in Side::BOTH {
            set(&mut header, Field::Player(side), names[side]);
        }
    }

    notes(lines).filter(|&note| note != BLACK_ON_THE_LEFT).for_each(|note| header.set(Field::Stop, note));
    if left_side(lines) == Side::Black { header.with_swapped_colours() } else { header }
}

/// The comments on a game's heading.
fn notes<'a>(lines: &[Line<'a>]) -> impl Iterator<Item = &'a str> {
    let heading = lines.first().map(|&(_, line)| line).filter(|line| is_heading(line));
    heading.unwrap_or_default().split(';').skip(1).map(tidy)
}

fn left_side(lines: &[Line]) -> Side {
    if notes(lines).any(|note| note == BLACK_ON_THE_LEFT) { Side::Black } else { Side::White }
}

/// Whether this is eXtreme Gammon's `; Set Pos=…`, which puts the checkers elsewhere.
fn sets_position(line: &str) -> bool {
    let text = tidy(tidy(line).trim_start_matches(';'));
    text.get(..7).is_some_and(|start| start.eq_ignore_ascii_case("set pos"))
}

/// The line with the players and the score, which follows the heading.
fn score_line<'a>(lines: &[Line<'a>]) -> Option<Line<'a>> {
    match *lines {
        [(_, heading), line, ..] if is_heading(heading) && players(line.1).is_some() => Some(line),
        _ => None,
    }
}

/// The rows of a game, each with its line and without its number.
fn rows<'a>(lines: &[Line<'a>]) -> Result<Vec<Line<'a>>, Refusal> {
    let below_names = if score_line(lines).is_some() { &lines[2..] } else { lines };

    let mut rows = Vec::new();
    for &(line, text) in below_names {
        match after_number(text) {
            Some(row) => {
                let (row, next_row) = split_at_number(row);
                rows.push((line, row));
                rows.extend(next_row.map(|row| (line, row)));
            }
            None if words(text).next().is_some_and(|word| word.eq_ignore_ascii_case("wins")) => {
                rows.push((line, text));
            }
            None if sets_position(text) => {
                let detail = "`Set Pos` moves the checkers, and a match file is read only from the usual start. \
                              Give the position's XGID, with the turns below it.";
                return Err(Refusal::bad_transcript(detail).on_line(line));
            }
            None if has_move(text) => {
                let detail = "A row begins with a number, as in `1)`.";
                return Err(Refusal::bad_transcript(detail).on_line(line));
            }
            // Comments, and the length of the match.
            None => {}
        }
    }
    Ok(rows)
}

/// Backgammon Galaxy writes a resignation's row on the line of the row before it.
fn split_at_number(row: &str) -> (&str, Option<&str>) {
    let is_number = |word: &&str| word.strip_suffix(')').is_some_and(|digits| digits.parse::<u32>().is_ok());
    match words(row).find(is_number).and_then(|number| row.rsplit_once(number)) {
        Some((first, second)) => (first, Some(second)),
        None => (row, None),
    }
}

pub(super) fn parse(lines: &[Line]) -> Result<Listing, Refusal> {
    let rows = rows(lines)?;
    let left = left_side(lines);
    let mut listing = Listing { may_end_on_a_roll: true, ..Listing::default() };
    let mut rolling_rows_left = rows.iter().filter(|(_, row)| has_roll(row)).count();
    // A move of `????` was not recorded, and nothing after it can be replayed.
    let mut is_recorded = true;

    for (line, row) in rows {
        rolling_rows_left = rolling_rows_left.saturating_sub(has_roll(row).into());
        let actions = actions(row).map_err(|refusal| refusal.on_line(line))?;

        // Play goes on after a first roll that stands alone only if it is on the right, however it is spaced.
        let is_opening_row = listing.turns.is_empty() && rolling_rows_left > 0;
        let is_right_alone = actions.len() == 1 && (indent(row) >= RIGHT_COLUMN || is_opening_row);
        let columns = [left, !left].into_iter().skip(is_right_alone.into());

        for (side, action) in columns.zip(actions) {
            match action {
                Action::Roll(_, text) if text.starts_with('?') => is_recorded = false,
                Action::Roll(dice, text) if is_recorded => {
                    listing.turns.push(ListedTurn { line, side, dice, text })
                }
                Action::Wins(text) => listing.header.set(Field::Result, &format!("{side}: {text}")),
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
    row.chars()
        .take_while(|&character| is_blank(character))
        .map(|blank| if blank == '\t' { TAB } else { 1 })
        .sum()
}
