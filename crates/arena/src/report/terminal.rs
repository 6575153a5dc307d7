//! Text that others chose, made safe to print.

/// Writes as an escape each character that would control a terminal, or reorder the text around it.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() || breaks_or_reorders(character) {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// Does the same as [`printable`] to each line of a text that is laid out already.
pub fn printable_lines(text: &str) -> String {
    text.split('\n').map(printable).collect::<Vec<_>>().join("\n")
}

/// Unicode's line and paragraph separators, and its bidirectional controls.
fn breaks_or_reorders(character: char) -> bool {
    matches!(character, '\u{061c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_line_ends_stay_raw_in_a_message_of_several_lines() {
        assert_eq!(printable_lines("a\u{1b}[2J\r\nb\u{9b}\u{202e}"), "a\\u{1b}[2J\\r\nb\\u{9b}\\u{202e}");
    }
}
