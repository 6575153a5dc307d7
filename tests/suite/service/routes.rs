//! The rules and engine routes, and the errors of all routes.

use reqwest::Method;
use serde_json::{Value, json};

use super::harness::{START, Server, assert_mentions, list, problem, timeless};

const WHITE_IS_STUCK: &str = "XXXXXXXXXXXXXOXXXXOXXXXXXXXOOO.OXXOOOOO..OOOOOO....OOO..........";
const WIPE_OUT: &str = "e6f4e3f6g5d6e7f5c5";

#[tokio::test]
async fn a_finished_state_has_the_documented_shape_and_shows_its_seed() {
    let server = Server::start();
    let mut state = server.post("/v1/reversi/state", json!({"transcript": WIPE_OUT, "seed": "AB"})).await;
    assert_eq!(list(&state["events"].take()).len(), 11);
    assert_eq!(state["board"].take().as_str().unwrap().matches('X').count(), 13);
    let result = json!({"winner": "black", "reason": "score", "score": {"black": 64, "white": 0}, "places": {"black": 1, "white": 2}});
    let expected = json!({
        "game": "reversi", "variant": "othello", "status": "finished", "phase": "play", "turn": null, "board": null, "legal": [],
        "counts": {"black": 13, "white": 0}, "transcript": WIPE_OUT, "events": null, "seed": "ab", "result": result,
        "opening": "Perpendicular",
    });
    assert_eq!(state, expected);
    assert_eq!(
        server.post("/v1/reversi/state", json!({"transcript": "f5", "seed": "ab"})).await["seed"],
        Value::Null
    );
}

#[tokio::test]
async fn the_first_move_tells_the_variant() {
    let server = Server::start();
    let new = server.post("/v1/reversi/state", json!({})).await;
    assert_eq!(
        json!([new["variant"], new["phase"], new["legal"]]),
        json!(["historic", "opening", ["d4", "e4", "d5", "e5"]])
    );
    assert_eq!(server.post("/v1/reversi/play", json!({"move": "F5"})).await["variant"], "othello");
    assert_eq!(server.post("/v1/reversi/play", json!({"move": "d4"})).await["variant"], "historic");
    let refused = server
        .refuse("/v1/reversi/play", json!({"move": "f5", "variant": "historic"}), 422, "not_centre")
        .await;
    assert_eq!(refused["legal"], new["legal"]);
}

#[tokio::test]
async fn a_side_with_no_move_passes_and_the_engine_does_not_move_for_the_other() {
    let server = Server::start();
    let moved = server.post("/v1/reversi/move", json!({"board": WHITE_IS_STUCK, "turn": "white"})).await;
    assert_eq!(json!([moved["move"], moved["side"], moved["score"]]), json!(["pass", "white", null]));
    assert_eq!(json!([moved["state"]["turn"], moved["state"]["board"]]), json!(["black", WHITE_IS_STUCK]));
    assert_eq!(
        server.post("/v1/reversi/play", json!({"board": WHITE_IS_STUCK, "turn": "O", "move": "pass"})).await,
        moved["state"]
    );
    server
        .refuse(
            "/v1/reversi/play",
            json!({"board": WHITE_IS_STUCK, "turn": "O", "move": "g4"}),
            422,
            "not_your_turn",
        )
        .await;
    server
        .refuse(
            "/v1/reversi/play",
            json!({"board": WHITE_IS_STUCK, "turn": "X", "move": "pass"}),
            422,
            "has_move",
        )
        .await;
}

#[tokio::test]
async fn bad_requests_name_the_cause() {
    let server = Server::start();
    for (route, body, status, code, cause) in [
        ("state", json!({"bord": START}), 400, "bad_request", "`bord`"),
        ("state", json!({"level": 3}), 400, "bad_request", "`level`"),
        ("state", json!({"size": 9}), 400, "bad_request", "`size`"),
        ("state", json!({"size": "nine"}), 400, "bad_request", "`size` cannot be read"),
        ("state", json!({"siez": 9}), 400, "bad_request", "`seed`, `variant`, `size`"),
        ("state", json!([]), 400, "bad_request", "object"),
        ("state", json!({"board": START}), 400, "bad_request", "`turn`"),
        ("state", json!({"seed": "xyz"}), 400, "bad_request", "character 1"),
        (
            "state",
            json!({"events": [{"actor": "z", "kind": "start"}]}),
            400,
            "bad_request",
            "events[0].actor",
        ),
        ("play", json!({}), 400, "bad_request", "`move`"),
        ("move", json!({"level": 11}), 400, "bad_request", "0 to 10"),
        ("move", json!({"level": 1, "time_ms": 5}), 400, "bad_request", "only one of"),
        ("state", json!({"board": "XO", "turn": "b"}), 422, "bad_board", "2 squares"),
        ("state", json!({"transcript": "f5", "board": START}), 422, "mismatch", "`board`"),
        ("state", json!({"transcript": "f5", "turn": "black"}), 422, "not_your_turn", "white"),
        ("state", json!({"transcript": "f5f5"}), 422, "square_taken", "Move 2"),
        ("play", json!({"move": "z9"}), 422, "not_a_move", "`z9`"),
        ("move", json!({"transcript": WIPE_OUT}), 422, "game_over", "over"),
    ] {
        assert_mentions(
            &server.refuse(&format!("/v1/reversi/{route}"), body, status, code).await["detail"],
            cause,
        );
    }
    problem(server.request(Method::POST, "/v1/reversi/state").body("{"), 400, "bad_request").await;
    problem(server.request(Method::POST, "/v1/chess/state"), 404, "not_found").await;
    problem(server.request(Method::GET, "/v1/reversi/state"), 405, "method_not_allowed").await;
    problem(server.request(Method::POST, "/v1/reversi/referee").body("{}"), 415, "unsupported_media_type")
        .await;
}

#[tokio::test]
async fn only_routes_that_call_no_bot_are_open_to_other_sites() {
    let server = Server::start();
    for (route, is_open) in [
        ("move", true),
        ("referee", false),
        ("%72eferee", false),
        ("tournament", false),
        ("check", false),
        ("ask", false),
    ] {
        let response = server.request(Method::OPTIONS, &format!("/v1/reversi/{route}")).send().await.unwrap();
        assert_eq!(
            (response.status().is_success(), response.headers().contains_key("access-control-allow-origin")),
            (is_open, is_open),
            "{route}"
        );
    }
    let plain = server
        .request(Method::POST, "/v1/reversi/state")
        .header("content-type", "text/plain")
        .body("\u{feff}{}");
    assert_eq!(plain.send().await.unwrap().status(), 200);
}

#[tokio::test]
async fn a_level_repeats_itself_and_a_seed_varies_it() {
    let server = Server::start();
    let ask = async |seed: &str| {
        timeless(
            server.post("/v1/reversi/move", json!({"variant": "othello", "level": 7, "seed": seed})).await,
        )
    };
    let first = ask("00").await;
    let mut moves = std::collections::HashSet::new();
    for seed in 10..26 {
        moves.insert(ask(&seed.to_string()).await["move"].to_string());
    }
    assert!(moves.len() > 1);
    assert_eq!(ask("00").await, first);
}

#[tokio::test]
async fn analysis_ranks_every_move_and_a_review_finds_the_blunder() {
    let server = Server::start();
    let analysis =
        server.post("/v1/reversi/analyse", json!({"transcript": &WIPE_OUT[..16], "level": 6})).await;
    let state = server.post("/v1/reversi/state", json!({"transcript": &WIPE_OUT[..16]})).await;
    assert_eq!(list(&analysis["moves"]).len(), list(&state["legal"]).len());
    assert_eq!(json!([analysis["moves"][0]["move"], analysis["moves"][0]["score"]]), json!(["c5", 64]));
    assert!(list(&analysis["moves"]).is_sorted_by(|a, b| a["score"].as_f64() >= b["score"].as_f64()));

    let review = server.post("/v1/reversi/review", json!({"transcript": WIPE_OUT, "level": 6})).await;
    let worst =
        list(&review["moves"]).iter().max_by_key(|turn| turn["loss"].as_f64().unwrap() as i64).unwrap();
    assert_eq!(
        json!([worst["ply"], worst["side"], worst["move"], worst["score"]]),
        json!([7, "white", "f5", -64])
    );
    assert_eq!(json!([review["moves"][8]["loss"], review["moves"][8]["best"]]), json!([0, "c5"]));
}

#[tokio::test]
async fn the_spec_in_the_repository_is_the_one_that_is_served() {
    let server = Server::start();
    let is_current =
        server.text("/openapi.json").await == include_str!("../../../openapi/openapi.json").replace('\r', "");
    assert!(is_current, "run `cargo run -- openapi > openapi/openapi.json`");
    assert!(server.text("/docs").await.contains("swagger-ui"));
    assert_eq!(server.text("/healthz").await, "ok");
}

#[tokio::test]
async fn every_example_in_the_spec_works() {
    let server = Server::start();
    let spec: Value = serde_json::from_str(&server.text("/openapi.json").await).unwrap();

    let mut tried = 0;
    for (path, item) in spec["paths"].as_object().unwrap() {
        let Some(operation) = item.get("post") else { continue };
        let content = &operation["requestBody"]["content"];
        let bodies = &content["application/json"];
        for (number, game) in (1..).zip(["reversi", "checkers", "backgammon", "go"]) {
            let example = &bodies["examples"][format!("{number}-{game}")]["value"];
            let body = bodies.get("example").unwrap_or(example);
            let request = match content["application/octet-stream"]["example"].as_str() {
                Some(file) => server.uploading(path, file),
                None => server.posting(&path.replace("{game}", game), body),
            };
            let response = request.send().await.unwrap();
            assert_eq!(response.status(), 200, "{path} in {game}: {:?}", response.text().await);
            tried += 1;
        }
    }
    assert!(tried >= 4 * 15, "only {tried} examples were found");
}

/// Whatever routes are added, each is either open to all sites or behind the token, as the spec says.
#[tokio::test]
async fn the_token_cors_and_the_metrics_agree_with_the_spec_on_every_route() {
    let server = Server::with(&["--token", "secret"]);
    let spec: Value = serde_json::from_str(&server.text("/openapi.json").await).unwrap();

    let mut guarded = 0;
    let mut open = 0;
    for (path, item) in spec["paths"].as_object().unwrap() {
        for (method, operation) in item.as_object().unwrap() {
            let method = method.to_uppercase().parse().unwrap();
            let request = server.request(method, &path.replace("{game}", "reversi"));
            let response = request.send().await.unwrap();

            // Any route may take a key, but only those that call bots may forbid their caller.
            let needs_token = operation["responses"].get("403").is_some();
            assert!(!needs_token || operation.get("security").is_some(), "{path}");
            assert_eq!(response.status() == 401, needs_token, "{path}");
            assert_eq!(
                response.headers().contains_key("access-control-allow-origin"),
                !needs_token,
                "{path}"
            );
            *(if needs_token { &mut guarded } else { &mut open }) += 1;
        }
    }
    assert!(guarded >= 4 && open >= 12, "{guarded} guarded and {open} open");
    assert!(!server.text("/metrics").await.contains(r#"route="other""#));
}

#[tokio::test]
async fn the_catalog_describes_each_setting_and_the_game_takes_each_choice() {
    let server = Server::start();
    let catalog: Value = serde_json::from_str(&server.text("/v1/games").await).unwrap();
    assert_eq!(catalog["games"][0]["variants"], json!(["historic", "othello"]));

    let mut tried = 0;
    for game in list(&catalog["games"]) {
        let route = format!("/v1/{}/state", game["name"].as_str().unwrap());
        let new_game = server.post(&route, json!({})).await;

        for control in list(&game["controls"]) {
            let name = control["name"].as_str().unwrap();
            let typed = |text: &Value| match control["type"].as_str() {
                Some("string") => text.clone(),
                _ => serde_json::from_str(text.as_str().unwrap()).unwrap(),
            };
            assert_eq!(new_game[name], typed(&control["default"]));

            for value in list(&control["choices"]).iter().map(|choice| typed(&choice["value"])) {
                assert_eq!(server.post(&route, json!({name: value})).await[name], value);
                tried += 1;
            }
        }
    }
    assert!(tried >= 7, "only {tried} choices were offered");
}
