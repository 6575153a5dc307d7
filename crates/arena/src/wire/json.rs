//! Reading JSON with errors that name the place, and writing numbers plainly.

use std::borrow::Cow;
use std::num::NonZeroUsize;
use std::time::Duration;

use encoding_rs::UTF_8;
use outflank_rules::game::text::clip;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize, Serializer};
use utoipa::ToSchema;

use super::Problem;

/// The deepest nesting that serde_json reads.
pub const MAX_NESTING: u32 = 128;

/// Decodes JSON, which is UTF-8 unless a byte-order mark says otherwise. A bad byte spoils only its own character.
pub(crate) fn text(bytes: &[u8]) -> Cow<'_, str> {
    UTF_8.decode(bytes).0
}

/// Reads a JSON object. An empty body counts as `{}`.
pub fn read<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Problem> {
    parse(&body_text(bytes)?)
}

pub(super) fn body_text(bytes: &[u8]) -> Result<Cow<'_, str>, Problem> {
    match UTF_8.decode(bytes) {
        (_, _, true) => Err(Problem::bad_request("The body is not UTF-8, as JSON has to be.")),
        (text, ..) if text.trim().is_empty() => Ok("{}".into()),
        (text, ..) => Ok(text),
    }
}

pub(super) fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, Problem> {
    if !text.trim_start().starts_with('{') {
        return Err(Problem::bad_request("The body is not a JSON object: it does not begin with `{`."));
    }

    // Tracking the path is slow, so it is done only to explain a failure.
    serde_json::from_str(text).map_err(|error| {
        let tracked = serde_path_to_error::deserialize::<_, T>(&mut serde_json::Deserializer::from_str(text));
        explain(tracked.err().map(|tracked| tracked.path().to_string()), &error)
    })
}

pub fn from_value<T: DeserializeOwned>(value: serde_json::Value) -> Result<T, Problem> {
    serde_path_to_error::deserialize(value)
        .map_err(|error| explain(Some(error.path().to_string()), error.inner()))
}

/// Turns serde's error into a problem. `path` is `.` where the cause is in no one field.
fn explain(path: Option<String>, error: &serde_json::Error) -> Problem {
    let message = error.to_string();
    // serde quotes a string that is in the wrong place, and that may be a bot's URL or a token.
    let cause =
        if message.contains("string \"") { "a string does not belong there" } else { clip(&message, 600) };

    let problem = match path.as_deref().map(|path| clip(path, 100)) {
        _ if !error.is_data() => Problem::bad_request(format!("The body is not JSON: {cause}.")),
        None | Some(".") => Problem::bad_request(format!("The request cannot be read: {cause}.")),
        Some(path) => Problem::bad_field(path, format!("cannot be read: {cause}.")),
    };
    Problem { line: NonZeroUsize::new(error.line()), ..problem }
}

/// Writes a value as one line of NDJSON.
pub fn line(value: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(value).expect("the wire types have string keys");
    line.push(b'\n');
    line
}

/// A number that is written with no fraction where it has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, ToSchema)]
pub struct Number(pub f64);

impl Number {
    pub fn rounded(value: f64, decimals: i32) -> Number {
        let scale = 10f64.powi(decimals);
        // Adding zero turns -0 into 0.
        Number((value * scale).round() / scale + 0.0)
    }

    /// Converts a time to milliseconds, with two decimals.
    pub fn millis(time: Duration) -> Number {
        Number::rounded(time.as_secs_f64() * 1000.0, 2)
    }
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let whole = self.0 as i64;
        if whole as f64 == self.0 {
            serializer.serialize_i64(whole)
        } else {
            serializer.serialize_f64(self.0)
        }
    }
}
