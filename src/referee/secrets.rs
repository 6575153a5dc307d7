//! Keeping a bot's credentials out of what is reported, even where the bot echoes them.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use url::{Url, form_urlencoded};

const HIDDEN: &str = "[hidden]";
/// Stands in for [`HIDDEN`] until every secret is replaced, so that none can match inside an earlier mark.
const PLACEHOLDER: &str = "\u{e000}";
/// A shorter value is hidden only after its name, since it occurs everywhere by chance.
const SHORTEST_ALONE: usize = 3;

/// Every spelling in which a bot's secrets might come back. The longest come first, since one may hold another.
pub(super) struct Secrets(Vec<String>);

impl Secrets {
    pub(super) fn of(url: &Url, headers: &BTreeMap<String, String>) -> Secrets {
        let values = [credentials(url), query_values(url), header_values(headers)].concat();

        let mut spellings: Vec<String> = values.iter().flat_map(|value| spellings(value)).collect();
        spellings.retain(|spelling| spelling.len() >= SHORTEST_ALONE);
        spellings.sort_by(|a, b| b.len().cmp(&a.len()).then(a.cmp(b)));
        spellings.dedup();
        Secrets(spellings)
    }

    pub(super) fn redact(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for secret in &self.0 {
            text = text.replace(secret, PLACEHOLDER);
        }
        text.replace(PLACEHOLDER, HIDDEN)
    }
}

/// The URL's user and password, and the `Authorization: Basic` token that they become.
fn credentials(url: &Url) -> Vec<String> {
    let user = url.username();
    let password = url.password().unwrap_or_default();
    if user.is_empty() && password.is_empty() {
        return Vec::new();
    }

    let token = STANDARD.encode(format!("{}:{}", percent_decode(user), percent_decode(password)));
    [user, password, &token, token.trim_end_matches('=')].map(str::to_owned).into()
}

fn query_values(url: &Url) -> Vec<String> {
    let mut values = Vec::new();
    for pair in url.query().unwrap_or_default().split('&') {
        let secret = match pair.split_once('=') {
            Some((_, value)) if value.len() >= SHORTEST_ALONE => value,
            _ => pair,
        };
        values.extend([secret.to_owned(), secret.replace('+', " ")]);
    }
    values
}

/// Each whole value, and its words after the first: `Bearer abc` may come back as just `abc`.
fn header_values(headers: &BTreeMap<String, String>) -> Vec<String> {
    let mut values = Vec::new();
    for value in headers.values() {
        values.push(value.trim().to_owned());
        values.extend(value.split([' ', ';', '=']).skip(1).map(str::to_owned));
    }
    values
}

/// As given, decoded, and as URLs, JSON and HTML escape it.
fn spellings(given: &str) -> [String; 6] {
    let plain = percent_decode(given);

    let quoted = serde_json::Value::from(plain.as_str()).to_string();
    let json = &quoted[1..quoted.len() - 1];
    let html = plain.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;");
    let encoded = form_urlencoded::byte_serialize(plain.as_bytes()).collect();

    [given.to_owned(), json.to_owned(), json.replace('/', "\\/"), html, encoded, plain]
}

fn percent_decode(text: &str) -> String {
    percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned()
}
