//! Keeping to HTTP's rules, and to those of the formats that the service names.

use std::io::{Read, Write};

use reqwest::Method;
use serde_json::{Value, json};

use super::harness::{Server, json_lines, list};

#[tokio::test]
async fn a_page_of_another_origin_can_read_the_error_header() {
    let server = Server::start();
    let request = server.request(Method::GET, "/bot/reversi?board=x").header("origin", "http://a.example");
    let headers = request.send().await.unwrap().headers().clone();
    assert!(headers.contains_key("outflank-error"));
    assert!(headers["access-control-expose-headers"].to_str().unwrap().contains("Outflank-Error"));
}

#[tokio::test]
async fn the_metrics_are_in_the_format_that_their_label_names() {
    let server = Server::start();
    server.text("/healthz").await;
    let response = server.request(Method::GET, "/metrics").send().await.unwrap();
    assert!(response.headers()["content-type"].to_str().unwrap().starts_with("text/plain; version=0.0.4"));

    // OpenMetrics has an end mark, and declares a counter without its `_total`.
    let text = response.text().await.unwrap();
    assert!(text.contains("# TYPE outflank_requests_total counter") && !text.contains("# EOF"), "{text}");
}

#[tokio::test]
async fn a_method_that_a_game_lacks_is_refused_with_those_that_it_has() {
    let server = Server::start();
    let response = server.request(Method::GET, "/bot/go").send().await.unwrap();
    assert_eq!((response.status().as_u16(), response.headers()["allow"].to_str().unwrap()), (405, "POST"));
}

#[test]
fn a_stream_to_an_http_1_0_client_has_no_chunks() {
    let server = Server::start();
    let body = json!({"black": {"level": 0}, "white": {"level": 0}}).to_string();
    let mut connection = server.connect();
    let headers = "Content-Type: application/json\r\nAccept: application/x-ndjson\r\nConnection: keep-alive";
    write!(
        connection,
        "POST /v1/reversi/referee HTTP/1.0\r\n{headers}\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    )
    .unwrap();

    let mut reply = String::new();
    connection.read_to_string(&mut reply).unwrap();
    let (head, lines) = reply.split_once("\r\n\r\n").unwrap();
    assert!(!head.contains("chunked") && json_lines(lines).len() == 62, "{head}");
}

#[tokio::test]
async fn the_spec_has_the_type_of_every_key_in_a_payload() {
    let server = Server::start();
    let spec: Value = serde_json::from_str(&server.text("/openapi.json").await).unwrap();
    let keys = &spec["components"]["schemas"]["Event"]["properties"]["payload"]["properties"];

    let mut checked = 0;
    for state in json_lines(include_str!("../../stored/states-1.ndjson")) {
        for (key, value) in
            list(&state["events"]).iter().flat_map(|event| event["payload"].as_object().unwrap())
        {
            let fits = match keys[key]["type"][0].as_str() {
                Some("string") => value.is_string(),
                Some("integer") => value.is_u64(),
                Some("number") => value.is_number(),
                Some("array") => list(value).iter().all(Value::is_u64),
                _ => false,
            };
            assert!(fits || value.is_null(), "{key}: {value}");
            checked += 1;
        }
    }
    assert!(checked > 200);
}

#[tokio::test]
async fn backgammon_counts_the_bar_and_the_tray() {
    let server = Server::start();
    let state = server
        .post("/v1/backgammon/state", json!({"board": "XGID=aBBBBBB------------bbbb--B:0:0:1:00"}))
        .await;
    assert_eq!(
        json!([state["bar"], state["off"]]),
        json!([{"black": 1, "white": 2}, {"black": 6, "white": 1}])
    );
    assert_eq!(server.post("/v1/backgammon/state", state.clone()).await, state);
}

#[tokio::test]
async fn go_reads_either_key_of_a_timeout() {
    let server = Server::start();
    let state = server.post("/v1/go/play", json!({"size": 9, "move": "timeout"})).await;
    let mut events = state["events"].clone();
    events[1]["payload"] = json!({"colour": "b"});
    assert_eq!(server.post("/v1/go/state", json!({"events": events})).await, state);
}

/// A state that is shown to a player must not give away how the engine will choose.
#[tokio::test]
async fn a_seed_that_is_sent_with_each_state_varies_the_game_and_is_shown_at_its_end() {
    let server = Server::start();
    let mut transcripts = Vec::new();
    for seed in ["01", "02"] {
        let mut state = server.post("/v1/reversi/state", json!({"seed": seed})).await;
        while state["status"] == "active" {
            assert_eq!(state["seed"], Value::Null);
            (state["seed"], state["level"]) = (json!(seed), json!(1));
            state = server.post("/v1/reversi/move", state).await["state"].take();
        }
        assert_eq!(state["seed"], seed);
        transcripts.push(state["transcript"].take());
    }
    assert_ne!(transcripts[0], transcripts[1]);
}
