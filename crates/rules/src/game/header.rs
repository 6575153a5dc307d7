//! What a record says about its game, apart from the moves.

use std::collections::BTreeMap;

use super::Side;
use super::text::{clip, tidy};

/// A longer name, event or result is cut to this length.
const MAX_FIELD_CHARACTERS: usize = 200;

/// The players, the event, the date and the result, as far as a record gives them. Each is one line of text.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Header(BTreeMap<Field, String>);

/// One of the things that a header holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Field {
    Player(Side),
    Event,
    Date,
    Result,
}

impl Header {
    pub fn get(&self, field: Field) -> Option<&str> {
        self.0.get(&field).map(String::as_str)
    }

    pub(crate) fn remove(&mut self, field: Field) {
        self.0.remove(&field);
    }

    /// Stores `text` on one line, cut to a bounded length. A blank text changes nothing, and nor does the `?`
    /// or `????.??.??` with which files say "unknown".
    pub fn set(&mut self, field: Field, text: &str) {
        let on_one_line = clip(tidy(text), MAX_FIELD_CHARACTERS).replace(char::is_control, " ");
        let text = tidy(&on_one_line);
        let is_unknown = text.starts_with('?') && text.chars().all(|character| "?.-".contains(character));
        if text.is_empty() || is_unknown {
            return;
        }

        self.0.insert(field, text.to_owned());
    }

    /// Sets a field only if it has no value yet.
    pub(crate) fn fill(&mut self, field: Field, text: &str) {
        if self.get(field).is_none() {
            self.set(field, text);
        }
    }

    /// Copies every field that `other` has, replacing any value here.
    pub fn update(&mut self, other: &Header) {
        self.0.extend(other.0.clone());
    }
}
