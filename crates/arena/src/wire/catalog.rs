//! What a server offers.

use serde::Serialize;
use utoipa::ToSchema;

use super::Limits;
use super::referee::Protocol;

/// What this server offers.
#[derive(Serialize, ToSchema)]
pub struct Catalog {
    pub games: Vec<GameInfo>,
    /// The engine's levels.
    pub levels: Vec<u32>,
    pub limits: Limits,
    /// The deepest nesting of a JSON body.
    pub max_nesting: u32,
    /// How many searches run at once.
    pub search_slots: usize,
}

/// A game that the service plays and referees.
#[derive(Serialize, ToSchema)]
pub struct GameInfo {
    /// Its name in routes.
    pub name: &'static str,
    /// Its name for people.
    pub title: &'static str,
    /// The values of `variant`, the default first.
    pub variants: Vec<&'static str>,
    /// The settings that it takes.
    pub settings: Vec<&'static str>,
    /// How to offer each of `settings` in a form, in the same order.
    pub controls: Vec<Control>,
    /// The bot protocols, the default first.
    pub protocols: Vec<Protocol>,
    /// Whether a seed rolls dice.
    pub dice: bool,
    /// What the engine's scores measure.
    pub score_unit: &'static str,
    /// What a state's `counts` count.
    pub count_unit: &'static str,
    /// The most `nodes` that this server takes for a move.
    pub max_nodes: u32,
    /// The rating of each of `levels`, on a scale where a uniformly random mover is 0. The last is the most `elo`.
    pub level_elos: Vec<i32>,
}

/// A setting, as a form offers it. Values are given as text: send them as `type` says.
#[derive(Serialize, ToSchema)]
pub struct Control {
    /// The setting's field in a request and a state.
    pub name: &'static str,
    /// Its name for people.
    pub label: &'static str,
    /// The field's JSON type: `string`, `integer` or `number`.
    #[serde(rename = "type")]
    pub json_type: &'static str,
    /// Its values, in the order to offer them; empty for a free number.
    pub choices: Vec<Choice>,
    /// A number is a multiple of this. Null for a string.
    pub step: Option<f64>,
    /// Its value in a new game that gives no settings.
    pub default: Option<String>,
}

/// One of a setting's values.
#[derive(Serialize, ToSchema)]
pub struct Choice {
    pub value: &'static str,
    /// Its name for people.
    pub title: &'static str,
}
