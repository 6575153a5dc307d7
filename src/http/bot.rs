//! Outflank as a bot: the URL that is given to a referee.

use std::time::Duration;

use actix_web::HttpResponse;
use actix_web::http::header::CONTENT_TYPE;

use super::engine::require_a_move;
use super::fragment::{FragmentTurn, field, is_form};
use super::request::Call;
use crate::game::text::quote;
use crate::games::any::Kind;
use crate::pool::Job;
use crate::wire::bot::{BotReply, BotRequest};
use crate::wire::engine::Strength;
use crate::wire::limits::within;
use crate::wire::naming::Named;
use crate::wire::{Limits, Problem, json};

/// More than any position of any game has.
const MOST_LEGAL_MOVES: u32 = 4096;

/// Be a bot, in the `fragment` protocol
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
    ),
    responses((status = 200, description = "The board.", body = String, content_type = "text/plain")))]
pub(super) async fn get_bot(call: Call) -> Result<HttpResponse, Problem> {
    fragment_move(&call, &[]).await
}

/// Be a bot, in the `json` protocol
///
/// This is also what Outflank, as a referee, sends to your bot and expects back. Only `board` and
/// `turn` (and `dice`) are needed. The answer is from `legal`, inside the request's `time_ms`.
#[utoipa::path(post, path = "/bot/{game}", operation_id = "botMove", tag = "bot",
    params(
        ("level" = Option<u32>, Query, description = "The engine's level.", maximum = 10),
        ("time_ms" = Option<u32>, Query, description = "The engine's time, in place of a level; by default 100.", minimum = 1),
    ),
    request_body(content = BotRequest, example = json!({
        "game": "reversi", "board": "...........................OX......XO...........................",
        "turn": "black", "legal": ["d3", "c4", "f5", "e6"], "time_ms": 1000, "events": []
    })),
    responses((status = 200, description = "The move.", body = BotReply)))]
pub(super) async fn post_bot(mut call: Call) -> Result<HttpResponse, Problem> {
    let content_type = call.header(CONTENT_TYPE).to_owned();
    let read = move |body: &[u8], kind: Kind, limits: &Limits| {
        Ok(if kind.facts().fragment.is_some() && is_form(body, &content_type) {
            Posted::Form(body.to_vec())
        } else {
            Posted::Json(JsonTurn::new(json::read(body)?, kind, limits)?)
        })
    };
    match call.digest(call.limits().body_bytes, read).await? {
        Posted::Form(body) => fragment_move(&call, &body).await,
        Posted::Json(turn) => Ok(HttpResponse::Ok().json(BotReply { chosen: json_move(&call, turn).await? })),
    }
}

enum Posted {
    Form(Vec<u8>),
    Json(JsonTurn),
}

/// A [`BotRequest`], checked.
struct JsonTurn {
    named: Named,
    /// The referee's list of moves.
    legal: Vec<String>,
    /// Outflank's own spelling of each, where it is a legal move.
    spellings: Vec<Option<String>>,
    time: Option<Duration>,
}

impl JsonTurn {
    fn new(mut request: BotRequest, kind: Kind, limits: &Limits) -> Result<JsonTurn, Problem> {
        let (named, time) = (request.open(kind, limits)?, request.time());
        let legal = request.legal.unwrap_or_default();
        within("legal.length", legal.len() as u32, 0..=MOST_LEGAL_MOVES)?;
        Ok(JsonTurn { spellings: named.record.position().legal_spellings(&legal), named, legal, time })
    }
}

/// The strength that the URL asks for.
fn strength(call: &Call) -> Result<Strength, Problem> {
    let number = |name| {
        let refuse =
            |text: &str| Problem::bad_request(format!("`{name}` is {}, not a whole number.", quote(text)));
        let text = field(call.request.query_string().as_bytes(), name);
        text.map(|text| text.trim().parse().map_err(|_| refuse(&text))).transpose()
    };
    Ok(Strength::read(number("level")?, number("time_ms")?, call.limits())?.unwrap_or(Strength::DEFAULT))
}

async fn fragment_move(call: &Call, body: &[u8]) -> Result<HttpResponse, Problem> {
    let codec = call.kind.facts().fragment.ok_or_else(|| {
        Problem::new("method_not_allowed", "This game has only the json protocol, which is a POST.")
    })?;
    let strength = strength(call)?;
    let turn = match FragmentTurn::read(call.kind, codec, call.request.query_string(), body) {
        Ok(turn) => turn,
        Err(reply) => return Ok(*reply),
    };
    let ranking =
        call.service.referee.pool.answer(Job::new(turn.record.as_ref(), strength), call.arrived).await?;
    Ok(turn.reply(&ranking.moves[0].chosen))
}

async fn json_move(call: &Call, turn: JsonTurn) -> Result<String, Problem> {
    let JsonTurn { named: Named { record, must_pass }, legal, spellings, time } = turn;
    // The rest of the referee's time is left for the network.
    let usable = time.map(|time| time.mul_f64(0.8).saturating_sub(Duration::from_millis(10)).max(time / 4));
    let strength = strength(call)?;
    // The referee knows something that the board does not show, such as Go's confirmation phase.
    if let Some(first) =
        legal.first().filter(|_| must_pass.is_some() || spellings.iter().all(Option::is_none))
    {
        return Ok(first.clone());
    } else if must_pass.is_some() {
        return Ok("pass".to_owned());
    }
    require_a_move(record.as_ref())?;

    let job = |strength| Job {
        only: spellings.iter().flatten().cloned().collect(),
        ..Job::new(record.as_ref(), strength)
    };
    let answer = |strength| call.service.referee.pool.answer(job(strength), call.arrived);
    let ranking = match (strength, usable) {
        (Strength::Time(time), Some(usable)) => answer(Strength::Time(time.min(usable))).await?,
        // A level that is too slow for the referee's clock gives way to what time is left.
        (Strength::Level(1..), Some(usable)) => match tokio::time::timeout(usable * 3 / 4, answer(strength))
            .await
        {
            Ok(ranking) => ranking?,
            Err(_) => {
                answer(Strength::Time(usable.max(call.arrived.elapsed() + Duration::from_millis(2)))).await?
            }
        },
        _ => answer(strength).await?,
    };
    let chosen = &ranking.moves[0].chosen;
    let listed = spellings.iter().position(|spelling| spelling.as_ref() == Some(chosen));
    Ok(listed.map_or(chosen, |index| &legal[index]).clone())
}
