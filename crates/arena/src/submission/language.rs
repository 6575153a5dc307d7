//! The languages that need no `bot.toml`.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Language {
    Python,
    JavaScript,
    Java,
    C,
    Cpp,
    Rust,
    Go,
}

impl Language {
    pub const ALL: [Language; 7] = [
        Language::Python,
        Language::JavaScript,
        Language::Java,
        Language::C,
        Language::Cpp,
        Language::Rust,
        Language::Go,
    ];

    /// Returns its name for people, such as `C++`.
    pub fn name(self) -> &'static str {
        match self {
            Language::Python => "Python",
            Language::JavaScript => "JavaScript",
            Language::Java => "Java",
            Language::C => "C",
            Language::Cpp => "C++",
            Language::Rust => "Rust",
            Language::Go => "Go",
        }
    }

    /// Returns the language that has this name, extension or usual alias, in any letter case.
    pub fn named(name: &str) -> Option<Language> {
        let aliases = |language| match language {
            Language::Python => "python python3",
            Language::JavaScript => "javascript node nodejs node.js",
            Language::Rust => "rust",
            Language::Go => "golang",
            Language::Java | Language::C | Language::Cpp => language.name(),
        };
        Language::ALL.into_iter().find(|&language| {
            kind::is_one_of(name, aliases(language)) || kind::is_one_of(name, language.extensions())
        })
    }

    /// Returns the programs that must be on `PATH` to build and run a bot in it.
    pub fn tools(self) -> &'static [&'static str] {
        match self {
            Language::Python => &["python3"],
            Language::JavaScript => &["node"],
            Language::Java => &["javac", "java"],
            Language::C => &["gcc"],
            Language::Cpp => &["g++"],
            Language::Rust => &["rustc", "cc"],
            Language::Go => &["go"],
        }
    }

    fn extensions(self) -> &'static str {
        match self {
            Language::Python => "py",
            Language::JavaScript => "js mjs cjs",
            Language::Java => "java",
            Language::C => "c",
            Language::Cpp => "cpp cc cxx c++",
            Language::Rust => "rs",
            Language::Go => "go",
        }
    }

    /// Returns the language of a source file.
    pub(super) fn of(path: &str) -> Option<Language> {
        Language::ALL.into_iter().find(|language| kind::has_extension(path, language.extensions()))
    }
}

impl fmt::Display for Language {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name())
    }
}
