//! One game, its review, and the check of one bot, as text for a terminal.

use outflank_engines::erased::AnyRecord;
use outflank_rules::game::header::Field;
use outflank_rules::game::{Outcome, Side};

use super::position::describe_match;
use super::table::table;
use super::terminal::printable;
use crate::wire::engine::{Review, ReviewedMove, Turning};
use crate::wire::referee::CheckReport;

/// How many of each side's mistakes a review points out.
const WORST_MOVES: usize = 3;
/// How many moves of the better line it shows for each.
const LINE_MOVES: usize = 6;
/// A game counts as decided where either side's chances are below this.
const DECIDED_CHANCES: f64 = 0.05;
/// A mistake in a decided game is said not to matter if it changes the chances by less than this.
const TRIFLING_CHANCES: f64 = 0.03;

/// Returns a line such as `reversi, 60 moves, black wins 40-24 (score); Ann against Bo`.
pub fn summary(record: &dyn AnyRecord) -> String {
    let ending = record.outcome().map_or_else(|| "unfinished".to_owned(), describe_outcome);
    let mut summary = format!("{}, {} moves, {ending}", record.game_type().name, record.move_count());
    if let Some(result) = record.header().get(Field::Result) {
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
    let score = outcome.score.map_or_else(String::new, |score| {
        // A dash beside a minus sign would be hard to read.
        let between = if score.black.min(score.white) < 0.0 { " to " } else { "-" };
        format!(" {}{between}{}", score.black, score.white)
    });
    format!("{winner}{score} ({})", outcome.reason)
}

/// Lists every move in a table, and then each side's worst.
pub fn review(review: &Review, score_unit: &str) -> String {
    let rows: Vec<_> = review.moves.iter().map(review_row).collect();
    let mut lines = vec![table(&["Move", "Side", "Played", "Score", "Chances", "Best", "Loss", ""], &rows)];
    lines.extend(review.match_score.map(|score| format!("The moves are judged {}.", describe_match(score))));
    if let Some(disagreement) = &review.disagreement {
        lines.push(disagreement.clone());
        return lines.join("\n");
    }

    for side in Side::BOTH {
        let turns = review.moves.iter().filter(|turn| turn.side == side);
        // `sum` would give -0 for no moves.
        let total = turns.clone().fold(0.0, |total, turn| total + turn.loss.0);
        lines.push(format!("In all, {side} lost {total:.2} ({score_unit})."));

        let mut mistakes: Vec<_> = turns.filter(|turn| turn.mistake).collect();
        mistakes.sort_by(|a, b| {
            b.win_probability_loss.0.total_cmp(&a.win_probability_loss.0).then(b.loss.0.total_cmp(&a.loss.0))
        });
        lines.extend(mistakes.into_iter().take(WORST_MOVES).map(describe_mistake));
    }
    lines.extend(review.turning.as_ref().map(describe_turning));
    lines.join("\n")
}

fn describe_turning(Turning { side, first_ply, last_ply, before, after }: &Turning) -> String {
    let ([first, last], [before, after]) = ([first_ply + 1, last_ply + 1], [before.0, after.0].map(percent));
    format!(
        "No single move clearly lost it. The game turned from move {first} to move {last}, over which {side}'s \
         chances fell from {before} to {after}."
    )
}

fn describe_mistake(turn: &ReviewedMove) -> String {
    let ReviewedMove { ply, played, loss, pv, .. } = turn;
    let after = turn.win_probability.0;
    let before = after + turn.win_probability_loss.0;
    let effect =
        if before - after < TRIFLING_CHANCES && !(DECIDED_CHANCES..1.0 - DECIDED_CHANCES).contains(&before) {
            "The game was decided already".to_owned()
        } else {
            format!("The chances fell from {} to {}", percent(before), percent(after))
        };
    let better = pv[..pv.len().min(LINE_MOVES)].join(" ");
    format!("  Move {}: {played} lost {:.2} against {better}. {effect}.", ply + 1, loss.0)
}

pub(super) fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

fn review_row(turn: &ReviewedMove) -> Vec<String> {
    let if_not_best = |text: String| if turn.loss.0 > 0.0 { text } else { String::new() };
    let remarks = [
        turn.points.map(|points| format!("{:+.1} points", points.0)),
        turn.mistake.then(|| "mistake".to_owned()),
        turn.exact.then(|| "exact".to_owned()),
    ];
    vec![
        (turn.ply + 1).to_string(),
        turn.side.to_string(),
        turn.played.clone(),
        format!("{:+.2}", turn.score.0),
        percent(turn.win_probability.0),
        if turn.best == turn.played { String::new() } else { turn.best.clone() },
        if_not_best(format!("{:.2}", turn.loss.0)),
        remarks.into_iter().flatten().collect::<Vec<_>>().join(", "),
    ]
}

/// Returns a line for each check.
pub fn checks(report: &CheckReport) -> String {
    let lines = report.checks.iter().map(|check| {
        let mark = if check.ok { "ok" } else { "FAIL" };
        format!("{mark:<4}  {}: {}", check.name, printable(&check.detail))
    });
    let protocol =
        report.protocol.map(|protocol| format!("The bot was called in the {} protocol.", protocol.name()));
    lines.chain(protocol).collect::<Vec<_>>().join("\n")
}
