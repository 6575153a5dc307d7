//! Compares today's JSON with what was recorded from the release.

use serde_json::{Value, json};

/// Lists each place where `actual` lacks something that `recorded` has.
///
/// An object may gain fields, but a list must keep its length and order. A placeholder such as `<text>`
/// stands for any value of its type.
pub fn losses(place: &str, recorded: &Value, actual: &Value) -> Vec<String> {
    let is_kept = match (recorded, actual) {
        (Value::Object(old), Value::Object(new)) => {
            let losses_in = |(key, value): (&String, &Value)| match new.get(key) {
                Some(kept) => losses(&format!("{place}.{key}"), value, kept),
                None => vec![format!("{place}.{key} is gone")],
            };
            return old.iter().flat_map(losses_in).collect();
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            let losses_at = |index: usize| losses(&format!("{place}[{index}]"), &old[index], &new[index]);
            return (0..old.len()).flat_map(losses_at).collect();
        }
        (Value::Number(old), Value::Number(new)) => old.as_f64() == new.as_f64(),
        (_, Value::String(_)) if recorded == "<text>" => true,
        (_, Value::Number(_)) => recorded == "<number>",
        (_, Value::Bool(_)) if recorded == "<boolean>" => true,
        (_, Value::Array(items)) if recorded == "<list>" => !items.is_empty(),
        _ => recorded == actual,
    };
    if is_kept { Vec::new() } else { vec![format!("{place} was {recorded} and is {actual}")] }
}

#[track_caller]
pub fn assert_keeps(place: &str, recorded: &Value, actual: &Value) {
    let lost = losses(place, recorded, actual);
    assert!(lost.is_empty(), "{}", lost.join("\n"));
}

#[test]
fn a_new_field_or_a_new_wording_is_no_loss() {
    let recorded = json!({"games": [{"points": 1, "detail": "<text>", "pv": "<list>", "loss": "<number>"}]});
    let actual = json!({"games": [{"points": 1.0, "detail": "No.", "pv": ["f5"], "loss": 2, "new": true}]});
    assert_eq!(losses("reply", &recorded, &actual), [""; 0]);
}

#[test]
fn every_other_difference_is_a_loss() {
    for (recorded, actual, expected) in [
        (json!({"at": null}), json!({}), "reply.at is gone"),
        (json!({"at": null}), json!({"at": 0}), "reply.at was null and is 0"),
        (json!([{"at": 1}]), json!([{"at": 2}]), "reply[0].at was 1 and is 2"),
        (json!([1]), json!([1, 2]), "reply was [1] and is [1,2]"),
        (json!("f5"), json!("d3"), r#"reply was "f5" and is "d3""#),
        (json!("<text>"), json!(null), r#"reply was "<text>" and is null"#),
        (json!("<list>"), json!([]), r#"reply was "<list>" and is []"#),
    ] {
        assert_eq!(losses("reply", &recorded, &actual), [expected]);
    }
}
