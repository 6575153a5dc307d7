//! The `[Name "value"]` tags that PGN, PDN and `.mat` files share.

use super::date::Date;
use super::header::{Field, Header};
use super::text::{is_blank, tidy};
use super::{Game, Record, Side, Stop, stop_note};

/// The length of the bracketed text with which `text` begins. It ends with its line at the latest.
pub(crate) fn bracket_length(text: &str) -> usize {
    let mut is_quoted = false;
    let mut is_escaped = false;
    for (index, character) in text.char_indices() {
        match character {
            '\n' => return index,
            ']' if !is_quoted => return index + 1,
            '"' if !is_escaped => is_quoted = !is_quoted,
            _ => {}
        }
        is_escaped = character == '\\' && !is_escaped;
    }
    text.len()
}

/// A tag's value without its quotation marks, but with its escapes.
pub(crate) fn unquote(value: &str) -> &str {
    let value = tidy(value);
    let opened = value.strip_prefix('"').unwrap_or(value);
    tidy(opened.strip_suffix('"').unwrap_or(opened))
}

/// Only `\"` and `\\` are escapes. Any other backslash is text.
pub(crate) fn unescape(value: &str) -> String {
    let mut text = String::with_capacity(value.len());
    let mut characters = value.chars().peekable();
    while let Some(character) = characters.next() {
        let escaped =
            if character == '\\' { characters.next_if(|next| matches!(next, '"' | '\\')) } else { None };
        text.push(escaped.unwrap_or(character));
    }
    text
}

/// Writes one tag, with its line end.
pub(crate) fn write(name: &str, value: &str) -> String {
    format!("[{name} \"{}\"]\n", value.replace('\\', r"\\").replace('"', "\\\""))
}

/// The tags of PGN and PDN that give a game's event, date and players.
const HEADER_TAGS: [(&str, Field); 4] = [
    ("Event", Field::Event),
    ("Date", Field::Date),
    ("Black", Field::Player(Side::Black)),
    ("White", Field::Player(Side::White)),
];

/// The tag that holds an export's note on why the game stopped.
const STOP_TAG: &str = "Stopped";

/// Adds a tag to `header`, if it gives the event, the date, a player or why the game stopped.
pub(crate) fn read_into(header: &mut Header, name: &str, value: &str) {
    // Some servers number the players, and P1 moves first.
    let others = [
        ("P1", Field::Player(Side::Black)),
        ("P2", Field::Player(Side::White)),
        ("UTCDate", Field::Date),
        (STOP_TAG, Field::Stop),
    ];
    let mut known = HEADER_TAGS.into_iter().chain(others);
    if let Some((_, field)) = known.find(|(known, _)| known.eq_ignore_ascii_case(name)) {
        header.fill(field, &unescape(value));
    }
}

/// Returns a field of `header` as a tag holds it. A date that cannot be understood is unknown.
pub(crate) fn value_of(header: &Header, field: Field) -> Option<String> {
    let text = header.get(field)?;
    if field == Field::Date { Date::read(text).map(Date::dotted) } else { Some(text.to_owned()) }
}

/// Writes the event, the date and the players as tags. `Event` is always written, and first, since it begins a
/// game.
pub(crate) fn write_header(header: &Header) -> String {
    let tags = HEADER_TAGS.into_iter().filter_map(|(name, field)| {
        let unknown = (field == Field::Event).then(|| "?".to_owned());
        Some(write(name, &value_of(header, field).or(unknown)?))
    });
    tags.collect()
}

/// Writes the tags that say how and why a game was stopped, if it was. `Termination` has one of the PGN standard's
/// values.
pub(crate) fn write_stop<G: Game>(record: &Record<G>) -> String {
    let Some((stop, note)) = record.stopped_by().zip(stop_note::write(record)) else { return String::new() };
    let termination = match stop {
        Stop::Resign(_) => "normal",
        Stop::Timeout(_) => "time forfeit",
        Stop::Forfeit(..) => "rules infraction",
        Stop::Abandon | Stop::AbandonedBy(_) => "abandoned",
    };
    write("Termination", termination) + &write(STOP_TAG, &note)
}

/// Whether a text opens with a tag, as `.mat` files do behind a `;`. Brackets further on are then not SGF's.
pub(crate) fn opens(text: &str) -> bool {
    let start = text.trim_start_matches(|character| is_blank(character) || character == ';');
    start.starts_with('[') && start[..bracket_length(start)].contains('"')
}
