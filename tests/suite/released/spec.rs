//! The released spec against today's, which another test keeps equal to what the service serves.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::spec_diff::breaks;

/// Differences that no old client can meet, each as the failing test words it, under a comment that
/// says why. A new route or optional field needs no entry. A new value in a reply's enum does:
///
/// ```text
/// // Only a request that names this format draws it.
/// "Format: a reply may now hold ladder",
/// ```
const EXCEPTIONS: &[&str] = &[];

fn released() -> Value {
    serde_json::from_str(include_str!("../../released/openapi.json")).unwrap()
}

#[test]
fn the_spec_keeps_all_that_was_released() {
    let current = serde_json::from_str(include_str!("../../../openapi/openapi.json")).unwrap();
    let exceptions: BTreeSet<String> = EXCEPTIONS.iter().map(ToString::to_string).collect();

    // Equality, so that an exception which is no longer needed fails too.
    assert_eq!(breaks(&released(), &current), exceptions);
}

/// The breaks in the released spec once each place has a new value; `null` removes the place.
/// A place is a JSON pointer, which starts among the schemas unless it begins with a slash.
fn breaks_after(edits: &[(&str, Value)]) -> Vec<String> {
    let mut doctored = released();
    for (place, value) in edits {
        let root = if place.starts_with('/') { "" } else { "/components/schemas/" };
        let pointer = format!("{root}{place}");
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        let key = key.replace("~1", "/");

        match (doctored.pointer_mut(parent).unwrap(), value) {
            (Value::Object(fields), Value::Null) => _ = fields.remove(&key).unwrap(),
            (Value::Array(items), Value::Null) => _ = items.remove(key.parse().unwrap()),
            (Value::Array(items), _) => items.insert(key.parse().unwrap(), value.clone()),
            (object, _) => object[key] = value.clone(),
        }
    }
    breaks(&released(), &doctored).into_iter().collect()
}

#[track_caller]
fn assert_breaks(place: &str, value: Value, expected: &str) {
    assert_eq!(breaks_after(&[(place, value)]), [expected]);
}

fn reference(name: &str) -> Value {
    json!({ "$ref": format!("#/components/schemas/{name}") })
}

#[test]
fn a_break_in_a_route_is_found() {
    let parameter = json!({ "in": "query", "name": "key", "required": true, "schema": { "type": "string" } });
    let cases = [
        ("get", Value::Null, "GET /bot/{game}: is gone"),
        (
            "get/operationId",
            json!("move"),
            r#"GET /bot/{game}: operationId was "fragmentMove" and is "move""#,
        ),
        ("get/tags", json!(["engine"]), r#"GET /bot/{game}: tags was ["bot"] and is ["engine"]"#),
        ("get/security", json!([{ "bearer": [] }]), "GET /bot/{game}: needs credentials"),
        ("get/parameters/1", Value::Null, "GET /bot/{game} query board: is gone"),
        ("get/parameters/1", parameter, "GET /bot/{game} query key: is now required"),
        ("get/parameters/1/required", json!(true), "GET /bot/{game} query board: is now required"),
        ("get/parameters/3/schema/maximum", json!(9), "GET /bot/{game} query level: maximum is now 9"),
        ("get/requestBody", json!({ "required": true }), "GET /bot/{game} body: is now required"),
        ("get/responses/422", Value::Null, "GET /bot/{game} 422: is gone"),
        ("get/responses/200/content/text~1plain", Value::Null, "GET /bot/{game} 200 text/plain: is gone"),
        ("get/responses/200/headers", Value::Null, "GET /bot/{game} 200 Outflank-Error: is gone"),
        (
            "post/requestBody/content/application~1json",
            Value::Null,
            "POST /bot/{game} body application/json: is gone",
        ),
    ];
    for (place, value, expected) in cases {
        assert_breaks(&format!("/paths/~1bot~1{{game}}/{place}"), value, expected);
    }
}

#[test]
fn a_break_in_a_request_is_found() {
    let cases = [
        ("Bot/properties/url", Value::Null, "Bot.url: is gone"),
        ("Bot/required", json!(["url"]), "Bot.url: is now required"),
        ("Bot/properties/url/type", json!("string"), "Bot.url: no longer takes null"),
        ("Bot/properties/url/enum", json!(["a"]), "Bot.url: now takes only listed values"),
        ("Bot/properties/url/pattern", json!("^h"), r#"Bot.url: pattern is now "^h""#),
        ("Bot/properties/level/minimum", json!(1), "Bot.level: minimum is now 1"),
        (
            "Bot/properties/headers/additionalProperties/type",
            json!("number"),
            "Bot.headers[]: was string and is number",
        ),
        ("BotRequest/additionalProperties", json!(false), "BotRequest: now refuses unknown fields"),
        (
            "PlayRequest/properties/legal/type",
            json!(["array", "null"]),
            "PlayRequest.legal: was anything and is array",
        ),
        ("Format/enum/1", Value::Null, "Format: lost the value gauntlet"),
        ("GameName/enum/3", Value::Null, "GameName: lost the value go"),
    ];
    for (place, value, expected) in cases {
        assert_breaks(place, value, expected);
    }
}

#[test]
fn a_break_in_a_reply_is_found() {
    let cases = [
        ("State/properties/board", Value::Null, "State.board: is gone"),
        ("State/required/0", Value::Null, "State.game: may now be absent"),
        ("State/properties/board/type", json!(["string", "null"]), "State.board: may now be null"),
        ("State/properties/legal/items/type", json!("integer"), "State.legal[]: was string and is integer"),
        (
            "Counts/properties/black/format",
            json!("int64"),
            "Counts.black: was integer (int32) and is integer (int64)",
        ),
        ("FaultCode/enum/0", json!("crashed"), "FaultCode: a reply may now hold crashed"),
        ("Protocol/enum/0", json!("gtp"), "Protocol: a reply may now hold gtp"),
        ("Verdict/enum", Value::Null, "Verdict: no longer lists its values"),
        ("StreamLine/properties/index", Value::Null, "StreamLine.index: is gone"),
        ("StreamLine", Value::Null, "StreamLine: is gone"),
    ];
    for (place, value, expected) in cases {
        assert_breaks(place, value, expected);
    }
}

#[test]
fn a_renamed_schema_is_a_break() {
    let renamed = [
        ("Tally", released()["components"]["schemas"]["Counts"].take()),
        ("State/properties/counts", reference("Tally")),
    ];
    assert_eq!(breaks_after(&renamed), ["State.counts: is no longer a Counts"]);
}

#[test]
fn additions_and_looser_requests_are_not_breaks() {
    let edits = [
        ("/paths/~1v2", json!({ "get": {} })),
        ("/paths/~1bot~1{game}/get/parameters/1", json!({ "in": "query", "name": "depth" })),
        ("Bot/properties/depth", json!({ "type": ["integer", "null"] })),
        ("Bot/properties/level/maximum", json!(12)),
        ("PlayRequest/required", json!([])),
        ("Operation/enum/0", json!("solve")),
        ("State/properties/clock", json!({ "type": "number" })),
        ("State/required/0", json!("clock")),
        ("StreamLine/properties/standing", reference("Standing")),
    ];
    assert_eq!(breaks_after(&edits), [""; 0]);
}

#[test]
fn a_schema_is_followed_through_references_and_parts() {
    let split_score = |white: Value| {
        let black = json!({ "type": "object", "properties": { "black": reference("Points") }, "required": ["black"] });
        breaks_after(&[
            ("Points", json!({ "type": "number", "format": "double" })),
            ("BlackScore", black),
            ("Score", json!({ "allOf": [reference("BlackScore"), white] })),
        ])
    };

    let white = json!({ "properties": { "white": reference("Points") }, "required": ["white"] });
    assert_eq!(split_score(white), [""; 0]);
    assert_eq!(split_score(json!({})), ["Score.white: is gone"]);
}
