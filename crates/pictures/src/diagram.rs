//! A board as lines of text, for a terminal.

use std::fmt::Display;

/// Lays out a board with its coordinates. `squares` has a character for each square, row by row from the top.
pub(crate) fn grid(squares: &str, columns: &str, rows: impl Iterator<Item = impl Display>) -> String {
    let spaced = |characters: &str| characters.chars().map(String::from).collect::<Vec<_>>().join(" ");
    let mut lines = vec![format!("   {}", spaced(columns))];
    for (index, name) in rows.enumerate() {
        lines.push(format!("{name:>2} {}", spaced(&squares[index * columns.len()..][..columns.len()])));
    }
    lines.join("\n")
}
