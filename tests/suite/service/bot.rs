//! Outflank as a bot.

use reqwest::Method;
use serde_json::json;

use super::harness::{START, Server, problem};

#[tokio::test]
async fn fragment_adds_one_disc_and_flips_nothing() {
    let server = Server::start();
    let expected = format!("{}X{}", &START[..19], &START[20..]);
    let response = server
        .request(Method::GET, &format!("/bot/reversi?level=0&board={START}&piece=X"))
        .send()
        .await
        .unwrap();
    assert_eq!(response.headers()["content-type"], "text/plain");
    assert_eq!(response.text().await.unwrap(), expected);
    let form = server.request(Method::POST, "/bot/reversi?level=0").body(format!("piece=X&board={START}"));
    assert_eq!(form.send().await.unwrap().text().await.unwrap(), expected);
    let strong = server.text(&format!("/bot/reversi?board={START}&piece=O")).await;
    assert_eq!((strong.matches('O').count(), strong.matches('X').count(), strong.len()), (3, 2, 64));
}

#[tokio::test]
async fn fragment_returns_the_board_where_there_is_no_move() {
    let server = Server::start();
    for board in ["XXXXXXXXXXXXXOXXXXOXXXXXXXXOOO.OXXOOOOO..OOOOOO....OOO..........", &"X".repeat(64)] {
        assert_eq!(server.text(&format!("/bot/reversi?board={board}&piece=O")).await, board);
    }
}

#[tokio::test]
async fn fragment_errors_are_boards_with_the_cause_in_a_header() {
    let server = Server::start();
    for (query, letter, cause) in [
        ("piece=X".to_owned(), "X", "board is missing"),
        (format!("board={}&piece=X", START.replace("...", "…")), "X", "ellipsis"),
        (format!("board={}&piece=X", &START[1..]), "X", "63 characters"),
        ("board=%0D%0Aa&piece=X".to_owned(), "X", "character 1"),
        (format!("board={START}"), ".", "piece is missing"),
        (format!("board={START}&piece=x"), ".", "piece is not"),
    ] {
        let response = server.request(Method::GET, &format!("/bot/reversi?{query}")).send().await.unwrap();
        assert!(response.headers()["outflank-error"].to_str().unwrap().contains(cause), "{query}");
        assert_eq!((response.status().as_u16(), response.text().await.unwrap()), (200, letter.repeat(64)));
    }
    problem(
        server.request(Method::GET, &format!("/bot/reversi?board={START}&piece=X&level=11")),
        400,
        "bad_request",
    )
    .await;
}

#[tokio::test]
async fn json_answers_from_legal_and_ignores_unknown_fields() {
    let server = Server::start();
    let request =
        json!({"board": START, "turn": "black", "legal": ["E6"], "time_ms": 1000, "events": [], "mood": 3});
    assert_eq!(server.post("/bot/reversi", request).await, json!({"move": "E6"}));
    assert_eq!(
        server.post("/bot/reversi?level=0", json!({"board": START, "turn": "X"})).await,
        json!({"move": "d3"})
    );
    server.refuse("/bot/reversi", json!({"turn": "black"}), 400, "bad_request").await;
}
