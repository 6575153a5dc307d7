//! Refusing a body that would swell in memory once it is parsed, such as a million empty objects.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Limits, Problem, json};

/// A body may hold one JSON value for this many bytes of its limit. Real requests have longer values.
const BYTES_PER_VALUE: usize = 10;

#[derive(Deserialize)]
struct Parts<'a> {
    #[serde(borrow)]
    finished: Option<&'a RawValue>,
}

/// Only a tournament's `finished` games may take a body beyond `body_bytes`.
pub(crate) fn check(body: &[u8], limits: &Limits) -> Result<(), Problem> {
    let text = json::text(body);
    let Parts { finished } = json::parse(&text)?;
    let finished = finished.map_or("", RawValue::get);

    let in_finished = count_values(finished);
    check_values("The body", count_values(&text) - in_finished, limits.body_bytes)?;
    check_values("`finished`", in_finished, limits.tournament_bytes)?;

    let most = limits.body_bytes as usize;
    if body.len() <= most {
        return Ok(());
    }

    let fits = text.len() <= limits.tournament_bytes as usize
        && text.len() - finished.len() <= most
        && has_only_short_entries(finished, most);
    if !fits {
        let detail = format!("Only a long list of `finished` games may take a body beyond {most} bytes.");
        return Err(Problem::too_large(detail));
    }
    Ok(())
}

fn has_only_short_entries(list: &str, most_bytes: usize) -> bool {
    let entries = serde_json::from_str::<Vec<&RawValue>>(list);
    entries.is_ok_and(|entries| entries.iter().all(|entry| entry.get().len() <= most_bytes))
}

fn check_values(place: &str, values: usize, most_bytes: u32) -> Result<(), Problem> {
    let most = most_bytes as usize / BYTES_PER_VALUE;
    if values > most {
        return Err(Problem::too_large(format!(
            "{place} holds about {values} values; this server takes {most}."
        )));
    }
    Ok(())
}

/// Counts the marks after which a value can begin.
fn count_values(json: &str) -> usize {
    let mut count = 0;
    let mut is_quoted = false;
    let mut bytes = json.bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => is_quoted = !is_quoted,
            b'\\' => _ = bytes.next(),
            b',' | b'[' | b'{' if !is_quoted => count += 1,
            _ => {}
        }
    }
    count
}
