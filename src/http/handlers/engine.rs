//! The routes that ask the engine.

use actix_web::http::Method;
use outflank_arena::wire::batch::{BatchReply, BatchRequest};
use outflank_arena::wire::engine::{Analysis, EngineRequest, Finding, MoveReply, Review, ReviewedMove};
use outflank_arena::wire::{Limits, Problem};
use outflank_engines::erased::GameType;

use crate::http::caching::Caching;
use crate::http::call::Call;
use crate::http::reply::Reply;
use crate::http::{request, stream};
use crate::ops;
use crate::ops::batch::Batch;
use crate::ops::engine::EngineQuery;

/// The fields of an [`EngineRequest`] that a query gives as JSON text.
const JSON_FIELDS: &[&str] =
    &["level", "time_ms", "nodes", "elo", "book", "top", "dice", "events", "match", "players"];

/// Reads the request from a `POST`'s body, or else from the query.
async fn read(
    call: &mut Call,
    check: fn(EngineRequest, GameType, &Limits) -> Result<EngineQuery, Problem>,
) -> Result<EngineQuery, Problem> {
    if call.request.method() == Method::POST {
        return call.read_json(check).await;
    }
    let query = check(request::query(call.query(), JSON_FIELDS)?, call.game_type, call.limits())?;
    call.hold(&query).await?;
    Ok(query)
}

/// Get the engine's move
///
/// The engine never moves for a side that was not asked for: on a board where `turn` cannot move,
/// the answer is `pass`.
#[utoipa::path(post, path = "/v1/{game}/move", operation_id = "getMove", tag = "engine",
    request_body(content = EngineRequest, example = json!({"transcript": "f5d6c3", "level": 5})),
    responses((status = 200, description = "The move, and the game after it.", body = MoveReply)))]
pub(crate) async fn best_move(mut call: Call) -> Reply {
    let query = read(&mut call, EngineQuery::new).await?;
    let caching = Caching::of(&call.request, query.is_repeatable);
    if caching.is_held(&call.request) {
        return caching.not_modified();
    }
    let reply = ops::engine::best_move(call.context(), query, call.arrived).await?;
    caching.apply(call.reply(reply)?)
}

/// Get the engine's move, through a cache
///
/// The query has the fields of the `POST`. A reply of fixed work has an `ETag`, and may be cached.
#[utoipa::path(get, path = "/v1/{game}/move", operation_id = "lookUpMove", tag = "engine",
    responses((status = 200, description = "The move, and the game after it.", body = MoveReply)))]
pub(crate) async fn look_up_move(call: Call) -> Reply {
    best_move(call).await
}

/// Score every legal move, or the best few
///
/// Level 0 has no scores of its own, and gives level 1's. With `Accept: application/x-ndjson` the reply is a
/// stream of an `analysis` line for each iteration, and then `end`.
#[utoipa::path(post, path = "/v1/{game}/analyse", operation_id = "analyse", tag = "engine",
    request_body(content = EngineRequest, example = json!({"transcript": "f5d6c3", "time_ms": 100})),
    responses((status = 200, description = "The moves, best first.", body = Analysis)))]
pub(crate) async fn analyse(mut call: Call) -> Reply {
    let query = read(&mut call, EngineQuery::for_analysis).await?;
    let arrived = call.arrived;
    if stream::is_wanted(&call) {
        return stream::of_engine(call, async move |context, feed, _| {
            let feed = feed.clone();
            let watcher = move |so_far: &Analysis| feed.send(&Finding::Analysis(so_far));
            ops::engine::analyse(context, query, Some(watcher), arrived).await
        })
        .await;
    }

    let caching = Caching::of(&call.request, query.is_repeatable);
    if caching.is_held(&call.request) {
        return caching.not_modified();
    }
    let reply = ops::engine::analyse(call.context(), query, None::<fn(&Analysis)>, arrived).await?;
    caching.apply(call.reply(reply)?)
}

/// Score moves, through a cache
///
/// The query has the fields of the `POST`. A reply of fixed work has an `ETag`, and may be cached.
#[utoipa::path(get, path = "/v1/{game}/analyse", operation_id = "lookUpAnalysis", tag = "engine",
    responses((status = 200, description = "The moves, best first.", body = Analysis)))]
pub(crate) async fn look_up_analysis(call: Call) -> Reply {
    analyse(call).await
}

/// Find what each move of a game lost
///
/// Here `time_ms` covers the whole game. With `Accept: application/x-ndjson` the reply is a stream of a `move`
/// line as each is judged, from the end of the game backwards, and then `end`.
#[utoipa::path(post, path = "/v1/{game}/review", operation_id = "review", tag = "engine",
    request_body(content = EngineRequest, example = json!({"transcript": "e6f4e3f6g5d6e7f5c5", "level": 5})),
    responses((status = 200, description = "Each move against the best one.", body = Review)))]
pub(crate) async fn review(mut call: Call) -> Reply {
    let query = call.read_json(EngineQuery::new).await?;
    let arrived = call.arrived;
    if stream::is_wanted(&call) {
        return stream::of_engine(call, async move |context, feed, memory| {
            let watcher = |reviewed: &ReviewedMove| feed.send(&Finding::Move(reviewed));
            ops::review::review(context, query, watcher, memory, arrived).await
        })
        .await;
    }

    let review = ops::review::review(&call.caller.context, query, |_| {}, &mut call.memory, arrived).await?;
    call.reply(review)
}

/// Get the engine's move, or an analysis, in each of many positions
///
/// A bad position gets a `problem`, and spoils no other.
#[utoipa::path(post, path = "/v1/{game}/batch", operation_id = "batch", tag = "engine",
    request_body(content = BatchRequest, example = json!({"positions": [{"transcript": "f5"}, {"transcript": "f5d6"}], "level": 3})),
    responses((status = 200, description = "A result for each position.", body = BatchReply)))]
pub(crate) async fn batch(mut call: Call) -> Reply {
    let batch = call.read_json(Batch::new).await?;
    let reply = ops::batch::batch(&call.caller.context, batch, &mut call.memory).await?;
    call.reply(reply)
}
