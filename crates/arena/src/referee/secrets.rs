//! Keeping credentials out of what is reported, even where a bot echoes them.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use parking_lot::Mutex;
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderName, HeaderValue};
use url::Url;

use super::remote::basic_credentials;
use crate::wire::referee::BotSpec;

const HIDDEN: &str = "[hidden]";
/// A shorter value is hidden only after its name, since it occurs everywhere by chance.
const MIN_SECRET_BYTES: usize = 3;

/// The ways in which JSON and HTML escape a character, besides `\uXXXX`.
const ESCAPES: [(&str, u8); 10] = [
    ("\\/", b'/'),
    ("\\\"", b'"'),
    ("\\\\", b'\\'),
    ("&amp;", b'&'),
    ("&lt;", b'<'),
    ("&gt;", b'>'),
    ("&quot;", b'"'),
    ("&#39;", b'\''),
    ("&#x27;", b'\''),
    ("&#x2F;", b'/'),
];

/// The variables of the environment that hold Outflank's own secrets.
pub(super) const SECRET_VARIABLES: [&str; 2] = ["OUTFLANK_TOKEN", "OUTFLANK_KEYS"];

/// The secrets of a command that runs programs, and the finder for them once that has been built.
static OF_COMMAND: Mutex<(Vec<String>, Option<Arc<Secrets>>)> = Mutex::new((Vec::new(), None));

/// Has the secrets in a bot's URL and headers hidden in all that any program says. A program runs as the
/// user, and so may come upon them.
pub fn hide_from_programs(bot: &BotSpec) {
    let url = bot.url.as_deref().and_then(|url| Url::parse(url).ok());
    let header = |(name, value): (&String, &String)| {
        Some((HeaderName::try_from(name.trim()).ok()?, HeaderValue::try_from(value.trim()).ok()?))
    };
    let mut headers: HeaderMap = bot.headers.iter().flatten().filter_map(header).collect();
    headers.extend(url.as_ref().and_then(basic_credentials).map(|credentials| (AUTHORIZATION, credentials)));

    let (known, finder) = &mut *OF_COMMAND.lock();
    known.extend(url.iter().flat_map(url_values).chain(header_values(&headers)));
    *finder = None;
}

/// Secrets, ready to be found in texts.
pub(super) enum Secrets {
    None,
    /// One pass finds them all, however many there are.
    Some(AhoCorasick),
    /// There are too many to search for, so no text can be shown.
    TooMany,
}

impl Secrets {
    pub(super) fn of_bot(url: &Url, headers: &HeaderMap) -> Secrets {
        Secrets::new(url_values(url).into_iter().chain(header_values(headers)))
    }

    /// Returns all that a program must not pass on: the secrets of the command's bots and of its environment.
    pub(super) fn of_command() -> Arc<Secrets> {
        // They are read only once, since they are wiped before the first program starts.
        static OF_ENVIRONMENT: LazyLock<Vec<String>> =
            LazyLock::new(|| SECRET_VARIABLES.iter().filter_map(|name| std::env::var(name).ok()).collect());

        let (known, finder) = &mut *OF_COMMAND.lock();
        let build = || Arc::new(Secrets::new(known.iter().chain(&*OF_ENVIRONMENT).cloned()));
        finder.get_or_insert_with(build).clone()
    }

    fn new(secrets: impl Iterator<Item = String>) -> Secrets {
        let mut spellings = BTreeSet::new();
        for secret in secrets {
            spellings.extend([Reading::literal(&secret).bytes, Reading::unescaped(&secret).bytes]);
        }
        spellings.retain(|spelling| spelling.len() >= MIN_SECRET_BYTES);
        if spellings.is_empty() {
            return Secrets::None;
        }

        let finder = AhoCorasick::builder().kind(Some(AhoCorasickKind::NoncontiguousNFA)).build(&spellings);
        finder.map_or(Secrets::TooMany, Secrets::Some)
    }

    /// Hides each secret in a text that came from a bot. Any character of a secret may be escaped, so the
    /// text is searched both as it is and unescaped.
    pub(super) fn hide_in(&self, text: &str) -> String {
        let finder = match self {
            Secrets::None => return text.to_owned(),
            Secrets::Some(finder) => finder,
            Secrets::TooMany => return HIDDEN.to_owned(),
        };

        // For each offset in the text, this has the end of the longest secret that starts there.
        let mut ends = vec![0; text.len()];
        for Reading { bytes, starts } in [Reading::literal(text), Reading::unescaped(text)] {
            for found in finder.find_overlapping_iter(&bytes) {
                let end = &mut ends[starts[found.start()]];
                *end = starts[found.end()].max(*end);
            }
        }
        hide(text, &ends)
    }
}

fn hide(text: &str, ends: &[usize]) -> String {
    let mut shown = String::new();
    let mut hidden_until = 0;
    for (at, character) in text.char_indices() {
        if at >= hidden_until {
            if ends[at] > at { shown.push_str(HIDDEN) } else { shown.push(character) }
        }
        hidden_until = hidden_until.max(ends[at]);
    }
    shown
}

/// A text as bytes to search, in which a plus and a space are alike, as they are in a form.
#[derive(Default)]
struct Reading {
    bytes: Vec<u8>,
    /// Where each byte begins in the text, and last the text's length.
    starts: Vec<usize>,
}

impl Reading {
    fn literal(text: &str) -> Reading {
        Reading { bytes: text.replace('+', " ").into_bytes(), starts: (0..=text.len()).collect() }
    }

    fn unescaped(text: &str) -> Reading {
        let mut reading = Reading::default();
        let mut at = 0;
        while at < text.len() {
            let (meaning, length) = read_escape(&text.as_bytes()[at..]);
            for byte in meaning {
                reading.bytes.push(if byte == b'+' { b' ' } else { byte });
                reading.starts.push(at);
            }
            at += length;
        }
        reading.starts.push(text.len());
        reading
    }
}

/// Returns the bytes that the start of a text stands for, and the length of that start: `%2Fx` gives `/` and
/// 3.
fn read_escape(text: &[u8]) -> (Vec<u8>, usize) {
    let number = |prefix: &[u8], digits: usize| {
        let hexadecimal = text.strip_prefix(prefix)?.get(..digits)?;
        u32::from_str_radix(str::from_utf8(hexadecimal).ok()?, 16).ok()
    };

    if let Some(byte) = number(b"%", 2) {
        (vec![byte as u8], 3)
    } else if let Some(character) = number(b"\\u", 4).and_then(char::from_u32) {
        (character.to_string().into_bytes(), 6)
    } else if let Some((escape, byte)) =
        ESCAPES.iter().find(|(escape, _)| text.starts_with(escape.as_bytes()))
    {
        (vec![*byte], escape.len())
    } else {
        (vec![text[0]], 1)
    }
}

/// Returns the user, the password and each value of the query. Where a value is too short to hide alone, it
/// returns the whole `name=value`.
fn url_values(url: &Url) -> Vec<String> {
    let secret_of = |pair: &str| match pair.split_once('=') {
        Some((_, value)) if value.len() >= MIN_SECRET_BYTES => value.to_owned(),
        _ => pair.to_owned(),
    };
    let credentials = [url.username(), url.password().unwrap_or_default()].map(str::to_owned);
    url.query().unwrap_or_default().split('&').map(secret_of).chain(credentials).collect()
}

/// Returns each header's whole value, and its words after the first: `Bearer abc` may come back as just
/// `abc`.
fn header_values(headers: &HeaderMap) -> Vec<String> {
    let mut values = Vec::new();
    for (name, value) in headers {
        let value = String::from_utf8_lossy(value.as_bytes());
        let basic_token = value.strip_prefix("Basic ").filter(|_| name == AUTHORIZATION);
        values.push(basic_token.unwrap_or(&value).to_owned());
        values.extend(value.split([' ', ';', '=']).skip(1).map(str::to_owned));
    }
    values
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_hidden_whichever_of_its_characters_are_escaped() {
        let url = "http://a/?key=caf%C3%A9%26co".parse().unwrap();
        let headers = HeaderMap::from_iter([("x-key".parse().unwrap(), "HSEC RET/9+z".parse().unwrap())]);
        for echo in [
            "HSEC RET/9+z",
            "HSEC%20RET/9%2Bz",
            "HSEC+RET%2f9%2bz",
            r"HSEC RET\/9\u002Bz",
            "café&co",
            r"caf\u00e9&amp;co",
            "caf%25C3%25A9%2526co",
        ] {
            assert_eq!(
                Secrets::of_bot(&url, &headers).hide_in(&format!("é <{echo}> 100%")),
                "é <[hidden]> 100%",
                "{echo}"
            );
        }
    }
}
