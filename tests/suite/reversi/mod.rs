//! Reversi's rules and notations.
