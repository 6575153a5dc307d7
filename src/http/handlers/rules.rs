//! The routes that only apply the rules.

use actix_web::HttpResponse;
use serde_json::{Map, Value};

use crate::game::settings::ValueType;
use crate::http::call::Call;
use crate::wire::state::{PlayRequest, State, StateRequest};
use crate::wire::{Problem, json};
use crate::{games, ops};

/// Read or verify a game
///
/// Replays the log or transcript, or reads the board, and returns the game's state.
#[utoipa::path(post, path = "/v1/{game}/state", operation_id = "getState", tag = "rules",
    request_body(content = StateRequest, example = json!({"transcript": "f5d6c3"})),
    responses((status = 200, description = "The game's state.", body = State)))]
pub(crate) async fn state(mut call: Call) -> Result<HttpResponse, Problem> {
    let state = call.read_json(ops::rules::state).await?;
    call.reply(state)
}

/// Make one move
///
/// An illegal move is refused with the game's own code, and the moves that were open.
#[utoipa::path(post, path = "/v1/{game}/play", operation_id = "play", tag = "rules",
    request_body(content = PlayRequest, example = json!({"transcript": "f5d6", "move": "c3"})),
    responses((status = 200, description = "The state after the move.", body = State)))]
pub(crate) async fn play(mut call: Call) -> Result<HttpResponse, Problem> {
    let state = call.read_json(ops::rules::play).await?;
    call.reply(state)
}

/// Draw a game
///
/// The query names the game as a body would, with `events` and `dice` as JSON text. The picture's
/// `<metadata>` gives, for each legal move, the `data-spot` areas that a person would click.
#[utoipa::path(get, path = "/v1/{game}/board.svg", operation_id = "getBoardPicture", tag = "rules",
    params(
        ("board" = Option<String>, Query, description = "The position, as the game's board text."),
        ("turn" = Option<String>, Query, description = "The side to move."),
        ("transcript" = Option<String>, Query, description = "The game as text.", example = "f5d6c3"),
    ),
    responses((status = 200, description = "The picture.", body = String, content_type = "image/svg+xml")))]
pub(crate) async fn get_board(mut call: Call) -> Result<HttpResponse, Problem> {
    let mut body = Map::new();
    for (name, text) in url::form_urlencoded::parse(call.query().as_bytes()) {
        body.insert(name.to_string(), query_value(&name, &text));
    }

    let request = json::from_value(body.into())?;
    let picture = ops::rules::picture(request, call.kind, call.limits())?;
    call.hold(&picture).await?;
    call.reply_with_svg(picture)
}

/// Draw a game that is too long for a query
#[utoipa::path(post, path = "/v1/{game}/board.svg", operation_id = "drawBoardPicture", tag = "rules",
    request_body(content = StateRequest, example = json!({"transcript": "f5d6c3"})),
    responses((status = 200, description = "The picture.", body = String, content_type = "image/svg+xml")))]
pub(crate) async fn post_board(mut call: Call) -> Result<HttpResponse, Problem> {
    let picture = call.read_json(ops::rules::picture).await?;
    call.reply_with_svg(picture)
}

/// A field of a query, as a body would have it. One that should be JSON and is not stays a string, so that
/// it is refused by name.
fn query_value(name: &str, text: &str) -> Value {
    let setting = games::settings().iter().find(|setting| setting.name == name);
    let is_number = setting.is_some_and(|setting| setting.value_type != ValueType::Word);

    let parsed = if name == "dice" && !text.starts_with('[') {
        serde_json::from_str(&format!("[{text}]"))
    } else if name == "dice" || name == "events" || is_number {
        serde_json::from_str(text)
    } else {
        return text.into();
    };
    parsed.unwrap_or_else(|_| text.into())
}
