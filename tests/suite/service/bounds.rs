//! Every game ends, and all that a request holds is counted.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use super::harness::{Server, assert_mentions, list};

const TOURNAMENT: &str = "/v1/reversi/tournament";
const PAST_A_DRAW: &str = r#"[FEN "B:WK32:BK1"] 1-5 32-28 5-1 28-32 1-5 32-28 5-1 28-32 1-5"#;

fn level_0_match(games: u32) -> Value {
    json!({"bots": [{"level": 0}, {"level": 0}], "games_per_pair": games, "seed": "01"})
}

/// Sends a tournament's head, and as much of its body as `sent` is.
fn begin_upload(server: &Server, length: usize, sent: &str) -> TcpStream {
    let mut connection = server.connect();
    let head = format!("POST {TOURNAMENT} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json");
    write!(connection, "{head}\r\nContent-Length: {length}\r\n\r\n{sent}").unwrap();
    connection
}

fn reserved_megabytes(line: &str) -> Option<u64> {
    Some(line.strip_prefix("outflank_reserved_bytes ")?.parse::<u64>().ok()? >> 20)
}

#[tokio::test]
async fn checkers_with_no_automatic_draws_is_ruled_drawn() {
    let server = Server::start();
    let no_draws =
        json!([{"actor": "sys", "kind": "start", "payload": {"board": "B:WK32:BK1", "auto_draws": false}}]);
    for mut request in [json!({"transcript": PAST_A_DRAW}), json!({"events": no_draws})] {
        (request["black"], request["white"]) = (json!({"level": 0}), json!({"level": 0}));
        let report = server.post("/v1/checkers/referee", request).await;
        assert!(list(&report["moves"]).len() <= 81);
        assert_eq!(server.post("/v1/checkers/state", report["state"].clone()).await, report["state"]);
    }

    let mut request = level_0_match(2);
    request["openings"] = json!([PAST_A_DRAW]);
    request["finished"] = server.post("/v1/checkers/tournament", request.clone()).await["games"].take();
    assert_eq!(request["finished"][0]["moves"][0]["move"], "draw");
    assert_eq!(server.post("/v1/checkers/tournament", request.clone()).await["games"], request["finished"]);
}

#[tokio::test]
async fn padding_is_not_multiplied_by_the_games() {
    let server = Server::with(&["--memory-mb", "256"]);
    let mut request = level_0_match(2000);
    request["openings"] = json!([format!("f5{}", " ".repeat(60_000))]);
    let report = server.post(TOURNAMENT, request.clone()).await;
    assert_eq!(report["games"][1999]["opening"], "f5");

    // The first release stored an opening as it was given.
    request["finished"] = json!([report["games"][0]]);
    request["finished"][0]["opening"] = request["openings"][0].clone();
    server.post(TOURNAMENT, request).await;

    let long_path =
        json!({"bots": [{"url": format!("http://a.example/{}", "a".repeat(1 << 20))}, {"level": 0}]});
    assert_mentions(&server.refuse(TOURNAMENT, long_path, 400, "bad_request").await["detail"], "16384 bytes");
}

#[tokio::test]
async fn a_long_opening_is_refused_where_it_passes_the_limit() {
    let mut request = level_0_match(2);
    request["openings"] =
        json!([format!(r#"[FEN "B:WK32:BK1"] {}"#, "1-5 32-28 5-1 28-32 ".repeat(100_000))]);
    let problem = Server::start().refuse("/v1/checkers/tournament", request, 413, "too_large").await;
    assert_eq!(problem["at"], 9999);
}

#[tokio::test]
async fn a_tournament_is_admitted_by_its_memory_before_any_game() {
    let server = Server::with(&["--memory-mb", "256", "--search-slots", "12"]);
    let catalog: Value = serde_json::from_str(&server.text("/v1/games").await).unwrap();
    assert_eq!(catalog["search_slots"], 1);
    assert_mentions(
        &server.refuse(TOURNAMENT, level_0_match(50_000), 413, "too_large").await["detail"],
        "MB of memory",
    );

    let slow = json!({"bots": [{"level": 0}, {"time_ms": 60_000, "book": false}], "games_per_pair": 12_000});
    let first = server.stream(TOURNAMENT, slow.clone()).await;
    server.refuse(TOURNAMENT, slow, 503, "overloaded").await;
    server.post(TOURNAMENT, level_0_match(2)).await;

    drop(first);
    server.await_metric("outflank_reserved_bytes 0").await;
}

#[tokio::test]
async fn a_reply_that_is_not_read_is_counted_and_then_dropped() {
    let server = Server::with(&["--max-read-ms", "1000"]);
    let body = level_0_match(6000).to_string();
    let mut unread = begin_upload(&server, body.len(), &body);

    unread.read_exact(&mut [0; 1]).unwrap();
    server.await_metric_that(|line| reserved_megabytes(line) > Some(5)).await;
    server.await_metric("outflank_reserved_bytes 0").await;
    assert!(unread.read_to_end(&mut Vec::new()).is_err());
}

#[tokio::test]
async fn stalled_uploads_hold_nothing_that_others_need() {
    let server = Server::with(&["--memory-mb", "256", "--max-refereed", "2"]);
    let _heads: Vec<_> = (0..20).map(|_| begin_upload(&server, 100, "")).collect();
    let _bodies = [(); 2].map(|()| begin_upload(&server, 16 << 20, &" ".repeat(15 << 20)));
    server.await_metric_that(|line| reserved_megabytes(line) >= Some(30)).await;

    tokio::time::sleep(std::time::Duration::from_secs(1)).await;
    let slow = json!({"bots": [{"level": 0}, {"time_ms": 60_000}], "games_per_pair": 12_000});
    assert_eq!(server.stream(TOURNAMENT, slow).await.status(), 200);
}

#[tokio::test]
async fn thousands_of_legal_moves_are_matched_in_any_spelling() {
    let server = Server::start();
    let board = "0,-15,0,0,1,0,1,1,0,1,1,0,1,1,0,1,1,0,1,1,0,1,1,1,1,0";
    let mut request = json!({"board": board, "turn": "white", "dice": [1, 1]});
    let legal = server.post("/v1/backgammon/state", request.clone()).await["legal"].take();
    let best = server.post("/bot/backgammon?level=7", request.clone()).await["move"].take();
    assert_eq!(list(&legal).len(), 2139);

    let backwards = |turn: &Value| turn.as_str().unwrap().rsplit(' ').collect::<Vec<_>>().join("  ");
    request["legal"] = list(&legal).iter().rev().map(backwards).collect();
    assert_eq!(server.post("/bot/backgammon?level=7", request).await["move"], backwards(&best));
}
