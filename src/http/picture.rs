//! A game as an SVG picture.

use actix_web::HttpResponse;
use actix_web::http::header;
use serde_json::{Map, Value};

use super::request::Call;
use crate::games::any::Kind;
use crate::wire::state::StateRequest;
use crate::wire::{Limits, Problem, json};

/// The fields whose value in a query is JSON rather than text.
const JSON_FIELDS: [&str; 5] = ["events", "dice", "size", "komi", "handicap"];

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
pub(super) async fn get_board(call: Call) -> Result<HttpResponse, Problem> {
    let field = |(name, text): (std::borrow::Cow<str>, std::borrow::Cow<str>)| {
        let listed =
            if name == "dice" && !text.starts_with('[') { format!("[{text}]") } else { text.to_string() };
        let parsed = JSON_FIELDS.contains(&&*name).then(|| serde_json::from_str(&listed).ok());
        (name.into_owned(), parsed.flatten().unwrap_or_else(|| Value::from(text)))
    };
    let fields: Map<String, Value> =
        url::form_urlencoded::parse(call.request.query_string().as_bytes()).map(field).collect();
    draw(json::from_value(fields.into())?, call.kind, call.limits()).map(respond)
}

/// Draw a game that is too long for a query
#[utoipa::path(post, path = "/v1/{game}/board.svg", operation_id = "drawBoardPicture", tag = "rules",
    request_body(content = StateRequest, example = json!({"transcript": "f5d6c3"})),
    responses((status = 200, description = "The picture.", body = String, content_type = "image/svg+xml")))]
pub(super) async fn post_board(mut call: Call) -> Result<HttpResponse, Problem> {
    call.parse(draw).await.map(respond)
}

fn draw(mut request: StateRequest, kind: Kind, limits: &Limits) -> Result<String, Problem> {
    Ok(request.take_naming()?.open(kind, limits)?.record.picture())
}

fn respond(svg: String) -> HttpResponse {
    HttpResponse::Ok()
        .content_type("image/svg+xml")
        .insert_header((header::CONTENT_SECURITY_POLICY, "default-src 'none'"))
        .body(svg)
}
