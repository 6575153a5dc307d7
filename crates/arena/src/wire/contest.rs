//! Who plays whom in a tournament, and how its bots are ranked.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Who plays whom.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    /// Every bot against every other
    #[default]
    RoundRobin,
    /// The first bot against each other one
    Gauntlet,
    /// In each stage, bots that are close in points and have not met
    Swiss,
    /// The loser of each pairing is out; the bots are seeded in the given order
    Knockout,
}

impl Format {
    pub fn name(self) -> &'static str {
        match self {
            Format::RoundRobin => "round_robin",
            Format::Gauntlet => "gauntlet",
            Format::Swiss => "swiss",
            Format::Knockout => "knockout",
        }
    }

    /// Whether its pairings follow from its results.
    pub(crate) fn has_stages(self) -> bool {
        matches!(self, Format::Swiss | Format::Knockout)
    }
}

/// Two bots that meet in a stage of a Swiss or a knockout, or one that has a bye.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Pairing {
    /// The stage, counted from 0.
    pub stage: u32,
    /// The bot that has Black in the first game of each round.
    #[schema(value_type = String)]
    pub a: Arc<str>,
    /// Its opponent, or null for a bye.
    #[schema(value_type = Option<String>)]
    pub b: Option<Arc<str>>,
    /// In a knockout, the bot that goes on, once that is known. It is ignored in a request.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<String>)]
    pub winner: Option<Arc<str>>,
}

impl Pairing {
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&*self.a).chain(self.b.as_deref())
    }
}

/// A bot whose rating is fixed, in place of a mean of 0. The others' intervals are then of their lead on it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Anchor {
    pub name: String,
    pub elo: f64,
}
