//! A board as lines of text, for a terminal.

use std::fmt::Display;

/// `squares` are row by row from the top, a letter each.
pub(crate) fn grid(squares: &str, columns: &str, rows: impl Iterator<Item = impl Display>) -> String {
    let spaced = |letters: &str| letters.chars().map(String::from).collect::<Vec<_>>().join(" ");
    let mut lines = vec![format!("   {}", spaced(columns))];
    for (index, name) in rows.enumerate() {
        lines.push(format!("{name:>2} {}", spaced(&squares[index * columns.len()..][..columns.len()])));
    }
    lines.join("\n")
}
