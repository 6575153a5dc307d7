//! Cleaning up text as people save and type it, and quoting it in messages.

use std::borrow::Cow;

/// Drops byte-order marks and DOS end-of-file marks, and makes every line end `\n`.
pub fn normalise(text: &str) -> Cow<'_, str> {
    if !(text.contains('\r') || text.contains('\u{1a}') || text.contains('\u{feff}')) {
        return Cow::Borrowed(text);
    }

    let mut plain = String::with_capacity(text.len());
    let mut previous = '\n';
    for character in text.chars() {
        match (previous, character) {
            ('\r', '\n') | (_, '\u{feff}' | '\u{1a}') => {}
            (_, '\r') => plain.push('\n'),
            _ => plain.push(character),
        }
        previous = character;
    }
    Cow::Owned(plain)
}

/// Whether a character is white space, or one of the invisible marks that come with pasted text.
pub(crate) fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}')
}

/// Trims white space and invisible marks.
pub fn tidy(text: &str) -> &str {
    text.trim_matches(is_blank)
}

/// Whether a line of a plain file is a comment.
pub fn is_comment(line: &str) -> bool {
    tidy(line).starts_with(['#', '%'])
}

/// Returns at most the first `max` characters.
pub fn clip(text: &str, max: usize) -> &str {
    text.char_indices().nth(max).map_or(text, |(end, _)| &text[..end])
}

/// Quotes, escapes and shortens a user's text, so that it is safe to put in a message.
pub fn quote(text: &str) -> String {
    let shown = clip(text, 40);
    let ellipsis = if shown.len() < text.len() { "…" } else { "" };
    format!("`{}{ellipsis}`", shown.escape_debug())
}
