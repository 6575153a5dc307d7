//! Checkers's rules and notations.
