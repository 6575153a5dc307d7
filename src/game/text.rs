//! Text as people save and type it.

/// Decodes a file that is UTF-8, UTF-16 or Latin-1, with or without a byte-order mark. Every kind
/// of line end becomes `\n`.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let letters = char::decode_utf16(bytes.as_chunks().0.iter().copied().map(unit));
        normalise_letters(letters.map(|letter| letter.unwrap_or(char::REPLACEMENT_CHARACTER)))
    };

    // UTF-16 with no mark shows itself by the zero half of its first two letters.
    match bytes {
        [0xff, 0xfe, ..] | [1..=0xff, 0, 1..=0xff, 0, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=0xff, 0, 1..=0xff, ..] => utf16(u16::from_be_bytes),
        _ => {
            let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
            let latin1 = |_| normalise_letters(bytes.iter().copied().map(char::from));
            std::str::from_utf8(bytes).map_or_else(latin1, normalise)
        }
    }
}

/// Drops byte-order marks and DOS end-of-file marks, and makes every line end `\n`.
pub(crate) fn normalise(text: &str) -> String {
    normalise_letters(text.chars())
}

/// It allocates once, since the text may be a body of many megabytes.
fn normalise_letters(letters: impl Iterator<Item = char> + Clone) -> String {
    let mut plain = String::with_capacity(letters.clone().map(char::len_utf8).sum());
    let mut previous = '\n';
    for letter in letters {
        match (previous, letter) {
            ('\r', '\n') | (_, '\u{feff}' | '\u{1a}') => {}
            (_, '\r') => plain.push('\n'),
            _ => plain.push(letter),
        }
        previous = letter;
    }
    plain
}

/// Whether a character is white space, or one of the invisible marks that come with pasted text.
pub(crate) fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{feff}' | '\u{200b}')
}

/// Trims white space and invisible marks.
pub(crate) fn tidy(text: &str) -> &str {
    text.trim_matches(is_blank)
}

/// The first `most` characters.
pub(crate) fn clip(text: &str, most: usize) -> &str {
    text.char_indices().nth(most).map_or(text, |(end, _)| &text[..end])
}

/// A user's text for a message: quoted, escaped and short.
pub(crate) fn quote(text: &str) -> String {
    let shown = clip(text, 40);
    let ellipsis = if shown.len() < text.len() { "…" } else { "" };
    format!("`{}{ellipsis}`", shown.escape_debug())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
        let files: [Vec<u8>; 7] = [
            "Zoé\nf5".into(),
            "\u{feff}Zoé\r\nf5".into(),
            b"Zo\xe9\rf5\x1a".into(),
            utf16("\u{feff}Zoé\r\nf5", u16::to_le_bytes),
            utf16("\u{feff}Zoé\nf5", u16::to_be_bytes),
            utf16("Zoé\nf5", u16::to_le_bytes),
            utf16("Zoé\nf5", u16::to_be_bytes),
        ];
        for file in files {
            assert_eq!(decode(&file), "Zoé\nf5", "{file:?}");
        }
    }
}
