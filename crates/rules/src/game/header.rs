//! What a record says about its game, apart from the moves.

use std::collections::BTreeMap;

use super::Side;
use super::text::{clip, tidy};

/// A longer name, event or result is cut to this length.
const MAX_FIELD_CHARACTERS: usize = 200;

/// The players, the event, the date and the result, as far as a record gives them. Each is one line of text.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Header {
    fields: BTreeMap<Field, String>,
    /// Whether the file calls Black what Outflank calls White, and the other way round.
    has_swapped_colours: bool,
}

/// One of the things that a header holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Field {
    Player(Side),
    Event,
    Date,
    Result,
    /// What the recorded result has taken off Black's lead, in a game whose rules have no komi.
    Komi,
    /// Why the game stopped before its end, in the words of an export.
    Stop,
}

impl Header {
    pub fn get(&self, field: Field) -> Option<&str> {
        self.fields.get(&field).map(String::as_str)
    }

    pub(crate) fn remove(&mut self, field: Field) {
        self.fields.remove(&field);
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

        self.fields.insert(field, text.to_owned());
    }

    /// Sets a field only if it has no value yet.
    pub(crate) fn fill(&mut self, field: Field, text: &str) {
        if self.get(field).is_none() {
            self.set(field, text);
        }
    }

    /// Copies every field that `other` has, replacing any value here.
    pub fn update(&mut self, other: &Header) {
        self.fields.extend(other.fields.clone());
    }

    /// Copies the fields that stand beside the game's text in its file, such as a table's other columns. They use
    /// the file's colours, so they are swapped if the game's were.
    pub fn update_from_file(&mut self, beside: &Header) {
        if self.has_swapped_colours {
            self.update(&beside.clone().with_swapped_colours());
        } else {
            self.update(beside);
        }
    }

    /// Gives each player the other colour, and likewise a result that begins with the winner's colour.
    pub(crate) fn with_swapped_colours(self) -> Header {
        let swap = |(field, text): (Field, String)| match field {
            Field::Player(side) => (Field::Player(!side), text),
            Field::Result => {
                let (winner, rest) = text.split_at(text.find(':').unwrap_or(text.len()));
                (
                    field,
                    winner
                        .parse::<Side>()
                        .map_or_else(|_| text.clone(), |winner| format!("{}{rest}", !winner)),
                )
            }
            _ => (field, text),
        };
        Header { fields: self.fields.into_iter().map(swap).collect(), has_swapped_colours: true }
    }
}
