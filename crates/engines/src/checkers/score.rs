//! The scale of scores.

use outflank_rules::checkers::board::Action;

/// From the mover's side, in hundredths of a man.
pub type Score = i32;

pub const MAN: Score = 100;
/// No evaluation goes beyond this.
pub(crate) const MAX_EVALUATION: Score = 30 * MAN;
/// A win that is `n` plies from the root scores `WIN - n`.
pub(crate) const WIN: Score = 100 * MAN;
pub(crate) const INFINITE: Score = WIN + 1;

/// Whether a score is a forced win or loss, rather than an estimate.
pub fn is_decisive(score: Score) -> bool {
    score.abs() > WIN - 1000
}

/// A move at the root, with its score and the play that is expected.
pub(super) struct ScoredLine {
    pub action: Action,
    pub score: Score,
    /// Whether the score is proven.
    pub exact: bool,
    /// The principal variation, beginning with `action`.
    pub line: Vec<Action>,
}
