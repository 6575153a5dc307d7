//! What a review finds of a game as a whole.

use outflank_arena::wire::engine::{ReviewedMove, Turning};
use outflank_arena::wire::json::Number;
use outflank_rules::game::Side;
use outflank_rules::game::files::Verdict;

/// A count that has the right winner still disagrees if it is off by more points than this. The life or death of a
/// group is then misjudged.
const MAX_COUNT_ERROR: f64 = 10.0;
/// A side whose chances are below this is losing.
const LOSING: f64 = 0.25;
/// A side whose chances are above this is still in the game.
const LEVEL: f64 = 0.45;
/// A smaller fall in its chances is no turn of the game.
const MIN_TURN: f64 = 0.15;
/// A mistake that costs less of a side's chances hardly matters.
const MIN_LOSS: f64 = 0.03;

/// Returns the chances that `side` has after a move.
fn chances(reviewed: &ReviewedMove, side: Side) -> f64 {
    if reviewed.side == side { reviewed.win_probability.0 } else { 1.0 - reviewed.win_probability.0 }
}

/// Returns a sentence if the engine's count after the `last` move of play disagrees with the result's `verdict`.
/// Only an engine that estimates a margin has a count.
pub(super) fn disagreement(verdict: Verdict, last: &ReviewedMove) -> Option<String> {
    let points = last.points?.0;
    let counted = if last.side == Side::Black { points } else { -points };
    let describe = |black_lead: f64| match black_lead {
        0.0 => "a level game".to_owned(),
        lead => format!(
            "{} ahead by {:.1} points",
            if lead > 0.0 { Side::Black } else { Side::White },
            lead.abs()
        ),
    };

    let result = match verdict {
        Verdict::Counted { black_lead } => {
            let has_other_winner = black_lead != 0.0 && counted * black_lead <= 0.0;
            let is_off = has_other_winner || (counted - black_lead).abs() > MAX_COUNT_ERROR;
            is_off.then(|| format!("the result has {}", describe(black_lead)))?
        }
        Verdict::Resigned(side) => (chances(last, side) > 0.5).then(|| format!("{side} resigned"))?,
    };
    Some(format!(
        "The engine counts {} at the end, but {result}. Its scores for this game are in doubt, so it calls no move \
         a mistake.",
        describe(counted)
    ))
}

/// Finds the stretch in which the side that is losing at the end went from its last fair chances to losing for
/// good. There is none to find if a mistake of that side's explains the loss.
pub(super) fn turning(moves: &[ReviewedMove]) -> Option<Turning> {
    let last = moves.last()?;
    let side = Side::BOTH.into_iter().find(|&side| chances(last, side) < LOSING)?;
    let matters = |reviewed: &ReviewedMove| reviewed.mistake && reviewed.win_probability_loss.0 >= MIN_LOSS;
    if moves.iter().any(|reviewed| reviewed.side == side && matters(reviewed)) {
        return None;
    }

    let curve: Vec<f64> = moves.iter().map(|reviewed| chances(reviewed, side)).collect();
    let end = curve.iter().rposition(|&chances| chances >= LOSING)? + 1;
    let fair = curve[..end].iter().copied().fold(0.0, f64::max).min(LEVEL);
    let start = curve[..end].iter().rposition(|&chances| chances >= fair)?;
    (curve[start] - curve[end] >= MIN_TURN).then(|| Turning {
        side,
        first_ply: moves[start + 1].ply,
        last_ply: moves[end].ply,
        before: Number::rounded(curve[start], 3),
        after: Number::rounded(curve[end], 3),
    })
}

#[cfg(test)]
mod tests {
    use outflank_rules::game::rng::Rng;

    use super::*;

    /// Makes the move after which Black has these chances and this lead.
    fn reviewed(ply: usize, black_chances: f64, black_lead: f64) -> ReviewedMove {
        let side = Side::BOTH[ply % 2];
        let is_black = side == Side::Black;
        let (board, played, best, pv, score, loss, win_probability_loss) = Default::default();
        ReviewedMove {
            win_probability: Number(if is_black { black_chances } else { 1.0 - black_chances }),
            points: Some(Number(if is_black { black_lead } else { -black_lead })),
            probabilities: None,
            match_win_probability: None,
            mistake: false,
            exact: false,
            ply,
            side,
            board,
            played,
            best,
            pv,
            score,
            loss,
            win_probability_loss,
        }
    }

    #[test]
    fn a_count_with_the_wrong_winner_always_disagrees_and_a_near_one_never_does() {
        let mut rng = Rng::new(28);
        for ply in 0..2000 {
            let [counted, black_lead] = [(); 2].map(|()| rng.below(60) as f64 - 29.5);
            let last = reviewed(ply, f64::from(counted > 0.0), counted);
            let agrees = counted * black_lead > 0.0 && (counted - black_lead).abs() <= 10.0;
            assert_eq!(disagreement(Verdict::Counted { black_lead }, &last).is_none(), agrees);
            assert_eq!(disagreement(Verdict::Resigned(Side::White), &last).is_none(), counted > 0.0);
        }
    }

    #[test]
    fn a_slow_fall_is_the_turn_unless_a_mistake_explains_it() {
        let curve = [0.5, 0.2, 0.48, 0.46, 0.4, 0.33, 0.26, 0.2, 0.1, 0.0];
        let mut moves: Vec<_> =
            curve.into_iter().enumerate().map(|(ply, chances)| reviewed(ply, chances, 0.0)).collect();
        let turn = Turning {
            side: Side::Black,
            first_ply: 4,
            last_ply: 7,
            before: Number(0.46),
            after: Number(0.2),
        };
        assert_eq!(turning(&moves), Some(turn));
        assert_eq!(turning(&moves[..5]), None);

        (moves[4].mistake, moves[4].win_probability_loss) = (true, Number(0.06));
        assert_eq!(turning(&moves), None);
    }
}
