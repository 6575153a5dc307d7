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
use outflank_arena::wire::engine::Strength;
use outflank_arena::wire::{Limits, Problem, json};
use outflank_engines::engine::{Goal, Ranking};
use outflank_engines::erased::GameType;
use serde_json::value::RawValue;

use super::Context;
use super::engine::{EngineQuery, analysis};
use super::review::longest_series;

/// How long a batch keeps a slot, before it takes its turn again.
const TURN: Duration = Duration::from_millis(10);
/// A result, and each move that it lists.
const RESULT_BYTES: usize = 400;
const MOVE_BYTES: usize = 64;

/// A [`BatchRequest`], checked apart from its positions.
pub(crate) struct Batch {
    positions: Vec<Box<RawValue>>,
    operation: Operation,
    strength: Option<Strength>,
    book: bool,
    game_type: GameType,
    limits: Limits,
    /// The place of the first position that no worker has taken.
    next: AtomicUsize,
}

impl Batch {
    pub(crate) fn new(request: BatchRequest, game_type: GameType, limits: &Limits) -> Result<Batch, Problem> {
        let strength = request.strength().check(game_type, limits)?;
        let count = request.positions.len();
        if count > limits.batch as usize {
            let most = limits.batch;
            return Err(Problem::too_large(format!("`positions` has {count}; this server takes {most}.")));
        }
        if let Strength::Time(time) = strength.unwrap_or(Strength::DEFAULT)
            && time * count as u32 > longest_series(limits)
        {
            let most = longest_series(limits).as_millis();
            return Err(Problem::too_large(format!(
                "{count} positions at {} ms each are more than the {most} ms that this server gives a batch.",
                time.as_millis()
            )));
        }

        Ok(Batch {
            positions: request.positions,
            operation: request.operation.unwrap_or_default(),
            strength,
            book: request.book.unwrap_or(true),
            game_type,
            limits: limits.clone(),
            next: AtomicUsize::new(0),
        })
    }

    /// The most that a worker holds of a game. Two characters of a transcript can be a move.
    fn game_bytes(&self) -> usize {
        let longest = self.positions.iter().map(|text| text.get().len()).max().unwrap_or(0);
        EVENT_BYTES * (longest / 2).min(self.limits.events as usize)
    }

    /// Answers at least one position, if any is left, and then others until its turn is over.
    fn take_turn(&self, search: &dyn Fn(Job) -> Ranking<String>) -> Vec<(usize, BatchResult)> {
        let began = Instant::now();
        let mut results = Vec::new();
        while results.is_empty() || began.elapsed() < TURN {
            let place = self.next.fetch_add(1, Relaxed);
            let Some(text) = self.positions.get(place) else { break };
            results.push((
                place,
                self.answer(text, search).unwrap_or_else(|problem| BatchResult::Problem { problem }),
            ));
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
        let query = EngineQuery { game, strength: self.strength, book: self.book };
        result(&query, self.operation, query.job(goal(self.operation))?.map(search), began)
    }
}

impl Footprint for Batch {
    fn footprint(&self) -> usize {
        self.positions.iter().map(|text| text.get().len() + RESULT_BYTES).sum()
    }
}

/// Works on as many slots as are free. Where fixed work takes too long, the positions that remain get a problem.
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

    while let Some(turn) = turns.next().await {
        let (answered, taken) = turn?;
        for (place, result) in answered {
            bytes += listed_moves(&result) * MOVE_BYTES;
            results[place] = Some(result);
        }
        memory.grow_to(bytes).await?;

        worked += taken;
        if worked > 2 * longest_series(&batch.limits) {
            break;
        }
    }

    let unanswered = || {
        let problem = Problem::too_large(
            "The batch has had all the work that this server gives one: send this position in another.",
        );
        BatchResult::Problem { problem }
    };
    Ok(BatchReply { results: results.into_iter().map(|result| result.unwrap_or_else(unanswered)).collect() })
}

/// Waits for a slot. Returns what was answered on it, and how long that took.
async fn take_turn(
    context: &Context,
    batch: Arc<Batch>,
) -> Result<(Vec<(usize, BatchResult)>, Duration), Problem> {
    let seat = context.pool().seat_in_turn().await?;
    let began = Instant::now();
    Ok((seat.work(move |search| batch.take_turn(search)).await?, began.elapsed()))
}

/// The result of each of a file's queries, in order, on every slot.
pub(crate) fn each<'a, T: 'a>(
    context: &'a Context,
    operation: Operation,
    queries: impl Iterator<Item = (T, Result<EngineQuery, Problem>)> + 'a,
) -> impl Stream<Item = (T, BatchResult)> + 'a {
    let answer = move |query: Result<EngineQuery, Problem>| async move {
        let query = query?;
        let seat = context.pool().seat_in_turn().await?;
        let began = Instant::now();
        let job = query.job(goal(operation))?;
        result(&query, operation, seat.work(|search| job.map(search)).await?, began)
    };
    let labelled = queries.map(move |(label, query)| async move {
        (label, answer(query).await.unwrap_or_else(|problem| BatchResult::Problem { problem }))
    });
    // Some wait for a slot, so that one slow position leaves no core idle.
    stream::iter(labelled).buffered(8 * context.pool().slots())
}

fn goal(operation: Operation) -> Goal {
    match operation {
        Operation::Move => Goal::BestMove,
        Operation::Analyse => Goal::EveryMove,
    }
}

fn result(
    query: &EngineQuery,
    operation: Operation,
    ranking: Option<Ranking<String>>,
    began: Instant,
) -> Result<BatchResult, Problem> {
    Ok(match operation {
        Operation::Move => BatchResult::Move(query.move_reply(ranking, began)?.into()),
        Operation::Analyse => BatchResult::Analysis(analysis(ranking)),
    })
}

fn listed_moves(result: &BatchResult) -> usize {
    match result {
        BatchResult::Move(reply) => reply.pv.len(),
        BatchResult::Analysis(analysis) => analysis.moves.iter().map(|scored| 2 + scored.pv.len()).sum(),
        BatchResult::Problem { problem } => problem.legal.as_ref().map_or(0, Vec::len),
    }
}
