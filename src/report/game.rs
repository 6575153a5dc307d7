//! One game, its review, and the check of one bot.

use super::table::table;
use super::terminal::printable;
use crate::game::header::Field;
use crate::game::{Outcome, Side};
use crate::games::any::AnyRecord;
use crate::wire::engine::{Review, ReviewedMove};
use crate::wire::referee::CheckReport;

/// How many of each side's losses a review points out.
const WORST_MOVES: usize = 3;

/// A line such as `reversi, 60 moves, black wins 40-24 (score); Ann against Bo`.
pub(crate) fn summary(record: &dyn AnyRecord) -> String {
    let ending = record.outcome().map_or_else(|| "unfinished".to_owned(), describe_outcome);
    let mut summary = format!("{}, {} moves, {ending}", record.kind().facts().name, record.move_count());
    if let Some(result) = record.recorded_result() {
        summary += &format!(", recorded as {result}");
    }

    let names = Side::BOTH.map(|side| record.header().get(Field::Player(side)));
    if names != [None, None] {
        let [black, white] = names.map(|name| name.unwrap_or("?"));
        summary += &format!("; {black} against {white}");
    }
    if let Some(mismatch) = record.result_mismatch() {
        summary += &format!(". {mismatch}");
    }
    printable(&summary)
}

fn describe_outcome(outcome: &Outcome) -> String {
    let winner = outcome.winner.map_or_else(|| "no winner".to_owned(), |side| format!("{side} wins"));
    let score = outcome.score.map(|score| format!(" {}-{}", score.black, score.white)).unwrap_or_default();
    format!("{winner}{score} ({})", outcome.reason)
}

/// Every move, and then each side's worst.
pub(crate) fn review(review: &Review, score_unit: &str) -> String {
    let rows: Vec<_> = review.moves.iter().map(review_row).collect();
    let mut lines = vec![table(&["Move", "Side", "Played", "Score", "Best", "Loss", ""], &rows)];

    for side in Side::BOTH {
        let mut mistakes: Vec<_> =
            review.moves.iter().filter(|turn| turn.side == side && turn.loss.0 > 0.0).collect();
        mistakes.sort_by(|a, b| b.loss.0.total_cmp(&a.loss.0));

        // `sum` would give -0 for no mistakes.
        let total = mistakes.iter().fold(0.0, |total, turn| total + turn.loss.0);
        lines.push(format!("In all, {side} lost {total:.2} ({score_unit})."));
        for ReviewedMove { ply, played, loss, best, .. } in mistakes.into_iter().take(WORST_MOVES) {
            lines.push(format!("  Move {}: {played} lost {:.2} against {best}.", ply + 1, loss.0));
        }
    }
    lines.join("\n")
}

fn review_row(turn: &ReviewedMove) -> Vec<String> {
    let if_mistake = |text: String| if turn.loss.0 > 0.0 { text } else { String::new() };
    vec![
        (turn.ply + 1).to_string(),
        turn.side.to_string(),
        turn.played.clone(),
        format!("{:+.2}", turn.score.0),
        if_mistake(turn.best.clone()),
        if_mistake(format!("{:.2}", turn.loss.0)),
        if turn.exact { "exact" } else { "" }.to_owned(),
    ]
}

/// A line for each check.
pub(crate) fn checks(report: &CheckReport) -> String {
    let lines = report.checks.iter().map(|check| {
        let mark = if check.ok { "ok" } else { "FAIL" };
        format!("{mark:<4}  {}: {}", check.name, printable(&check.detail))
    });
    lines.collect::<Vec<_>>().join("\n")
}
