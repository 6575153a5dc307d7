//! Counting a finished board.

use super::board::Board;
use super::cells::Cells;
use super::confirmation::Marks;
use crate::game::{BySide, Side};

/// How a game is counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counting {
    /// Territory less stones lost, once the players have agreed on the dead ones.
    Territory,
    /// Stones and the regions that they enclose. It also follows three disputes, with nothing removed.
    Area,
}

impl Counting {
    /// `territory` or `area`, as the log writes it.
    pub fn name(self) -> &'static str {
        match self {
            Counting::Territory => "territory",
            Counting::Area => "area",
        }
    }
}

/// The count of a board, with its dead stones taken off.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Score {
    /// The method that gave `totals`.
    pub counting: Counting,
    /// Each side's points, with komi in White's. They may be negative.
    pub totals: BySide<f64>,
    /// The empty points that each side encloses, outside seki.
    pub territory: BySide<u32>,
    /// The stones that each side has taken, the dead ones included.
    pub prisoners: BySide<u32>,
    /// Each side's stones and the points that they enclose.
    pub area: BySide<u32>,
    /// The empty points that neither side encloses.
    pub dame: u32,
}

impl Score {
    #[doc(hidden)]
    pub fn new(counting: Counting, board: &Board, marks: &Marks, captures: BySide<u32>, komi: f64) -> Score {
        let cleared = board.without(marks.dead);
        let enclosed = territories(Counting::Area, board, marks);
        let territory = territories(Counting::Territory, board, marks).map(|cells| cells.len());
        let prisoners = BySide::from_fn(|side| captures[side] + (marks.dead & board.stones[!side]).len());
        let area = BySide::from_fn(|side| (cleared.stones[side] | enclosed[side]).len());

        let mut totals = BySide::from_fn(|side| match counting {
            Counting::Territory => f64::from(territory[side]) - f64::from(prisoners[!side]),
            Counting::Area => f64::from(area[side]),
        });
        totals.white += komi;

        let dame = (cleared.vacant() - enclosed.black - enclosed.white).len();
        Score { counting, totals, territory, prisoners, area, dame }
    }

    /// The points by which `side` is ahead.
    pub fn lead(&self, side: Side) -> f64 {
        self.totals[side] - self.totals[!side]
    }

    /// The side that is ahead, or `None` for a tie.
    pub fn winner(&self) -> Option<Side> {
        Side::BOTH.into_iter().find(|&side| self.lead(side) > 0.0)
    }
}

/// The points that count for each side under these marks. By area, the eyes of a seki count too.
pub fn territories(counting: Counting, board: &Board, marks: &Marks) -> BySide<Cells> {
    let seki = if counting == Counting::Territory { marks.seki } else { Cells::NONE };
    let cleared = board.without(marks.dead);
    let mut owned = BySide::<Cells>::default();
    for region in cleared.components(cleared.vacant()).filter(|region| !region.meets(seki)) {
        if let Some(side) = cleared.encloser(region) {
            owned[side] |= region;
        }
    }
    owned
}
