//! The one reader of the JSON that Outflank stores.
//!
//! It takes a journal of any version, a saved stream, a report, or a JSON list of any of their parts, and passes
//! over comments. A tournament's fold and the reader of game files both take their [`Item`]s from here, so a form
//! that one can read, the other can.

mod entry;

use std::borrow::Cow;

use outflank_rules::encoding::decode;
use outflank_rules::game::Refusal;
use outflank_rules::game::text::{clip, normalise};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::json_values::{JsonValues, line_within};
use crate::wire::contest::Pairing;
use crate::wire::stream::FORMAT_VERSION;
use crate::wire::tournament::{Excluded, TournamentGame};
use crate::wire::{Problem, json};
pub use entry::Entry;
pub(crate) use entry::Origin;

/// One value of a file, told apart but not parsed. Parsed JSON can be a hundred times as large as its text, so a
/// reader may want to look at its size first.
#[derive(Clone, Copy)]
pub(crate) enum Item<'a> {
    /// A line that a journal keeps, or a tournament's game by itself.
    Entry(RawEntry<'a>),
    /// The reply that a stream's `end` line holds.
    End(&'a str),
    /// A line that is only of passing interest, or whose type is not known.
    Passing,
    /// An event of a game's log.
    Event(&'a str),
    /// Any other value, such as a report, a state or a whole event log.
    Other(&'a str),
}

/// The text of an [`Entry`].
#[derive(Clone, Copy)]
pub(crate) struct RawEntry<'a> {
    pub kind: Kind,
    pub text: &'a str,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Start,
    /// A `start` line whose format is of a later version than this release knows.
    LaterStart,
    Stage,
    Game,
    /// A game with no line around it, as a report lists it.
    BareGame,
    Excluded,
    Absent,
    Ruling,
}

/// The fields that tell what an object is.
#[derive(Default, Deserialize)]
struct Outline<'a> {
    /// Only a line has a type.
    r#type: Option<String>,
    /// Only a tournament's game has a round.
    round: Option<IgnoredAny>,
    /// Only an event has an actor.
    actor: Option<IgnoredAny>,
    #[serde(borrow)]
    version: Option<&'a RawValue>,
    #[serde(borrow)]
    report: Option<&'a RawValue>,
}

impl<'a> Item<'a> {
    pub(crate) fn of(text: &'a str) -> Item<'a> {
        let outline = text.starts_with('{').then(|| serde_json::from_str(text).ok()).flatten();
        let Outline { r#type, round, actor, version, report } = outline.unwrap_or_default();

        let kind = match r#type.as_deref() {
            None if round.is_some() => Kind::BareGame,
            None if actor.is_some() => return Item::Event(text),
            None => return Item::Other(text),
            Some("start") if version.and_then(|raw| raw.get().parse().ok()) > Some(FORMAT_VERSION) => {
                Kind::LaterStart
            }
            Some("start") => Kind::Start,
            Some("stage") => Kind::Stage,
            Some("game") => Kind::Game,
            Some("excluded") => Kind::Excluded,
            Some("absent") => Kind::Absent,
            Some("rerun" | "rerun_end" | "same" | "withdraw" | "admit") => Kind::Ruling,
            Some("end") => return Item::End(report.map_or(text, RawValue::get)),
            Some(_) => return Item::Passing,
        };
        Item::Entry(RawEntry { kind, text })
    }
}

#[derive(Deserialize)]
struct GameLine {
    game: TournamentGame,
}

#[derive(Deserialize)]
struct StageLine {
    stage: u32,
    pairings: Vec<Pairing>,
}

#[derive(Deserialize)]
struct BotLine {
    bot: Excluded,
}

impl RawEntry<'_> {
    /// Parses the entry, and refuses one that Outflank would not have written.
    pub(crate) fn parse(self) -> Result<Entry, Problem> {
        let (text, damaged) = (self.text, "This line is damaged");
        let entry = match self.kind {
            Kind::LaterStart => {
                return Err(Problem::bad_request("A later release of Outflank wrote this journal."));
            }
            Kind::Start => Entry::Start(parse(text, damaged)?),
            Kind::Stage => {
                let StageLine { stage, pairings } = parse(text, damaged)?;
                Entry::Stage { stage, pairings }
            }
            Kind::Game => Entry::Game(parse::<GameLine>(text, damaged)?.game),
            Kind::BareGame => Entry::Game(parse(text, "This game is damaged")?),
            Kind::Excluded => Entry::Excluded(parse::<BotLine>(text, damaged)?.bot),
            Kind::Absent => Entry::Absent(parse::<BotLine>(text, damaged)?.bot),
            Kind::Ruling => Entry::Ruling(parse(text, damaged)?),
        };
        entry.check_labels()?;
        Ok(entry)
    }
}

/// Parses a value. An error is `complaint`, followed by the field and the cause, as plain text.
pub(crate) fn parse<'a, T: Deserialize<'a>>(value: &'a str, complaint: &str) -> Result<T, Problem> {
    // Tracking the path is slow, so it is done only to explain a failure.
    serde_json::from_str(value).map_err(|error| {
        let tracked =
            serde_path_to_error::deserialize::<_, T>(&mut serde_json::Deserializer::from_str(value));
        let cause = tracked.err().map_or_else(|| error.to_string(), |tracked| tracked.to_string());
        Problem::bad_request(format!("{complaint}: {}.", clip(&cause, 200).escape_debug()))
    })
}

/// Iterates over the items of a text, each with the line on which it begins. A list gives way to its items, unless
/// it is an event log. A broken value does not hide those after it.
pub(crate) struct Items<'a> {
    values: JsonValues<'a>,
    /// The rest of the latest list.
    list: Option<JsonValues<'a>>,
}

impl<'a> Items<'a> {
    pub(crate) fn of_file(text: &'a str) -> Items<'a> {
        Items { values: JsonValues::of_file(text), list: None }
    }

    /// Iterates over the items of a `list` that begins on this `line`.
    pub(crate) fn of_list(list: &'a str, line: usize) -> Items<'a> {
        Items { values: JsonValues::of_file(""), list: Some(JsonValues::of_list(list, line)) }
    }

    /// Whether any of the items so far came out of a list.
    pub(crate) fn has_had_list(&self) -> bool {
        self.list.is_some()
    }
}

impl<'a> Iterator for Items<'a> {
    type Item = (usize, Result<Item<'a>, Refusal>);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let listed = self.list.as_mut().and_then(Iterator::next);
            let is_listed = listed.is_some();
            let (line, value) = match listed.or_else(|| self.values.next())? {
                (line, Ok(value)) => (line, value),
                (line, Err(refusal)) => return Some((line, Err(refusal))),
            };

            if value.starts_with('[') && !is_listed && !is_event_log(value) {
                self.list = Some(JsonValues::of_list(value, line));
                continue;
            }
            return Some(match Item::of(value) {
                Item::End(reply) => (line_within(value, line, reply), Ok(Item::End(reply))),
                item => (line, Ok(item)),
            });
        }
    }
}

fn is_event_log(list: &str) -> bool {
    let first = JsonValues::of_list(list, 1).next().and_then(|(_, item)| item.ok());
    first.is_some_and(|item| matches!(Item::of(item), Item::Event(_)))
}

/// Whether a file of JSON is in UTF-8, as Outflank writes it, though perhaps damaged. One with more damaged bytes
/// than sound letters has been saved in another encoding.
pub(crate) fn is_utf8(bytes: &[u8]) -> bool {
    std::str::from_utf8(bytes).is_ok() || {
        let (mut sound, mut damaged) = (0, 0);
        for chunk in bytes.utf8_chunks() {
            sound += chunk.valid().chars().filter(|character| !character.is_ascii()).count();
            damaged += usize::from(!chunk.invalid().is_empty());
        }
        sound >= damaged
    }
}

/// Decodes a file of JSON. In UTF-8, a damaged byte spoils only its own character.
pub(crate) fn text(bytes: &[u8]) -> String {
    if !is_utf8(bytes) {
        return decode(bytes).into_owned();
    }
    let text = json::text(bytes);
    match normalise(&text) {
        Cow::Borrowed(_) => text.into_owned(),
        Cow::Owned(changed) => changed,
    }
}
