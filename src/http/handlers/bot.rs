//! Outflank as a bot: the URL that is given to a referee.

use std::borrow::Cow;

use actix_web::http::header::CONTENT_TYPE;
use outflank_arena::pool::memory::Footprint;
use outflank_arena::wire::bot::{BotReply, BotRequest};
use outflank_arena::wire::engine::StrengthSpec;
use outflank_arena::wire::{Limits, Problem, json};
use outflank_engines::erased::GameType;
use outflank_rules::game::text::quote;

use crate::http::call::Call;
use crate::http::reply::{self, Reply};
use crate::http::request;
use crate::ops::bot::{self, FragmentRequest, JsonTurn};

/// Be a bot, in the fragment protocol
///
/// Reversi only. The reply is the board with one disc added and nothing flipped, or unchanged where
/// `piece` has no move. A bad `board` gives 64 `X` and a bad `piece` 64 `.`, with the cause in an
/// `Outflank-Error` header. A form POST does the same.
#[utoipa::path(get, path = "/bot/{game}", operation_id = "fragmentMove", tag = "bot",
    params(
        ("board" = Option<String>, Query, description = "64 of `X` (black), `O` and `.`, from a1 row by row.",
            example = "...........................OX......XO..........................."),
        ("piece" = Option<String>, Query, description = "The side to move: `X` or `O`.", example = "X"),
        ("level" = Option<u32>, Query, description = "The engine's level.", maximum = 10),
        ("time_ms" = Option<u32>, Query, description = "The engine's time, in place of a level; by default 100.", minimum = 1),
        ("nodes" = Option<u32>, Query, description = "The engine's nodes, in place of a level or a time.", minimum = 1),
        ("elo" = Option<u32>, Query, description = "The engine's rating, in place of any of those."),
    ),
    responses((status = 200, description = "The board.", body = String, content_type = "text/plain")))]
pub(crate) async fn get_bot(call: Call) -> Reply {
    fragment_move(&call, &[]).await
}

/// Be a bot, in the json protocol
///
/// This is also what Outflank, as a referee, sends to your bot and expects back. Only `board` and
/// `turn` (and `dice`) are needed. The answer is from `legal`, inside the request's `time_ms`,
/// and within a share of its `clock_ms`.
#[utoipa::path(post, path = "/bot/{game}", operation_id = "botMove", tag = "bot",
    params(
        ("level" = Option<u32>, Query, description = "The engine's level.", maximum = 10),
        ("time_ms" = Option<u32>, Query, description = "The engine's time, in place of a level; by default 100.", minimum = 1),
        ("nodes" = Option<u32>, Query, description = "The engine's nodes, in place of a level or a time.", minimum = 1),
        ("elo" = Option<u32>, Query, description = "The engine's rating, in place of any of those."),
    ),
    request_body(content = BotRequest, example = json!({
        "game": "reversi", "board": "...........................OX......XO...........................",
        "turn": "black", "legal": ["d3", "c4", "f5", "e6"], "time_ms": 1000, "events": []
    })),
    responses((status = 200, description = "The move.", body = BotReply)))]
pub(crate) async fn post_bot(mut call: Call) -> Reply {
    let content_type = call.header(CONTENT_TYPE).to_owned();
    let read = move |body: &[u8], game_type: GameType, limits: &Limits| {
        if game_type.fragment.is_some() && request::is_form(body, &content_type) {
            return Ok(Posted::Form(body.to_vec()));
        }
        JsonTurn::new(json::read(body)?, game_type, limits).map(Posted::Json)
    };

    match call.read_body(call.limits().body_bytes, read).await? {
        Posted::Form(body) => fragment_move(&call, &body).await,
        Posted::Json(turn) => {
            let strength = Query::read(&call)?.strength;
            let reply = bot::json_move(call.context(), turn, strength, call.arrived).await?;
            call.reply(reply)
        }
    }
}

/// The body of a `POST`, in either bot protocol.
enum Posted {
    Form(Vec<u8>),
    Json(JsonTurn),
}

impl Footprint for Posted {
    fn footprint(&self) -> usize {
        match self {
            Posted::Form(body) => body.len(),
            Posted::Json(turn) => turn.footprint(),
        }
    }
}

/// Answers a `fragment` request. A field of the form in `body` wins over the same field of the query.
async fn fragment_move(call: &Call, body: &[u8]) -> Reply {
    let codec = call.game_type.fragment.ok_or_else(Problem::internal)?;

    let query = Query::read(call)?;
    let [board, piece] = request::form_fields(body, ["board", "piece"]);
    let request = FragmentRequest {
        game_type: call.game_type,
        codec,
        board: board.as_deref().or(query.board.as_deref()),
        piece: piece.as_deref().or(query.piece.as_deref()),
    };

    let answer = bot::fragment_move(call.context(), request, query.strength, call.arrived).await?;
    Ok(reply::fragment(answer))
}

/// The fields of a bot URL's query.
struct Query<'a> {
    board: Option<Cow<'a, str>>,
    piece: Option<Cow<'a, str>>,
    strength: StrengthSpec,
}

impl Query<'_> {
    fn read(call: &Call) -> Result<Query<'_>, Problem> {
        let [board, piece, level, time_ms, nodes, elo] = request::form_fields(
            call.query().as_bytes(),
            ["board", "piece", "level", "time_ms", "nodes", "elo"],
        );
        let strength = StrengthSpec {
            level: whole_number("level", level.as_deref())?,
            time_ms: whole_number("time_ms", time_ms.as_deref())?,
            nodes: whole_number("nodes", nodes.as_deref())?,
            elo: whole_number("elo", elo.as_deref())?,
        };
        Ok(Query { board, piece, strength })
    }
}

fn whole_number(name: &str, text: Option<&str>) -> Result<Option<u32>, Problem> {
    let Some(text) = text else { return Ok(None) };
    match text.trim().parse() {
        Ok(number) => Ok(Some(number)),
        Err(_) => Err(Problem::bad_field(name, format!("is {}, not a whole number.", quote(text)))),
    }
}
