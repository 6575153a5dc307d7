//! What the result in a file says, in each of the ways that files write one.

use std::cmp::Ordering;

use super::Reversi;
use crate::game::header::Field;
use crate::game::{BySide, Game, Outcome, Record, Side};

/// A result that can be understood.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Claim {
    /// The winner, or `None` for a draw.
    Winner(Option<Side>),
    /// Black's lead, after any komi, as GGF gives it.
    Lead(f64),
    Discs(BySide<f64>),
    /// The winner on time or by resignation, whom the board need not agree with.
    OffTheBoard(Option<Side>),
}

impl Claim {
    pub(super) fn read(recorded: &str) -> Option<Claim> {
        let recorded = recorded.replace(' ', "").replace('−', "-");
        match recorded.to_lowercase().as_str() {
            "1-0" | "2-0" => return Some(Claim::Winner(Some(Side::Black))),
            "0-1" | "0-2" => return Some(Claim::Winner(Some(Side::White))),
            "1/2-1/2" | "½-½" | "0.5-0.5" | "1-1" | "draw" => return Some(Claim::Winner(None)),
            _ => {}
        }

        if let Some((Ok(black), Ok(white))) = recorded
            .split_once(['-', '–', ':'])
            .map(|(black, white)| (black.parse::<u8>(), white.parse::<u8>()))
        {
            let discs = BySide { black, white }.map(f64::from);
            return (discs.black + discs.white > 0.0).then_some(Claim::Discs(discs));
        }
        match recorded.split_once(':') {
            // With a suffix, as in GGF's `+64:t`, the game was not decided on the board.
            Some((lead, _)) => read_lead(lead).map(|lead| Claim::OffTheBoard(Claim::Lead(lead).winner())),
            None => read_lead(&recorded).map(Claim::Lead),
        }
    }

    pub(super) fn winner(self) -> Option<Side> {
        let lead = match self {
            Claim::Winner(winner) | Claim::OffTheBoard(winner) => return winner,
            Claim::Lead(lead) => lead,
            Claim::Discs(discs) => discs.black - discs.white,
        };
        match lead.partial_cmp(&0.0)? {
            Ordering::Greater => Some(Side::Black),
            Ordering::Less => Some(Side::White),
            Ordering::Equal => None,
        }
    }

    /// Whether it can be true of a game with this `outcome`.
    pub(super) fn fits(self, record: &Record<Reversi>, outcome: &Outcome) -> bool {
        let Some(score) = outcome.score else { return self.winner() == outcome.winner };
        // Some count the empty squares for the winner, and some do not.
        let scores = [score, record.game().counts().map(f64::from)];
        match self {
            Claim::Winner(winner) => winner == outcome.winner,
            Claim::OffTheBoard(_) => true,
            Claim::Discs(discs) => scores.contains(&discs),
            Claim::Lead(lead) => {
                let komi = record.header().get(Field::Komi).and_then(|komi| komi.parse().ok()).unwrap_or(0.0);
                let discs: f64 = lead + komi;
                // A fraction that is left over comes of a komi that the file does not give.
                let is_whole = (discs - discs.round()).abs() < 0.011;
                !is_whole || scores.iter().any(|score| score.black - score.white == discs.round())
            }
        }
    }
}

/// Reads a number that can only be a lead: it has a sign, or GGF's decimals. A bare `1`, `-1` or `40` may as well
/// be a code for the winner, or a count of discs.
fn read_lead(text: &str) -> Option<f64> {
    let lead = text.parse::<f64>().ok().filter(|lead| lead.is_finite())?;
    let has_decimals = text.split_once('.').is_some_and(|(_, decimals)| decimals.len() >= 2);
    (text.starts_with('+') || lead < -1.0 || has_decimals).then_some(lead)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_with_several_meanings_claims_nothing() {
        assert_eq!(["1", "-1", "0", "2", "1.0", "40", "0-0", "*", "inf"].map(Claim::read), [None; 9]);
        assert_eq!(
            ["+1", "-2", "0.00"].map(Claim::read),
            [1.0, -2.0, 0.0].map(|lead| Some(Claim::Lead(lead)))
        );
    }
}
