//! The journal is the tournament: whatever is done to a run, no finished game is lost.
