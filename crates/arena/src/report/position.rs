//! What the engine found in one position, as text for a terminal.

use super::game::percent;
use super::table::table;
use super::terminal::printable;
use crate::wire::batch::BatchResult;
use crate::wire::engine::{MoveReply, ScoredMove};

/// Describes the engine's move or analysis, or the position's problem. `place` is where the file has the
/// position.
pub fn describe(place: &str, result: &BatchResult) -> String {
    match result {
        BatchResult::Move(reply) => format!("{place}: {}", describe_move(reply)),
        BatchResult::Analysis(analysis) if analysis.moves.is_empty() => {
            format!("{place}: there is no move.\n")
        }
        BatchResult::Analysis(analysis) => {
            let rows: Vec<_> = analysis.moves.iter().map(row).collect();
            format!("{place}\n{}", table(&["Move", "Score", "Chances", "", "Line"], &rows))
        }
        BatchResult::Problem { problem } => {
            printable(&format!("{place} is bad ({}). {}", problem.code.name(), problem.detail))
        }
    }
}

fn describe_move(reply: &MoveReply) -> String {
    let MoveReply { side, chosen, .. } = reply;
    let Some((score, chances)) = reply.score.zip(reply.win_probability) else {
        return format!("{side} plays {chosen}");
    };
    let exactly = if reply.exact { "exactly " } else { "" };
    format!(
        "{side} plays {chosen}, which scores {exactly}{:+.2}, with chances of {}",
        score.0,
        percent(chances.0)
    )
}

fn row(scored: &ScoredMove) -> Vec<String> {
    vec![
        scored.chosen.clone(),
        format!("{:+.2}", scored.score.0),
        percent(scored.win_probability.0),
        if scored.exact { "exact" } else { "" }.to_owned(),
        scored.pv.join(" "),
    ]
}
