//! Asking a bot about each position of a file, and scoring its moves.

use futures_util::{StreamExt, stream};
use outflank_arena::files::positions::Exercise;
use outflank_arena::pool::Job;
use outflank_arena::referee::bot::Bot;
use outflank_arena::referee::clock::Clock;
use outflank_arena::referee::question::new_game_id;
use outflank_arena::wire::Problem;
use outflank_arena::wire::engine::Strength;
use outflank_arena::wire::json::Number;
use outflank_arena::wire::rating::{Miss, SuiteReport};
use outflank_arena::wire::referee::{Fault, FaultCode};
use outflank_engines::engine::Goal;
use outflank_engines::erased::AnyRecord;
use outflank_rules::game::Refusal;

use super::check::Candidate;
use super::{Admitted, Context};

/// Asks the bot for its move in each exercise, and reports the `max_shown` worst moves.
///
/// The engine scores, at the strength of `judge`, any move that the file has no score for. A bot that fails
/// its warm-up call is asked nothing more, unless it only chose an illegal move there.
pub(crate) async fn suite(
    context: &Context,
    Admitted(candidate): Admitted<Candidate>,
    exercises: impl Iterator<Item = Result<Exercise, Refusal>>,
    judge: Strength,
    max_shown: usize,
    on_answered: impl Fn(),
) -> Result<SuiteReport, Problem> {
    let Candidate { bot, clock, .. } = &candidate;
    let mut report = SuiteReport {
        positions: 0,
        best: 0,
        mean_loss: None,
        faults: 0,
        first_fault: None,
        worst: Vec::new(),
        notices: Vec::new(),
    };
    let mut exercises = exercises.peekable();
    if let Some(Ok(first)) = exercises.peek() {
        let fault = context.referee.warm_up(bot, first.record.as_ref(), *clock).await?;
        report.first_fault = fault.filter(|fault| fault.code != FaultCode::IllegalMove);
    }
    if report.first_fault.is_some() {
        return Ok(SuiteReport { faults: 1, ..report });
    }
    report.notices.extend(bot.protocol_notice());

    let asked = stream::iter(exercises)
        .map(|exercise| async move { ask(context, bot, clock, judge, exercise?).await });
    let mut answers = asked.buffered(bot.concurrency as usize);
    let mut total_loss = 0.0;
    while let Some(answer) = answers.next().await {
        on_answered();
        report.positions += 1;
        match answer? {
            Err(fault) => {
                report.faults += 1;
                report.first_fault.get_or_insert(fault);
            }
            Ok(miss) if miss.loss.0 == 0.0 => report.best += 1,
            Ok(miss) => {
                total_loss += miss.loss.0;
                report.worst.insert(report.worst.partition_point(|worse| worse.loss.0 >= miss.loss.0), miss);
                report.worst.truncate(max_shown);
            }
        }
    }

    let scored = report.positions - report.faults;
    Ok(SuiteReport {
        mean_loss: (scored > 0).then(|| Number::rounded(total_loss / scored as f64, 4)),
        ..report
    })
}

/// Asks the bot about one exercise. The inner result is its move with what that lost, which may be nothing,
/// or else its fault.
async fn ask(
    context: &Context,
    bot: &Bot,
    clock: &Clock,
    judge: Strength,
    exercise: Exercise,
) -> Result<Result<Miss, Box<Fault>>, Problem> {
    let Exercise { place, record, scores } = exercise;
    let turn = record.require_mover()?;
    let (player, time) = (bot.player.seat(), clock.move_time(clock));
    context.referee.load(&player, record.as_ref(), time).await?;
    let asked =
        context.referee.take_turn(&player, record.boxed_clone().as_mut(), &new_game_id(), time).await?;
    drop(player);
    let played = match asked.played {
        Ok(said) => said.chosen,
        Err(fault) => {
            return Ok(Err(Box::new(Fault { detail: format!("{place}: {}", fault.detail), ..*fault })));
        }
    };

    let listed = record.position().legal_spelling(&played);
    let own_score =
        scores.iter().find(|(scored, _)| Some(scored) == listed.as_ref()).map(|&(_, score)| score);
    let best_in_file = scores.iter().min_by(|(_, a), (_, b)| b.total_cmp(a));
    let (best, loss) = match best_in_file.zip(own_score) {
        Some(((best, best_score), own_score)) => (best.clone(), best_score - own_score),
        None => judged(context, record.as_ref(), listed, judge).await?,
    };
    Ok(Ok(Miss {
        place,
        board: record.board(),
        diagram: record.diagram(),
        turn,
        dice: record.dice(),
        played,
        best,
        loss: Number::rounded(loss, 4),
    }))
}

/// Returns the engine's move, and what the move `played` loses against it. A resignation, which is `None`,
/// loses as much as the worst move.
async fn judged(
    context: &Context,
    record: &dyn AnyRecord,
    played: Option<String>,
    judge: Strength,
) -> Result<(String, f64), Problem> {
    let job = Job { goal: Goal::EVERY_MOVE, focus: played.clone(), ..Job::new(record.position(), judge) };
    let moves = context.pool().seat_in_turn().await?.search(job).await?.moves;
    let own = moves
        .iter()
        .find(|ranked| Some(&ranked.chosen) == played.as_ref())
        .unwrap_or(&moves[moves.len() - 1]);
    Ok((moves[0].chosen.clone(), (moves[0].score - own.score).max(0.0)))
}
