//! SGF's brackets. Nesting is only counted, so its depth costs no stack and no memory.

use crate::game::Refusal;
use crate::game::text::{is_blank, quote};

/// One value of one property.
pub(super) struct Property<'a> {
    /// In capitals.
    pub name: String,
    /// As written, escapes and all.
    pub value: &'a str,
    /// The node that it is in, from 0.
    pub node: usize,
    pub line: usize,
}

impl Property<'_> {
    /// The value as simple text: unescaped, on one line, and trimmed.
    pub(super) fn text(&self) -> String {
        let mut text = String::new();
        let mut letters = self.value.chars();
        while let Some(letter) = letters.next() {
            // A backslash escapes the next letter, but before a line break both are dropped.
            let letter =
                if letter == '\\' { letters.next().filter(|&next| next != '\n') } else { Some(letter) };
            text.extend(letter.map(|letter| if is_blank(letter) { ' ' } else { letter }));
        }
        text.trim().to_owned()
    }

    pub(super) fn refuse(&self, fault: &str) -> Refusal {
        let written = quote(&format!("{}[{}]", self.name, self.value));
        Refusal::bad_transcript(format!("Line {}: {written} {fault}.", self.line))
    }
}

/// The properties along the first variation of a game tree.
pub(in crate::games::go) struct MainLine<'a> {
    pub(super) properties: Vec<Property<'a>>,
}

/// The game trees of a text, each with the line on which it begins. Text between them is skipped.
pub(in crate::games::go) struct Trees<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Iterator for Trees<'a> {
    type Item = (usize, Result<MainLine<'a>, Refusal>);

    fn next(&mut self) -> Option<Self::Item> {
        let start = self.next_tree()?;
        self.advance(start);
        Some((self.line, self.tree()))
    }
}

impl<'a> Trees<'a> {
    pub(in crate::games::go) fn new(text: &'a str) -> Trees<'a> {
        Trees { rest: text, line: 1 }
    }

    /// Where the next `(;` is.
    pub(in crate::games::go) fn next_tree(&self) -> Option<usize> {
        let mut brackets = self.rest.match_indices('(').map(|(index, _)| index);
        brackets.find(|&index| self.rest[index + 1..].trim_start_matches(is_blank).starts_with(';'))
    }

    fn advance(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.line += taken.bytes().filter(|&byte| byte == b'\n').count();
        self.rest = rest;
        taken
    }

    fn refuse(&self, fault: &str) -> Refusal {
        Refusal::bad_transcript(format!("Line {}: {fault}.", self.line))
    }

    /// Reads to the tree's closing bracket even after a fault, so that the next tree can be read.
    fn tree(&mut self) -> Result<MainLine<'a>, Refusal> {
        let mut properties = Vec::new();
        let mut fault = None;
        let mut depth = 0_usize;
        let mut nodes = 0;
        let mut name = None;
        // The main line takes the first branch everywhere, so it ends at the first `)`.
        let mut is_main_line = true;

        while let Some(letter) = self.rest.chars().next() {
            match letter {
                '[' => {
                    let line = self.line;
                    let value = self.value()?;
                    match &name {
                        None => _ = fault.get_or_insert_with(|| self.refuse("a value has no property name")),
                        Some(name) if is_main_line => {
                            properties.push(Property {
                                name: String::clone(name),
                                value,
                                node: nodes - 1,
                                line,
                            });
                        }
                        Some(_) => {}
                    }
                    continue;
                }
                'A'..='Z' | 'a'..='z' => {
                    name = Some(self.name());
                    if !self.rest.trim_start_matches(is_blank).starts_with('[') {
                        fault
                            .get_or_insert_with(|| self.refuse("a property has no value in square brackets"));
                    }
                    continue;
                }
                '(' => {
                    depth += 1;
                    name = None;
                }
                ')' => {
                    depth -= 1;
                    name = None;
                    is_main_line = false;
                }
                ';' => {
                    nodes += 1;
                    name = None;
                }
                _ if is_blank(letter) => {}
                _ => {
                    let stray = || format!("{} is outside any value", quote(&letter.to_string()));
                    fault.get_or_insert_with(|| self.refuse(&stray()));
                }
            }

            self.advance(letter.len_utf8());
            if depth == 0 {
                return fault.map_or(Ok(MainLine { properties }), Err);
            }
        }
        Err(fault.unwrap_or_else(|| self.refuse("the text ends before the game's closing `)`")))
    }

    /// Old files pad a name with small letters, as in `AddBlack`. No name that matters here has more
    /// than two letters, so a longer one is cut to three.
    fn name(&mut self) -> String {
        let length =
            self.rest.find(|letter: char| !letter.is_ascii_alphanumeric()).unwrap_or(self.rest.len());
        let written = self.advance(length);
        let has_capitals = written.contains(|letter: char| letter.is_ascii_uppercase());
        let letters = written.chars().filter(|letter| !(has_capitals && letter.is_ascii_lowercase()));
        letters.take(3).map(|letter| letter.to_ascii_uppercase()).collect()
    }

    /// The text between `[` and the next `]` that no backslash escapes.
    fn value(&mut self) -> Result<&'a str, Refusal> {
        let mut is_escaped = false;
        let end = self.rest.bytes().position(|byte| {
            let is_end = byte == b']' && !is_escaped;
            is_escaped = byte == b'\\' && !is_escaped;
            is_end
        });
        let Some(end) = end else {
            self.rest = "";
            return Err(self.refuse("a value has no closing `]`"));
        };
        Ok(&self.advance(end + 1)[1..end])
    }
}
