//! The search's constants. Each is in hundredths.

use super::evaluation::SYMMETRIES;
use crate::tuning::tuning;

tuning! {
    /// The weight of the PUCT term: a bonus for likely moves that have had few visits.
    exploration = 74, step 20, in 10..=500;
    /// First-play urgency: a move with no visits is taken to be this much worse than its parent, once all the
    /// likely moves have been tried.
    first_play_reduction = 13, step 8, in 0..=150;
    /// The factor on the policy's logits. Below 1, it spreads the visits over more moves.
    policy_sharpness = 68, step 15, in 30..=200;
    /// The weight of points in the utility of a level game, and what is added in a decided one.
    points_weight = 30, step 20, in 0..=300;
    decided_points_weight = 90, step 40, in 0..=300;
    /// The shares of a symmetry's bias, and of that for the side to move, which are taken out of a lead.
    view_correction = 85, step 20, in 0..=150;
    turn_correction = 90, step 30, in 0..=150;
    /// On a large board, what a playout's disagreement about a stone adds to the lead, were the board full.
    playout_weight = 300, step 80, in 0..=1000;
    /// What the playout of a visit counts for, beside one of those that the search begins with.
    visit_playout = 100, step 25, in 0..=200;
    /// On a large board, the penalty of a move that is e times less likely than the likeliest.
    wariness = 10, step 4, in 0..=50;
}

/// A search whose root is seen under no more symmetries than this is a short one.
const VIEWS_OF_SHORT_SEARCH: usize = 5;

impl Tuning {
    /// The constants for a search whose root was seen under so many symmetries, which tells how long it will be.
    ///
    /// Wariness and the playouts of its visits guard against the errors that a long search seeks out. A short one
    /// finds few of those, and would choose by the chance of its playouts. So it has neither.
    pub(super) fn for_views(self, views: usize) -> Tuning {
        let length = views.saturating_sub(VIEWS_OF_SHORT_SEARCH) as i32;
        let scaled = |constant| constant * length / (SYMMETRIES - VIEWS_OF_SHORT_SEARCH) as i32;
        Tuning { visit_playout: scaled(self.visit_playout), wariness: scaled(self.wariness), ..self }
    }
}

pub(super) fn from_hundredths(constant: i32) -> f32 {
    constant as f32 / 100.0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tuning::Tunable;

    #[test]
    fn playouts_and_wariness_grow_with_the_length_of_the_search() {
        let long = Tuning { visit_playout: 100, wariness: 10, ..Tuning::BEST };
        let guards = |tuning: Tuning| (tuning.visit_playout, tuning.wariness);
        assert_eq!([1, 5, 7].map(|views| guards(long.for_views(views))), [(0, 0), (0, 0), (66, 6)]);
        assert_eq!(long.for_views(SYMMETRIES), long);
    }
}
