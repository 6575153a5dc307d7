//! The one place where the bytes of a file become text.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use crate::game::Refusal;
use crate::game::text::{normalise, quote};

/// The most bytes of memory that [`decode`] takes for each byte of a file. A byte may become three, and the
/// text is copied once more where its line ends change.
pub const DECODING_GROWTH: usize = 6;
/// No encoding has a longer name.
const MAX_LABEL_BYTES: usize = 40;
/// How the Fox server signs its SGF. It writes UTF-8 without saying so, and cuts long texts inside a letter.
const FOX_SIGNATURE: &[u8] = b"AP[foxwq";

/// One of the encodings of the WHATWG's standard, which are those that browsers know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl Encoding {
    pub const UTF_8: Encoding = Encoding(&encoding_rs::UTF_8_INIT);
}

impl FromStr for Encoding {
    type Err = Refusal;

    fn from_str(label: &str) -> Result<Encoding, Refusal> {
        encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()).map(Encoding).ok_or_else(|| {
            let examples = "utf-8, windows-1252, shift_jis or gbk";
            Refusal::bad_request(format!(
                "{} is not the name of an encoding, such as {examples}.",
                quote(label)
            ))
            .about("encoding")
        })
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.name())
    }
}

/// Why a file's letters may not be those that its author wrote.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// The file is not UTF-8 and names no encoding, so this one was guessed.
    Guessed(Encoding),
    /// Some bytes are no letter in the file's encoding, and became U+FFFD.
    Damaged(Encoding),
}

/// Decodes a file as [`decode_as`] does, where nobody can choose the encoding or be told of a doubt.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    decode_as(bytes, None).0
}

/// Decodes a file. The encoding is the first of these: that of its byte-order mark, the `chosen` one, the one
/// that its SGF names, and the detector's guess. Every kind of line end becomes `\n`.
pub fn decode_as(bytes: &[u8], chosen: Option<Encoding>) -> (Cow<'_, str>, Option<Doubt>) {
    let by_mark = encoding_rs::Encoding::for_bom(bytes).map(|(encoding, _)| Encoding(encoding));
    let known = by_mark.or(chosen).or_else(|| named_in_sgf(bytes));
    let encoding = known.unwrap_or_else(|| guess(bytes));
    let (text, _, is_damaged) = encoding.0.decode(bytes);

    let is_guessed = known.is_none() && encoding != Encoding::UTF_8;
    let doubt = if is_guessed {
        Some(Doubt::Guessed(encoding))
    } else {
        is_damaged.then_some(Doubt::Damaged(encoding))
    };
    match normalise(&text) {
        Cow::Borrowed(_) => (text, doubt),
        Cow::Owned(changed) => (Cow::Owned(changed), doubt),
    }
}

fn guess(bytes: &[u8]) -> Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // The end is not declared, since a file may be cut off inside a character.
    detector.feed(bytes, false);
    Encoding(detector.guess(None, Utf8Detection::Allow))
}

/// The encoding in an SGF file's first `CA[…]`, or else the one that its writer is known to use. One in which
/// those very bytes would not be ASCII cannot be meant.
fn named_in_sgf(bytes: &[u8]) -> Option<Encoding> {
    let tree = bytes.trim_ascii_start().strip_prefix(b"(")?;
    let after = |wanted: &[u8]| {
        tree.windows(wanted.len())
            .position(|window| window == wanted)
            .map(|start| &tree[start + wanted.len()..])
    };
    let Some(value) = after(b"CA[") else { return after(FOX_SIGNATURE).map(|_| Encoding::UTF_8) };

    let length = value.iter().take(MAX_LABEL_BYTES).position(|&byte| byte == b']')?;
    let encoding = encoding_rs::Encoding::for_label(&value[..length])?;
    encoding.is_ascii_compatible().then_some(Encoding(encoding))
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
    fn only_a_guess_or_damage_leaves_a_doubt() {
        let doubt = |bytes, chosen| decode_as(bytes, chosen).1;
        let western = Encoding(WINDOWS_1252);
        assert_eq!(
            [doubt(b"Ann", None), doubt("Zoé".as_bytes(), None), doubt(b"\xff\xfeA\0", None)],
            [None; 3]
        );
        assert_eq!(doubt(b"Jos\xe9 M\xfcller", None), Some(Doubt::Guessed(western)));
        assert_eq!(doubt(b"Jos\xe9 M\xfcller", Some(western)), None);
        assert_eq!(
            doubt(b"(;PB[\xe8\x88\x9e\xe8\x80]AP[foxwq])", None),
            Some(Doubt::Damaged(Encoding::UTF_8))
        );
    }

    #[test]
    fn a_tear_inside_a_letter_spoils_only_that_letter() {
        assert_eq!(decode(b"Zo\xc3\xa9\nZo\xc3"), "Zoé\nZo\u{fffd}");
    }
}
