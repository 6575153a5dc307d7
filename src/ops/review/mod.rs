//! Scoring every move of a game against the best one.

mod findings;

use std::slice;
use std::time::{Duration, Instant};

use outflank_arena::pool::memory::{Footprint, Reservation};
use outflank_arena::pool::{HeldSlot, Job};
use outflank_arena::wire::engine::{Review, ReviewedMove, Strength};
use outflank_arena::wire::json::Number;
use outflank_arena::wire::{Limits, Problem};
use outflank_engines::engine::Goal;
use outflank_engines::erased::Decision;

use super::Context;
use super::engine::EngineQuery;

const DEFAULT_STRENGTH: Strength = Strength::Time(Duration::from_secs(2));
/// The part of a review's time that its searches get. The rest is for the reply.
const SEARCH_SHARE: f64 = 0.97;
/// A series of searches may take this many times the limit on thinking.
const SERIES_OVERRUN: u32 = 5;
/// The memory for one position and its review. It includes what the rules remember, such as the earlier
/// boards of a long game of Go.
pub(super) const DECISION_BYTES: usize = 12 << 10;

/// Finds what each move of a game lost, and shows each to `watcher` as it is judged. A time in the query covers
/// the whole review, and runs from `arrived`.
pub(crate) async fn review(
    context: &Context,
    query: EngineQuery,
    watcher: impl Fn(&ReviewedMove),
    memory: &mut Reservation,
    arrived: Instant,
) -> Result<Review, Problem> {
    let count = query.game.record.move_count();
    let max = context.limits.review_moves;
    if count > max as usize {
        return Err(Problem::too_large(format!("The game has {count} moves; this server reviews {max}.")));
    }
    context.pool().admit_series()?;
    memory.grow_to(query.footprint() + count * DECISION_BYTES).await?;

    // A timed review keeps its slot, since waiting for one before each move would take its time.
    let whole = query.strength.unwrap_or(DEFAULT_STRENGTH);
    let kept_seat = match whole {
        Strength::Time(time) => Some(context.pool().seat_within(arrived, time).await?),
        Strength::Level(_) | Strength::Nodes(_) | Strength::Elo(_) => None,
    };

    let verdict = query.game.record.verdict(query.recorded_result.as_deref());
    let mut disagreement = None;
    let mut moves = Vec::new();
    let mut waiting = in_order_of_review(query.game.record.decisions());
    while let Some((ply, decision)) = waiting.pop() {
        let strength = if let Strength::Time(time) = whole {
            // The time that is left is shared evenly among this move and those that wait.
            let left = time.mul_f64(SEARCH_SHARE).saturating_sub(arrived.elapsed());
            Strength::Time(left / (waiting.len() as u32 + 1))
        } else {
            check_overrun(context, arrived.elapsed(), "use a lower `level`, fewer `nodes`, or `time_ms`")?;
            whole
        };
        let seat = match &kept_seat {
            Some(seat) => seat,
            None => &context.pool().seat_in_turn().await?,
        };
        let Some(mut reviewed) = review_move(seat, ply, decision, strength, query.book).await? else {
            continue;
        };

        if moves.is_empty() {
            disagreement = verdict.and_then(|verdict| findings::disagreement(verdict, &reviewed));
        }
        reviewed.mistake &= disagreement.is_none();
        watcher(&reviewed);
        moves.push(reviewed);
    }

    moves.sort_by_key(|reviewed| reviewed.ply);
    let turning = findings::turning(&moves).filter(|_| disagreement.is_none());
    Ok(Review { moves, match_score: query.game.record.match_score(), disagreement, turning })
}

/// Numbers a game's moves, and stacks them so that the first to review is on top.
///
/// That is the last move of play, before any marking of dead stones, since it shows whether the engine's scores can
/// be trusted. The review then goes backwards, because searches near the end finish early and leave their time
/// to the rest.
fn in_order_of_review(decisions: Vec<Decision>) -> Vec<(usize, Decision)> {
    let mut stack: Vec<_> = decisions.into_iter().enumerate().collect();
    if let Some(last_in_play) = stack.iter().rposition(|(_, decision)| decision.position.phase() != "marking")
    {
        stack[last_in_play..].rotate_left(1);
    }
    stack
}

/// Returns the time that a server gives to a series of searches, such as a review or a batch.
pub(super) fn max_series_time(limits: &Limits) -> Duration {
    Duration::from_millis(limits.think_ms.into()) * SERIES_OVERRUN
}

/// Refuses to go on with a review that has taken too long. The message ends with `advice`.
pub(super) fn check_overrun(context: &Context, spent: Duration, advice: &str) -> Result<(), Problem> {
    if spent > max_series_time(&context.limits) {
        return Err(Problem::too_large(format!(
            "The review needs more work than this server gives one: {advice}."
        )));
    }
    Ok(())
}

/// Scores one move against the best. Returns `None` for a move that is not among the listed legal ones, since
/// the engine scores only those.
pub(super) async fn review_move(
    seat: &HeldSlot<'_>,
    ply: usize,
    Decision { position, side, played }: Decision,
    strength: Strength,
    book: bool,
) -> Result<Option<ReviewedMove>, Problem> {
    let Some(listed) = position.legal_spelling(&played) else { return Ok(None) };
    let board = position.board();

    let job =
        Job { goal: Goal::EVERY_MOVE, book, focus: Some(listed.clone()), ..Job::new(position, strength) };
    let ranking = seat.search(job).await?;
    let best = &ranking.moves[0];
    let own = ranking.moves.iter().find(|ranked| ranked.chosen == listed).ok_or_else(Problem::internal)?;
    let loss = Number::rounded((best.score - own.score).max(0.0), 4);
    let [best_chances, own_chances] = [best, own].map(|ranked| ranked.win_probability.unwrap_or(0.5));
    let chances_lost = if loss.0 > 0.0 { (best_chances - own_chances).max(0.0) } else { 0.0 };
    // Go's search never scores a move above its own choice, so there an equal score does not show a tie.
    let is_as_good = loss.0 == 0.0 && own.points.is_none();

    Ok(Some(ReviewedMove {
        ply,
        side,
        board,
        best: if is_as_good { played.clone() } else { best.chosen.clone() },
        // The line begins with the move as it was played, which in backgammon may not be as it is listed.
        pv: if is_as_good { [slice::from_ref(&played), &own.line[1..]].concat() } else { best.line.clone() },
        played,
        score: Number(own.score),
        loss,
        win_probability: Number(own_chances),
        win_probability_loss: Number::rounded(chances_lost, 3),
        mistake: loss.0 > 0.0 && ranking.is_mistake(own),
        probabilities: own.endings.map(Into::into),
        match_win_probability: own.match_win_probability().map(Number),
        points: own.points.map(Number),
        // The best move is proven only where no other could turn out better.
        exact: ranking.moves.iter().all(|ranked| ranked.exact),
    }))
}
