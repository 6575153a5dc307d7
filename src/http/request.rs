//! Reading the parts of a request that are not JSON: headers, queries and forms.

use std::borrow::Cow;

use actix_web::HttpRequest;
use actix_web::http::header::{CONTENT_TYPE, HeaderName};
use outflank_arena::wire::{Problem, json};
use outflank_engines::catalog;
use outflank_rules::game::settings::ValueType;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

/// Returns a header's text, which is empty if the header is absent or is not text.
pub(super) fn header(request: &HttpRequest, name: HeaderName) -> &str {
    request.headers().get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

/// Returns the type of a request's body, without parameters such as its charset.
pub(super) fn media_type(request: &HttpRequest) -> &str {
    header(request, CONTENT_TYPE).split(';').next().unwrap_or_default().trim()
}

/// Returns the last value of each of `names` in a form or a query.
pub(super) fn form_fields<'a, const N: usize>(form: &'a [u8], names: [&str; N]) -> [Option<Cow<'a, str>>; N] {
    let mut values = [const { None }; N];
    for (name, value) in form_urlencoded::parse(form) {
        if let Some(index) = names.iter().position(|&wanted| wanted == name) {
            values[index] = Some(value);
        }
    }
    values
}

/// Tells whether a POST's body is a form. `curl -d` labels JSON as a form too, but JSON that is read as a
/// form has a brace in a field's name.
pub(super) fn is_form(body: &[u8], content_type: &str) -> bool {
    !content_type.contains("json") && form_urlencoded::parse(body).all(|(name, _)| !name.contains('{'))
}

/// Reads a query as if it were a JSON body with the same fields. The fields in `as_json` are JSON text, as
/// are the settings that are numbers; the rest are strings.
pub(super) fn query<T: DeserializeOwned>(query: &str, as_json: &[&str]) -> Result<T, Problem> {
    let mut body = Map::new();
    for (name, text) in form_urlencoded::parse(query.as_bytes()) {
        let setting = catalog::settings().iter().find(|setting| setting.name == name);
        let is_json = as_json.contains(&&*name) || setting.is_some_and(|it| it.value_type != ValueType::Word);

        // A field that should be JSON and is not stays a string, so that it is refused by name.
        let value = is_json.then(|| parse(&name, &text)).flatten();
        body.insert(name.into_owned(), value.unwrap_or_else(|| text.into()));
    }
    json::from_value(body.into())
}

/// Parses one field as JSON. Dice need no brackets, so `dice=3,1` is `[3,1]`.
fn parse(name: &str, text: &str) -> Option<Value> {
    if name == "dice" && !text.starts_with('[') {
        return serde_json::from_str(&format!("[{text}]")).ok();
    }
    serde_json::from_str(text).ok()
}
