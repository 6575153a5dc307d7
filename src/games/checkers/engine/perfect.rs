//! Perfect play where the root is in the ending tables, under both draw rules.

use std::cmp::Reverse;

use super::Verdict;
use super::endings::{Endings, Value};
use super::score::{Score, WIN};
use crate::games::checkers::board::{Action, Board};
use crate::games::checkers::course::{Course, QUIET_LIMIT};

/// How far to look for a third repetition, of which the tables know nothing.
const REPETITION_LOOKAHEAD: u32 = 2;

/// Every action's value, best first. Equal ones keep their order.
pub(super) fn rank(endings: &Endings, course: &Course, actions: &[Action]) -> Vec<Verdict> {
    let judge = |&action: &Action| {
        let may_repeat = course.after(action).has_repeated();
        let score = action_score(endings, course, action, if may_repeat { REPETITION_LOOKAHEAD } else { 0 });
        // A repetition that is further off can turn a win into a draw, but never the reverse.
        Verdict { action, score, exact: score == 0 || !may_repeat, line: vec![action] }
    };
    let mut verdicts: Vec<Verdict> = actions.iter().map(judge).collect();
    verdicts.sort_by_cached_key(|verdict| {
        Reverse((verdict.score, appeal(endings, course.board.after(verdict.action))))
    });
    verdicts
}

/// Extends a verdict's line with the best play, to `most` plies.
pub(super) fn extend_line(endings: &Endings, root: &Course, verdict: &mut Verdict, most: usize) {
    let mut course = root.after(verdict.action);
    while verdict.line.len() < most && course.draw().is_none() {
        let actions = course.board.actions().into_iter();
        let Some(best) = actions.max_by_key(|&action| action_score(endings, &course, action, 0)) else {
            break;
        };
        course.play(best);
        verdict.line.push(best);
    }
}

/// For the side that makes it: [`WIN`] less the plies to the next capture or man's move, the
/// negative of that for a loss, or 0.
fn action_score(endings: &Endings, course: &Course, action: Action, lookahead: u32) -> Score {
    let reply = position_score(endings, &course.after(action), lookahead);
    if course.board.is_progress(action) { -reply.signum() * (WIN - 1) } else { reply.signum() - reply }
}

fn position_score(endings: &Endings, course: &Course, lookahead: u32) -> Score {
    if course.draw().is_some() {
        return 0;
    }
    if lookahead > 0 && course.quiet_plies() > 0 {
        let actions = course.board.actions().into_iter();
        return actions
            .map(|action| action_score(endings, course, action, lookahead - 1))
            .max()
            .unwrap_or(-WIN);
    }
    let in_time = |distance: u8| course.quiet_plies() + usize::from(distance) <= QUIET_LIMIT;
    match endings.value(course.board) {
        Value::Win(distance) if in_time(distance) => WIN - Score::from(distance),
        Value::Loss(distance) if in_time(distance) => Score::from(distance) - WIN,
        _ => 0,
    }
}

/// Orders moves of equal value by the board that they leave: first end the game, then give nothing
/// away, then take the most, then leave the greatest share of replies that lose.
fn appeal(endings: &Endings, left: Board) -> (bool, bool, Reverse<u32>, usize) {
    let replies = left.actions();
    let losing = replies.iter().filter(|&&reply| matches!(endings.value(left.after(reply)), Value::Win(_)));
    let losing_share = 100 * losing.count() / replies.len().max(1);
    (replies.is_empty(), left.jumpers() == 0, Reverse(left.own.count_ones()), losing_share)
}
