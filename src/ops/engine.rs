//! Asking the engine about one position.

use std::time::Instant;

use outflank_arena::pool::memory::Footprint;
use outflank_arena::pool::{Job, JobWatcher};
use outflank_arena::wire::engine::{
    Analysis, EngineRequest, MoveReply, ScoredMove, Strength, analysis_goal, check_no_top,
};
use outflank_arena::wire::game::LoadedGame;
use outflank_arena::wire::json::Number;
use outflank_arena::wire::state::State;
use outflank_arena::wire::{Limits, Problem};
use outflank_engines::engine::{Goal, Ranked, Ranking};
use outflank_engines::erased::GameType;
use outflank_rules::game::match_score::MatchScore;

use super::Context;

/// An [`EngineRequest`] that has been checked, with its game loaded.
pub(crate) struct EngineQuery {
    pub game: LoadedGame,
    pub goal: Goal,
    /// Without a strength, the operation uses its own default.
    pub strength: Option<Strength>,
    pub book: bool,
    /// The result that the game's file gave, where the request has it beside the moves.
    pub recorded_result: Option<String>,
    /// Whether the same request always gets the same answer from this release.
    pub is_repeatable: bool,
}

impl EngineQuery {
    /// Makes a query about a game that came from no request of its own.
    pub(crate) fn about(game: LoadedGame, goal: Goal, strength: Option<Strength>, book: bool) -> EngineQuery {
        let is_repeatable = !matches!(strength, None | Some(Strength::Time(_)));
        EngineQuery { game, goal, strength, book, recorded_result: None, is_repeatable }
    }

    /// Checks a request for a move or a review.
    pub(crate) fn new(request: EngineRequest, game_type: GameType, limits: &Limits) -> Result<Self, Problem> {
        check_no_top(request.top)?;
        EngineQuery::with_goal(Goal::BestMove, request, game_type, limits)
    }

    /// Checks a request for an analysis.
    pub(crate) fn for_analysis(
        request: EngineRequest,
        game_type: GameType,
        limits: &Limits,
    ) -> Result<Self, Problem> {
        EngineQuery::with_goal(analysis_goal(request.top)?, request, game_type, limits)
    }

    fn with_goal(
        goal: Goal,
        mut request: EngineRequest,
        game_type: GameType,
        limits: &Limits,
    ) -> Result<Self, Problem> {
        let strength = request.strength().check(game_type, limits)?;
        let spec = request.take_game()?;
        let is_left_to_chance = spec.needs_seed(game_type);
        let query =
            EngineQuery::about(spec.load(game_type, limits)?, goal, strength, request.book.unwrap_or(true));
        Ok(EngineQuery {
            recorded_result: request.recorded_result.and_then(|text| serde_json::from_str(text.get()).ok()),
            is_repeatable: query.is_repeatable && !is_left_to_chance,
            ..query
        })
    }

    /// Returns the search that answers the query. There is none for a side that can only pass, because the
    /// engine never moves for a side that was not asked for.
    pub(super) fn job(&self) -> Result<Option<Job>, Problem> {
        if self.game.forced_pass.is_some() {
            return Ok(None);
        }
        let record = self.game.record.as_ref();
        record.require_mover()?;
        Ok(Some(Job {
            goal: self.goal,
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
            side,
            score: has_score.then_some(Number(best.score)),
            win_probability: best.win_probability.map(Number),
            probabilities: best.endings.map(Into::into),
            match_win_probability: best.match_win_probability().map(Number),
            points: best.points.map(Number),
            visits: best.visits.map(|visits| visits.count),
            exact: best.exact,
            depth: ranking.depth,
            nodes: ranking.nodes,
            chosen: best.chosen,
            pv: if self.game.forced_pass.is_some() { Vec::new() } else { best.line },
            ownership: ranking.ownership.map(numbers),
            match_score: self.game.record.match_score(),
            state: None,
            elapsed_ms: Number::millis(arrived.elapsed()),
        })
    }

    /// Runs the query's search, if it has one. A time in the query runs from `arrived`.
    async fn rank(
        &self,
        context: &Context,
        watcher: Option<JobWatcher>,
        arrived: Instant,
    ) -> Result<Option<Ranking<String>>, Problem> {
        match self.job()? {
            Some(job) => context.pool().answer(Job { watcher, ..job }, arrived).await.map(Some),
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
    let ranking = query.rank(context, None, arrived).await?;
    let reply = query.move_reply(ranking, arrived)?;

    let LoadedGame { mut record, forced_pass } = query.game;
    if forced_pass.is_none() {
        record.play_as_player(&reply.chosen)?;
    }
    Ok(MoveReply { state: Some(State::of(record)), elapsed_ms: Number::millis(arrived.elapsed()), ..reply })
}

/// Scores the moves that the query asks for, best first. `watcher` is shown the analysis after each iteration,
/// the last included.
pub(crate) async fn analyse(
    context: &Context,
    query: EngineQuery,
    watcher: Option<impl Fn(&Analysis) + Clone + Send + Sync + 'static>,
    arrived: Instant,
) -> Result<Analysis, Problem> {
    let match_score = query.game.record.match_score();
    let of_search = watcher.clone().map(|watcher| -> JobWatcher {
        Box::new(move |so_far| watcher(&analysis(Some(so_far), match_score, arrived)))
    });
    let last = analysis(query.rank(context, of_search, arrived).await?, match_score, arrived);
    if let Some(watcher) = watcher {
        watcher(&last);
    }
    Ok(last)
}

/// Makes the reply to `/analyse` from the ranking of [`EngineQuery::job`].
pub(super) fn analysis(
    ranking: Option<Ranking<String>>,
    match_score: Option<MatchScore>,
    arrived: Instant,
) -> Analysis {
    let scored = |ranked: Ranked<String>| ScoredMove {
        score: Number(ranked.score),
        win_probability: Number(ranked.win_probability.unwrap_or(0.5)),
        probabilities: ranked.endings.map(Into::into),
        match_win_probability: ranked.match_win_probability().map(Number),
        points: ranked.points.map(Number),
        visits: ranked.visits.map(|visits| visits.count),
        exact: ranked.exact,
        chosen: ranked.chosen,
        pv: ranked.line,
    };
    let (moves, depth, nodes, ownership) =
        ranking.map(|found| (found.moves, found.depth, found.nodes, found.ownership)).unwrap_or_default();
    Analysis {
        moves: moves.into_iter().map(scored).collect(),
        depth,
        nodes,
        match_score,
        elapsed_ms: Number::millis(arrived.elapsed()),
        ownership: ownership.map(numbers),
    }
}

fn numbers(values: Vec<f64>) -> Vec<Number> {
    values.into_iter().map(Number).collect()
}
