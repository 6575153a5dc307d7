//! The routes that only apply the rules.

use outflank_arena::wire::state::{PictureParameters, PlayRequest, State, StateRequest};
use outflank_pictures::View;

use crate::http::call::Call;
use crate::http::reply::Reply;
use crate::http::request;
use crate::ops;

/// Read or verify a game
///
/// Replays the log or transcript, or reads the board, and returns the game's state.
#[utoipa::path(post, path = "/v1/{game}/state", operation_id = "getState", tag = "rules",
    request_body(content = StateRequest, example = json!({"transcript": "f5d6c3"})),
    responses((status = 200, description = "The game's state.", body = State)))]
pub(crate) async fn state(mut call: Call) -> Reply {
    let state = call.read_json(ops::rules::state).await?;
    call.reply(state)
}

/// Make one move
///
/// An illegal move is refused with the game's own code, and the moves that were open.
#[utoipa::path(post, path = "/v1/{game}/play", operation_id = "play", tag = "rules",
    request_body(content = PlayRequest, example = json!({"transcript": "f5d6", "move": "c3"})),
    responses((status = 200, description = "The state after the move.", body = State)))]
pub(crate) async fn play(mut call: Call) -> Reply {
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
pub(crate) async fn get_board(mut call: Call) -> Reply {
    let request = request::query(call.query(), &["dice", "events", "match", "undo"])?;
    let picture = ops::rules::picture(request, &View::NextMove, call.game_type, call.limits())?;
    call.hold(&picture).await?;
    call.reply_with_svg(picture)
}

/// Draw a game that is too long for a query
#[utoipa::path(post, path = "/v1/{game}/board.svg", operation_id = "drawBoardPicture", tag = "rules",
    params(
        ("last_move" = Option<bool>, Query, description = "True draws it for the side that has just moved: with its roll, its numbers and the moves that it had."),
        ("clicked" = Option<String>, Query, description = "The spots of a move that is partly entered, between commas. Backgammon draws those steps as made."),
    ),
    request_body(content = StateRequest, example = json!({"transcript": "f5d6c3"})),
    responses((status = 200, description = "The picture.", body = String, content_type = "image/svg+xml")))]
pub(crate) async fn post_board(mut call: Call) -> Reply {
    let view = request::query::<PictureParameters>(call.query(), &["last_move"])?.view()?;
    let draw = move |request, game_type, limits: &_| ops::rules::picture(request, &view, game_type, limits);
    let picture = call.read_json(draw).await?;
    call.reply_with_svg(picture)
}
