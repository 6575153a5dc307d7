//! The syntax of SGF, which Go and backgammon share.

mod trees;
mod value;

pub(crate) use trees::Trees;

use super::date::Date;
use super::header::{Field, Header};
use super::text::quote;
use super::{Refusal, Side, tag_pair};

/// The properties that a [`Header`] is read from and written as.
const HEADER_PROPERTIES: [(&str, Field); 4] = [
    ("PB", Field::Player(Side::Black)),
    ("PW", Field::Player(Side::White)),
    ("EV", Field::Event),
    ("DT", Field::Date),
];

/// The property for comments on the whole game, in which an export says why it stopped.
pub(crate) const STOP_PROPERTY: &str = "GC";

/// Writes the players, the event and the date as properties.
pub(crate) fn write_header(header: &Header) -> String {
    let properties = HEADER_PROPERTIES.into_iter().filter_map(|(name, field)| {
        let text = header.get(field)?;
        Some(write_property(name, &if field == Field::Date { as_date(text)? } else { text.to_owned() }))
    });
    properties.collect()
}

/// A game may have lasted several days, as in `1996-05-06,07`.
fn as_date(text: &str) -> Option<String> {
    let first_day = Date::read(text)?.hyphenated();
    let is_list = text.strip_prefix(&first_day).is_some_and(|rest| {
        rest.starts_with(',') && rest.bytes().all(|byte| byte.is_ascii_digit() || b",-".contains(&byte))
    });
    Some(if is_list { text.to_owned() } else { first_day })
}

/// A `[` need not be escaped, but one that is never closed would look like a swallowed property.
pub(crate) fn write_property(name: &str, text: &str) -> String {
    format!("{name}[{}]", text.replace('\\', r"\\").replace(']', r"\]").replace('[', r"\["))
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
        for (name, field) in
            HEADER_PROPERTIES.into_iter().chain([("RE", Field::Result), (STOP_PROPERTY, Field::Stop)])
        {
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
