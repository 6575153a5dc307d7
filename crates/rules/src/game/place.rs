//! Where in an input a refusal's cause is.

use std::fmt;

/// One part of the location of a fault, such as a line of a file or a field of a request. Places nest, as in
/// "In `openings[2]`: Line 3: …".
#[derive(Clone, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Place {
    /// A line of a text, from 1.
    Line(usize),
    /// A move of a game, from 1, on a line of its text.
    MoveOnLine { number: usize, line: usize },
    /// A move of a game, from 1, with its notation. A binary file has no lines.
    WrittenMove { number: usize, notation: String, line: Option<usize> },
    /// A field of a request, as a path such as `openings[2]`.
    Field(String),
    /// Any other place, in words, such as `Event 7`.
    Other(String),
}

impl Place {
    pub(super) fn line(&self) -> Option<usize> {
        match *self {
            Place::Line(line) | Place::MoveOnLine { line, .. } => Some(line),
            Place::WrittenMove { line, .. } => line,
            Place::Field(_) | Place::Other(_) => None,
        }
    }

    pub(super) fn move_down(&mut self, lines: usize) {
        if let Place::Line(line)
        | Place::MoveOnLine { line, .. }
        | Place::WrittenMove { line: Some(line), .. } = self
        {
            *line += lines;
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Place::Line(line) => write!(f, "Line {line}"),
            Place::MoveOnLine { number, line } => write!(f, "Line {line}, move {number}"),
            Place::WrittenMove { number, notation, line } => {
                write!(f, "Move {number} ({notation})")?;
                line.map_or(Ok(()), |line| write!(f, " on line {line}"))
            }
            Place::Field(path) => write!(f, "In `{path}`"),
            Place::Other(words) => f.write_str(words),
        }
    }
}
