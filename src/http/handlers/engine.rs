//! The routes that ask the engine.

use outflank_arena::wire::batch::{BatchReply, BatchRequest};
use outflank_arena::wire::engine::{Analysis, EngineRequest, MoveReply, Review};

use crate::http::call::Call;
use crate::http::reply::Reply;
use crate::ops;
use crate::ops::batch::Batch;
use crate::ops::engine::EngineQuery;

/// Get the engine's move
///
/// The engine never moves for a side that was not asked for: on a board where `turn` cannot move,
/// the answer is `pass`.
#[utoipa::path(post, path = "/v1/{game}/move", operation_id = "getMove", tag = "engine",
    request_body(content = EngineRequest, example = json!({"transcript": "f5d6c3", "level": 5})),
    responses((status = 200, description = "The move, and the game after it.", body = MoveReply)))]
pub(crate) async fn best_move(mut call: Call) -> Reply {
    let query = call.read_json(EngineQuery::new).await?;
    let reply = ops::engine::best_move(call.context(), query, call.arrived).await?;
    call.reply(reply)
}

/// Score every legal move
///
/// Level 0 has no scores of its own, and gives level 1's.
#[utoipa::path(post, path = "/v1/{game}/analyse", operation_id = "analyse", tag = "engine",
    request_body(content = EngineRequest, example = json!({"transcript": "f5d6c3", "time_ms": 100})),
    responses((status = 200, description = "The moves, best first.", body = Analysis)))]
pub(crate) async fn analyse(mut call: Call) -> Reply {
    let query = call.read_json(EngineQuery::new).await?;
    let reply = ops::engine::analyse(call.context(), query, call.arrived).await?;
    call.reply(reply)
}

/// Find what each move of a game lost
///
/// Here `time_ms` covers the whole game.
#[utoipa::path(post, path = "/v1/{game}/review", operation_id = "review", tag = "engine",
    request_body(content = EngineRequest, example = json!({"transcript": "e6f4e3f6g5d6e7f5c5", "level": 5})),
    responses((status = 200, description = "Each move against the best one.", body = Review)))]
pub(crate) async fn review(mut call: Call) -> Reply {
    let query = call.read_json(EngineQuery::new).await?;
    let service = call.service().clone();
    let review = ops::review::review(&service.context, query, &mut call.memory, call.arrived).await?;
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
    let service = call.service().clone();
    let reply = ops::batch::batch(&service.context, batch, &mut call.memory).await?;
    call.reply(reply)
}
