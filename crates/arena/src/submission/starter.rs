//! A first submission in each language, which is embedded from `starters/`.

use super::Language;
use super::rejection::list;

/// The files of a bot that plays every game at random.
pub struct Starter {
    pub file_name: &'static str,
    pub code: &'static str,
    /// The function that its author should change.
    pub function: &'static str,
    language: Language,
}

impl Starter {
    pub fn new(language: Language) -> Starter {
        macro_rules! starter {
            ($file_name:literal, $function:literal) => {
                Starter {
                    file_name: $file_name,
                    code: include_str!(concat!("../../starters/", $file_name)),
                    function: $function,
                    language,
                }
            };
        }
        match language {
            Language::Python => starter!("bot.py", "choose_move"),
            Language::JavaScript => starter!("bot.mjs", "chooseMove"),
            Language::Java => starter!("Bot.java", "chooseMove"),
            Language::C => starter!("bot.c", "choose_move"),
            Language::Cpp => starter!("bot.cpp", "choose_move"),
            Language::Rust => starter!("bot.rs", "choose_move"),
            Language::Go => starter!("bot.go", "chooseMove"),
        }
    }

    /// Returns the text of its `README.md`.
    pub fn readme(&self) -> String {
        include_str!("../../starters/README.md")
            .replace("{language}", self.language.name())
            .replace("{function}", self.function)
            .replace("{file}", self.file_name)
            .replace("{tools}", &list(self.language.tools()))
    }
}
