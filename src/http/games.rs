//! The routes that only apply the rules.

use actix_web::web::{self, Json};
use serde::Serialize;
use utoipa::ToSchema;

use super::request::Call;
use super::server::Service;
use crate::game::engine::TOP_LEVEL;
use crate::game::text::tidy;
use crate::games::CATALOG;
use crate::wire::naming::Named;
use crate::wire::referee::Protocol;
use crate::wire::state::{PlayRequest, State, StateRequest};
use crate::wire::{Limits, Problem};

/// Read or verify a game
///
/// Replays the log or transcript, or reads the board, and returns the game's state.
#[utoipa::path(post, path = "/v1/{game}/state", operation_id = "getState", tag = "rules",
    request_body(content = StateRequest, example = json!({"transcript": "f5d6c3"})),
    responses((status = 200, description = "The game's state.", body = State)))]
pub(super) async fn state(mut call: Call) -> Result<Json<State>, Problem> {
    let read = |mut request: StateRequest, kind, limits: &Limits| {
        Ok(State::of(request.take_naming()?.open(kind, limits)?.record.as_ref()))
    };
    call.parse(read).await.map(Json)
}

/// Make one move
///
/// An illegal move is refused with the game's own code, and the moves that were open.
#[utoipa::path(post, path = "/v1/{game}/play", operation_id = "play", tag = "rules",
    request_body(content = PlayRequest, example = json!({"transcript": "f5d6", "move": "c3"})),
    responses((status = 200, description = "The state after the move.", body = State)))]
pub(super) async fn play(mut call: Call) -> Result<Json<State>, Problem> {
    call.parse(make_move).await.map(Json)
}

fn make_move(
    mut request: PlayRequest,
    kind: crate::games::any::Kind,
    limits: &Limits,
) -> Result<State, Problem> {
    let (mut naming, side) = (request.take_naming()?, request.side.or(request.turn));
    if naming.is_new() {
        kind.infer_settings(&mut naming.start, &request.chosen);
    }
    let Named { mut record, must_pass } = naming.open(kind, limits)?;
    // On such a board the turn has passed already.
    if must_pass.is_none() || side != must_pass || !tidy(&request.chosen).eq_ignore_ascii_case("pass") {
        record.play_text(side, &request.chosen)?;
    }
    Ok(State::of(record.as_ref()))
}

/// A game that the service plays and referees.
#[derive(Serialize, ToSchema)]
pub(super) struct GameInfo {
    /// Its name in routes.
    name: &'static str,
    /// Its name for people.
    title: &'static str,
    /// The values of `variant`, the default first.
    variants: Vec<&'static str>,
    /// The settings that it takes.
    settings: Vec<&'static str>,
    /// The bot protocols, the default first.
    protocols: Vec<Protocol>,
    /// Whether a seed rolls dice.
    dice: bool,
    /// What the engine's scores measure.
    score_unit: &'static str,
}

/// What this server offers.
#[derive(Serialize, ToSchema)]
pub(super) struct Catalog {
    games: Vec<GameInfo>,
    /// The engine's levels.
    levels: Vec<u32>,
    limits: Limits,
    /// The deepest nesting of a JSON body.
    max_nesting: u32,
    /// The searches that run at once.
    search_slots: usize,
}

/// List the games, levels and limits
#[utoipa::path(get, path = "/v1/games", operation_id = "listGames", tag = "service",
    responses((status = 200, description = "What this server offers.", body = Catalog)))]
pub(super) async fn list(service: web::Data<Service>) -> Json<Catalog> {
    let games = CATALOG.iter().map(|kind| kind.facts()).map(|facts| GameInfo {
        name: facts.name,
        title: facts.title,
        variants: facts.variants.into(),
        settings: facts.settings.into(),
        protocols: facts.fragment.map(|_| Protocol::Fragment).into_iter().chain([Protocol::Json]).collect(),
        dice: facts.rolls_dice,
        score_unit: facts.score_unit,
    });
    Json(Catalog {
        games: games.collect(),
        levels: (0..=TOP_LEVEL.into()).collect(),
        limits: service.config.limits.clone(),
        max_nesting: crate::wire::json::MAX_NESTING,
        search_slots: service.referee.pool.slots(),
    })
}
