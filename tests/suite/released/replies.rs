//! Sends the recorded requests again, and looks for all that the release replied.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use super::recorded::losses;
use crate::service::harness::{Server, json_lines, list};

/// These are the flags in `scripts/release/record_replies.py`.
const GUARDED_FLAGS: &[&str] = &["--token", "open-sesame", "--max-body-bytes", "2000", "--max-events", "5"];

fn exchanges() -> Vec<Value> {
    json_lines(include_str!("../../released/replies.ndjson"))
}

fn method_and_path(exchange: &Value) -> (&str, &str) {
    exchange["request"].as_str().unwrap().split_once(' ').unwrap()
}

/// Sends an exchange's request, and returns the reply in the form in which replies are recorded.
async fn send(server: &Server, exchange: &Value) -> Value {
    let (method, path) = method_and_path(exchange);
    let body = match &exchange["body"] {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        object => object.to_string(),
    };
    let mut headers = exchange["headers"].as_object().cloned().unwrap_or_default();
    headers.entry("content-type").or_insert("application/json".into());

    let mut request = server.request(method.parse().unwrap(), path);
    for (name, value) in &headers {
        request = request.header(name, value.as_str().unwrap());
    }
    let response = request.body(body.replace("{server}", &server.url)).send().await.unwrap();

    let status = response.status().as_u16();
    let headers = response.headers().iter();
    let headers: Value = headers.map(|(name, value)| (name.as_str(), value.to_str().unwrap())).collect();
    // `Response::text` would drop the byte order mark of a CSV file.
    let text = String::from_utf8(response.bytes().await.unwrap().to_vec()).unwrap();
    let content_type = headers["content-type"].as_str().unwrap_or_default();
    let body = read_body(path, content_type, &text.replace(&server.url, "{server}"));
    json!({"status": status, "headers": headers, "body": body})
}

fn read_body(path: &str, content_type: &str, text: &str) -> Value {
    if path == "/metrics" {
        text.lines().filter_map(|line| line.strip_prefix("# TYPE ")?.split_once(' ')).collect()
    } else if content_type.contains("ndjson") {
        json_lines(text).into_iter().filter(|line| line["type"] != "ping").collect()
    } else if content_type.contains("json") {
        serde_json::from_str(text).unwrap()
    } else if content_type.contains("svg") {
        read_picture(text)
    } else {
        // An SGF file names the release that wrote it.
        text.replace(concat!("AP[Outflank:", env!("CARGO_PKG_VERSION")), "AP[Outflank:0.1.0").into()
    }
}

/// Takes from a picture what the docs promise of it. How it looks may change.
fn read_picture(svg: &str) -> Value {
    let values_of = |attribute: &str| {
        let mut values: Vec<_> =
            svg.split(attribute).skip(1).filter_map(|rest| rest.split('"').nth(1)).collect();
        values.sort_unstable();
        values.join(" ")
    };
    let metadata = svg.split_once("<metadata>").unwrap().1.split_once("</metadata>").unwrap().0;
    let metadata: Map<String, Value> = serde_json::from_str(metadata).unwrap();
    json!({"metadata": metadata, "pieces": values_of("data-piece="), "spots": values_of("data-spot=")})
}

/// Amends an exchange whose refusal has since been lifted, or whose reply was wrong.
fn corrected(mut exchange: Value) -> Value {
    if exchange["body"] == json!({"size": 10}) {
        // Go has gained this size, so the refusal is asked of one that it still lacks.
        exchange["body"]["size"] = 20.into();
    }
    if exchange["request"] == "GET /v1/reversi/move" {
        // That route has gained a GET form, so the refusal is asked of one that still lacks it.
        exchange["request"] = "GET /v1/reversi/play".into();
    }
    if exchange["request"] == "POST /v1/checkers/report" && exchange["body"]["output"] == "export" {
        // PDN 3.0 has a writer give only a jump's ends, and close each game with `*`.
        let released = exchange["reply"]["body"].as_str().unwrap();
        exchange["reply"]["body"] = released.replace("14x23x32 1-0", "14x32 *").into();
    }
    if exchange["body"].as_str().is_some_and(|file| file.starts_with("id,winner,moves")) {
        // The release wrongly took a winner of `1` for a lead of one disc, which the moves contradicted.
        for game in exchange["reply"]["body"]["games"].as_array_mut().unwrap() {
            game.as_object_mut().unwrap().remove("result_mismatch");
        }
    }
    exchange
}

#[tokio::test]
async fn every_reply_still_holds_what_was_recorded() {
    let (usual, guarded) = (Server::start(), Server::with(GUARDED_FLAGS));

    let mut lost = Vec::new();
    for (index, exchange) in exchanges().into_iter().map(corrected).enumerate() {
        let exchange = &exchange;
        let mut reply = send(if exchange["guarded"] == true { &guarded } else { &usual }, exchange).await;
        if exchange["request"] == "GET /v1/games" {
            // The catalog may gain games.
            let released = list(&exchange["reply"]["body"]["games"]).len();
            reply["body"]["games"].as_array_mut().unwrap().truncate(released);
            // Go's menu of sizes has gained entries at its end.
            let sizes = "/body/games/3/controls/0/choices";
            let released = list(exchange["reply"].pointer(sizes).unwrap()).len();
            reply.pointer_mut(sizes).unwrap().as_array_mut().unwrap().truncate(released);
        }
        if exchange["body"]["output"] == "csv" && reply["status"] == 200 {
            // The standings may gain columns at the end.
            let released =
                exchange["reply"]["body"].as_str().unwrap().lines().next().unwrap().split(',').count();
            let cut = |row: &str| row.split(',').take(released).collect::<Vec<_>>().join(",") + "\n";
            reply["body"] = reply["body"].as_str().unwrap().lines().map(cut).collect::<String>().into();
        }
        let place = format!("line {}, {}: reply", index + 1, exchange["request"]);
        lost.extend(losses(&place, &exchange["reply"], &reply));
    }
    assert!(lost.is_empty(), "tests/released/replies.ndjson:\n{}", lost.join("\n"));
}

#[test]
fn every_released_route_has_a_recorded_success_in_every_game() {
    let exchanges = exchanges();
    let successes = exchanges.iter().filter(|exchange| exchange["reply"]["status"] == 200);
    let recorded: BTreeSet<_> =
        successes.map(|exchange| method_and_path(exchange).1.split('?').next().unwrap()).collect();

    let spec: Value = serde_json::from_str(include_str!("../../released/openapi.json")).unwrap();
    for route in spec["paths"].as_object().unwrap().keys() {
        for game in list(&spec["components"]["schemas"]["GameName"]["enum"]) {
            let path = route.replace("{game}", game.as_str().unwrap());
            assert!(recorded.contains(path.as_str()), "{path} has no recorded success");
        }
    }
}
