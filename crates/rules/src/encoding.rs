//! The one place where the bytes of a file become text.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use crate::game::text::normalise;

/// The most bytes of memory that [`decode`] takes for each byte of a file. A byte may become three, and the
/// text is copied once more where its line ends change.
pub const DECODING_GROWTH: usize = 6;
/// No encoding has a longer name.
const MAX_LABEL_BYTES: usize = 40;

/// Decodes a file in the encoding that its byte-order mark or its SGF names, or else in the one that the
/// detector guesses. Every kind of line end becomes `\n`.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let (text, _, _) = named_in_sgf(bytes).unwrap_or_else(|| guess(bytes)).decode(bytes);
    match normalise(&text) {
        Cow::Borrowed(_) => text,
        Cow::Owned(changed) => Cow::Owned(changed),
    }
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // The end is not declared, since a file may be cut off inside a character.
    detector.feed(bytes, false);
    detector.guess(None, Utf8Detection::Allow)
}

/// The encoding in an SGF file's first `CA[…]`. One in which those very bytes would not be ASCII cannot be meant.
fn named_in_sgf(bytes: &[u8]) -> Option<&'static Encoding> {
    let tree = bytes.trim_ascii_start().strip_prefix(b"(")?;
    let start = tree.windows(3).position(|window| window == b"CA[")? + 3;
    let length = tree[start..].iter().take(MAX_LABEL_BYTES).position(|&byte| byte == b']')?;
    Encoding::for_label(&tree[start..start + length]).filter(|encoding| encoding.is_ascii_compatible())
}

#[cfg(test)]
mod tests {
    use encoding_rs::{BIG5, EUC_JP, EUC_KR, GBK, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};

    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
        let files: [Vec<u8>; 5] = [
            "Zoé\nf5".into(),
            "\u{feff}Zoé\r\nf5".into(),
            b"Zo\xe9\rf5\x1a".into(),
            utf16("\u{feff}Zoé\r\nf5", u16::to_le_bytes),
            utf16("\u{feff}Zoé\nf5", u16::to_be_bytes),
        ];
        for file in files {
            assert_eq!(decode(&file), "Zoé\nf5", "{file:?}");
        }
    }

    #[test]
    fn a_legacy_encoding_is_detected() {
        for (encoding, text) in [
            (WINDOWS_1252, "Ann’s bot, José Müller"),
            (WINDOWS_1250, "Paweł Wiśniewski, Łukasz Dąbrowski"),
            (WINDOWS_1251, "Команда Иванова"),
            (SHIFT_JIS, "チーム名,山田のボット"),
            (EUC_JP, "チーム名,山田のボット"),
            (GBK, "队名,张三的机器人"),
            (BIG5, "隊名,張三的機器人"),
            (EUC_KR, "팀 이름,김철수의 봇"),
        ] {
            assert_eq!(decode(&encoding.encode(text).0), text, "{}", encoding.name());
        }
    }

    #[test]
    fn sgf_names_its_encoding() {
        let text = "(;CA[Shift_JIS]PB[能];B[ee])";
        assert_eq!(decode(&SHIFT_JIS.encode(text).0), text);

        // A table or a journal may hold SGF that has been decoded already.
        let row = format!("name,sgf\n能,{text}");
        assert_eq!(decode(row.as_bytes()), row);

        // Some servers cut a long name in the middle of a letter.
        assert_eq!(decode(b"(;CA[UTF-8]PB[\xe8\x88\x9e\xe8\x80])"), "(;CA[UTF-8]PB[舞\u{fffd}])");
        assert_eq!(decode(b"(;CA[UTF-16]PB[Zo\xe9 Martin])"), "(;CA[UTF-16]PB[Zoé Martin])");
    }

    #[test]
    fn a_tear_inside_a_letter_spoils_only_that_letter() {
        assert_eq!(decode(b"Zo\xc3\xa9\nZo\xc3"), "Zoé\nZo\u{fffd}");
    }
}
