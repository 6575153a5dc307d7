//! Splitting a text into game trees.
//!
//! Only a tree's main line is kept. Nested variations are only counted, so their depth costs no stack and no
//! memory.

use super::{MainLine, Property, value};
use crate::game::Refusal;
use crate::game::files::{FileGame, FileGames};
use crate::game::scanner::Scanner;
use crate::game::text::{is_blank, quote};

/// The most values that one game's main line may have. A long game with every move annotated has thousands.
const MAX_VALUES: usize = 250_000;

/// The game trees of a text, each with the line on which it begins. Text between them is skipped.
pub(crate) struct Trees<'a> {
    scanner: Scanner<'a>,
}

impl<'a> Iterator for Trees<'a> {
    type Item = (usize, Result<MainLine<'a>, Refusal>);

    fn next(&mut self) -> Option<Self::Item> {
        let Start { offset, fault } = self.next_start()?;
        self.scanner.take(offset);
        let (line, fault) = (self.scanner.line, fault.map(|fault| self.refuse(fault)));
        Some((line, self.tree(fault)))
    }
}

/// Where the first node of a tree is.
struct Start {
    offset: usize,
    fault: Option<&'static str>,
}

impl<'a> Trees<'a> {
    pub(crate) fn new(text: &'a str) -> Trees<'a> {
        Trees { scanner: Scanner::new(text) }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.next_start().is_none()
    }

    /// A tree begins with `(;`. The Nihon Ki-in's files leave the `;` out, and go straight on with a property. A
    /// node that comes before any `(` has lost its own, and its variations must not pass for games.
    fn next_start(&self) -> Option<Start> {
        let rest = self.scanner.rest;
        rest.match_indices(['(', ';']).find_map(|(index, mark)| {
            let inside = rest[index + 1..].trim_start_matches(is_blank);
            let name = leading_name(inside);
            if mark == "(" {
                let begins_tree = inside.starts_with(';') || name.is_some_and(|name| name.len() == 2);
                return begins_tree.then_some(Start { offset: index + 1, fault: None });
            }
            name.map(|name| {
                let has_lost_more = is_move(name) || rest[..index].contains('[');
                Start { offset: index, fault: has_lost_more.then_some("a game does not begin with `(;`") }
            })
        })
    }

    /// Turns each tree into a game of a file, which `read` makes from the tree's main line.
    pub(crate) fn games<R>(self, read: impl Fn(&MainLine) -> Result<R, Refusal> + 'a) -> FileGames<'a, R> {
        Box::new(self.map(move |(line, tree)| match tree {
            Ok(game) => FileGame { line: Some(line), header: game.header(), record: read(&game) },
            Err(refusal) => FileGame::on_line(line, Err(refusal)),
        }))
    }

    fn refuse(&self, fault: &str) -> Refusal {
        Refusal::bad_transcript(format!("{fault}.")).on_line(self.scanner.line)
    }

    /// Reads from a tree's first node. It goes to the closing bracket even after a `fault`, so that the next tree
    /// can be read.
    fn tree(&mut self, mut fault: Option<Refusal>) -> Result<MainLine<'a>, Refusal> {
        let mut properties = Vec::new();
        let mut depth = 1_usize;
        let mut nodes = 0;
        let mut name = None;
        let mut has_moves = false;
        // The main line takes the first branch everywhere, so it ends at the first `)`.
        let mut is_main_line = true;

        while let Some(character) = self.scanner.rest.chars().next() {
            match character {
                '[' => {
                    let line = self.scanner.line;
                    let value = self.value(&mut fault)?;
                    match &name {
                        None => _ = fault.get_or_insert_with(|| self.refuse("a value has no property name")),
                        Some(_) if properties.len() == MAX_VALUES => {
                            let too_many = || format!("the game has more than {MAX_VALUES} values");
                            fault.get_or_insert_with(|| self.refuse(&too_many()));
                        }
                        Some(name) if is_main_line => {
                            properties.push(Property { name: String::clone(name), value, node: nodes, line });
                        }
                        Some(_) => {}
                    }
                    continue;
                }
                'A'..='Z' | 'a'..='z' => {
                    has_moves |= is_move(name.insert(self.name()));
                    if !self.scanner.rest.trim_start_matches(is_blank).starts_with('[') {
                        fault
                            .get_or_insert_with(|| self.refuse("a property has no value in square brackets"));
                    }
                    continue;
                }
                '(' if has_moves
                    && matches!(first_name_of_node(&self.scanner.rest[1..]), Some("GM" | "FF")) =>
                {
                    return Err(fault.unwrap_or_else(|| {
                        self.refuse("the next game begins before this one's closing `)`")
                    }));
                }
                '(' => {
                    depth += 1;
                    name = None;
                }
                ')' if depth == 1 && first_name_of_node(&self.scanner.rest[1..]).is_some_and(is_move) => {
                    fault.get_or_insert_with(|| self.refuse("the moves go on after the game's closing `)`"));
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
                _ if is_blank(character) => {}
                _ => {
                    let stray = || format!("{} is outside any value", quote(&character.to_string()));
                    fault.get_or_insert_with(|| self.refuse(&stray()));
                }
            }

            self.scanner.take(character.len_utf8());
            if depth == 0 {
                let begins_with_move = properties.first().is_some_and(|first| is_move(&first.name));
                if begins_with_move && self.scanner.rest.trim_start_matches(is_blank).starts_with(')') {
                    fault.get_or_insert_with(|| {
                        self.refuse("this variation is outside any game, since a `(` is missing")
                    });
                }
                return fault.map_or(Ok(MainLine { properties }), Err);
            }
        }
        Err(fault.unwrap_or_else(|| self.refuse("the text ends before the game's closing `)`")))
    }

    /// Takes a property's name. Old files pad a name with small letters, as in `AddBlack` for `AB`. No name
    /// that matters here has more than two letters, so a longer one is cut to three.
    fn name(&mut self) -> String {
        let written = self.scanner.take_while(|character| character.is_ascii_alphanumeric());
        let has_capitals = written.contains(|character: char| character.is_ascii_uppercase());
        let characters =
            written.chars().filter(|character| !(has_capitals && character.is_ascii_lowercase()));
        characters.take(3).map(|character| character.to_ascii_uppercase()).collect()
    }

    /// Takes a value with its brackets, and a second `]` if there is one. A value that has run on into the next
    /// property is a `fault`.
    fn value(&mut self, fault: &mut Option<Refusal>) -> Result<&'a str, Refusal> {
        let Some(value::Value { text, swallowed }) = value::read(&self.scanner.rest[1..]) else {
            self.scanner.rest = "";
            return Err(self.refuse("a value has no closing `]`"));
        };
        if let Some(name) = swallowed {
            fault.get_or_insert_with(|| {
                self.refuse(&format!("a value has no closing `]`, and runs on into `{name}`"))
            });
        }

        self.scanner.take(text.len() + "[]".len());
        self.scanner.take_while(|character| character == ']');
        Ok(text)
    }
}

fn is_move(name: &str) -> bool {
    name == "B" || name == "W"
}

/// The name of the property with which `text` begins, if it has one or two capitals and a value.
fn leading_name(text: &str) -> Option<&str> {
    let length = text.bytes().take(2).take_while(u8::is_ascii_uppercase).count();
    (length > 0 && text[length..].starts_with('[')).then(|| &text[..length])
}

/// The name of the first property of the node with which `text` begins.
fn first_name_of_node(text: &str) -> Option<&str> {
    leading_name(text.trim_start_matches(is_blank).strip_prefix(';')?.trim_start_matches(is_blank))
}
