//! The value of a position.

use outflank_compute::layers::add_scaled;

/// How a game is likely to end, for the side on roll. A backgammon counts as a gammon too, and a
/// gammon as a win or a loss.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Chances(
    /// A win; a gammon and a backgammon won; a gammon and a backgammon lost.
    pub [f32; 5],
);

/// What a gammon adds to a plain win or loss, and what a backgammon adds to that, for one side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GammonValues {
    pub won: [f32; 2],
    pub lost: [f32; 2],
}

impl GammonValues {
    /// Outside a match, every point counts alike.
    pub const MONEY: GammonValues = GammonValues { won: [1.0; 2], lost: [1.0; 2] };

    /// The other side's values.
    pub fn flipped(self) -> GammonValues {
        GammonValues { won: self.lost, lost: self.won }
    }

    /// Brings an equity within what the worst and the best ending are worth.
    pub(crate) fn bound(self, equity: f32) -> f32 {
        equity.clamp(-1.0 - self.lost[0] - self.lost[1], 1.0 + self.won[0] + self.won[1])
    }
}

impl Chances {
    /// A game that has been lost by 1, 2 or 3 points.
    pub(crate) fn lost(points: u8) -> Chances {
        Chances([0.0, 0.0, 0.0, f32::from(points >= 2), f32::from(points >= 3)])
    }

    /// The other side's chances.
    pub fn flipped(self) -> Chances {
        let [win, gammon, backgammon, gammon_lost, backgammon_lost] = self.0;
        Chances([1.0 - win, gammon_lost, backgammon_lost, gammon, backgammon])
    }

    /// The points that are expected, with no cube.
    pub fn equity(self) -> f32 {
        self.equity_at(GammonValues::MONEY)
    }

    /// The mean value of the endings, where a plain win is worth 1 and a plain loss −1.
    #[inline]
    pub fn equity_at(self, GammonValues { won, lost }: GammonValues) -> f32 {
        let [win, gammon, backgammon, gammon_lost, backgammon_lost] = self.0;
        2.0 * win - 1.0 + gammon * won[0] + backgammon * won[1]
            - gammon_lost * lost[0]
            - backgammon_lost * lost[1]
    }

    /// The nearest chances in which no ending is likelier than one that includes it. The network estimates
    /// each by itself.
    pub fn consistent(self) -> Chances {
        let [win, gammon, backgammon, gammon_lost, backgammon_lost] =
            self.0.map(|chance| chance.clamp(0.0, 1.0));
        let (gammon, gammon_lost) = (gammon.min(win), gammon_lost.min(1.0 - win));
        Chances([win, gammon, backgammon.min(gammon), gammon_lost, backgammon_lost.min(gammon_lost)])
    }

    /// Adds `weight` times `other`, towards a weighted mean.
    pub fn add(&mut self, weight: f32, other: Chances) {
        add_scaled(&mut self.0, weight, &other.0);
    }
}
