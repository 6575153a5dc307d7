//! `elo` as a strength, and `win_probability`.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::harness::{Server, assert_mentions, column, json_of, list, words};

#[tokio::test]
async fn every_games_levels_rise_on_a_scale_whose_ends_can_be_asked_for() {
    let server = Server::start();
    let catalog: Value = serde_json::from_str(&server.text("/v1/games").await).unwrap();
    assert_eq!(list(&catalog["games"]).len(), 4);
    for game in list(&catalog["games"]) {
        let elos: Vec<i64> = list(&game["level_elos"]).iter().map(|elo| elo.as_i64().unwrap()).collect();
        assert!(elos.len() == 11 && elos.is_sorted_by(|a, b| a < b), "{elos:?}");

        let path = format!("/v1/{}/move", game["name"].as_str().unwrap());
        let at = async |field: &str, amount: i64| {
            server.post(&path, json!({field: amount, "seed": "01"})).await["move"].take()
        };
        assert!(at("elo", 0).await.is_string() && at("elo", elos[3] + 1).await.is_string());
        let problem = server.refuse(&path, json!({"elo": elos[10] + 1}), 400, "bad_request").await;
        assert_mentions(&problem["detail"], &format!("from 0 to {}", elos[10]));
    }
}

#[tokio::test]
async fn elo_0_is_a_uniformly_random_mover() {
    let positions: Vec<Value> =
        (0..1000).map(|seed| json!({"transcript": "f5d6", "seed": format!("{seed:04x}")})).collect();
    let batch = Server::start().post("/v1/reversi/batch", json!({"positions": positions, "elo": 0})).await;

    let mut counts = BTreeMap::new();
    for result in list(&batch["results"]) {
        *counts.entry(result["move"].to_string()).or_insert(0) += 1;
    }
    assert!(counts.len() == 5 && counts.values().all(|count| (160..240).contains(count)), "{counts:?}");
}

#[test]
fn opponents_200_elo_apart_score_about_that() {
    for (game, lower) in [("reversi", 0), ("reversi", 700), ("checkers", 400), ("backgammon", 200)] {
        let line = format!("match elo:{} elo:{lower} --game {game} --games 300 --seed 01", lower + 200);
        let elo = json_of(&words(&line, &[]))["pairs"][0]["elo"].as_f64().unwrap();
        assert!((100.0..=300.0).contains(&elo), "{line}: {elo}");
    }
}

#[tokio::test]
async fn win_probability_follows_the_score_and_is_certain_only_where_that_is_proven() {
    let server = Server::start();
    let analysis =
        server.post("/v1/reversi/analyse", json!({"transcript": "f5d6c3d3c4f4", "level": 6})).await;
    let chances: Vec<f64> =
        list(&column(&analysis["moves"], "win_probability")).iter().map(|p| p.as_f64().unwrap()).collect();
    assert!(
        chances.is_sorted_by(|a, b| a >= b) && chances[0] < 1.0 && chances[chances.len() - 1] < 0.3,
        "{chances:?}"
    );

    let unscored = server.post("/v1/reversi/move", json!({"level": 0})).await;
    assert_eq!(unscored["win_probability"], Value::Null);
}

#[tokio::test]
async fn a_lead_is_safer_between_stronger_players() {
    let server = Server::start();
    let chances = async |mut request: Value| {
        // White's last move has lost about ten discs.
        request["transcript"] = "e6f4e3f6".into();
        request["book"] = false.into();
        server.post("/v1/reversi/move", request).await["win_probability"].as_f64().unwrap()
    };

    let weak = chances(json!({"level": 5})).await;
    let strong = chances(json!({"level": 8})).await;
    let full = chances(json!({"nodes": 20_000})).await;
    assert!(weak < 0.8 && weak + 0.05 < strong && strong < full, "{weak}, {strong}, {full}");
}

#[tokio::test]
async fn a_review_tells_the_move_that_lost_the_game_from_one_made_when_all_was_decided() {
    let board = "--XXXXX--OOOXX-O-OOOXXOX-OXOXOXXOXXXOXXX--XOXOXX-XXXOOO--OOOOO--";
    let server = Server::start();
    let first_move = async |transcript: &str| {
        let request =
            json!({"start_board": board, "start_turn": "black", "transcript": transcript, "level": 9});
        let reviewed = server.post("/v1/reversi/review", request).await["moves"][0].take();
        json!([
            reviewed["loss"],
            reviewed["mistake"],
            reviewed["win_probability"],
            reviewed["win_probability_loss"]
        ])
    };
    assert_eq!(first_move("a3").await, json!([14, true, 1, 0]));
    assert_eq!(first_move("b1").await, json!([22, true, 0, 1]));
}
