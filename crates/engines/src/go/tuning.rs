//! The search's constants. Each is in hundredths.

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
    /// On a large board, the penalty of a move that is e times less likely than the likeliest.
    wariness = 10, step 4, in 0..=50;
}

pub(super) fn from_hundredths(constant: i32) -> f32 {
    constant as f32 / 100.0
}
