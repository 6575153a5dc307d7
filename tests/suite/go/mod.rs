//! Go's rules and notations.
