//! A position that the network learns from.

use outflank_engines::go::labels::{for_side, points_under};
use outflank_engines::go::planes::Planes;
use outflank_rules::game::Side;
use serde::{Deserialize, Serialize};

/// All is from the view of the side to move, and each list has an entry for every point, row by row. What is
/// not known is not learned.
#[derive(Clone)]
pub(super) struct Sample {
    pub planes: Vec<Planes>,
    /// The weight of each move.
    pub policy: Option<Vec<f32>>,
    /// 1 for the point on which the other side replied.
    pub reply: Option<Vec<f32>>,
    /// From 1 for the mover to -1.
    pub ownership: Option<Vec<f32>>,
    /// An estimate of the final lead in area, which has less noise than `ending`.
    pub area_lead: Option<f32>,
    pub ending: Option<Ending>,
}

/// What is known of a side's lead in area at the end of a game.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Ending {
    Exactly(f32),
    /// The other side resigned.
    Above(f32),
    /// This side resigned.
    Below(f32),
}

impl Ending {
    /// Turns Black's ending into `side`'s.
    pub(super) fn for_side(self, side: Side) -> Ending {
        match (side, self) {
            (Side::Black, _) => self,
            (Side::White, Ending::Exactly(lead)) => Ending::Exactly(-lead),
            (Side::White, Ending::Above(lead)) => Ending::Below(-lead),
            (Side::White, Ending::Below(lead)) => Ending::Above(-lead),
        }
    }
}

/// Turns Black's ownership into `side`'s.
pub(super) fn ownership_for(side: Side, ownership: &[f32]) -> Vec<f32> {
    ownership.iter().map(|&owner| for_side(side, owner)).collect()
}

/// The weights of a choice that fell on this point of a board.
pub(super) fn only(point: usize, area: usize) -> Vec<f32> {
    (0..area).map(|other| f32::from(other == point)).collect()
}

impl Sample {
    pub(super) fn under_symmetry(&self, symmetry: usize) -> Sample {
        let turn = |points: &Option<Vec<f32>>| points.as_ref().map(|points| turned(points, symmetry));
        Sample {
            planes: turned(&self.planes, symmetry),
            policy: turn(&self.policy),
            reply: turn(&self.reply),
            ownership: turn(&self.ownership),
            ..*self
        }
    }
}

/// A square board's points, row by row, under a symmetry.
pub(super) fn turned<T: Copy>(points: &[T], symmetry: usize) -> Vec<T> {
    let lines = points.len().isqrt();
    points_under(symmetry, lines).map(|(column, row)| points[row * lines + column]).collect()
}
