//! Finding a position's ID in the diagram and the analysis that programs copy with it.

use super::listing::Line;
use crate::game::text::is_blank;

/// Returns each labelled ID among some lines, with its line, in a form that a board can be read from. GNU
/// Backgammon's match ID goes with the position ID that is beside or just above it.
pub(super) fn ids<'a>(lines: &'a [Line<'a>]) -> impl Iterator<Item = (usize, String)> + 'a {
    lines.iter().enumerate().filter_map(|(index, &(number, line))| {
        if let Some(xgid) = word_after("xgid=", line) {
            return Some((number, format!("XGID={xgid}")));
        }
        if let Some(both) = word_after("gnubgid", line).or_else(|| word_after("gnubg id", line)) {
            return Some((number, both.to_owned()));
        }
        let position_id = word_after("position id", line)?;
        let match_id = lines[index..].iter().take(2).find_map(|(_, near)| word_after("match id", near));
        Some((number, match_id.map_or_else(|| position_id.to_owned(), |id| format!("{position_id}:{id}"))))
    })
}

/// The word that follows a `label`, which is in lower case, and any colon.
fn word_after<'a>(label: &str, line: &'a str) -> Option<&'a str> {
    let start = line
        .as_bytes()
        .windows(label.len())
        .position(|window| window.eq_ignore_ascii_case(label.as_bytes()))?;
    let rest =
        line[start + label.len()..].trim_start_matches(|character| is_blank(character) || character == ':');
    let is_of_id = |character: char| character.is_ascii_alphanumeric() || "+/-:".contains(character);
    rest.split(|character| !is_of_id(character)).next().filter(|word| !word.is_empty())
}
