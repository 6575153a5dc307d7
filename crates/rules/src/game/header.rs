//! What a record says about its game, apart from the moves.

use std::collections::BTreeMap;

use super::Side;
use super::text::{clip, tidy};

/// In characters. A longer name, event or result is cut.
const LONGEST_TEXT: usize = 200;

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

    /// A blank text changes nothing, and nor does the `?` or `????.??.??` with which files say "unknown".
    pub fn set(&mut self, field: Field, text: &str) {
        let on_one_line = clip(tidy(text), LONGEST_TEXT).replace(char::is_control, " ");
        let text = tidy(&on_one_line);
        let is_unknown = text.starts_with('?') && text.chars().all(|letter| "?.-".contains(letter));
        if text.is_empty() || is_unknown {
            return;
        }

        self.0.insert(field, text.to_owned());
    }

    /// As [`Header::set`], unless the field has a value already.
    pub(crate) fn fill(&mut self, field: Field, text: &str) {
        if self.get(field).is_none() {
            self.set(field, text);
        }
    }

    /// Takes every field that `other` has.
    pub fn update(&mut self, other: &Header) {
        self.0.extend(other.0.clone());
    }
}
