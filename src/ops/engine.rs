//! Asking the engine about one position.

use std::time::Instant;

use outflank_arena::pool::Job;
use outflank_arena::pool::memory::Footprint;
use outflank_arena::wire::engine::{Analysis, EngineRequest, MoveReply, ScoredMove, Strength};
use outflank_arena::wire::game::LoadedGame;
use outflank_arena::wire::json::Number;
use outflank_arena::wire::state::State;
use outflank_arena::wire::{Limits, Problem};
use outflank_engines::engine::{Goal, Ranked, Ranking};
use outflank_engines::erased::GameType;

use super::Context;

/// An [`EngineRequest`] that has been checked, with its game loaded.
pub(crate) struct EngineQuery {
    pub game: LoadedGame,
    /// Without a strength, the operation uses its own default.
    pub strength: Option<Strength>,
    pub book: bool,
    /// The result that the game's file gave, where the request has it beside the moves.
    pub recorded_result: Option<String>,
}

impl EngineQuery {
    pub(crate) fn new(
        mut request: EngineRequest,
        game_type: GameType,
        limits: &Limits,
    ) -> Result<Self, Problem> {
        let strength = request.strength().check(game_type, limits)?;
        let game = request.take_game()?.load(game_type, limits)?;
        let recorded_result = request.recorded_result.and_then(|text| serde_json::from_str(text.get()).ok());
        Ok(EngineQuery { game, strength, book: request.book.unwrap_or(true), recorded_result })
    }

    /// Returns the search that answers the query. There is none for a side that can only pass, because the
    /// engine never moves for a side that was not asked for.
    pub(super) fn job(&self, goal: Goal) -> Result<Option<Job>, Problem> {
        if self.game.forced_pass.is_some() {
            return Ok(None);
        }
        let record = self.game.record.as_ref();
        record.require_mover()?;
        Ok(Some(Job {
            goal,
            book: self.book,
            ..Job::in_game(record, self.strength.unwrap_or(Strength::DEFAULT))
        }))
    }

    /// Makes the reply to `/move` from the ranking of [`Self::job`]. It leaves `state` empty.
    pub(super) fn move_reply(
        &self,
        ranking: Option<Ranking<String>>,
        arrived: Instant,
    ) -> Result<MoveReply, Problem> {
        let has_score = ranking.is_some() && self.strength != Some(Strength::BASELINE);
        let (side, mut ranking) = match &self.game.forced_pass {
            Some(pass) => (pass.side, Ranking::unscored(pass.notation.clone())),
            None => self.game.record.turn().zip(ranking).ok_or_else(Problem::internal)?,
        };

        let best = ranking.moves.swap_remove(0);
        Ok(MoveReply {
            chosen: best.chosen,
            side,
            score: has_score.then_some(Number(best.score)),
            win_probability: best.win_probability.map(Number),
            points: best.points.map(Number),
            visits: best.visits.map(|visits| visits.count),
            exact: best.exact,
            depth: ranking.depth,
            nodes: ranking.nodes,
            pv: if self.game.forced_pass.is_some() { Vec::new() } else { best.line },
            ownership: ranking.ownership.map(numbers),
            state: None,
            elapsed_ms: Number::millis(arrived.elapsed()),
        })
    }

    /// Runs the query's search, if it has one. A time in the query runs from `arrived`.
    pub(super) async fn rank(
        &self,
        context: &Context,
        goal: Goal,
        arrived: Instant,
    ) -> Result<Option<Ranking<String>>, Problem> {
        match self.job(goal)? {
            Some(job) => context.pool().answer(job, arrived).await.map(Some),
            None => Ok(None),
        }
    }
}

impl Footprint for EngineQuery {
    fn footprint(&self) -> usize {
        self.game.record.footprint()
    }
}

/// Returns the engine's move, and the game after it.
pub(crate) async fn best_move(
    context: &Context,
    query: EngineQuery,
    arrived: Instant,
) -> Result<MoveReply, Problem> {
    let ranking = query.rank(context, Goal::BestMove, arrived).await?;
    let reply = query.move_reply(ranking, arrived)?;

    let LoadedGame { mut record, forced_pass } = query.game;
    if forced_pass.is_none() {
        record.play_as_player(&reply.chosen)?;
    }
    Ok(MoveReply { state: Some(State::of(record)), elapsed_ms: Number::millis(arrived.elapsed()), ..reply })
}

/// Scores every legal move, best first.
pub(crate) async fn analyse(
    context: &Context,
    query: EngineQuery,
    arrived: Instant,
) -> Result<Analysis, Problem> {
    Ok(analysis(query.rank(context, Goal::EveryMove, arrived).await?))
}

/// Makes the reply to `/analyse` from the ranking of [`EngineQuery::job`].
pub(super) fn analysis(ranking: Option<Ranking<String>>) -> Analysis {
    let scored = |ranked: Ranked<String>| ScoredMove {
        chosen: ranked.chosen,
        score: Number(ranked.score),
        win_probability: Number(ranked.win_probability.unwrap_or(0.5)),
        points: ranked.points.map(Number),
        visits: ranked.visits.map(|visits| visits.count),
        exact: ranked.exact,
        pv: ranked.line,
    };
    let (moves, ownership) = ranking.map(|ranking| (ranking.moves, ranking.ownership)).unwrap_or_default();
    Analysis { moves: moves.into_iter().map(scored).collect(), ownership: ownership.map(numbers) }
}

fn numbers(values: Vec<f64>) -> Vec<Number> {
    values.into_iter().map(Number).collect()
}
