//! Reading users' files, and finding the games in them.

use std::io::Read;
use std::path::Path;

use serde_json::Value;

use super::Failure;
use crate::game::hosted::{FileGame, FileGames, Fit, GameFile};
use crate::game::text::{decode, quote};
use crate::game::{Event, Refusal, Seed};
use crate::games::CATALOG;
use crate::games::any::{BoxedRecord, Kind};

/// `-` is standard input.
pub(super) fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::new();
    let read = if path == Path::new("-") {
        std::io::stdin().read_to_end(&mut bytes).map(|_| bytes)
    } else {
        std::fs::read(path)
    };
    Ok(read.map_err(|cause| format!("cannot read {}: {cause}", path.display()))?)
}

pub(super) fn read_text(path: &Path) -> Result<String, Failure> {
    Ok(decode(&read(path)?))
}

/// The games of a file, whose format, and without `kind` its game, are told from the content.
pub(super) fn games<'a>(
    file: &GameFile<'a>,
    kind: Option<Kind>,
) -> Result<FileGames<'a, BoxedRecord>, Failure> {
    let start: String = file.text.chars().filter(|letter| !letter.is_whitespace()).take(3).collect();
    if start.is_empty() {
        return Err("the file is empty".into());
    } else if start.starts_with("{\"") || start == "[{\"" {
        return Ok(Box::new(logs(file.text, kind)));
    }
    let fits =
        || CATALOG.iter().rev().map(|&kind| (kind.recognise(file), kind)).filter(|&(fit, _)| fit > Fit::No);
    let kind = kind.or_else(|| fits().max_by_key(|&(fit, _)| fit).map(|(_, kind)| kind));
    Ok(kind
        .ok_or("the file is in no format that Outflank recognises; name its game with --game")?
        .read_file(file))
}

/// Event logs: JSON values one after another, each a list of events or an object with `events`;
/// or one event after another.
fn logs(text: &str, kind: Option<Kind>) -> impl Iterator<Item = FileGame<BoxedRecord>> {
    let mut values = JsonValues { rest: text, line: 1 }.peekable();
    std::iter::from_fn(move || {
        let (line, value) = values.next()?;
        let value = value.map(|first| {
            let is_event = |value: &Value| value.get("actor").is_some();
            let continues = |(_, next): &(usize, Result<Value, Refusal>)| {
                next.as_ref().is_ok_and(|next| is_event(next) && next["kind"] != "start")
            };
            if !is_event(&first) {
                return first;
            }
            std::iter::once(first).chain(std::iter::from_fn(|| values.next_if(continues)?.1.ok())).collect()
        });
        let record = value.and_then(|value| {
            replay_log(&value, kind).map_err(|refusal| refusal.within(format!("Line {line}")))
        });
        Some(FileGame { line: Some(line), record })
    })
}

struct JsonValues<'a> {
    rest: &'a str,
    line: usize,
}

impl JsonValues<'_> {
    fn skip_bytes(&mut self, bytes: usize) {
        self.line += self.rest[..bytes].matches('\n').count();
        self.rest = &self.rest[bytes..];
    }
}

impl Iterator for JsonValues<'_> {
    type Item = (usize, Result<Value, Refusal>);

    fn next(&mut self) -> Option<Self::Item> {
        self.skip_bytes(self.rest.len() - self.rest.trim_start().len());
        let (line, mut stream) = (self.line, serde_json::Deserializer::from_str(self.rest).into_iter());
        let value = stream.next()?.map_err(|error| {
            Refusal::bad_transcript(format!(
                "Line {}: The JSON is broken at column {}.",
                line + error.line() - 1,
                error.column()
            ))
        });
        // After a broken value, reading goes on at the next line that begins one.
        let restart = || {
            self.rest
                .match_indices('\n')
                .map(|(at, _)| at + 1)
                .find(|&at| self.rest[at..].starts_with(['{', '[']))
        };
        self.skip_bytes(if value.is_ok() {
            stream.byte_offset()
        } else {
            restart().unwrap_or(self.rest.len())
        });
        Some((line, value))
    }
}

fn replay_log(value: &Value, kind: Option<Kind>) -> Result<BoxedRecord, Refusal> {
    let value = value.get("state").unwrap_or(value);
    let events: Vec<Event> =
        serde::Deserialize::deserialize(value.get("events").unwrap_or(value)).map_err(|cause| {
            Refusal::bad_transcript(format!("This is not an event log: {}.", quote(&cause.to_string())))
        })?;
    let seed: Option<Seed> = value["seed"].as_str().map(str::parse).transpose()?;
    let named = kind.or_else(|| crate::games::find(value["game"].as_str()?));
    // Each game's `start` event is its own, so only one of them takes it.
    let takes_start = |kind: &Kind| {
        let start = &events[..events.len().min(1)];
        kind.read_events(start, None).map_or_else(|refusal| refusal.at > Some(0), |_| true)
    };
    named
        .or_else(|| CATALOG.iter().copied().find(takes_start))
        .unwrap_or(CATALOG[0])
        .read_events(&events, seed.as_ref())
}
