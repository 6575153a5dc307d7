//! A game's settings: how it declares each one, and the values that a caller gives.
//!
//! The declaration is the only description of a setting. Request fields, the flags of `outflank match`,
//! the spec and the page's controls all follow from it.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::Refusal;
use super::text::quote;

/// One setting, as its game declares it. The game checks the value when it starts.
///
/// Two games may declare the same name, if they give it the same type.
#[derive(Clone, Copy, Debug)]
pub struct Setting {
    /// The name of the request's field, and of the flag.
    pub name: &'static str,
    /// The label of its control on the page.
    pub label: &'static str,
    /// A phrase for `--help` and the spec, with no full stop.
    pub description: &'static str,
    pub value_type: ValueType,
    /// Each value with its title, in the order to offer them. The list is empty where any number may be
    /// given.
    pub choices: &'static [(&'static str, &'static str)],
    /// Whether a bot request carries it, for a bot that does not read the log.
    pub is_told_to_bots: bool,
    /// The value that a bot request means by leaving the setting out.
    implied: Option<&'static str>,
}

/// What a setting holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ValueType {
    /// A name, read in any case.
    Word,
    /// A whole number from 0 to 255.
    Count,
    /// A multiple of `step`, of either sign.
    Number { step: f64 },
}

impl ValueType {
    /// Its name in JSON Schema.
    pub fn json_type(self) -> &'static str {
        match self {
            ValueType::Word => "string",
            ValueType::Count => "integer",
            ValueType::Number { .. } => "number",
        }
    }
}

/// A setting's value, as it was given.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum SettingValue {
    Word(String),
    Count(u8),
    Number(f64),
}

impl Setting {
    pub const fn new(
        name: &'static str,
        label: &'static str,
        description: &'static str,
        value_type: ValueType,
    ) -> Setting {
        Setting { name, label, description, value_type, choices: &[], is_told_to_bots: false, implied: None }
    }

    pub(crate) const fn with_choices(self, choices: &'static [(&'static str, &'static str)]) -> Setting {
        Setting { choices, ..self }
    }

    pub const fn told_to_bots(self) -> Setting {
        Setting { is_told_to_bots: true, ..self }
    }

    pub(crate) const fn told_to_bots_unless(self, implied: &'static str) -> Setting {
        Setting { implied: Some(implied), ..self.told_to_bots() }
    }
}

/// A value is displayed in its canonical text, which is the same however it was spelled.
impl fmt::Display for SettingValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            SettingValue::Word(word) => word.trim().to_lowercase().fmt(f),
            SettingValue::Count(count) => count.fmt(f),
            // Adding zero turns -0 into 0.
            SettingValue::Number(number) => (number + 0.0).fmt(f),
        }
    }
}

/// The choices that stay fixed for a whole game. Each game takes some of them.
///
/// Later releases may add fields, so make one from [`Settings::default`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    /// Reversi: `historic` or `othello`.
    pub variant: Option<String>,
    /// Go: from 5 to 19.
    pub size: Option<u8>,
    /// Go: the points that White is given.
    pub komi: Option<f64>,
    /// Go: the stones that Black is given.
    pub handicap: Option<u8>,
    /// Go: `positional` or `simple`.
    pub ko: Option<String>,
    /// Go: `territory` or `area`.
    pub scoring: Option<String>,
    /// Every setting that has no public field, by name.
    #[doc(hidden)]
    pub others: BTreeMap<&'static str, SettingValue>,
}

impl Settings {
    /// The settings that have a value.
    #[doc(hidden)]
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, SettingValue)> {
        let fields = [
            ("variant", self.variant.clone().map(SettingValue::Word)),
            ("size", self.size.map(SettingValue::Count)),
            ("komi", self.komi.map(SettingValue::Number)),
            ("handicap", self.handicap.map(SettingValue::Count)),
            ("ko", self.ko.clone().map(SettingValue::Word)),
            ("scoring", self.scoring.clone().map(SettingValue::Word)),
        ];
        let given = fields.into_iter().filter_map(|(name, value)| Some((name, value?)));
        given.chain(self.others.iter().map(|(&name, value)| (name, value.clone())))
    }

    #[doc(hidden)]
    pub fn get(&self, name: &str) -> Option<SettingValue> {
        self.iter().find(|&(given, _)| given == name).map(|(_, value)| value)
    }

    #[doc(hidden)]
    pub fn set(&mut self, name: &'static str, value: SettingValue) {
        match (name, value) {
            ("variant", SettingValue::Word(variant)) => self.variant = Some(variant),
            ("size", SettingValue::Count(size)) => self.size = Some(size),
            ("komi", SettingValue::Number(komi)) => self.komi = Some(komi),
            ("handicap", SettingValue::Count(handicap)) => self.handicap = Some(handicap),
            ("ko", SettingValue::Word(ko)) => self.ko = Some(ko),
            ("scoring", SettingValue::Word(scoring)) => self.scoring = Some(scoring),
            (_, value) => _ = self.others.insert(name, value),
        }
    }

    /// Returns only the settings that are among `declared`.
    #[doc(hidden)]
    pub fn among<'a>(&self, declared: impl IntoIterator<Item = &'a Setting>) -> Settings {
        let mut kept = Settings::default();
        for setting in declared {
            if let Some(value) = self.get(setting.name) {
                kept.set(setting.name, value);
            }
        }
        kept
    }

    /// Returns only the settings that a bot request carries.
    #[doc(hidden)]
    pub fn told_to_bots(&self, declared: &[Setting]) -> Settings {
        let is_implied = |setting: &Setting| {
            setting
                .implied
                .zip(self.get(setting.name))
                .is_some_and(|(implied, value)| value.to_string() == implied)
        };
        self.among(declared.iter().filter(|setting| setting.is_told_to_bots && !is_implied(setting)))
    }

    /// Refuses a setting that `game` has not declared.
    #[doc(hidden)]
    pub fn check_declared(&self, game: &str, declared: &[Setting]) -> Result<(), Refusal> {
        for (name, _) in self.iter() {
            if !declared.iter().any(|setting| setting.name == name) {
                return Err(Refusal::bad_request(format!("`{name}` is not a setting of {game}.")).about(name));
            }
        }
        Ok(())
    }

    /// Refuses a setting that differs from the game's `actual` one.
    #[doc(hidden)]
    pub fn check_agree(&self, actual: &Settings) -> Result<(), Refusal> {
        for (name, given) in self.iter() {
            let Some(actual) = actual.get(name) else { continue };
            let given = given.to_string();
            if given != actual.to_string() {
                let given = quote(&given);
                return Err(Refusal::mismatch(format!("`{name}` is {given}, but the game's is {actual}."))
                    .about(name));
            }
        }
        Ok(())
    }
}
