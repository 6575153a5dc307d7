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
    let (whole, games, most) = (Census::of(&text), Census::of(finished), limits.body_bytes as usize);
    if body.len() > most && games.longest_string.max(text.len() - finished.len()) > most {
        let detail = format!("Only the games in `finished` may take a body beyond {most} bytes.");
        return Err(Problem::new("too_large", detail));
    }
    check_values("The body", whole.values - games.values, limits.body_bytes)?;
    check_values("`finished`", games.values, limits.tournament_bytes)
}

fn check_values(place: &str, values: usize, most_bytes: u32) -> Result<(), Problem> {
    let most = most_bytes as usize / BYTES_PER_VALUE;
    if values <= most {
        return Ok(());
    }
    Err(Problem::new("too_large", format!("{place} holds about {values} values; this server takes {most}.")))
}

#[derive(Default)]
struct Census {
    /// Counted by the marks after which one can begin.
    values: usize,
    longest_string: usize,
}

impl Census {
    fn of(json: &str) -> Census {
        let (mut census, mut bytes, mut opened) = (Census::default(), json.bytes().enumerate(), None);
        while let Some((at, byte)) = bytes.next() {
            match (byte, opened) {
                (b'"', None) => opened = Some(at),
                (b'"', Some(start)) => {
                    (census.longest_string, opened) = (census.longest_string.max(at - start), None)
                }
                (b'\\', _) => _ = bytes.next(),
                (b',' | b'[' | b'{', None) => census.values += 1,
                _ => {}
            }
        }
        census
    }
}
