//! Backgammon's rules and notations.
