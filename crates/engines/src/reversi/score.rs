//! The units of the search's scores.

/// One disc, in the units of the evaluation and the midgame search.
pub const DISC: i32 = 128;
/// Beyond every such score.
pub(super) const INFINITY: i32 = 65 * DISC;
/// Below every final disc difference. The endgame search counts in whole discs.
pub(super) const NO_SCORE: i32 = -65;
