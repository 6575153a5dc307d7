//! The catalog: the one place that lists the games.

pub(crate) mod any;
pub mod backgammon;
pub mod checkers;
pub mod go;
pub mod reversi;

use any::{Kind, kind_of};

/// The default game comes first.
pub(crate) static CATALOG: &[Kind] = &[
    kind_of::<reversi::Reversi>(),
    kind_of::<checkers::Checkers>(),
    kind_of::<backgammon::Backgammon>(),
    kind_of::<go::Go>(),
];

/// The game with this name, in any case.
pub(crate) fn find(name: &str) -> Option<Kind> {
    CATALOG.iter().copied().find(|kind| kind.facts().name.eq_ignore_ascii_case(name.trim()))
}

pub(crate) fn names() -> Vec<&'static str> {
    CATALOG.iter().map(|kind| kind.facts().name).collect()
}
