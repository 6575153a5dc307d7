//! The catalog: the one place that lists the games.

mod backgammon;
mod checkers;
mod go;
mod reversi;

use std::sync::{LazyLock, OnceLock};

use outflank_rules::backgammon::Backgammon;
use outflank_rules::checkers::Checkers;
use outflank_rules::game::settings::Setting;
use outflank_rules::go::Go;
use outflank_rules::reversi::Reversi;

use crate::erased::{GameType, Playable};

const BUILT_IN: [GameType; 4] = [Reversi::TYPE, Checkers::TYPE, Backgammon::TYPE, Go::TYPE];

/// The game that is meant where none is named.
pub static DEFAULT: GameType = BUILT_IN[0];

static GAMES: OnceLock<Vec<GameType>> = OnceLock::new();

/// Returns every game. The routes, the spec, the flags and the page follow from this list.
pub fn games() -> &'static [GameType] {
    GAMES.get_or_init(|| BUILT_IN.into())
}

/// Adds games that another crate defines. It panics unless it is the program's first use of the catalog.
pub fn extend(others: &[GameType]) {
    assert!(GAMES.set([&BUILT_IN, others].concat()).is_ok(), "the catalog is already in use");
}

/// The game with this name, in any case.
pub fn find(name: &str) -> Option<GameType> {
    games().iter().copied().find(|game| game.name.eq_ignore_ascii_case(name.trim()))
}

pub fn names() -> Vec<&'static str> {
    games().iter().map(|game| game.name).collect()
}

/// The settings of all games, each name once.
pub fn settings() -> &'static [Setting] {
    static SETTINGS: LazyLock<Vec<Setting>> = LazyLock::new(|| {
        let mut distinct: Vec<Setting> = Vec::new();
        for setting in games().iter().flat_map(|game| game.settings) {
            if distinct.iter().all(|earlier| earlier.name != setting.name) {
                distinct.push(*setting);
            }
        }
        distinct
    });
    &SETTINGS
}

/// What a setting means in each game that has it, such as `Go: from 5 to 19`.
pub fn describe_setting(name: &str) -> String {
    let meanings = games().iter().filter_map(|game| {
        let setting = game.settings.iter().find(|setting| setting.name == name)?;
        Some(format!("{}: {}", game.title, setting.description))
    });
    meanings.collect::<Vec<_>>().join(". ")
}

#[cfg(test)]
mod tests {
    use outflank_rules::game::Settings;
    use sha2::{Digest, Sha256};

    /// A request has one field for each name, whichever game it is for.
    #[test]
    fn games_that_share_a_setting_agree_on_its_type() {
        for declared in super::games().iter().flat_map(|game| game.settings) {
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
            let list = (super::find(game).unwrap().openings)(&settings);
            let digest = Sha256::digest(outflank_rules::game::text::normalise(list.lines).as_bytes());
            let start = u64::from_be_bytes(digest[..8].try_into().unwrap());
            assert_eq!(format!("{} {start:016x}", list.name), expected);
        }
    }
}
