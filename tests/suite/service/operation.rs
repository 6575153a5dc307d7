//! Limits, load, callers who go away, and shutting down.

use std::io::{Read, Write};
use std::time::Duration;

use reqwest::Method;
use serde_json::{Value, json};

use super::harness::{Server, json_lines, list, long_think, problem};

#[tokio::test]
async fn a_search_stops_when_its_caller_goes_away() {
    // With this little memory, no other search can share the one slot's core.
    let server = Server::with(&["--memory-mb", "256"]);
    let thinking = server.in_background("/v1/reversi/move", long_think());
    server.await_metric("outflank_searches 1").await;
    drop(thinking);

    // The long search would hold the slot for 40 s or more.
    let next = server.posting("/v1/reversi/move", &json!({"level": 8})).timeout(Duration::from_secs(30));
    assert_eq!(next.send().await.unwrap().status(), 200);
}

#[tokio::test]
async fn a_full_server_refuses_with_retry_after_and_stays_alive() {
    let server = Server::with(&["--search-slots", "1", "--max-refereed", "0"]);
    let thinking = server.fill_search_queue().await;

    let refused = server.posting("/v1/reversi/move", &json!({})).send().await.unwrap();
    assert_eq!((refused.status().as_u16(), refused.headers().contains_key("retry-after")), (503, true));
    server.refuse("/v1/reversi/check", json!({"bot": {"level": 0}}), 503, "overloaded").await;
    server.post("/v1/reversi/review", json!({"transcript": "f5", "level": 1})).await;

    drop(thinking);
    server.await_metric("outflank_searches 0").await;
    server.post("/v1/reversi/move", json!({"level": 1})).await;
}

#[tokio::test]
async fn limits_are_shown_and_kept() {
    let server = Server::with(&[
        "--max-body-bytes",
        "1000",
        "--max-events",
        "3",
        "--max-send-ms",
        "200",
        "--max-games",
        "4",
    ]);
    let catalog: Value = serde_json::from_str(&server.text("/v1/games").await).unwrap();
    assert_eq!(
        json!([catalog["limits"]["body_bytes"], catalog["games"][0]["name"]]),
        json!([1000, "reversi"])
    );
    server.refuse("/v1/reversi/state", json!({"transcript": " ".repeat(1000)}), 413, "too_large").await;
    server.refuse("/v1/reversi/state", json!({"transcript": "f5d6c3"}), 413, "too_large").await;
    server
        .refuse(
            "/v1/reversi/tournament",
            json!({"bots": [{"level": 0}, {"level": 0}, {"level": 0}]}),
            400,
            "bad_request",
        )
        .await;
    let nested =
        format!(r#"{{"events": [{{"actor": "sys", "kind": "start", "payload": {{"a": {}"#, "[".repeat(900));
    problem(server.request(Method::POST, "/v1/reversi/state").body(nested), 400, "bad_request").await;

    let mut stalled = server.connect();
    stalled
        .write_all(b"POST /v1/reversi/state HTTP/1.1\r\nHost: test\r\nContent-Length: 10\r\n\r\n{")
        .unwrap();
    let mut reply = [0; 12];
    stalled.read_exact(&mut reply).unwrap();
    assert_eq!(&reply, b"HTTP/1.1 408");
}

#[tokio::test]
async fn a_body_that_would_swell_in_memory_is_refused() {
    let server = Server::with(&["--max-body-bytes", "100000", "--max-tournament-bytes", "200000"]);
    let empty = json!({});
    let bots = json!([{"level": 0}, {"level": 1}]);
    for (route, body) in [
        ("/v1/reversi/state", json!({"events": vec![&empty; 25_000]})),
        ("/bot/reversi", json!({"legal": vec![""; 25_000]})),
        ("/v1/reversi/tournament", json!({"bots": bots, "finished": vec![&empty; 25_000]})),
        ("/v1/reversi/tournament", json!({"bots": bots, "openings": [" ".repeat(150_000)]})),
        ("/v1/reversi/tournament", json!({"bots": bots, "finished": [" ".repeat(150_000)]})),
    ] {
        server.refuse(route, body, 413, "too_large").await;
    }
    // Marks inside a text are not values, and real games fit.
    let comment = "\",[".repeat(20_000);
    server.post("/v1/go/state", json!({"transcript": format!("(;C[{comment}];B[dd])")})).await;
    let mut request = json!({"bots": bots, "seed": "01", "games_per_pair": 40});
    request["finished"] = server.post("/v1/reversi/tournament", request.clone()).await["games"].take();
    assert!(request.to_string().len() > 100_000);
    server.post("/v1/reversi/tournament", request).await;
}

#[cfg(unix)]
#[tokio::test]
async fn on_sigterm_a_tournament_stream_ends_in_a_form_that_resumes() {
    let server = Server::start();
    let bots = json!([{"level": 0}, {"level": 1}, {"name": "late", "url": super::bots::silent_url()}]);
    let mut response =
        server.stream("/v1/reversi/tournament", json!({"bots": bots, "warmup_ms": 600_000})).await;
    let mut text = String::new();
    let mut is_signalled = false;
    while let Some(chunk) = response.chunk().await.unwrap() {
        text += std::str::from_utf8(&chunk).unwrap();
        if text.matches(r#"{"type":"game""#).count() == 2 && !std::mem::replace(&mut is_signalled, true) {
            super::harness::signal(server.process.child.id(), "TERM");
        }
    }
    let report = json_lines(&text).pop().unwrap()["report"].take();
    assert_eq!((&report["interrupted"], list(&report["games"]).len()), (&json!(true), 2));
    drop(server);

    let bots = json!([{"level": 0}, {"level": 1}, {"name": "late", "level": 0}]);
    let resumed = Server::start()
        .post(
            "/v1/reversi/tournament",
            json!({"bots": bots, "seed": report["seed"], "finished": report["games"]}),
        )
        .await;
    assert_eq!((&resumed["interrupted"], list(&resumed["games"]).len()), (&json!(false), 6));
}
