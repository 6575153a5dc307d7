//! Backgammon's endings, and its moves at a match's score.

use serde_json::{Value, json};

use super::harness::{Server, assert_mentions, file, list, run};

const CHECKERS: &str = "-b----E-C---eE---c-e----B-";

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

/// Returns the positions of a game of the engine's against itself.
async fn positions(server: &Server, seed: &str) -> Vec<Value> {
    let mut states = vec![server.post("/v1/backgammon/state", json!({"seed": seed})).await];
    while let Some(state) = states.last().filter(|state| state["turn"].is_string()) {
        let request = json!({"events": state["events"], "seed": seed, "level": 7});
        states.push(server.post("/v1/backgammon/move", request).await["state"].take());
    }
    states.pop();
    states
        .iter()
        .map(|state| json!({"board": state["board"], "turn": state["turn"], "dice": state["dice"]}))
        .collect()
}

#[tokio::test]
async fn the_probabilities_are_in_order_and_add_up_to_the_score() {
    let server = Server::start();
    let mut differences = 0;
    for mut position in positions(&server, "29").await {
        position["level"] = 8.into();
        let money = server.post("/v1/backgammon/analyse", position.clone()).await;
        for scored in list(&money["moves"]) {
            let [win, gammon, backgammon, gammon_lost, backgammon_lost] =
                ["win", "win_gammon", "win_backgammon", "lose_gammon", "lose_backgammon"]
                    .map(|ending| number(&scored["probabilities"][ending]));
            assert!([0.0, backgammon, gammon, win, 1.0].is_sorted(), "{scored}");
            assert!([0.0, backgammon_lost, gammon_lost, 1.000002 - win].is_sorted(), "{scored}");
            let equity = 2.0 * win - 1.0 + gammon + backgammon - gammon_lost - backgammon_lost;
            assert!((equity - number(&scored["score"])).abs() < 0.01, "{scored}");
            assert_eq!(scored.get("match_win_probability"), None);
        }

        // In a match to one point, only the win counts.
        position["match"] = json!({"length": 1});
        let decider = server.post("/v1/backgammon/analyse", position).await;
        let chances = list(&decider["moves"]).iter().map(|scored| number(&scored["match_win_probability"]));
        assert!(chances.clone().is_sorted_by(|a, b| a >= b));
        for (scored, of_match) in list(&decider["moves"]).iter().zip(chances) {
            assert!((of_match - number(&scored["probabilities"]["win"])).abs() < 1e-4, "{scored}");
        }
        differences += usize::from(money["moves"][0]["move"] != decider["moves"][0]["move"]);
    }
    assert!(differences > 0);
}

#[tokio::test]
async fn a_pasted_score_is_used_returned_and_kept() {
    let server = Server::start();
    let xgid = format!("XGID={CHECKERS}:1:1:1:43:3:5:0:7:10");
    let score = json!({"length": 7, "white": 3, "black": 5, "cube": 2, "crawford": false});
    let opening = json!({"transcript": "", "start_board": xgid});
    let beside_moves = json!({"start_board": format!("XGID={CHECKERS}:0:0:1:43"), "board": xgid});
    for mut request in [json!({"board": xgid}), json!({"transcript": xgid}), opening, beside_moves] {
        request["level"] = 7.into();
        assert_eq!(server.post("/v1/backgammon/analyse", request.clone()).await["match"], score, "{request}");
        let reply = server.post("/v1/backgammon/move", request).await;
        assert_eq!([&reply["match"], &reply["state"]["match"]], [&score; 2]);

        let log = json!({"events": reply["state"]["events"], "level": 7});
        let review = server.post("/v1/backgammon/review", log).await;
        assert_eq!(review["match"], score);
        assert_eq!(review["moves"][0]["match_win_probability"], reply["match_win_probability"]);
        assert_eq!(server.post("/v1/backgammon/state", reply["state"].clone()).await, reply["state"]);
    }

    // This is the example in GNU Backgammon's manual: 2-4 in a match to 9, with the cube at 2.
    let state = server.post("/v1/backgammon/state", json!({"board": "4HPwATDgc/ABMA:QYkqASAAIAAA"})).await;
    assert_eq!(state["match"], json!({"length": 9, "white": 2, "black": 4, "cube": 2, "crawford": false}));

    let given = json!({"board": xgid, "match": {"length": 3}});
    assert_eq!(server.post("/v1/backgammon/state", given).await["match"]["length"], 3);
    let for_money = json!({"board": format!("XGID={CHECKERS}:0:0:1:43:0:0:3:0:10")});
    assert_eq!(server.post("/v1/backgammon/move", for_money).await.get("match"), None);

    let (_, output, _) = run(&["move", &file("match-score.txt", xgid), "--level", "7"]);
    assert!(output.contains("in a match to 7 at black 5, white 3, with the cube at 2"), "{output}");
}

#[tokio::test]
async fn an_impossible_score_is_refused_with_its_cause() {
    let server = Server::start();
    for (score, cause) in [
        (json!({"length": 0}), "between 1 and 64"),
        (json!({"length": 65}), "between 1 and 64"),
        (json!({"length": 5, "black": 5}), "is over"),
        (json!({"length": 5, "cube": 3}), "power of two"),
        (json!({"length": 5, "crawford": true}), "one point from"),
        (json!({"length": 5, "white": 4, "crawford": true, "cube": 2}), "not turned"),
        (json!({"length": 5, "score": 1}), "unknown field"),
    ] {
        let refusal = server.refuse("/v1/backgammon/move", json!({"match": score}), 400, "bad_request").await;
        assert_mentions(&refusal["detail"], cause);
        assert_mentions(&refusal["field"], "match");
    }
    server.refuse("/v1/reversi/move", json!({"match": {"length": 1}}), 400, "bad_request").await;
    for fields in ["0:0:1:43:7:0:0:7:10", "99:0:1:43:0:0:0:7:10", "0:0:1:43:x:0:0:7:10"] {
        server
            .refuse(
                "/v1/backgammon/move",
                json!({"board": format!("XGID={CHECKERS}:{fields}")}),
                422,
                "bad_board",
            )
            .await;
    }
}
