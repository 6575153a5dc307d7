//! Asking the engine about many positions.

use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use futures_util::{Stream, StreamExt, stream};
use outflank_arena::pool::Job;
use outflank_arena::pool::memory::{EVENT_BYTES, Footprint, Reservation};
use outflank_arena::wire::batch::{BatchPosition, BatchReply, BatchRequest, BatchResult, Operation};
use outflank_arena::wire::engine::{Strength, analysis_goal, check_no_top};
use outflank_arena::wire::{ErrorCode, Limits, Problem, json};
use outflank_engines::engine::{Goal, Ranking};
use outflank_engines::erased::GameType;
use serde_json::value::RawValue;

use super::Context;
use super::engine::{EngineQuery, analysis};
use super::review::max_series_time;

/// A batch gives up its search slot after this long and queues again, so that other requests get their turn.
const TURN: Duration = Duration::from_millis(10);
/// The memory that is reserved for one result, without the moves that it lists.
const RESULT_BYTES: usize = 400;
/// The memory that is reserved for each move that a result lists.
const MOVE_BYTES: usize = 64;
/// More of a file's positions are begun than there are slots, so that one slow position leaves no core idle.
pub(super) const BEGUN_PER_SLOT: usize = 8;

/// A [`BatchRequest`] whose options have been checked. Each position is parsed only when its turn comes, so a
/// bad one spoils no other.
pub(crate) struct Batch {
    positions: Vec<Box<RawValue>>,
    goal: Goal,
    strength: Option<Strength>,
    book: bool,
    game_type: GameType,
    limits: Limits,
    /// The index of the first position that no worker has taken.
    next: AtomicUsize,
}

impl Batch {
    pub(crate) fn new(request: BatchRequest, game_type: GameType, limits: &Limits) -> Result<Batch, Problem> {
        let strength = request.strength().check(game_type, limits)?;
        let count = request.positions.len();
        let max = limits.batch;
        if count > max as usize {
            let detail = format!("`positions` has {count}; this server takes {max}.");
            return Err(Problem::too_large(detail).about("positions"));
        }
        if let Strength::Time(time) = strength.unwrap_or(Strength::DEFAULT)
            && time * count as u32 > max_series_time(limits)
        {
            let max = max_series_time(limits).as_millis();
            return Err(Problem::too_large(format!(
                "{count} positions at {} ms each are more than the {max} ms that this server gives a batch.",
                time.as_millis()
            )));
        }

        Ok(Batch {
            positions: request.positions,
            goal: match request.operation.unwrap_or_default() {
                Operation::Move => check_no_top(request.top).map(|()| Goal::BestMove)?,
                Operation::Analyse => analysis_goal(request.top)?,
            },
            strength,
            book: request.book.unwrap_or(true),
            game_type,
            limits: limits.clone(),
            next: AtomicUsize::new(0),
        })
    }

    /// Returns the most memory that one worker needs for a game. As few as two characters of a transcript can
    /// be a move.
    fn game_bytes(&self) -> usize {
        let longest = self.positions.iter().map(|text| text.get().len()).max().unwrap_or(0);
        EVENT_BYTES * (longest / 2).min(self.limits.events as usize)
    }

    /// Answers at least one position, if any is left, and then others until its turn is over.
    fn take_turn(&self, search: &dyn Fn(Job) -> Ranking<String>) -> Vec<(usize, BatchResult)> {
        let began = Instant::now();
        let mut results = Vec::new();
        while results.is_empty() || began.elapsed() < TURN {
            let index = self.next.fetch_add(1, Relaxed);
            let Some(text) = self.positions.get(index) else { break };
            let result = self.answer(text, search).unwrap_or_else(|problem| failure(index, problem));
            results.push((index, result));
        }
        results
    }

    fn answer(
        &self,
        text: &RawValue,
        search: &dyn Fn(Job) -> Ranking<String>,
    ) -> Result<BatchResult, Problem> {
        let began = Instant::now();
        let mut position: BatchPosition = json::read(text.get().as_bytes())?;
        let game = position.take_game()?.load(self.game_type, &self.limits)?;
        answer(&EngineQuery::about(game, self.goal, self.strength, self.book), search, began)
    }
}

impl Footprint for Batch {
    fn footprint(&self) -> usize {
        self.positions.iter().map(|text| text.get().len() + RESULT_BYTES).sum()
    }
}

/// Answers a batch on as many search slots as are free. If searches of fixed work take too long in all, or
/// the caller's budget runs out, each position that remains gets a problem as its result.
pub(crate) async fn batch(
    context: &Context,
    batch: Batch,
    memory: &mut Reservation,
) -> Result<BatchReply, Problem> {
    context.pool().admit_series()?;
    let workers = context.pool().slots().min(batch.positions.len());
    let mut bytes = batch.footprint() + workers * batch.game_bytes();
    memory.grow_to(bytes).await?;

    let batch = Arc::new(batch);
    let mut results: Vec<Option<BatchResult>> = batch.positions.iter().map(|_| None).collect();
    let mut worked = Duration::ZERO;
    let has_more = |_: &()| std::future::ready(batch.next.load(Relaxed) < batch.positions.len());
    let mut turns = pin!(
        stream::repeat(())
            .take_while(has_more)
            .map(|()| take_turn(context, batch.clone()))
            .buffer_unordered(workers.max(1))
    );

    let mut cause_of_rest = Problem::too_large(
        "The batch has had all the work that this server gives one: send this position in another.",
    );
    while let Some(turn) = turns.next().await {
        let (answered, taken) = match turn {
            Err(problem) if matches!(problem.code, ErrorCode::OverBudget { .. }) => {
                cause_of_rest = problem;
                break;
            }
            turn => turn?,
        };
        for (index, result) in answered {
            bytes += listed_moves(&result) * MOVE_BYTES + listed_points(&result) * size_of::<f64>();
            results[index] = Some(result);
        }
        memory.grow_to(bytes).await?;

        worked += taken;
        if worked > 2 * max_series_time(&batch.limits) {
            break;
        }
    }

    let unanswered = |index| failure(index, cause_of_rest.clone());
    let results = (0..).zip(results).map(|(index, result)| result.unwrap_or_else(|| unanswered(index)));
    Ok(BatchReply { results: results.collect() })
}

/// Makes a problem the result of the position at `index`. Its `field` becomes a path from the top of the
/// request, such as `positions[3].board`, and its sentence stays as `/move` would have it.
fn failure(index: usize, problem: Problem) -> BatchResult {
    let field = problem.clone().inside(&format!("positions[{index}]")).field;
    BatchResult::Problem { problem: Problem { field, ..problem } }
}

/// Waits for a search slot and takes one turn on it. Returns the results with their indices, and how long the
/// turn took.
async fn take_turn(
    context: &Context,
    batch: Arc<Batch>,
) -> Result<(Vec<(usize, BatchResult)>, Duration), Problem> {
    let seat = context.pool().seat_in_turn().await?;
    let began = Instant::now();
    Ok((seat.work(move |search| batch.take_turn(search)).await?, began.elapsed()))
}

/// Answers a file's queries on all search slots, and yields each result with its label, in the file's order.
pub(crate) fn each<'a, T: 'a>(
    context: &'a Context,
    queries: impl Iterator<Item = (T, Result<EngineQuery, Problem>)> + 'a,
) -> impl Stream<Item = (T, BatchResult)> + 'a {
    let ask = move |query: Result<EngineQuery, Problem>| async move {
        let query = query?;
        let seat = context.pool().seat_in_turn().await?;
        let began = Instant::now();
        seat.work(move |search| answer(&query, search, began)).await?
    };
    let labelled = queries.map(move |(label, query)| async move {
        (label, ask(query).await.unwrap_or_else(|problem| BatchResult::Problem { problem }))
    });
    stream::iter(labelled).buffered(BEGUN_PER_SLOT * context.pool().slots())
}

/// Answers one query on a search slot. The time that the result reports runs from `began`.
fn answer(
    query: &EngineQuery,
    search: &dyn Fn(Job) -> Ranking<String>,
    began: Instant,
) -> Result<BatchResult, Problem> {
    let ranking = query.job()?.map(search);
    Ok(match query.goal {
        Goal::BestMove => BatchResult::Move(query.move_reply(ranking, began)?.into()),
        Goal::Top(_) => BatchResult::Analysis(analysis(ranking, query.game.record.match_score(), began)),
    })
}

fn listed_moves(result: &BatchResult) -> usize {
    match result {
        BatchResult::Move(reply) => reply.pv.len(),
        BatchResult::Analysis(analysis) => analysis.moves.iter().map(|scored| 4 + scored.pv.len()).sum(),
        BatchResult::Problem { problem } => problem.legal.as_ref().map_or(0, Vec::len),
    }
}

fn listed_points(result: &BatchResult) -> usize {
    let ownership = match result {
        BatchResult::Move(reply) => &reply.ownership,
        BatchResult::Analysis(analysis) => &analysis.ownership,
        BatchResult::Problem { .. } => &None,
    };
    ownership.as_ref().map_or(0, Vec::len)
}
