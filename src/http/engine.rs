//! The routes that ask the engine.

use actix_web::web::Json;

use super::request::Call;
use crate::game::Refusal;
use crate::game::engine::{Goal, Ranked, Ranking};
use crate::games::any::{AnyRecord, Kind};
use crate::pool::Job;
use crate::wire::engine::{Analysis, EngineRequest, MoveReply, Review, ScoredMove, Strength};
use crate::wire::json::Number;
use crate::wire::naming::Named;
use crate::wire::state::State;
use crate::wire::{Limits, Problem};

/// An [`EngineRequest`], checked.
struct Question {
    named: Named,
    strength: Option<Strength>,
    book: bool,
}

impl Question {
    fn new(mut request: EngineRequest, kind: Kind, limits: &Limits) -> Result<Question, Problem> {
        let strength = Strength::read(request.level, request.time_ms, limits)?;
        Ok(Question {
            named: request.take_naming()?.open(kind, limits)?,
            strength,
            book: request.book.unwrap_or(true),
        })
    }

    async fn rank(&self, call: &Call, goal: Goal) -> Result<Ranking<String>, Problem> {
        let record = self.named.record.as_ref();
        require_a_move(record)?;
        let job =
            Job { goal, book: self.book, ..Job::new(record, self.strength.unwrap_or(Strength::DEFAULT)) };
        call.service.referee.pool.answer(job, call.arrived).await
    }
}

/// Refuses a game in which nobody can be asked to move.
pub(super) fn require_a_move(record: &dyn AnyRecord) -> Result<(), Refusal> {
    record.turn().ok_or_else(Refusal::game_over)?;
    if record.kind().facts().rolls_dice && record.dice().is_none() {
        return Err(Refusal::new("no_dice", "There is no roll to play: give `dice` or a `seed`."));
    }
    Ok(())
}

/// Get the engine's move
///
/// The engine never moves for a side that was not asked for: on a board where `turn` cannot move,
/// the answer is `pass`.
#[utoipa::path(post, path = "/v1/{game}/move", operation_id = "getMove", tag = "engine",
    request_body(content = EngineRequest, example = json!({"transcript": "f5d6c3", "level": 5})),
    responses((status = 200, description = "The move, and the game after it.", body = MoveReply)))]
pub(super) async fn best_move(mut call: Call) -> Result<Json<MoveReply>, Problem> {
    let mut question = call.parse(Question::new).await?;
    let side = question.named.must_pass.or(question.named.record.turn()).ok_or_else(Refusal::game_over)?;
    let (best, score, depth, nodes) = if question.named.must_pass.is_some() {
        (Ranked { chosen: "pass".to_owned(), score: 0.0, exact: false, line: Vec::new() }, None, 0, 0)
    } else {
        let Ranking { mut moves, depth, nodes } = question.rank(&call, Goal::BestMove).await?;
        let best = moves.swap_remove(0);
        question.named.record.play_as_player(&best.chosen)?;
        let score = (question.strength != Some(Strength::Level(0))).then_some(Number(best.score));
        (best, score, depth, nodes)
    };
    let (state, elapsed_ms) =
        (State::of(question.named.record.as_ref()), Number::millis(call.arrived.elapsed()));
    Ok(Json(MoveReply {
        chosen: best.chosen,
        side,
        score,
        exact: best.exact,
        depth,
        nodes,
        pv: best.line,
        elapsed_ms,
        state,
    }))
}

/// Score every legal move
///
/// Level 0 has no scores of its own, and gives level 1's.
#[utoipa::path(post, path = "/v1/{game}/analyse", operation_id = "analyse", tag = "engine",
    request_body(content = EngineRequest, example = json!({"transcript": "f5d6c3", "time_ms": 100})),
    responses((status = 200, description = "The moves, best first.", body = Analysis)))]
pub(super) async fn analyse(mut call: Call) -> Result<Json<Analysis>, Problem> {
    let question = call.parse(Question::new).await?;
    if question.named.must_pass.is_some() {
        return Ok(Json(Analysis { moves: Vec::new() }));
    }
    let scored =
        |Ranked { chosen, score, exact, line }| ScoredMove { chosen, score: Number(score), exact, pv: line };
    Ok(Json(Analysis {
        moves: question.rank(&call, Goal::EveryMove).await?.moves.into_iter().map(scored).collect(),
    }))
}

/// Find what each move of a game lost
///
/// Here `time_ms` covers the whole game.
#[utoipa::path(post, path = "/v1/{game}/review", operation_id = "review", tag = "engine",
    request_body(content = EngineRequest, example = json!({"transcript": "e6f4e3f6g5d6e7f5c5", "level": 5})),
    responses((status = 200, description = "Each move against the best one.", body = Review)))]
pub(super) async fn review(mut call: Call) -> Result<Json<Review>, Problem> {
    let Question { named, strength, book } = call.parse(Question::new).await?;
    call.service
        .referee
        .pool
        .review(named.record.as_ref(), strength, book, call.arrived, call.limits())
        .await
        .map(Json)
}
