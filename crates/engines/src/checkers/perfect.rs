//! Perfect play where the root is in the tablebase, under both draw rules.

use std::cmp::Reverse;

use outflank_rules::checkers::board::{Action, Board};
use outflank_rules::checkers::history::{History, QUIET_LIMIT};

use super::score::{Score, ScoredLine, WIN};
use super::tablebase::{Tablebase, Value};

/// How far to look for a third repetition, of which the tablebase knows nothing.
const REPETITION_LOOKAHEAD: u32 = 2;

/// Every action's value, best first. Equal ones keep their order.
pub(super) fn rank(tablebase: &Tablebase, history: &History, actions: &[Action]) -> Vec<ScoredLine> {
    let mut lines = Vec::new();
    for &action in actions {
        let may_repeat = history.after(action).has_repeated();
        let lookahead = if may_repeat { REPETITION_LOOKAHEAD } else { 0 };
        let score = action_score(tablebase, history, action, lookahead);
        // A repetition that is further off can turn a win into a draw, but never the reverse.
        lines.push(ScoredLine { action, score, exact: score == 0 || !may_repeat, line: vec![action] });
    }

    lines.sort_by_cached_key(|scored| {
        Reverse((scored.score, TieBreak::new(tablebase, history.board.after(scored.action))))
    });
    lines
}

/// The best play for both sides, beginning with `first`.
pub(super) fn principal_variation(
    tablebase: &Tablebase,
    root: &History,
    first: Action,
    max_plies: usize,
) -> Vec<Action> {
    let mut history = root.after(first);
    let mut line = vec![first];
    while line.len() < max_plies && history.draw().is_none() {
        let score = |&action: &Action| action_score(tablebase, &history, action, 0);
        let Some(best) = history.board.actions().into_iter().max_by_key(score) else { break };

        history.play(best);
        line.push(best);
    }
    line
}

/// Scores an action for the side that makes it. A win is [`WIN`] less the plies to the next capture or man's
/// move, a loss is the negative of that, and a draw is 0.
fn action_score(tablebase: &Tablebase, history: &History, action: Action, lookahead: u32) -> Score {
    let score = -position_score(tablebase, &history.after(action), lookahead);
    if history.board.is_progress(action) {
        // The distance ends with this move, whatever the next one's is.
        score.signum() * (WIN - 1)
    } else {
        score - score.signum()
    }
}

fn position_score(tablebase: &Tablebase, history: &History, lookahead: u32) -> Score {
    if history.draw().is_some() {
        return 0;
    }
    if lookahead > 0 && history.quiet_plies() > 0 {
        let score = |action| action_score(tablebase, history, action, lookahead - 1);
        return history.board.actions().into_iter().map(score).max().unwrap_or(-WIN);
    }

    let is_in_time = |distance: u8| history.quiet_plies() + usize::from(distance) <= QUIET_LIMIT;
    match tablebase.value(history.board) {
        Value::Win(distance) if is_in_time(distance) => WIN - Score::from(distance),
        Value::Loss(distance) if is_in_time(distance) => Score::from(distance) - WIN,
        _ => 0,
    }
}

/// Orders moves of equal value, field by field. The greater is preferred.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct TieBreak {
    ends_the_game: bool,
    gives_nothing_away: bool,
    enemy_pieces: Reverse<u32>,
    /// The opponent's chance to go wrong.
    percent_of_replies_that_lose: usize,
}

impl TieBreak {
    /// `next` is the board that the move leaves to the opponent.
    fn new(tablebase: &Tablebase, next: Board) -> TieBreak {
        let replies = next.actions();
        let loses = |&&reply: &&Action| matches!(tablebase.value(next.after(reply)), Value::Win(_));
        TieBreak {
            ends_the_game: replies.is_empty(),
            gives_nothing_away: next.jumpers() == 0,
            enemy_pieces: Reverse(next.own.count_ones()),
            percent_of_replies_that_lose: 100 * replies.iter().filter(loses).count() / replies.len().max(1),
        }
    }
}
