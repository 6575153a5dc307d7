//! The one place where bytes become text.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::text::normalise;

/// No encoding has a longer name.
const LONGEST_LABEL: usize = 40;
/// The detector is slow, so it sees only so many bytes, from the first that is not ASCII.
const DETECTION_SAMPLE: usize = 256 << 10;

/// Decodes a whole file or body. Every kind of line end becomes `\n`.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    decode_with(bytes, || detect(bytes, true))
}

/// As [`decode`], for a file of games: SGF may name its encoding, and a journal may be torn inside a letter.
pub(crate) fn decode_records(bytes: &[u8]) -> Cow<'_, str> {
    decode_with(bytes, || named_in_sgf(bytes).unwrap_or_else(|| detect(bytes, false)))
}

/// The most memory that decoding `bytes` takes. A byte may become three, and the text is copied once more
/// where its line ends change.
pub(crate) fn decoding_bytes(bytes: &[u8]) -> usize {
    if str::from_utf8(bytes).is_ok() && !bytes.contains(&0) { bytes.len() } else { 6 * bytes.len() }
}

fn decode_with(bytes: &[u8], unless_utf8: impl FnOnce() -> &'static Encoding) -> Cow<'_, str> {
    let encoding = match bytes {
        // The detector does not know UTF-16, which shows itself by the zero half of its first two letters.
        [1..=0xff, 0, 1..=0xff, 0, ..] => UTF_16LE,
        [0, 1..=0xff, 0, 1..=0xff, ..] => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => unless_utf8(),
    };

    // A byte-order mark overrides `encoding`.
    let (text, _, _) = encoding.decode(bytes);
    match normalise(&text) {
        Cow::Borrowed(_) => text,
        Cow::Owned(changed) => Cow::Owned(changed),
    }
}

fn detect(bytes: &[u8], is_whole: bool) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let sample_end = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + DETECTION_SAMPLE);
    detector.feed(&bytes[..sample_end], is_whole && sample_end == bytes.len());
    detector.guess(None, Utf8Detection::Allow)
}

/// The encoding in the first `CA[…]`. One in which those very bytes would not be ASCII cannot be meant.
fn named_in_sgf(bytes: &[u8]) -> Option<&'static Encoding> {
    let start = bytes.windows(3).position(|window| window == b"CA[")? + 3;
    let length = bytes[start..].iter().take(LONGEST_LABEL).position(|&byte| byte == b']')?;
    Encoding::for_label(&bytes[start..start + length]).filter(|encoding| encoding.is_ascii_compatible())
}

#[cfg(test)]
mod tests {
    use encoding_rs::{BIG5, EUC_JP, EUC_KR, GBK, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};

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
            assert_eq!([decode(&file), decode_records(&file)], ["Zoé\nf5"; 2], "{file:?}");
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
    fn sgf_names_its_encoding_unless_it_is_utf8() {
        let text = "(;CA[Shift_JIS]PB[能];B[ee])";
        assert_eq!([decode_records(&SHIFT_JIS.encode(text).0), decode_records(text.as_bytes())], [text; 2]);

        // Some servers cut a long name in the middle of a letter.
        assert_eq!(decode_records(b"(;CA[UTF-8]PB[\xe8\x88\x9e\xe8\x80])"), "(;CA[UTF-8]PB[舞\u{fffd}])");
        assert_eq!(decode_records(b"(;CA[UTF-16]PB[Zo\xe9 Martin])"), "(;CA[UTF-16]PB[Zoé Martin])");
    }

    #[test]
    fn a_tear_inside_a_letter_spoils_only_that_letter() {
        assert_eq!(decode_records(b"Zo\xc3\xa9\nZo\xc3"), "Zoé\nZo\u{fffd}");
    }
}
