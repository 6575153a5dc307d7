//! Files of event logs, which are JSON values one after another.
//!
//! A value is a list of events, an object with `events` such as a state, or a reply that holds a `state`.
//! A log may also be written as one event after another.

use std::iter::Peekable;

use serde::Deserialize;
use serde_json::Value;

use crate::game::hosted::FileGame;
use crate::game::text::quote;
use crate::game::{Event, Refusal, Seed};
use crate::games::any::{BoxedRecord, Kind};
use crate::games::{self, CATALOG};

/// PGN and PDN may begin with a bracket or a brace too, but not with a quotation mark after it.
pub(super) fn is_json(text: &str) -> bool {
    let start: String = text.chars().filter(|letter| !letter.is_whitespace()).take(3).collect();
    start.starts_with("{\"") || start == "[{\""
}

pub(super) fn read(text: &str, kind: Option<Kind>) -> impl Iterator<Item = FileGame<BoxedRecord>> {
    let mut values = JsonValues { rest: text, line: 1 }.peekable();
    std::iter::from_fn(move || {
        let (line, value) = values.next()?;
        let record = value.and_then(|value| {
            let log = if is_event(&value) { gather_events(value, &mut values) } else { value };
            replay(&log, kind).map_err(|refusal| refusal.within(format!("Line {line}")))
        });
        Some(FileGame { line: Some(line), record })
    })
}

fn is_event(value: &Value) -> bool {
    value.get("actor").is_some()
}

/// A list of `first` and the events that follow it, up to the next game's `start`.
fn gather_events(first: Value, values: &mut Peekable<JsonValues>) -> Value {
    let is_of_same_game = |value: &Value| is_event(value) && value["kind"] != "start";

    let mut events = vec![first];
    while let Some((_, Ok(event))) = values.next_if(|(_, next)| next.as_ref().is_ok_and(is_of_same_game)) {
        events.push(event);
    }
    events.into()
}

fn replay(value: &Value, kind: Option<Kind>) -> Result<BoxedRecord, Refusal> {
    let state = value.get("state").unwrap_or(value);
    let events = Vec::<Event>::deserialize(state.get("events").unwrap_or(state)).map_err(|cause| {
        Refusal::bad_transcript(format!("This is not an event log: {}.", quote(&cause.to_string())))
    })?;
    let seed: Option<Seed> = state["seed"].as_str().map(str::parse).transpose()?;

    let named = kind.or_else(|| games::find(state["game"].as_str()?));
    let kind = named.or_else(|| recognise(&events)).unwrap_or(games::DEFAULT);
    kind.read_events(&events, seed.as_ref())
}

/// Each game's `start` event has a payload of its own, so only that game gets past it.
fn recognise(events: &[Event]) -> Option<Kind> {
    let start = events.get(..1)?;
    CATALOG.iter().copied().find(|kind| match kind.read_events(start, None) {
        Ok(_) => true,
        Err(refusal) => refusal.at > Some(0),
    })
}

/// Each value of a text, with the line on which it begins. A broken one does not hide those after it.
struct JsonValues<'a> {
    rest: &'a str,
    line: usize,
}

impl JsonValues<'_> {
    fn advance(&mut self, bytes: usize) {
        self.line += self.rest[..bytes].matches('\n').count();
        self.rest = &self.rest[bytes..];
    }

    /// The offset of the next line that begins a value, or else of the end.
    fn next_start(&self) -> usize {
        let mut line_starts = self.rest.match_indices('\n').map(|(at, _)| at + 1);
        line_starts.find(|&at| self.rest[at..].starts_with(['{', '['])).unwrap_or(self.rest.len())
    }
}

impl Iterator for JsonValues<'_> {
    type Item = (usize, Result<Value, Refusal>);

    fn next(&mut self) -> Option<Self::Item> {
        self.advance(self.rest.len() - self.rest.trim_start().len());
        let line = self.line;

        let mut stream = serde_json::Deserializer::from_str(self.rest).into_iter();
        match stream.next()? {
            Ok(value) => {
                self.advance(stream.byte_offset());
                Some((line, Ok(value)))
            }
            Err(error) => {
                self.advance(self.next_start());
                let detail = format!(
                    "Line {}: The JSON is broken at column {}.",
                    line + error.line() - 1,
                    error.column()
                );
                Some((line, Err(Refusal::bad_transcript(detail))))
            }
        }
    }
}
