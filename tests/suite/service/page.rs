//! What the service gives a page, so that it needs no rules and no readers of its own.

use reqwest::Method;
use serde_json::{Value, json};

use super::harness::{Server, assert_mentions, column, list, problem};

async fn picture(server: &Server, path: &str, body: Value) -> String {
    server.posting(path, &body).send().await.unwrap().error_for_status().unwrap().text().await.unwrap()
}

fn moves(events: &Value) -> usize {
    list(events).iter().filter(|event| event["actor"] != "sys").count()
}

#[tokio::test]
async fn a_record_with_a_bad_move_is_read_up_to_it() {
    let server = Server::start();
    let records = [
        ("reversi", "f5 d6 a1 c3"),
        ("reversi", "f5 d6 z9 c3"),
        ("checkers", "1. 11-15 23-19 2. 15-11"),
        ("backgammon", "1. white 31: 8/5 6/5\n2. black 42: 8/4 6/4\n3. white 21: 24/10\n"),
        ("go", "(;SZ[9];B[aa];W[bb];B[bb])"),
        ("go", "Q16 D4 D4"),
    ];
    for (game, record) in records {
        let read = &server.upload(&format!("/v1/games/read?game={game}"), record).await["games"][0];
        assert!(read["problem"].is_object() && read.get("events").is_none(), "{read}");
        let state = json!({"events": read["events_before_problem"]});
        assert_eq!(moves(&server.post(&format!("/v1/{game}/state"), state).await["events"]), 2, "{record}");
    }
}

#[tokio::test]
async fn a_file_is_listed_and_one_game_taken_from_it() {
    let server = Server::start();
    let file = "[Black \"Ann\"]\n1. f5 d6\n\n[Black \"Bo\"]\n1. f5 f6 2. e6\n";

    let listed = server.upload("/v1/games/read?moves=false", file).await;
    assert_eq!(column(&listed["games"], "events"), json!([null, null]));
    let second = server.upload("/v1/games/read?number=2", file).await;
    assert_eq!(column(&second["games"], "transcript"), json!(["f5f6e6"]));
    assert_eq!(server.upload("/v1/games/read?number=3", file).await["games"], json!([]));
    let refused = problem(server.uploading("/v1/games/read?number=0", file), 400, "bad_request").await;
    assert_mentions(&refused["detail"], "must be from 1");

    let small = server.upload("/v1/games/read?game=go&size=9", "E5 C3 G4").await;
    assert_mentions(&small["games"][0]["transcript"], "SZ[9]");
}

#[tokio::test]
async fn a_forfeit_keeps_its_fault_and_its_dice() {
    let server = Server::with(&["--allow-bots", "loopback"]);
    let broken = json!({"name": "broken", "url": format!("{}/healthz", server.url)});
    let request = json!({"bots": [broken, {"level": 0}], "warmup_ms": 0});
    let mut report = server.post("/v1/backgammon/tournament", request).await;

    let read = server.upload("/v1/games/read", report.to_string()).await;
    assert_eq!(column(&read["games"], "fault"), column(&report["games"], "fault"));
    assert_eq!(list(&read["games"][0]["fault"]["dice"]).len(), 2);

    report["output"] = json!("standings");
    let standings = server.post("/v1/backgammon/report", report.clone()).await;
    assert_eq!((&standings["games"], &standings["standings"]), (&json!([]), &report["standings"]));
}

#[tokio::test]
async fn a_roster_gives_each_bots_line_and_takes_a_protocol_after_a_url() {
    let server = Server::start();
    let roster = server.upload("/v1/rosters/read", "level:1\n\nAnn=https://a.example/bot?x=1 JSON\n").await;
    assert_eq!(roster["lines"], json!([1, 3]));
    assert_eq!(
        roster["bots"][1],
        json!({"name": "Ann", "url": "https://a.example/bot?x=1", "protocol": "json"})
    );
}

#[tokio::test]
async fn a_state_has_the_count_only_while_it_is_being_agreed() {
    let server = Server::start();
    let score = async |moves: &str| {
        let state = server.post("/v1/go/state", json!({"size": 9, "transcript": moves})).await;
        server.post("/v1/go/state", state).await["proposed_score"].clone()
    };
    assert_eq!(score("E5 A1 pass").await, Value::Null);
    assert_eq!(score("E5 A1 pass pass").await, json!({"black": 0, "white": 6.5}));
    assert_eq!(score("E5 A1 pass pass mark A1").await, json!({"black": 80, "white": 5.5}));
    assert_eq!(score("E5 A1 pass pass mark A1 done accept").await, Value::Null);
}

#[tokio::test]
async fn backgammon_is_drawn_in_the_middle_of_a_turn_and_after_it() {
    let server = Server::start();
    let start = json!({"seed": "00".repeat(32)});
    let halfway = picture(&server, "/v1/backgammon/board.svg?clicked=24,18", start.clone()).await;
    for part in [r#"data-die="6" opacity="0.25""#, r#"data-die="3" opacity="1""#, "161 pips"] {
        assert!(halfway.contains(part), "{part}");
    }
    assert_eq!(halfway.matches("data-piece").count(), 30);
    problem(server.posting("/v1/backgammon/board.svg?clicked=24,19", &start), 422, "not_legal").await;

    let state = server.post("/v1/backgammon/play", json!({"seed": start["seed"], "move": "24/15"})).await;
    let played = picture(&server, "/v1/backgammon/board.svg?last_move=true", state.clone()).await;
    assert!(played.contains(r#"data-die="3""#) && played.contains(r#"["24","18","18","15"]"#));
    assert!(!picture(&server, "/v1/backgammon/board.svg", state).await.contains(r#"data-die="3""#));
}

#[tokio::test]
async fn errors_are_in_plain_words() {
    let server = Server::with(&["--allow-bots", "loopback"]);
    let refused = server.refuse("/v1/go/state", json!({"size": 300}), 400, "bad_request").await;
    let expected =
        "`size` cannot be read: invalid value: integer `300`, expected a whole number from 0 to 255";
    assert_mentions(&refused["detail"], expected);

    let url = server.url.replace("http:", "https:");
    let asked = server.post("/v1/reversi/ask", json!({"bot": {"url": url}})).await;
    assert_mentions(&asked["fault"]["detail"], "does not speak HTTPS");
}

#[tokio::test]
async fn the_api_browser_has_outflanks_title() {
    let server = Server::start();
    assert!(server.text("/docs/").await.contains("<title>API · Outflank</title>"));
    let script = server.request(Method::GET, "/docs/swagger-initializer.js").send().await.unwrap();
    assert_eq!(script.status(), 200);
}
