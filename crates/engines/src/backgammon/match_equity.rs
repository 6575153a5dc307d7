//! What a game's endings are worth in a match.

use std::sync::LazyLock;

use outflank_rules::game::Side;
use outflank_rules::game::match_score::MatchScore;
use serde::{Deserialize, Serialize};

use super::chances::GammonValues;

pub(super) static EMBEDDED: LazyLock<MatchEquityTable> = LazyLock::new(|| {
    serde_json::from_str(include_str!("match_equity.json")).expect("the embedded table is valid")
});

/// The chance of winning a match from each score between games, where the games to come are played with the
/// cube. It holds the trailer's chances, since a small number keeps more digits than one that is nearly 1.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MatchEquityTable {
    /// Row `t` is for a trailer who needs `t + 1` points, and its entry `l` for a leader who needs `l + 1`. The
    /// first entry is thus for the Crawford game, and the last for a level score.
    pub until_crawford: Vec<Vec<f32>>,
    /// Entry `t` is for a trailer who needs `t + 1` points after the Crawford game.
    pub after_crawford: Vec<f32>,
}

impl MatchEquityTable {
    /// Returns the chance of a side that needs `own` points against one that needs `other`. A side that needs
    /// none has won.
    pub fn chance(&self, own: u32, other: u32, is_after_crawford: bool) -> f64 {
        let index = |away: u32| away as usize - 1;
        match (own, other) {
            _ if own < other => 1.0 - self.chance(other, own, is_after_crawford),
            (_, 0) => 0.0,
            (_, 1) if is_after_crawford => self.after_crawford[index(own)].into(),
            _ => self.until_crawford[index(own)][index(other)].into(),
        }
    }

    /// Returns the stakes of a game with this `cube`, for a side that needs `own` points against `other`.
    pub fn stakes(&self, own: u32, other: u32, cube: u32) -> Stakes {
        let is_next_after_crawford = own == 1 || other == 1;
        let chance = |own, other| self.chance(own, other, is_next_after_crawford);
        let points = [1, 2, 3].map(|margin| margin * cube);
        Stakes {
            won: points.map(|points| chance(own.saturating_sub(points), other)),
            lost: points.map(|points| chance(own, other.saturating_sub(points))),
        }
    }
}

/// One side's chance of winning the match after a single game, a gammon and a backgammon.
#[derive(Clone, Copy, Debug)]
pub struct Stakes {
    pub won: [f64; 3],
    pub lost: [f64; 3],
}

impl Stakes {
    pub(super) fn of(score: MatchScore, side: Side) -> Stakes {
        EMBEDDED.stakes(score.away(side), score.away(!side), score.cube)
    }

    /// The chance of the match that an equity of 1 stands for.
    fn unit(self) -> f64 {
        (self.won[0] - self.lost[0]) / 2.0
    }

    pub fn gammon_values(self) -> GammonValues {
        let steps = |[single, gammon, backgammon]: [f64; 3]| {
            [gammon - single, backgammon - gammon].map(|step| (step.abs() / self.unit()) as f32)
        };
        GammonValues { won: steps(self.won), lost: steps(self.lost) }
    }

    /// Turns an equity at these stakes' gammon values into the chance of winning the match.
    pub fn match_chance(self, equity: f32) -> f64 {
        (self.lost[0] + (1.0 + f64::from(equity)) * self.unit()).clamp(0.0, 1.0)
    }
}

#[cfg(test)]
mod tests {
    use outflank_rules::game::match_score::MAX_LENGTH;

    use super::*;

    #[test]
    fn at_every_score_a_bigger_win_is_no_worse_and_the_sides_agree() {
        for (own, other) in (1..=MAX_LENGTH).flat_map(|own| (1..=MAX_LENGTH).map(move |other| (own, other))) {
            for cube in [1, 2, 8, 1 << 15] {
                let (mine, theirs) = (EMBEDDED.stakes(own, other, cube), EMBEDDED.stakes(other, own, cube));
                let rising =
                    [mine.lost[2], mine.lost[1], mine.lost[0], mine.won[0], mine.won[1], mine.won[2]];
                assert!(rising.is_sorted() && mine.unit() > 0.0, "{own} against {other}: {mine:?}");
                assert!((mine.won[1] + theirs.lost[1] - 1.0).abs() < 1e-9);
            }
        }
    }

    #[test]
    fn gammons_count_only_where_they_bring_the_match_nearer() {
        let values = |own, other, cube| EMBEDDED.stakes(own, other, cube).gammon_values();
        let nothing = GammonValues { won: [0.0; 2], lost: [0.0; 2] };
        assert_eq!([values(1, 1, 1), values(2, 2, 2)], [nothing; 2]);
        // A gammon wins the match, where a plain win leaves it even.
        assert_eq!(values(2, 1, 1), GammonValues { won: [2.0, 0.0], lost: [0.0; 2] });
    }
}
