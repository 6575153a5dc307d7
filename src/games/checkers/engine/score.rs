//! The scale of scores.

/// From the mover's side, in hundredths of a man.
pub(crate) type Score = i32;

pub(crate) const MAN: Score = 100;
/// No evaluation goes beyond this.
pub(crate) const MOST_ESTIMATED: Score = 30 * MAN;
/// A win that is `n` plies from the root scores `WIN - n`.
pub(crate) const WIN: Score = 100 * MAN;
pub(crate) const INFINITE: Score = WIN + 1;

/// Whether a score is a forced win or loss, rather than an estimate.
pub(crate) fn is_decisive(score: Score) -> bool {
    score.abs() > WIN - 1000
}
