//! One bot's rating, and its results in a test suite, as text for a terminal.

use super::terminal::printable;
use crate::wire::rating::{Miss, Rating, SuiteReport};
use crate::wire::referee::Fault;

/// Describes a rating. `levels` are the ratings of the engine's levels, of which the nearest is named.
pub fn rating(rating: &Rating, levels: &[i32]) -> String {
    let Rating { name, elo, elo_low, elo_high, games, faults, .. } = rating;
    let mut lines = Vec::new();
    if *games > 0 {
        lines.push(format!(
            "{}: {elo} Elo (95%: {elo_low} to {elo_high}), from {games} games.",
            printable(name)
        ));
        let nearest = levels.iter().enumerate().min_by_key(|&(_, level_elo)| level_elo.abs_diff(*elo));
        lines.extend(nearest.map(|(level, level_elo)| {
            format!("A random mover is 0, and the nearest level is {level}, at {level_elo}.")
        }));
    }
    let lead_in = (*games > 0).then(|| format!("It lost {faults} by a fault. The first"));
    lines.extend(rating.first_fault.as_ref().map(|fault| describe_fault(lead_in, fault)));
    lines.extend(rating.notices.iter().map(|notice| printable(notice)));
    lines.push(format!("Seed: {}", rating.seed));
    lines.join("\n")
}

/// Describes a bot's worst misses in a suite, and then its totals.
pub fn suite(report: &SuiteReport, score_unit: &str) -> String {
    let SuiteReport { positions, best, faults, .. } = report;
    let mut paragraphs: Vec<String> = report.worst.iter().map(describe_miss).collect();

    let mut lines: Vec<String> = report.notices.iter().map(|notice| printable(notice)).collect();
    if let Some(loss) = report.mean_loss {
        lines.push(format!(
            "The best move in {best} of {positions} positions. The mean loss is {:.3} ({score_unit}).",
            loss.0
        ));
    }
    let lead_in =
        (*positions > 0).then(|| format!("{faults} of its {positions} replies had a fault. The first"));
    lines.extend(report.first_fault.as_ref().map(|fault| describe_fault(lead_in, fault)));
    paragraphs.push(lines.join("\n"));
    paragraphs.join("\n\n")
}

fn describe_miss(miss: &Miss) -> String {
    let Miss { place, diagram, turn, played, best, loss, .. } = miss;
    let dice = miss.dice.map(|[first, second]| format!(" {first}-{second}")).unwrap_or_default();
    format!("{place}, {turn} to play{dice}: {played} lost {} against {best}.\n{diagram}", loss.0)
}

/// There is no `lead_in` where the bot was never put to the test, so that the fault is its warm-up call's.
fn describe_fault(lead_in: Option<String>, fault: &Fault) -> String {
    let lead_in = lead_in.as_deref().unwrap_or("The bot failed its warm-up call");
    format!("{lead_in}: {}", printable(&fault.detail))
}
