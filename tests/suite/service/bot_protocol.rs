//! What a bot is told beyond its position, what it may say beside its move, and finding its protocol.

use std::collections::BTreeSet;
use std::time::Duration;

use serde_json::{Value, json};
use wiremock::{MockServer, Request, ResponseTemplate};

use super::bots::{calls, first_move, fragment_bot, json_bot, mock, says};
use super::harness::{START, Server, assert_mentions, column, json_of, list, scratch, words};

async fn bodies(bot: &MockServer) -> Vec<Value> {
    calls(bot).await.iter().map(|call| call.body_json().unwrap()).collect()
}

fn post_only(request: &Request) -> ResponseTemplate {
    if request.method == "POST" { json_bot(request) } else { ResponseTemplate::new(501) }
}

#[tokio::test]
async fn a_game_has_one_id_and_only_a_bot_that_asks_is_told_the_result() {
    let [told, untold] = [mock(json_bot).await, mock(json_bot).await];
    let bots = json!([{"url": told.uri(), "notify_end": true}, {"url": untold.uri()}]);
    let request = json!({"bots": bots, "seed": "01", "time_ms": 60_000, "warmup_ms": 0});
    let report = Server::start().post("/v1/checkers/tournament", request).await;

    let [told, untold] = [bodies(&told).await, bodies(&untold).await];
    let ids = |calls: &[Value]| calls.iter().map(|call| call["game_id"].to_string()).collect::<BTreeSet<_>>();
    assert_eq!((ids(&told).len(), ids(&told)), (2, ids(&untold)));
    assert!(untold.iter().all(|call| call.get("result").is_none()));

    let endings: Value = told.into_iter().filter(|call| call.get("legal").is_none()).collect();
    assert_eq!(column(&endings, "result"), column(&report["games"], "result"));
    assert_eq!(column(&endings, "turn"), json!(["black", "white"]));
}

#[tokio::test(flavor = "multi_thread")]
async fn what_a_bot_says_is_kept_with_its_move_and_can_never_lose_it_a_game() {
    let bot = mock(|request: &Request| {
        let call: Value = request.body_json().unwrap();
        let reply = match call["turn"].as_str() {
            Some("black") => json!({"move": call["legal"][0], "score": -1.5, "depth": 3, "comment": format!("hunter2hunter2 {}", "é".repeat(300))}),
            _ => json!({"move": call["legal"][0], "score": "good", "depth": -1, "comment": [1]}),
        };
        says(reply.to_string())
    })
    .await;
    let out = scratch("said.ndjson");
    let line = format!(
        "match {}/?key=hunter2hunter2 level:0 --protocol json --time-ms 60000 --out {out}",
        bot.uri()
    );
    let report = json_of(&words(&line, &[]));
    assert_eq!(column(&report["standings"], "faults"), json!([0, 0]));

    let said = &report["games"][0]["moves"][0];
    let comment = said["comment"].as_str().unwrap();
    assert_eq!(json!([said["score"], said["depth"], comment.chars().count()]), json!([-1.5, 3, 200]));
    assert!(!comment.contains("hunter2"));
    assert!(list(&report["games"][1]["moves"]).iter().all(|made| made.as_object().unwrap().len() == 3));
    assert_eq!(json_of(&["report", &out])["games"], report["games"]);
}

#[tokio::test]
async fn a_margin_is_grace_that_the_bot_is_not_told_of() {
    let bot = mock(|request: &Request| json_bot(request).set_delay(Duration::from_millis(200))).await;
    let server = Server::start();
    let ask = async |margin_ms: u32| {
        let request =
            json!({"bot": {"url": bot.uri()}, "time_ms": 20, "margin_ms": margin_ms, "game_id": "ours"});
        server.post("/v1/checkers/ask", request).await["fault"]["code"].take()
    };
    assert_eq!([ask(60_000).await, ask(0).await], [Value::Null, json!("timeout")]);
    let first = &bodies(&bot).await[0];
    assert_eq!(json!([first["time_ms"], first["game_id"]]), json!([20, "ours"]));
}

#[tokio::test]
async fn the_warm_up_finds_each_bots_protocol_unless_it_is_given() {
    let [posted, fragment] = [mock(post_only).await, mock(fragment_bot).await];
    let server = Server::start();
    let bots = json!([{"name": "Ann", "url": posted.uri()}, {"url": fragment.uri()}, {"name": "told", "url": posted.uri(), "protocol": "fragment"}]);
    let report = server.post("/v1/reversi/tournament", json!({"bots": bots, "time_ms": 60_000})).await;
    assert_eq!(column(&report["standings"], "faults"), json!([0, 0]));
    assert_eq!(report["notices"], json!(["Ann answers in the json protocol, so that is used."]));
    assert_mentions(&report["excluded"][0]["fault"]["detail"], "may speak the json protocol");
    assert!(calls(&fragment).await.iter().all(|call| call.method == "GET"));

    let checked = server
        .post("/v1/reversi/check", json!({"bot": {"url": posted.uri()}, "warmup_ms": 0, "time_ms": 60_000}))
        .await;
    assert_eq!(json!([checked["ok"], checked["protocol"]]), json!([true, "json"]));
}

#[tokio::test]
async fn a_fault_that_looks_like_the_wrong_protocol_says_so() {
    let board = mock(says(&first_move(&format!("?board={START}&piece=X"))[0])).await;
    let server = Server::start();
    let request = json!({"bot": {"url": board.uri(), "protocol": "json"}, "time_ms": 60_000});
    assert_mentions(
        &server.post("/v1/reversi/ask", request).await["fault"]["detail"],
        "may speak the fragment protocol",
    );

    let broken = mock(ResponseTemplate::new(404)).await;
    let report =
        server.post("/v1/reversi/tournament", json!({"bots": [{"url": broken.uri()}, {"level": 0}]})).await;
    let detail = report["excluded"][0]["fault"]["detail"].as_str().unwrap();
    assert!(
        detail.contains("(fragment protocol). The other protocol failed too")
            && !detail.contains("may speak"),
        "{detail}"
    );
    assert_eq!(calls(&broken).await.len(), 2);
}
