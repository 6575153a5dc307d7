//! The value of a position.

use outflank_compute::layers::add_scaled;

/// How a game is likely to end, for the side on roll. A backgammon counts as a gammon too, and a
/// gammon as a win or a loss.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Chances(
    /// A win; a gammon and a backgammon won; a gammon and a backgammon lost.
    pub [f32; 5],
);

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
        let [win, gammon, backgammon, gammon_lost, backgammon_lost] = self.0;
        2.0 * win - 1.0 + gammon + backgammon - gammon_lost - backgammon_lost
    }

    /// Adds `weight` times `other`, towards a weighted mean.
    pub fn add(&mut self, weight: f32, other: Chances) {
        add_scaled(&mut self.0, weight, &other.0);
    }
}
