//! Asking the engine about one position.

use std::time::Instant;

use super::Context;
use crate::game::Side;
use crate::game::engine::{Goal, Ranked, Ranking};
use crate::games::any::{BoxedRecord, ForcedPass, Kind};
use crate::pool::Job;
use crate::pool::memory::Footprint;
use crate::wire::engine::{Analysis, EngineRequest, MoveReply, ScoredMove, Strength};
use crate::wire::game::LoadedGame;
use crate::wire::json::Number;
use crate::wire::state::State;
use crate::wire::{Limits, Problem};

/// An [`EngineRequest`], checked.
pub(crate) struct EngineQuery {
    pub game: LoadedGame,
    /// `None` for the operation's default.
    pub strength: Option<Strength>,
    pub book: bool,
}

impl EngineQuery {
    pub(crate) fn new(mut request: EngineRequest, kind: Kind, limits: &Limits) -> Result<Self, Problem> {
        let strength = request.strength().check(kind, limits)?;
        let game = request.take_game()?.load(kind, limits)?;
        Ok(EngineQuery { game, strength, book: request.book.unwrap_or(true) })
    }

    /// The side to move, and the engine's ranking of its moves.
    async fn rank(
        &self,
        context: &Context,
        goal: Goal,
        arrived: Instant,
    ) -> Result<(Side, Ranking<String>), Problem> {
        let record = self.game.record.as_ref();
        let side = record.require_mover()?;

        let strength = self.strength.unwrap_or(Strength::DEFAULT);
        let job = Job { goal, book: self.book, ..Job::in_game(record, strength) };
        Ok((side, context.pool().answer(job, arrived).await?))
    }
}

impl Footprint for EngineQuery {
    fn footprint(&self) -> usize {
        self.game.record.footprint()
    }
}

/// The engine's move, and the game after it. A time in the query runs from `arrived`.
pub(crate) async fn best_move(
    context: &Context,
    query: EngineQuery,
    arrived: Instant,
) -> Result<MoveReply, Problem> {
    if let Some(pass) = query.game.forced_pass {
        return Ok(pass_reply(pass, query.game.record, arrived));
    }

    let (side, mut ranking) = query.rank(context, Goal::BestMove, arrived).await?;
    let best = ranking.moves.swap_remove(0);
    let has_score = query.strength != Some(Strength::BASELINE);

    let mut record = query.game.record;
    record.play_as_player(&best.chosen)?;

    Ok(MoveReply {
        chosen: best.chosen,
        side,
        score: has_score.then_some(Number(best.score)),
        exact: best.exact,
        depth: ranking.depth,
        nodes: ranking.nodes,
        pv: best.line,
        state: State::of(record),
        elapsed_ms: Number::millis(arrived.elapsed()),
    })
}

/// The engine never moves for a side that was not asked for.
fn pass_reply(pass: ForcedPass, record: BoxedRecord, arrived: Instant) -> MoveReply {
    MoveReply {
        chosen: pass.notation,
        side: pass.side,
        score: None,
        exact: false,
        depth: 0,
        nodes: 0,
        pv: Vec::new(),
        state: State::of(record),
        elapsed_ms: Number::millis(arrived.elapsed()),
    }
}

/// A score for every legal move, best first.
pub(crate) async fn analyse(
    context: &Context,
    query: EngineQuery,
    arrived: Instant,
) -> Result<Analysis, Problem> {
    if query.game.forced_pass.is_some() {
        return Ok(Analysis { moves: Vec::new() });
    }

    let (_, ranking) = query.rank(context, Goal::EveryMove, arrived).await?;
    Ok(Analysis { moves: ranking.moves.into_iter().map(scored).collect() })
}

fn scored(ranked: Ranked<String>) -> ScoredMove {
    ScoredMove { chosen: ranked.chosen, score: Number(ranked.score), exact: ranked.exact, pv: ranked.line }
}
