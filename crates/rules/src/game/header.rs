//! What a record says about its game, apart from the moves.

use super::text::{clip, tidy};
use super::{BySide, Side};

/// In characters. A longer name, event or result is cut.
const LONGEST_TEXT: usize = 200;

/// The players, the event, the date and the result, as far as a record gives them. Each is one line of text.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Header {
    players: BySide<Option<String>>,
    event: Option<String>,
    date: Option<String>,
    result: Option<String>,
}

/// One of the things that a header holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Field {
    Player(Side),
    Event,
    Date,
    Result,
}

impl Header {
    pub fn get(&self, field: Field) -> Option<&str> {
        match field {
            Field::Player(side) => self.players[side].as_deref(),
            Field::Event => self.event.as_deref(),
            Field::Date => self.date.as_deref(),
            Field::Result => self.result.as_deref(),
        }
    }

    pub(crate) fn without_result(self) -> Header {
        Header { result: None, ..self }
    }

    /// A blank text changes nothing, and nor does the `?` or `????.??.??` with which files say "unknown".
    pub fn set(&mut self, field: Field, text: &str) {
        let on_one_line = clip(tidy(text), LONGEST_TEXT).replace(char::is_control, " ");
        let text = tidy(&on_one_line);
        let is_unknown = text.starts_with('?') && text.chars().all(|letter| "?.-".contains(letter));
        if text.is_empty() || is_unknown {
            return;
        }

        let place = match field {
            Field::Player(side) => &mut self.players[side],
            Field::Event => &mut self.event,
            Field::Date => &mut self.date,
            Field::Result => &mut self.result,
        };
        *place = Some(text.to_owned());
    }

    /// As [`Header::set`], unless the field has a value already.
    pub(crate) fn fill(&mut self, field: Field, text: &str) {
        if self.get(field).is_none() {
            self.set(field, text);
        }
    }

    /// Takes every field that `other` has.
    pub fn update(&mut self, other: &Header) {
        let players = Side::BOTH.map(Field::Player);
        for field in players.into_iter().chain([Field::Event, Field::Date, Field::Result]) {
            if let Some(text) = other.get(field) {
                self.set(field, text);
            }
        }
    }
}
