//! A server on the internet: keys, budgets, and callers that cannot shut each other out.

use reqwest::{Method, RequestBuilder, Response};
use serde_json::{Value, json};
use tempfile::NamedTempFile;
use tokio::task::JoinSet;

use super::harness::{Server, assert_exits, column, command, file, long_think, problem};

const KEYS: &str = "name,key,think_ms_per_minute,referee\nann,s3cret-a,300,yes\nbo,s3cret-b,,no\n";
const MOVE: &str = "/v1/reversi/move";

/// Returns the server, and the file of its log.
fn with_keys(keys: &str, flags: &[&str]) -> (Server, NamedTempFile) {
    let [table, log] = [(); 2].map(|()| NamedTempFile::new().unwrap());
    std::fs::write(&table, keys).unwrap();
    let mut serve = command(&["serve", "--bind", "127.0.0.1:0", "--keys", table.path().to_str().unwrap()]);
    (Server::spawn(serve.args(flags).stderr(log.reopen().unwrap())), log)
}

async fn send(request: RequestBuilder) -> Response {
    request.send().await.unwrap()
}

async fn body(request: RequestBuilder) -> Value {
    serde_json::from_str(&send(request).await.text().await.unwrap()).unwrap()
}

async fn seconds_thought(server: &Server, name: &str) -> f64 {
    let start = format!("outflank_key_think_seconds_total{{key=\"{name}\"}} ");
    server.text("/metrics").await.lines().find_map(|line| line.strip_prefix(&start)).unwrap().parse().unwrap()
}

#[tokio::test]
async fn every_route_of_the_api_needs_a_key_and_only_its_name_is_shown() {
    let (server, log) = with_keys(KEYS, &["--token", "s3cret-t"]);
    let spec: Value = serde_json::from_str(&server.text("/openapi.json").await).unwrap();
    for (path, methods) in spec["paths"].as_object().unwrap() {
        for method in methods.as_object().unwrap().keys() {
            let request =
                || server.request(method.to_uppercase().parse().unwrap(), &path.replace("{game}", "reversi"));
            let expected = if ["/healthz", "/metrics"].contains(&path.as_str()) { 200 } else { 401 };
            assert_eq!(send(request()).await.status(), expected, "{method} {path}");
            assert_eq!(send(request().bearer_auth("s3cret")).await.status(), expected, "{method} {path}");
        }
    }

    let ask = |key| server.posting("/v1/reversi/ask", &json!({"bot": {"level": 0}})).bearer_auth(key);
    problem(ask("s3cret-b"), 403, "forbidden").await;
    assert_eq!([send(ask("s3cret-a")).await.status(), send(ask("s3cret-t")).await.status()], [200; 2]);
    let fixed = send(server.request(Method::GET, "/v1/reversi/move?level=1").bearer_auth("s3cret-b")).await;
    assert_eq!(fixed.headers()["cache-control"], "private, max-age=3600");

    let [metrics, log] = [server.text("/metrics").await, std::fs::read_to_string(log).unwrap()];
    assert!(metrics.contains(r#"outflank_key_requests_total{key="bo",status="403"} 1"#), "{metrics}");
    assert!(log.contains(r#""key":"ann""#) && !(log + &metrics).contains("s3cret"));
}

#[tokio::test]
async fn no_kind_of_work_goes_on_beyond_the_budget() {
    let endless = json!({"transcript": long_think()["transcript"], "nodes": 300_000_000, "book": false});
    let batch =
        json!({"positions": [{"transcript": endless["transcript"]}], "nodes": 300_000_000, "book": false});
    for (route, request, status) in [
        ("move", long_think(), 200),
        ("analyse", endless.clone(), 429),
        ("review", endless, 429),
        ("batch", batch, 200),
    ] {
        let (server, _log) = with_keys(KEYS, &[]);
        let by = |key, route: &str, request: &Value| {
            server.posting(&format!("/v1/reversi/{route}"), request).bearer_auth(key)
        };
        let reply = send(by("s3cret-a", route, &request)).await;
        assert_eq!(reply.status(), status, "{route}");
        assert_eq!(reply.text().await.unwrap().contains("over_budget"), route != "move");
        assert!((0.3..20.0).contains(&seconds_thought(&server, "ann").await), "{route}");

        let level = json!({"level": 5});
        let refused = send(by("s3cret-a", "move", &level)).await;
        assert!(
            refused.status() == 429
                && refused.headers()["retry-after"].to_str().unwrap().parse::<u32>().unwrap() > 30
        );
        problem(by("s3cret-a", "tournament", &json!({"bots": [level, {"level": 0}]})), 429, "over_budget")
            .await;
        assert_eq!(send(by("s3cret-a", "state", &json!({}))).await.status(), 200);
        assert_eq!(send(by("s3cret-b", "move", &level)).await.status(), 200);
    }
}

#[tokio::test]
async fn a_tournaments_built_in_players_are_charged_and_so_is_a_caller_who_leaves() {
    let (server, _log) = with_keys("name,key,think_ms_per_minute,referee\nann,a,,yes\nbo,b,,no\n", &[]);
    let report = body(
        server
            .posting("/v1/reversi/tournament", &json!({"bots": [{"level": 5}, {"level": 0}]}))
            .bearer_auth("a"),
    )
    .await;
    assert_eq!(column(&report["standings"], "faults"), json!([0, 0]));
    assert!(seconds_thought(&server, "ann").await > 0.0 && seconds_thought(&server, "bo").await == 0.0);

    let leaving = JoinSet::from_iter([server.posting(MOVE, &long_think()).bearer_auth("b").send()]);
    server.await_metric("outflank_searches 1").await;
    drop(leaving);
    server.await_metric("outflank_searches 0").await;
    assert!(seconds_thought(&server, "bo").await > 0.0);
}

#[tokio::test]
async fn each_anonymous_address_has_its_own_budget_and_cannot_forge_another() {
    for (flags, status_of_another) in [(&["--behind-proxy"][..], 200), (&[], 429)] {
        let (server, _log) = with_keys(&format!("{KEYS}anonymous,,100,no"), flags);
        let from =
            |addresses, request: &Value| server.posting(MOVE, request).header("x-forwarded-for", addresses);
        assert_eq!(send(from("192.0.2.1", &long_think())).await.status(), 200);
        problem(from("192.0.2.9, 192.0.2.1", &json!({"level": 5})), 429, "over_budget").await;
        assert_eq!(send(from("192.0.2.2", &json!({"level": 5}))).await.status(), status_of_another);
        server.refuse("/v1/reversi/ask", json!({"bot": {"level": 0}}), 401, "unauthorized").await;
    }
}

#[tokio::test]
async fn with_no_keys_one_callers_long_searches_shut_nobody_out() {
    // This memory has just one table to spare.
    let server =
        Server::with(&["--search-slots", "1", "--workers", "1", "--memory-mb", "350", "--behind-proxy"]);
    let _queue = server.fill_search_queue().await;
    server.refuse(MOVE, json!({"level": 8}), 503, "overloaded").await;
    let endless = json!({"positions": [{"transcript": long_think()["transcript"]}], "nodes": 300_000_000, "book": false});
    let _batch = server.in_background("/v1/reversi/batch", endless);
    server.await_metric("outflank_searches 34").await;

    for (route, request) in [
        (MOVE, json!({"level": 8, "book": false})),
        (MOVE, json!({"time_ms": 3000, "transcript": "e6f4e3f6g5d6e7f5"})),
        ("/v1/reversi/batch", json!({"positions": [{}], "level": 8})),
    ] {
        let reply = send(server.posting(route, &request).header("x-forwarded-for", "192.0.2.2")).await;
        assert_eq!(reply.status(), 200, "{request}");
    }
}

#[test]
fn a_bad_file_of_keys_stops_the_server_from_starting() {
    let keys = file("bad-keys.csv", format!("{KEYS}cy,s3cret-c,lots,no\n"));
    assert_exits(&["serve", "--bind", "127.0.0.1:0", "--keys", &keys], 2, "Line 4: `think_ms_per_minute`");
}

#[tokio::test]
async fn the_port_comes_from_the_environment_unless_the_address_has_one() {
    for (address, port) in [("127.0.0.1", "0"), ("127.0.0.1:0", "tcp://meant-for-another")] {
        let server = Server::spawn(command(&["serve", "--bind", address, "--log", "off"]).env("PORT", port));
        assert!(!server.url.ends_with(":8080") && server.text("/healthz").await == "ok");
    }
}

#[tokio::test]
async fn a_compressed_body_is_refused_as_such() {
    let server = Server::start();
    problem(
        server.uploading(MOVE, *b"\x1f\x8b\x08").header("content-encoding", "gzip"),
        415,
        "unsupported_media_type",
    )
    .await;
}
