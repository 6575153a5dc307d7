//! The ways in which files give a result.

use crate::game::{BySide, Outcome, Side};

/// Whether a recorded result denies the `outcome` of a game that ended with these `discs`.
pub(in crate::reversi) fn contradicts(outcome: &Outcome, discs: BySide<u32>, recorded: &str) -> bool {
    // Some count the empty squares for the winner, and some do not.
    let true_scores = [outcome.score, Some(discs.map(f64::from))];
    let mut true_scores = true_scores.into_iter().flatten();

    let recorded = recorded.replace(' ', "");
    match recorded.as_str() {
        "1-0" => return outcome.winner != Some(Side::Black),
        "0-1" => return outcome.winner != Some(Side::White),
        "1/2-1/2" | "½-½" => return outcome.winner.is_some(),
        _ => {}
    }

    // GGF gives Black's lead. With a suffix, as in `+64:t`, the game was not decided on the board.
    if let Ok(lead) = recorded.parse::<f64>() {
        return !true_scores.any(|score| score.black - score.white == lead);
    }
    match recorded.split_once(['-', '–', ':']).map(|(black, white)| (black.parse(), white.parse())) {
        Some((Ok(black), Ok(white))) => !true_scores.any(|score| score == BySide { black, white }),
        _ => false,
    }
}
