//! The moves of a refereed game, with their times.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use utoipa::ToSchema;

use super::json::Number;
use crate::game::Side;
use crate::game::text::clip;

/// After this many of its moves, the referee abandons a game. The rules end all but a few long before.
pub(crate) const MOST_MOVES: usize = 4000;
/// In characters. No game's notation comes near it.
const LONGEST_MOVE: usize = 1000;

/// A move of a refereed game.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub(crate) struct TimedMove<'a> {
    pub side: Side,
    #[serde(rename = "move")]
    #[schema(value_type = String)]
    pub played: Cow<'a, str>,
    /// The time that the bot took; 0 for a move that the referee made for it.
    #[serde(default)]
    #[schema(value_type = f64)]
    pub ms: Number,
}

/// A list of [`TimedMove`]s, packed into about ten bytes each, since a tournament keeps millions.
#[derive(Clone, Debug, Default)]
pub(crate) struct Moves {
    /// Every move's notation, end to end.
    notations: String,
    entries: Vec<Entry>,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    side: Side,
    /// Of its notation, in bytes.
    length: u16,
    hundredths_of_ms: u32,
}

impl Moves {
    pub(crate) fn push(&mut self, timed: &TimedMove) {
        let notation = clip(&timed.played, LONGEST_MOVE);
        self.notations.push_str(notation);
        self.entries.push(Entry {
            side: timed.side,
            length: notation.len() as u16,
            hundredths_of_ms: (timed.ms.0 * 100.0).round() as u32,
        });
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = TimedMove<'_>> {
        self.entries.iter().scan(self.notations.as_str(), |rest, entry| {
            let (played, after) = rest.split_at(entry.length.into());
            *rest = after;
            let ms = Number(f64::from(entry.hundredths_of_ms) / 100.0);
            Some(TimedMove { side: entry.side, played: played.into(), ms })
        })
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.notations.shrink_to_fit();
        self.entries.shrink_to_fit();
    }

    /// The memory that it holds.
    pub(crate) fn bytes(&self) -> usize {
        self.notations.capacity() + self.entries.capacity() * size_of::<Entry>()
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
            if timed.played.chars().count() > LONGEST_MOVE {
                return Err(Error::custom(format_args!("a move has at most {LONGEST_MOVE} characters")));
            }
            self.push(&timed);
        }
        self.shrink_to_fit();
        Ok(self)
    }
}
