//! One entry of a game's log.

use std::fmt::{Display, Write};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::text::{clip, quote};
use super::{Refusal, Side};

/// Who caused an event: a player, or the system.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub enum Actor {
    /// The black player.
    #[serde(rename = "b")]
    Black,
    /// The white player.
    #[serde(rename = "w")]
    White,
    /// The rules or the host.
    #[serde(rename = "sys")]
    System,
}

impl Actor {
    /// Returns the player who caused the event, or `None` for the system.
    pub fn side(self) -> Option<Side> {
        match self {
            Actor::Black => Some(Side::Black),
            Actor::White => Some(Side::White),
            Actor::System => None,
        }
    }
}

impl From<Side> for Actor {
    fn from(side: Side) -> Actor {
        match side {
            Side::Black => Actor::Black,
            Side::White => Actor::White,
        }
    }
}

/// One entry of a game's log.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Event {
    /// Who caused it.
    pub actor: Actor,
    /// What happened, such as `start`, `play` or `game_end`.
    pub kind: String,
    /// A player's move, in the game's notation.
    #[serde(rename = "move", default, skip_serializing_if = "Option::is_none")]
    pub notation: Option<String>,
    /// The squares that a move has flipped or captured, separated by spaces. One string takes less memory
    /// than a list, and a referee holds many events.
    #[serde(skip)]
    changed: Option<String>,
    /// The facts that go with this kind of event.
    #[serde(default, deserialize_with = "null_as_empty")]
    #[cfg_attr(feature = "openapi", schema(value_type = std::collections::HashMap<String, Value>))]
    pub payload: Map<String, Value>,
}

/// Equality ignores `changed`, since that follows from the other fields and is not serialised.
impl PartialEq for Event {
    fn eq(&self, other: &Event) -> bool {
        (self.actor, &self.kind, &self.notation, &self.payload)
            == (other.actor, &other.kind, &other.notation, &other.payload)
    }
}

impl Eq for Event {}

fn null_as_empty<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Map<String, Value>, D::Error> {
    Ok(Option::deserialize(deserializer)?.unwrap_or_default())
}

impl Event {
    /// Makes an event that the rules or the host caused, with an empty payload.
    #[doc(hidden)]
    pub fn system(kind: &str) -> Event {
        Event {
            actor: Actor::System,
            kind: kind.to_owned(),
            notation: None,
            changed: None,
            payload: Map::new(),
        }
    }

    /// Makes an event for a player's move, with an empty payload.
    #[doc(hidden)]
    pub fn player(side: Side, kind: &str, notation: impl ToString) -> Event {
        let notation = Some(notation.to_string());
        Event { actor: side.into(), notation, changed: Some(String::new()), ..Event::system(kind) }
    }

    /// Names the squares that a player's move has flipped or captured.
    pub(crate) fn changing(mut self, squares: impl IntoIterator<Item = impl Display>) -> Event {
        let changed = self.changed.get_or_insert_default();
        for square in squares {
            write!(changed, "{square} ").expect("a string takes any text");
        }
        self
    }

    /// Returns the squares that the move flipped or captured. It is `None` for a system event, and for an
    /// event that was deserialised rather than made by the rules.
    #[doc(hidden)]
    pub fn changed(&self) -> Option<impl Iterator<Item = &str>> {
        self.changed.as_deref().map(str::split_whitespace)
    }

    #[doc(hidden)]
    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Event {
        self.payload.insert(key.to_owned(), value.into());
        self
    }

    /// Reads one field of the payload. Returns `None` where the field is absent or null.
    #[doc(hidden)]
    pub fn field<'a, T: Deserialize<'a>>(&'a self, key: &str) -> Result<Option<T>, Refusal> {
        let value = self.payload.get(key).filter(|value| !value.is_null());
        value.map(T::deserialize).transpose().map_err(|error| {
            let cause = error.to_string();
            Refusal::log_mismatch(format!("Its `{key}` cannot be read: {}.", clip(&cause, 120)))
        })
    }

    /// Reads one field of the payload, and refuses the event if the field is absent or null.
    #[doc(hidden)]
    pub fn required<'a, T: Deserialize<'a>>(&'a self, key: &str) -> Result<T, Refusal> {
        self.field(key)?.ok_or_else(|| Refusal::log_mismatch(format!("Its payload has no `{key}`.")))
    }

    /// Describes the event for a message, as in "`play` by black".
    pub(crate) fn summary(&self) -> String {
        format!("{} by {}", quote(&self.kind), self.actor.side().map_or("sys", Side::name))
    }

    /// Checks that everything this event says is true of `actual`. This event may leave fields out.
    pub(crate) fn agrees_with(&self, actual: &Event) -> Result<(), Refusal> {
        if (self.actor, &self.kind) != (actual.actor, &actual.kind) {
            let detail = format!("The log has {} where the rules give {}.", self.summary(), actual.summary());
            return Err(Refusal::log_mismatch(detail));
        }

        for (key, given) in &self.payload {
            let truth = actual.payload.get(key).unwrap_or(&Value::Null);
            if !same_fact(given, truth) {
                let given = given.to_string();
                let detail =
                    format!("Its {} is {}, but the rules give {truth}.", quote(key), clip(&given, 80));
                return Err(Refusal::log_mismatch(detail));
            }
        }
        Ok(())
    }
}

/// Numbers are compared by value, and lists in any order.
fn same_fact(given: &Value, truth: &Value) -> bool {
    match (given, truth) {
        (Value::Number(a), Value::Number(b)) => a.as_f64() == b.as_f64(),
        (Value::Array(a), Value::Array(b)) => {
            let count = |list: &[Value], item| list.iter().filter(|other| same_fact(other, item)).count();
            a.len() == b.len() && a.iter().all(|item| count(a, item) == count(b, item))
        }
        _ => given == truth,
    }
}
