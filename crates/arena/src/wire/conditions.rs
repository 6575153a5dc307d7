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
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct BotIdentity {
    /// The engine's strength, or a URL's host, path and protocol. It holds no secret.
    pub bot: String,
    /// A hash of all that makes the bot what it is, its URL's query and its headers included, and of the
    /// tournament's seed.
    pub hash: String,
    /// A checksum of the URL's query and headers, or of a program's arguments, that is the same in every
    /// tournament. It has 16 bits, which show a change and are too few to confirm a secret.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub checksum: Option<String>,
    /// The version that the bot reported. A program's ends with a digest of its files.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    /// The `hash` of a later bot that `same` has declared to be this one. Any version of it follows a colon.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub same_as: Option<String>,
    pub clock: TimeControl,
}

/// What tells one bot from another within a tournament.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Build<'a> {
    pub hash: &'a str,
    /// This is `None` where the bot has no version, or its version is not known.
    pub version: Option<&'a str>,
}

impl Build<'_> {
    /// Whether nothing that is known tells the two apart.
    pub(crate) fn may_be(self, other: Build) -> bool {
        self.hash == other.hash && self.version.zip(other.version).is_none_or(|(a, b)| is_same_version(a, b))
    }
}

/// A program's version is its digest alone until it has reported one, which then comes before a `+`.
pub(crate) fn is_same_version(a: &str, b: &str) -> bool {
    let extends =
        |long: &str, digest: &str| long.strip_suffix(digest).is_some_and(|rest| rest.ends_with('+'));
    a == b || extends(a, b) || extends(b, a)
}

impl BotIdentity {
    /// Returns the bot that played.
    pub(crate) fn played_as(&self) -> Build<'_> {
        Build { hash: &self.hash, version: self.version.as_deref() }
    }

    /// Returns the bot for which the game counts, which is the one that played unless a ruling says otherwise.
    pub(crate) fn counts_as(&self) -> Build<'_> {
        let Some(later) = &self.same_as else { return self.played_as() };
        let (hash, version) =
            later.split_once(':').map_or((&**later, None), |(hash, version)| (hash, Some(version)));
        Build { hash, version }
    }

    /// Returns this identity, declared to be the same as `later`.
    pub(crate) fn declared_same_as(&self, later: Build) -> BotIdentity {
        let written =
            later.version.map_or(later.hash.to_owned(), |version| format!("{}:{version}", later.hash));
        BotIdentity { same_as: (self.played_as() != later).then_some(written), ..self.clone() }
    }

    pub(crate) fn with_version(&self, version: Option<String>) -> BotIdentity {
        BotIdentity { version, ..self.clone() }
    }

    /// Whether it has this version, where `None` means that it is known to have none.
    pub(crate) fn has_version(&self, version: Option<&str>) -> bool {
        match (self.version.as_deref(), version) {
            (Some(own), Some(version)) => is_same_version(own, version),
            (own, version) => own == version,
        }
    }

    /// Whether it is Outflank's own engine. The format describes that by a strength of two words, as in `level 3`
    /// or `level 3, no book`. An address has no space, and a program's protocol follows it after a comma.
    pub(crate) fn is_built_in(&self) -> bool {
        let strength = self.bot.strip_suffix(", no book").unwrap_or(&self.bot);
        strength.contains(' ') && !strength.contains(',')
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
