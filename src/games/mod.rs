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

#[cfg(test)]
mod tests {
    use sha2::{Digest, Sha256};

    use crate::game::Settings;

    /// Stored tournaments name their list. Other openings need another name, beside the old one.
    #[test]
    fn no_opening_list_changes_under_its_name() {
        let variant = |name: &str| Settings { variant: Some(name.to_owned()), ..Settings::default() };
        let size = |size| Settings { size: Some(size), ..Settings::default() };
        for (game, settings, expected) in [
            ("reversi", variant("othello"), "othello-1 a248f98395efab85"),
            ("reversi", variant("historic"), "historic-1 9d0e603fe7f82c51"),
            ("checkers", Settings::default(), "three-move-1 670143ba88bcad1d"),
            ("go", size(9), "go-9-v1 883d293f982f76e8"),
            ("go", size(13), "go-13-v1 9ec51b27bc978b35"),
            ("go", size(19), "go-19-v1 4ad207d09c4076a8"),
        ] {
            let list = super::find(game).unwrap().openings(&settings);
            let digest = Sha256::digest(crate::game::text::normalise(list.lines));
            let start = u64::from_be_bytes(digest[..8].try_into().unwrap());
            assert_eq!(format!("{} {start:016x}", list.name), expected);
        }
    }
}
