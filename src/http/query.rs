//! Reading a request from its URL's query.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::game::settings::ValueType;
use crate::games;
use crate::wire::{Problem, json};

/// Reads a query as the body that has the same fields. Those in `as_json` are JSON text, as are the settings
/// that are numbers; the rest are strings.
pub(super) fn read<T: DeserializeOwned>(query: &str, as_json: &[&str]) -> Result<T, Problem> {
    let mut body = Map::new();
    for (name, text) in url::form_urlencoded::parse(query.as_bytes()) {
        let setting = games::settings().iter().find(|setting| setting.name == name);
        let is_json = as_json.contains(&&*name) || setting.is_some_and(|it| it.value_type != ValueType::Word);

        // A field that should be JSON and is not stays a string, so that it is refused by name.
        let value = is_json.then(|| parse(&name, &text)).flatten();
        body.insert(name.into_owned(), value.unwrap_or_else(|| text.into()));
    }
    json::from_value(body.into())
}

/// Dice need no brackets.
fn parse(name: &str, text: &str) -> Option<Value> {
    if name == "dice" && !text.starts_with('[') {
        return serde_json::from_str(&format!("[{text}]")).ok();
    }
    serde_json::from_str(text).ok()
}
