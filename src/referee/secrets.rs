//! Keeping a bot's credentials out of what is reported, even where the bot echoes them.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use url::{Url, form_urlencoded};

const HIDDEN: &str = "[hidden]";
/// A shorter value is hidden only after its name, since it occurs everywhere by chance.
const SHORTEST_ALONE: usize = 3;

/// Every spelling in which a bot's secrets might come back, longest first.
pub(super) struct Secrets(Vec<String>);

impl Secrets {
    pub(super) fn of(url: &Url, headers: &BTreeMap<String, String>) -> Secrets {
        let decode = |text: &str| percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned();
        let mut values = vec![url.username().to_owned(), url.password().unwrap_or_default().to_owned()];
        if values.iter().any(|part| !part.is_empty()) {
            use base64::Engine;
            let credentials = format!("{}:{}", decode(&values[0]), decode(&values[1]));
            let padded = base64::engine::general_purpose::STANDARD.encode(credentials);
            values.extend([padded.trim_end_matches('=').to_owned(), padded]);
        }
        for pair in url.query().unwrap_or_default().split('&') {
            let value = pair.split_once('=').map_or(pair, |(_, value)| value);
            let value = if value.len() < SHORTEST_ALONE { pair } else { value };
            values.extend([value.to_owned(), value.replace('+', " ")]);
        }
        for value in headers.values() {
            // `Bearer abc` may come back as just `abc`.
            values.extend(
                [value.trim()].into_iter().chain(value.split([' ', ';', '=']).skip(1)).map(str::to_owned),
            );
        }
        let mut spellings: Vec<String> =
            values.iter().flat_map(|value| spellings(value, decode(value))).collect();
        spellings.retain(|spelling| spelling.len() >= SHORTEST_ALONE);
        spellings.sort_by(|a, b| (Reverse(a.len()), a).cmp(&(Reverse(b.len()), b)));
        spellings.dedup();
        Secrets(spellings)
    }

    pub(super) fn hide(&self, text: &str) -> String {
        // A one-character stand-in, so that a later secret cannot match inside an earlier mark.
        self.0
            .iter()
            .fold(text.to_owned(), |text, secret| text.replace(secret, "\u{e000}"))
            .replace('\u{e000}', HIDDEN)
    }
}

/// As given, decoded, and as URLs, JSON and HTML escape it.
fn spellings(given: &str, plain: String) -> [String; 6] {
    let json = serde_json::Value::from(plain.as_str()).to_string();
    let json = &json[1..json.len() - 1];
    let html = plain.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;");
    let encoded = form_urlencoded::byte_serialize(plain.as_bytes()).collect();
    [given.to_owned(), json.to_owned(), json.replace('/', "\\/"), html, encoded, plain]
}
