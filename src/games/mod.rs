//! The catalog: the one place that lists the games.

pub(crate) mod any;
pub mod backgammon;
pub mod checkers;
pub mod go;
#[cfg(test)]
mod nim;
pub mod reversi;

use std::sync::LazyLock;

use crate::game::settings::Setting;
use any::{Kind, kind_of};

/// Every game. The routes, the spec, the flags and the page follow from this list.
pub(crate) const CATALOG: &[Kind] = &[
    kind_of::<reversi::Reversi>(),
    kind_of::<checkers::Checkers>(),
    kind_of::<backgammon::Backgammon>(),
    kind_of::<go::Go>(),
    #[cfg(test)]
    kind_of::<nim::Nim>(),
];

/// The game that is meant where none is named.
pub(crate) const DEFAULT: Kind = CATALOG[0];

/// The game with this name, in any case.
pub(crate) fn find(name: &str) -> Option<Kind> {
    CATALOG.iter().copied().find(|kind| kind.facts().name.eq_ignore_ascii_case(name.trim()))
}

pub(crate) fn names() -> Vec<&'static str> {
    CATALOG.iter().map(|kind| kind.facts().name).collect()
}

/// The settings of all games, each name once.
pub(crate) fn settings() -> &'static [Setting] {
    static SETTINGS: LazyLock<Vec<Setting>> = LazyLock::new(|| {
        let mut distinct: Vec<Setting> = Vec::new();
        for setting in CATALOG.iter().flat_map(|kind| kind.facts().settings) {
            if distinct.iter().all(|earlier| earlier.name != setting.name) {
                distinct.push(*setting);
            }
        }
        distinct
    });
    &SETTINGS
}

/// What a setting means in each game that has it, such as `Go: 9, 13 or 19`.
pub(crate) fn describe_setting(name: &str) -> String {
    let meanings = CATALOG.iter().map(|kind| kind.facts()).filter_map(|facts| {
        let setting = facts.settings.iter().find(|setting| setting.name == name)?;
        Some(format!("{}: {}", facts.title, setting.description))
    });
    meanings.collect::<Vec<_>>().join(". ")
}

#[cfg(test)]
mod tests {
    use sha2::{Digest, Sha256};

    use crate::game::Settings;

    /// A request has one field for each name, whichever game it is for.
    #[test]
    fn games_that_share_a_setting_agree_on_its_type() {
        for declared in super::CATALOG.iter().flat_map(|kind| kind.facts().settings) {
            let field = super::settings().iter().find(|field| field.name == declared.name).unwrap();
            assert_eq!(field.value_type, declared.value_type, "{}", declared.name);
        }
    }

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
            let digest = Sha256::digest(crate::game::text::normalise(list.lines).as_bytes());
            let start = u64::from_be_bytes(digest[..8].try_into().unwrap());
            assert_eq!(format!("{} {start:016x}", list.name), expected);
        }
    }
}
