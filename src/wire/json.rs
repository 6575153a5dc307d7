//! Reading JSON with errors that name the place, and writing numbers plainly.

use std::borrow::Cow;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize, Serializer};
use utoipa::ToSchema;

use super::Problem;
use crate::game::encoding::decode;
use crate::game::text::clip;

/// The deepest nesting that serde_json reads.
pub(crate) const MAX_NESTING: u32 = 128;

/// What serde calls a type that it expected, and what a person would.
const TYPE_NAMES: [(&str, &str); 5] = [
    ("u8", "a whole number from 0 to 255"),
    ("u32", "a whole number from 0 to 4294967295"),
    ("a nonzero usize", "a whole number from 1"),
    ("f64", "a number"),
    ("a sequence", "a list"),
];

/// Reads a JSON object in any encoding that files are saved in. No bytes at all are `{}`.
pub(crate) fn read<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Problem> {
    parse(&text(bytes))
}

pub(super) fn text(bytes: &[u8]) -> Cow<'_, str> {
    let text = decode(bytes);
    if text.trim().is_empty() { "{}".into() } else { text }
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

pub(crate) fn from_value<T: DeserializeOwned>(value: serde_json::Value) -> Result<T, Problem> {
    serde_path_to_error::deserialize(value)
        .map_err(|error| explain(Some(error.path().to_string()), error.inner()))
}

fn explain(path: Option<String>, error: &serde_json::Error) -> Problem {
    let mut cause = error.to_string();
    // A string in the wrong place may be a bot's URL or a token, so it is not repeated.
    if let (Some(start), Some(end)) = (cause.find("string \""), cause.rfind(", expected"))
        && start < end
    {
        cause.replace_range(start..end, "a string");
    }
    for (rust_type, plain_words) in TYPE_NAMES {
        cause = cause.replace(&format!("expected {rust_type}"), &format!("expected {plain_words}"));
    }
    // The field's name says where it is.
    if error.is_data() && path.as_deref().is_some_and(|path| path != ".") {
        let place = format!(" at line {} column {}", error.line(), error.column());
        cause.truncate(cause.trim_end_matches(&place).len());
    }
    let cause = clip(&cause, 600);

    Problem::bad_request(match path.as_deref() {
        _ if !error.is_data() => format!("The body is not JSON: {cause}."),
        None | Some(".") => format!("The request cannot be read: {cause}."),
        Some(path) => format!("`{}` cannot be read: {cause}.", clip(path, 100)),
    })
}

/// One line of NDJSON.
pub(crate) fn line(value: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(value).expect("the wire types have string keys");
    line.push(b'\n');
    line
}

/// A number that is written with no fraction where it has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, ToSchema)]
pub(crate) struct Number(pub f64);

impl Number {
    pub(crate) fn rounded(value: f64, decimals: i32) -> Number {
        let scale = 10f64.powi(decimals);
        // Adding zero turns -0 into 0.
        Number((value * scale).round() / scale + 0.0)
    }

    /// Milliseconds, to two decimals.
    pub(crate) fn millis(time: Duration) -> Number {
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
