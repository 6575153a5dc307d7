//! What the engine found in one position, as text for a terminal.

use outflank_rules::game::match_score::MatchScore;

use super::game::percent;
use super::table::table;
use super::terminal::printable;
use crate::wire::Problem;
use crate::wire::batch::BatchResult;
use crate::wire::engine::{Analysis, MoveReply, Probabilities, ScoredMove};
use crate::wire::json::Number;

/// Describes the engine's move or analysis, or the position's problem. `place` is where the file has the
/// position.
pub fn describe(place: &str, result: &BatchResult) -> String {
    match result {
        BatchResult::Move(reply) => format!("{place}{}: {}", aside(reply.match_score), describe_move(reply)),
        BatchResult::Analysis(analysis) if analysis.moves.is_empty() => {
            format!("{place}: there is no move.\n")
        }
        BatchResult::Analysis(Analysis { moves, depth, match_score, .. }) => {
            let rows: Vec<_> = moves.iter().map(row).collect();
            let last_title = if moves[0].probabilities.is_some() { "Endings" } else { "Line" };
            let table = table(&["Move", "Score", "Chances", "", last_title], &rows);
            format!("{place}{}, at depth {depth}\n{table}", aside(*match_score))
        }
        BatchResult::Problem { problem } => describe_problem(place, problem),
    }
}

pub fn describe_problem(place: &str, problem: &Problem) -> String {
    printable(&format!("{place} is bad ({}). {}", problem.code.name(), problem.detail))
}

/// Says which score and cube were supposed, as in `in a match to 7 at black 2, white 4, with the cube at 2`.
pub(super) fn describe_match(MatchScore { length, black, white, cube, crawford }: MatchScore) -> String {
    let game = if crawford { "in the Crawford game".to_owned() } else { format!("with the cube at {cube}") };
    format!("in a match to {length} at black {black}, white {white}, {game}")
}

fn aside(match_score: Option<MatchScore>) -> String {
    match_score.map(|score| format!(", {}", describe_match(score))).unwrap_or_default()
}

fn describe_move(reply: &MoveReply) -> String {
    let MoveReply { side, chosen, .. } = reply;
    let Some((score, chances)) = reply.score.zip(reply.win_probability) else {
        return format!("{side} plays {chosen}");
    };
    let exactly = if reply.exact { "exactly " } else { "" };
    let endings = reply
        .probabilities
        .map(|endings| format!("; {}", describe_endings(endings, reply.match_win_probability)));
    format!(
        "{side} plays {chosen}, which scores {exactly}{:+.2}, with chances of {}{}",
        score.0,
        percent(chances.0),
        endings.unwrap_or_default()
    )
}

fn describe_endings(
    Probabilities { win_gammon, lose_gammon, .. }: Probabilities,
    of_match: Option<Number>,
) -> String {
    let of_match = of_match.map(|chance| format!(", match {:.1}%", 100.0 * chance.0)).unwrap_or_default();
    format!("gammons {} won and {} lost{of_match}", percent(win_gammon.0), percent(lose_gammon.0))
}

/// Backgammon has no line, since the rolls to come are unknown, and shows its endings there.
fn row(scored: &ScoredMove) -> Vec<String> {
    let endings = scored.probabilities.map(|endings| describe_endings(endings, scored.match_win_probability));
    vec![
        scored.chosen.clone(),
        format!("{:+.2}", scored.score.0),
        percent(scored.win_probability.0),
        if scored.exact { "exact" } else { "" }.to_owned(),
        endings.unwrap_or_else(|| scored.pv.join(" ")),
    ]
}
