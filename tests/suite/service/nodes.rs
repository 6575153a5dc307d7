//! `nodes` as a strength, in every game.

use serde_json::{Value, json};

use super::harness::{Server, json_lines, list, run, timeless};

/// Each game, with a count of nodes that takes some milliseconds.
const GAMES: [(&str, u64); 4] =
    [("reversi", 20_000), ("checkers", 20_000), ("backgammon", 20_000), ("go", 300)];

fn start(game: &str) -> Value {
    match game {
        "backgammon" => json!({"seed": "00112233445566778899aabbccddeeff"}),
        "go" => json!({"size": 9}),
        _ => json!({}),
    }
}

#[tokio::test]
async fn a_search_stops_at_its_nodes_and_repeats() {
    let server = Server::start();
    for (game, nodes) in GAMES {
        let path = format!("/v1/{game}/move");
        let mut request = start(game);
        request["nodes"] = json!(nodes);
        request["book"] = json!(false);
        let first = timeless(server.post(&path, request.clone()).await);

        // A timed search leaves entries in the tables, which the next search must not see.
        let mut timed = start(game);
        timed["time_ms"] = json!(20);
        server.post(&path, timed).await;
        assert_eq!(timeless(server.post(&path, request.clone()).await), first, "{game}");

        let searched = first["nodes"].as_u64().unwrap();
        assert!((nodes / 20..=nodes * 11 / 10).contains(&searched), "{game} searched {searched}");

        request["nodes"] = json!(1);
        let least = server.post(&path, request).await;
        assert!(least["score"].is_number(), "{game}: {least}");
    }
}

#[tokio::test]
async fn nodes_beyond_the_limit_or_beside_another_strength_are_refused() {
    let server = Server::start();
    let catalog: Value = serde_json::from_str(&server.text("/v1/games").await).unwrap();
    assert_eq!(list(&catalog["games"]).len(), GAMES.len());

    for game in list(&catalog["games"]) {
        let path = format!("/v1/{}/move", game["name"].as_str().unwrap());
        let too_many = game["max_nodes"].as_u64().unwrap() + 1;
        for request in [json!({"nodes": 0}), json!({"nodes": too_many}), json!({"nodes": 9, "level": 1})] {
            let reply = server.posting(&path, &request).send().await.unwrap();
            assert_eq!(reply.status(), 400, "{path} {request}");
            assert!(reply.text().await.unwrap().contains("`nodes`"));
        }
    }
}

#[tokio::test]
async fn a_bot_with_nodes_plays_alike_built_in_and_by_url() {
    let server = Server::start();
    let url = format!("{}/bot/checkers?nodes=500", server.url);
    let pairing = json!({"black": {"nodes": 500}, "white": {"url": url}, "time_ms": 20_000});
    let report = server.post("/v1/checkers/referee", pairing).await;
    assert_eq!(report["fault"], Value::Null);
    assert!(report.to_string().contains("500 nodes"), "{report}");

    let (code, output, errors) = run(&["match", "nodes:5000", "nodes:20", "--games", "4", "--json"]);
    assert_eq!(code, 0, "{errors}");
    let report: Value = json_lines(&output).pop().unwrap();
    assert_eq!(report["standings"][0]["name"], "5000 nodes");
}
