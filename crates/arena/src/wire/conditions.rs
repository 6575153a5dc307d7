//! The conditions under which a stored game was played.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use utoipa::ToSchema;

/// The bots, clocks and settings of a game. A run counts a stored game only if they are its own.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Conditions {
    #[schema(value_type = BotIdentity)]
    pub black: Arc<BotIdentity>,
    #[schema(value_type = BotIdentity)]
    pub white: Arc<BotIdentity>,
    /// The game's settings, as a state has them.
    // It stays text until it is checked, since parsed JSON can be a hundred times as large.
    #[schema(value_type = std::collections::HashMap<String, serde_json::Value>)]
    pub settings: Arc<RawValue>,
}

/// Who played one side of a game, and on what clock.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct BotIdentity {
    /// The engine's strength, or a URL's host, path and protocol. It holds no secret.
    pub bot: String,
    /// A hash of all that makes the bot what it is, its URL's query and its headers included, and of the
    /// tournament's seed.
    pub hash: String,
    /// The `hash` of a later bot that `same` has declared to be this one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub same_as: Option<String>,
    pub clock: TimeControl,
}

impl BotIdentity {
    /// Whether this is the bot with `hash`, or has been declared to be the same.
    pub(crate) fn is(&self, hash: &str) -> bool {
        self.hash == hash || self.same_as.as_deref() == Some(hash)
    }

    /// Returns this identity, declared to be the same as the bot with `hash`.
    pub(crate) fn declared_same_as(&self, hash: &str) -> BotIdentity {
        BotIdentity { same_as: (self.hash != hash).then(|| hash.to_owned()), ..self.clone() }
    }
}

/// The time that a side began with. A limit that it did not have is absent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct TimeControl {
    /// The time for each move.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time_ms: Option<u32>,
    /// The time for all of its moves.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clock_ms: Option<u32>,
    /// Added to `clock_ms` after each move.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub increment_ms: Option<u32>,
    /// The extra time that each move was given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub margin_ms: Option<u32>,
}
