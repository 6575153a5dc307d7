//! The syntax of SGF, which Go and backgammon share.
//!
//! Only a tree's main line is kept. Nested variations are only counted, so their depth costs no stack and no
//! memory.

use super::files::{FileGame, FileGames};
use super::header::{Field, Header};
use super::scanner::Scanner;
use super::text::{is_blank, quote};
use super::{Refusal, Side, tag_pair};

/// The most values that one game's main line may have. A long game with every move annotated has thousands.
const MAX_VALUES: usize = 250_000;

/// The properties that a [`Header`] is read from and written as.
const HEADER_PROPERTIES: [(&str, Field); 4] = [
    ("PB", Field::Player(Side::Black)),
    ("PW", Field::Player(Side::White)),
    ("EV", Field::Event),
    ("DT", Field::Date),
];

/// Writes every field of `header`, except the result, as properties.
pub(crate) fn write_header(header: &Header) -> String {
    let properties = HEADER_PROPERTIES.into_iter();
    properties.filter_map(|(name, field)| Some(write_property(name, header.get(field)?))).collect()
}

pub(crate) fn write_property(name: &str, text: &str) -> String {
    format!("{name}[{}]", text.replace('\\', r"\\").replace(']', r"\]"))
}

/// Reads the first game tree of a file. A file that opens with a tag has none, though its text may hold
/// brackets.
pub(crate) fn first_tree(text: &str) -> Option<Result<MainLine<'_>, Refusal>> {
    if tag_pair::opens(text) {
        return None;
    }
    Trees::new(text).next().map(|(_, tree)| tree)
}

/// One value of one property.
pub(crate) struct Property<'a> {
    /// The property's name, in capitals.
    pub name: String,
    /// The value as it was written, with its escapes.
    pub value: &'a str,
    /// The number of the node that holds the property. Later nodes have higher numbers.
    pub node: usize,
    pub line: usize,
}

impl Property<'_> {
    /// The value as simple text: unescaped, on one line, and trimmed.
    pub(crate) fn text(&self) -> String {
        let mut text = String::new();
        let mut characters = self.value.chars();
        while let Some(character) = characters.next() {
            // A backslash escapes the next character, but before a line break both are dropped.
            let character = if character == '\\' {
                characters.next().filter(|&next| next != '\n')
            } else {
                Some(character)
            };
            text.extend(
                character.map(|character| if character.is_ascii_whitespace() { ' ' } else { character }),
            );
        }
        text.trim().to_owned()
    }

    /// The side whose move this is, if it is one.
    pub(crate) fn mover(&self) -> Option<Side> {
        Side::BOTH.into_iter().find(|side| self.name.eq_ignore_ascii_case(side.letter()))
    }

    pub(crate) fn refuse(&self, fault: &str) -> Refusal {
        let written = quote(&format!("{}[{}]", self.name, self.value));
        Refusal::bad_transcript(format!("{written} {fault}.")).on_line(self.line)
    }
}

/// The properties along the first variation of a game tree.
pub(crate) struct MainLine<'a> {
    pub properties: Vec<Property<'a>>,
}

impl<'a> MainLine<'a> {
    /// The first value of a property that is not blank.
    pub(crate) fn find(&self, name: &str) -> Option<&Property<'a>> {
        self.properties.iter().find(|property| property.name == name && !property.text().is_empty())
    }

    pub(crate) fn moves(&self) -> Vec<(Side, &Property<'a>)> {
        self.properties.iter().filter_map(|property| Some((property.mover()?, property))).collect()
    }

    pub(crate) fn header(&self) -> Header {
        let mut header = Header::default();
        for (name, field) in HEADER_PROPERTIES.into_iter().chain([("RE", Field::Result)]) {
            if let Some(property) = self.find(name) {
                header.set(field, &property.text());
            }
        }
        header
    }

    /// The name of the game that `GM` stands for. A tree without it is Go.
    pub(crate) fn game(&self) -> String {
        let number = self.find("GM").map_or_else(|| "1".to_owned(), Property::text);
        let name = match number.as_str() {
            "1" => "Go",
            "2" => "Othello",
            "3" => "chess",
            "4" => "Gomoku or Renju",
            "6" => "backgammon",
            "7" => "Chinese chess",
            "8" => "shogi",
            "11" => "Hex",
            _ => return format!("the game {}", quote(&number)),
        };
        name.to_owned()
    }

    /// Refuses a tree of another game than the one with this name.
    pub(crate) fn require_game(&self, name: &str) -> Result<(), Refusal> {
        let game = self.game();
        if game == name {
            return Ok(());
        }
        let line = self.find("GM").or(self.properties.first()).map_or(1, |property| property.line);
        Err(Refusal::bad_transcript(format!("this is SGF of {game}, not of {name}.")).on_line(line))
    }
}

/// The game trees of a text, each with the line on which it begins. Text between them is skipped.
pub(crate) struct Trees<'a> {
    scanner: Scanner<'a>,
}

impl<'a> Iterator for Trees<'a> {
    type Item = (usize, Result<MainLine<'a>, Refusal>);

    fn next(&mut self) -> Option<Self::Item> {
        let start = self.next_tree()?;
        self.scanner.take(start);
        Some((self.scanner.line, self.tree()))
    }
}

impl<'a> Trees<'a> {
    pub(crate) fn new(text: &'a str) -> Trees<'a> {
        Trees { scanner: Scanner::new(text) }
    }

    /// Finds the offset of the next `(;`. The Nihon Ki-in's files leave the `;` out, and go straight on with
    /// a property.
    pub(crate) fn next_tree(&self) -> Option<usize> {
        let begins_tree = |after_bracket: &str| {
            let inside = after_bracket.trim_start_matches(is_blank);
            matches!(inside.as_bytes(), [b';', ..] | [b'A'..=b'Z', b'A'..=b'Z', b'[', ..])
        };
        let mut brackets = self.scanner.rest.match_indices('(').map(|(index, _)| index);
        brackets.find(|&index| begins_tree(&self.scanner.rest[index + 1..]))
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

    /// Reads to the tree's closing bracket even after a fault, so that the next tree can be read.
    fn tree(&mut self) -> Result<MainLine<'a>, Refusal> {
        let mut properties = Vec::new();
        let mut fault = None;
        let mut depth = 0_usize;
        let mut nodes = 0;
        let mut name = None;
        // The main line takes the first branch everywhere, so it ends at the first `)`.
        let mut is_main_line = true;

        while let Some(character) = self.scanner.rest.chars().next() {
            match character {
                '[' => {
                    let line = self.scanner.line;
                    let value = self.value()?;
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
                    name = Some(self.name());
                    if !self.scanner.rest.trim_start_matches(is_blank).starts_with('[') {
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
                _ if is_blank(character) => {}
                _ => {
                    let stray = || format!("{} is outside any value", quote(&character.to_string()));
                    fault.get_or_insert_with(|| self.refuse(&stray()));
                }
            }

            self.scanner.take(character.len_utf8());
            if depth == 0 {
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

    /// The text between `[` and the next `]` that no backslash escapes.
    fn value(&mut self) -> Result<&'a str, Refusal> {
        let mut is_escaped = false;
        let end = self.scanner.rest.bytes().position(|byte| {
            let is_end = byte == b']' && !is_escaped;
            is_escaped = byte == b'\\' && !is_escaped;
            is_end
        });
        let Some(end) = end else {
            self.scanner.rest = "";
            return Err(self.refuse("a value has no closing `]`"));
        };
        Ok(&self.scanner.take(end + 1)[1..end])
    }
}
