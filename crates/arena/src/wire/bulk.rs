//! Estimating the memory that a large body needs, before it is parsed. Parsed JSON can be far larger than its
//! text, as a million empty objects would be.

use std::fmt;

use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::{Limits, Problem, json};

/// A body may hold one JSON value for this many bytes of its limit. Real requests have longer values.
const BYTES_PER_VALUE: usize = 10;

// These are the bytes that each part of a body can take once it is parsed.

/// An object of no fixed shape, as in an event's payload, is a node of a B-tree.
const OBJECT_BYTES: usize = 700;
const VALUE_BYTES: usize = 48;
/// A transcript takes this many times its length while it is split into tokens.
const TRANSCRIPT_EXPANSION: usize = 16;
const FINISHED_GAME_BYTES: usize = 1000;

#[derive(Deserialize)]
struct Parts<'a> {
    /// The list of finished games, which a report calls `games`.
    #[serde(borrow, alias = "games")]
    finished: Option<&'a RawValue>,
    #[serde(borrow)]
    journal: Option<&'a RawValue>,
}

/// Returns the most memory that parsing the body can take, or refuses a body that is too large. Only a list
/// of finished games may take a body beyond `body_bytes`.
pub fn measure(body: &[u8], limits: &Limits) -> Result<usize, Problem> {
    let text = json::body_text(body)?;
    let Parts { finished, journal } = json::parse(&text)?;
    let [finished, journal] = [finished, journal].map(|list| list.map_or("", RawValue::get));
    let finished = if journal.len() > finished.len() { journal } else { finished };

    let whole = JsonCounts::of(&text);
    let in_finished = JsonCounts::of(finished);
    let other_values = whole.values - in_finished.values;
    check_values("The body", other_values, limits.body_bytes)?;
    check_values("The list of games", in_finished.values, limits.tournament_bytes)?;

    let max = limits.body_bytes as usize;
    let games = serde_json::Deserializer::from_str(finished).deserialize_seq(Entries::default());
    let games = games.unwrap_or(Entries { count: 0, longest: finished.len() });
    let fits = text.len() <= limits.tournament_bytes as usize
        && text.len() - finished.len() <= max
        && games.longest <= max;
    if body.len() > max && !fits {
        let detail = format!(
            "Only a `journal` or a long list of `finished` games may take a body beyond {max} bytes."
        );
        return Err(Problem::too_large(detail));
    }

    // A finished game's fields lie in its struct, and only the items of its lists are apart.
    let finished_items = in_finished.values.saturating_sub(in_finished.fields);
    // A journal is held as text until it is read.
    Ok(text.len()
        + journal.len()
        + TRANSCRIPT_EXPANSION * whole.longest_string
        + OBJECT_BYTES * (whole.objects - in_finished.objects)
        + VALUE_BYTES * (other_values + finished_items)
        + FINISHED_GAME_BYTES * games.count)
}

fn check_values(place: &str, values: usize, max_bytes: u32) -> Result<(), Problem> {
    let max = max_bytes as usize / BYTES_PER_VALUE;
    if values > max {
        let detail = format!("{place} holds about {values} values; this server takes {max}.");
        return Err(Problem::too_large(detail));
    }
    Ok(())
}

/// What a JSON text holds, counted from its punctuation alone.
#[derive(Default)]
struct JsonCounts {
    values: usize,
    objects: usize,
    fields: usize,
    longest_string: usize,
}

impl JsonCounts {
    fn of(json: &str) -> JsonCounts {
        let mut counts = JsonCounts::default();
        let mut string_start = None;
        let mut bytes = json.bytes().enumerate();
        while let Some((at, byte)) = bytes.next() {
            match (byte, string_start) {
                (b'\\', _) => _ = bytes.next(),
                (b'"', None) => string_start = Some(at),
                (b'"', Some(start)) => {
                    counts.longest_string = counts.longest_string.max(at - start);
                    string_start = None;
                }
                (b',' | b'[' | b'{', None) => {
                    counts.values += 1;
                    counts.objects += usize::from(byte == b'{');
                }
                (b':', None) => counts.fields += 1,
                _ => {}
            }
        }
        counts
    }
}

/// Measures the entries of a list without keeping them.
#[derive(Default)]
struct Entries {
    count: usize,
    /// The length of the longest entry, in bytes.
    longest: usize,
}

impl<'de> Visitor<'de> for Entries {
    type Value = Entries;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Entries, A::Error> {
        while let Some(entry) = list.next_element::<&RawValue>()? {
            self.count += 1;
            self.longest = self.longest.max(entry.get().len());
        }
        Ok(self)
    }
}
