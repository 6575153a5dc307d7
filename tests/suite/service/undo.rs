//! What a game site needs of a state: `undo`, and the squares that a move changed.

use serde_json::{Value, json};

use super::harness::{Server, assert_mentions, list};

#[tokio::test]
async fn undo_gives_each_earlier_state_of_every_game() {
    let server = Server::start();
    let starts = [
        ("reversi", json!({"variant": "othello"})),
        ("checkers", json!({})),
        ("backgammon", json!({"seed": "01"})),
        ("go", json!({"size": 9, "handicap": 2})),
    ];
    for (game, start) in starts {
        let path = |route: &str| format!("/v1/{game}/{route}");
        let mut states = vec![server.post(&path("state"), start).await];
        for turn in 0..9 {
            let mut request = states[turn].clone();
            request["move"] = if turn < 8 { request["legal"][0].clone() } else { json!("resign") };
            states.push(server.post(&path("play"), request).await);
        }

        let mut request = states[9].clone();
        for undo in 0..=9 {
            request["undo"] = json!(undo);
            assert_eq!(
                server.post(&path("state"), request.clone()).await,
                states[9 - undo],
                "{game}, {undo}"
            );
        }
        request["undo"] = json!(10);
        assert_mentions(
            &server.refuse(&path("state"), request, 400, "bad_request").await["detail"],
            "9 moves",
        );
    }
}

#[tokio::test]
async fn undo_takes_back_what_followed_from_a_move_and_keeps_its_roll() {
    let server = Server::start();
    let state = async |game: &str, request: Value| server.post(&format!("/v1/{game}/state"), request).await;
    let before_the_pass = state("reversi", json!({"transcript": "d3c3b3b2f5a3a1c1", "undo": 1})).await;
    assert_eq!(before_the_pass, state("reversi", json!({"transcript": "d3c3b3b2f5a3a1"})).await);

    let stopped = state("go", json!({"size": 9, "transcript": "E5 pass pass", "undo": 1})).await;
    assert_eq!(json!([stopped["phase"], stopped["turn"]]), json!(["play", "black"]));

    let rolled =
        state("backgammon", json!({"transcript": "1. white 31: 8/5 6/5\n2. black 42: 8/4 6/4", "undo": 1}))
            .await;
    assert_eq!(rolled["dice"], json!([4, 2]));
}

#[tokio::test]
async fn a_move_names_what_it_flipped_or_captured_and_a_request_cannot_change_that() {
    let server = Server::start();
    for (game, request, changed) in [
        ("reversi", json!({"transcript": "f5"}), json!(["e5"])),
        ("checkers", json!({"transcript": "11-15 22-18 15x22"}), json!(["18"])),
        ("checkers", json!({"transcript": "11-15 22-18 15x22 25x18"}), json!(["22"])),
        ("backgammon", json!({"transcript": "1. white 21: 13/11 24/23\n2. black 64: 24/14*"}), json!(["14"])),
        ("go", json!({"size": 9, "transcript": "A2 A1 B1"}), json!(["A1"])),
        ("go", json!({"size": 9, "transcript": "A2"}), json!([])),
    ] {
        let path = format!("/v1/{game}/state");
        let state = server.post(&path, request).await;
        let last = list(&state["events"]).len() - 1;
        assert_eq!(state["events"][last]["changed"], changed, "{game}");

        let mut forged = state.clone();
        forged["events"][last]["changed"] = json!("nothing");
        assert_eq!(server.post(&path, forged).await, state);
    }
}
