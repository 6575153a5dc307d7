//! Stored games, and what to make of them.

use std::sync::Arc;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use utoipa::ToSchema;

use super::contest::{Anchor, Format, Pairing};
use super::tournament::{Excluded, SprtResult, SprtSpec, TournamentGame};

/// The forms that a report can take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = ReportOutput)]
pub enum Output {
    /// The report that `tournament` gives
    #[default]
    Report,
    /// The report with `games` empty, for a caller that already has them. With a `journal`, it has `game_lines`
    Standings,
    /// The standings, for a spreadsheet
    Csv,
    /// Every game, as PGN, PDN, SGF or `.mat`
    Export,
    /// A file that `outflank report` and `outflank match --out` take; it needs the `seed`
    Journal,
}

/// The games of one tournament, finished or not. Give its `journal`, or a `TournamentReport` as it stands.
/// Of a report's fields only `games` is needed, and what is left out is worked out from them.
#[derive(Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ReportRequest {
    /// The lines that `match --out` holds, and that the stream of `tournament` sends.
    #[schema(value_type = Option<Vec<serde_json::Value>>)]
    pub journal: Option<Box<RawValue>>,
    #[serde(default)]
    pub games: Vec<TournamentGame>,
    /// Bots whose versions are all rated as one. Otherwise a ladder ranks only the latest.
    pub same: Option<Vec<String>>,
    /// By default `report`.
    pub output: Option<Output>,
    pub anchor: Option<Anchor>,
    /// Whether the engine reviews every game, which gives each bot's `mean_loss` and `worst_moves`.
    pub review: Option<bool>,
    /// The level of that review; by default 5.
    #[schema(minimum = 1, maximum = 10)]
    pub level: Option<u32>,
    /// The name of the event, for an export.
    pub title: Option<String>,
    /// The game's name, which must be the route's.
    pub game: Option<String>,
    pub seed: Option<String>,
    pub opening_list: Option<String>,
    /// Above 1, the games are of several tournaments, and ranks go by Elo. That is also so where there is
    /// no `seed`, and two games differ that have the same bots, colours and round.
    pub runs: Option<u32>,
    pub format: Option<Format>,
    /// The bots' names, in the order in which they were entered.
    #[schema(value_type = Option<Vec<String>>)]
    pub players: Option<Vec<Arc<str>>>,
    #[schema(value_type = Option<Vec<String>>)]
    pub unnamed: Option<Vec<Arc<str>>>,
    #[schema(value_type = Option<Vec<String>>)]
    pub built_in: Option<Vec<Arc<str>>>,
    #[schema(minimum = 2, multiple_of = 2)]
    pub games_per_pair: Option<u32>,
    #[schema(minimum = 1)]
    pub stages: Option<u32>,
    /// Present where the games are a league's, which has no schedule and ranks by Elo.
    pub opponents: Option<u32>,
    pub pairings: Option<Vec<Pairing>>,
    pub excluded: Option<Vec<Excluded>>,
    pub absent: Option<Vec<Excluded>>,
    pub withdrawn: Option<Vec<String>>,
    /// The sequential test to work out from the games.
    pub hypotheses: Option<SprtSpec>,
    /// Part of a report, and ignored here: a verdict is always worked out from the games.
    pub sprt: Option<SprtResult>,
    /// Part of a report, and ignored here.
    pub stored_games: Option<u32>,
    /// Part of a report, and ignored here.
    pub scheduled_games: Option<u32>,
    /// Part of a report, and ignored here.
    pub legend: Option<String>,
    /// Part of a report, and ignored here.
    #[schema(value_type = Option<serde_json::Value>)]
    pub game_lines: Option<IgnoredAny>,
    /// Part of a report, and ignored here.
    #[schema(value_type = Option<serde_json::Value>)]
    pub standings: Option<IgnoredAny>,
    /// Part of a report, and ignored here.
    #[schema(value_type = Option<serde_json::Value>)]
    pub pairs: Option<IgnoredAny>,
    /// Part of a report, and ignored here.
    #[schema(value_type = Option<serde_json::Value>)]
    pub notices: Option<IgnoredAny>,
    /// Part of a report, and ignored here.
    #[schema(value_type = Option<serde_json::Value>)]
    pub interrupted: Option<IgnoredAny>,
}
