//! The moves of a refereed game, with their times.

use std::borrow::Cow;
use std::fmt;

use outflank_rules::game::Side;
use outflank_rules::game::text::clip;
use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use utoipa::ToSchema;

use super::json::Number;

/// After this many of its moves, the referee abandons a game. The rules end all but a few long before.
pub const MAX_MOVES: usize = 4000;
/// No game's notation comes near this length.
const MAX_MOVE_CHARS: usize = 1000;
/// A bot's comment is cut to this length.
const MAX_COMMENT_CHARS: usize = 200;

/// A move of a refereed game.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct TimedMove<'a> {
    pub side: Side,
    #[serde(rename = "move")]
    #[schema(value_type = String)]
    pub played: Cow<'a, str>,
    /// The time that the bot took; 0 for a move that the referee made for it.
    #[serde(default)]
    #[schema(value_type = f64)]
    pub ms: Number,
    /// The bot's own evaluation, where its reply gave one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<f64>)]
    pub score: Option<Number>,
    /// The depth that its reply gave.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub depth: Option<u32>,
    /// The comment that its reply gave, up to 200 characters.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>)]
    pub comment: Option<Cow<'a, str>>,
}

/// A list of [`TimedMove`]s, packed into about ten bytes each, since a tournament keeps millions.
#[derive(Clone, Debug, Default)]
pub struct Moves {
    /// Every move's notation and then any comment, end to end.
    texts: String,
    entries: Vec<Entry>,
    /// The notes of those entries that have any, in order.
    notes: Vec<Notes>,
}

/// What a bot said beside its move.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Notes {
    score: Option<Number>,
    depth: Option<u32>,
    /// The length of the comment, in bytes.
    comment_length: Option<u16>,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    side: Side,
    has_notes: bool,
    /// The length of the move's notation, in bytes.
    length: u16,
    hundredths_of_ms: u32,
}

impl Moves {
    pub(crate) fn push(&mut self, timed: &TimedMove) {
        let notation = clip(&timed.played, MAX_MOVE_CHARS);
        let comment = timed.comment.as_deref().map(|comment| clip(comment, MAX_COMMENT_CHARS));
        self.texts.extend([notation, comment.unwrap_or_default()]);

        let comment_length = comment.map(|comment| comment.len() as u16);
        let notes = Notes { score: timed.score, depth: timed.depth, comment_length };
        let has_notes = notes != Notes::default();
        self.notes.extend(has_notes.then_some(notes));
        self.entries.push(Entry {
            side: timed.side,
            has_notes,
            length: notation.len() as u16,
            hundredths_of_ms: (timed.ms.0 * 100.0).round() as u32,
        });
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = TimedMove<'_>> {
        let mut texts = self.texts.as_str();
        let mut next_text = move |length: u16| {
            let text;
            (text, texts) = texts.split_at(length.into());
            Cow::Borrowed(text)
        };
        let mut notes = self.notes.iter().copied();

        self.entries.iter().map(move |entry| {
            let own_notes = if entry.has_notes { notes.next() } else { None };
            let Notes { score, depth, comment_length } = own_notes.unwrap_or_default();
            let ms = Number(f64::from(entry.hundredths_of_ms) / 100.0);
            let played = next_text(entry.length);
            let comment = comment_length.map(&mut next_text);
            TimedMove { side: entry.side, played, ms, score, depth, comment }
        })
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.texts.shrink_to_fit();
        self.entries.shrink_to_fit();
        self.notes.shrink_to_fit();
    }

    /// The memory that it holds.
    pub(crate) fn bytes(&self) -> usize {
        self.texts.capacity()
            + self.entries.capacity() * size_of::<Entry>()
            + self.notes.capacity() * size_of::<Notes>()
    }
}

impl Serialize for Moves {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de> Deserialize<'de> for Moves {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Moves, D::Error> {
        deserializer.deserialize_seq(Moves::default())
    }
}

impl<'de> Visitor<'de> for Moves {
    type Value = Moves;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of moves")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Moves, A::Error> {
        while let Some(timed) = list.next_element::<TimedMove>()? {
            if timed.played.chars().count() > MAX_MOVE_CHARS {
                return Err(Error::custom(format_args!("a move has at most {MAX_MOVE_CHARS} characters")));
            }
            self.push(&timed);
        }
        self.shrink_to_fit();
        Ok(self)
    }
}
