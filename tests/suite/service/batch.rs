//! Many positions at once: `/batch`, and the `move` and `analyse` commands.

use serde_json::{Value, json};

use super::harness::{Server, assert_mentions, file, json_lines, list, long_think, run, timeless};

const GAME: &str = "f5d6c3d3c4f4f6f3e6e7d7g6";
/// Black has no move.
pub const MUST_PASS: &str = "OX.........................OO......OO...........................";

#[tokio::test]
async fn each_result_is_what_the_single_call_gives() {
    let server = Server::start();
    let mut positions: Vec<Value> =
        (1..=12).map(|moves| json!({"transcript": GAME[..2 * moves], "seed": "07"})).collect();
    positions.push(json!({"board": MUST_PASS, "turn": "black"}));

    for (operation, field, amount) in
        [("move", "level", 3), ("move", "level", 0), ("move", "elo", 150), ("analyse", "nodes", 500)]
    {
        let batch = server
            .post("/v1/reversi/batch", json!({"positions": positions, "operation": operation, field: amount}))
            .await;
        assert_eq!(list(&batch["results"]).len(), positions.len());
        for (position, result) in positions.iter().zip(list(&batch["results"])) {
            let mut request = position.clone();
            request[field] = json!(amount);
            let mut single = server.post(&format!("/v1/reversi/{operation}"), request).await;
            single.as_object_mut().unwrap().remove("state");
            assert_eq!(timeless(result.clone()), timeless(single));
        }
    }
}

#[tokio::test]
async fn a_bad_position_spoils_no_other_and_a_batch_has_limits() {
    let server = Server::with(&["--max-batch", "4", "--max-think-ms", "100"]);
    let positions = json!([{"transcript": "f5a1"}, {"turn": "red"}, {"level": 3}, {"transcript": "f5"}]);
    let results =
        &server.post("/v1/reversi/batch", json!({"positions": positions, "level": 1})).await["results"];
    let codes: Value = list(results).iter().map(|result| result["problem"]["code"].clone()).collect();
    assert_eq!(codes, json!(["no_flip", "bad_request", "bad_request", null]));
    assert_eq!(results[3]["side"], "white");
    assert_eq!(server.post("/v1/go/batch", json!({"positions": []})).await, json!({"results": []}));

    let five = json!({"positions": [{}, {}, {}, {}, {}], "level": 0});
    assert_mentions(
        &server.refuse("/v1/reversi/batch", five.clone(), 413, "too_large").await["detail"],
        "takes 4",
    );
    let too_long = json!({"positions": five["positions"]});
    let problem =
        Server::with(&["--max-think-ms", "90"]).refuse("/v1/reversi/batch", too_long, 413, "too_large").await;
    assert_mentions(&problem["detail"], "450 ms");
}

#[tokio::test]
async fn a_batch_takes_its_turn_and_stops_when_its_caller_leaves() {
    let server = Server::with(&["--search-slots", "1"]);
    let position = json!({"transcript": long_think()["transcript"]});
    let caller = server
        .in_background("/v1/reversi/batch", json!({"positions": vec![position; 10_000], "time_ms": 25}));
    server.await_metric("outflank_searches 1").await;

    server.post("/v1/reversi/review", json!({"transcript": GAME, "level": 1})).await;
    drop(caller);
    server.await_metric("outflank_searches 0").await;
}

#[test]
fn the_commands_answer_each_position_of_a_file_in_order() {
    let path = file("positions.txt", format!("f5\nf5d6\nf5a1\n{MUST_PASS} X\nf5d6c3\n"));
    let (code, output, _) = run(&["move", &path, "--level", "0", "--json"]);
    let answers: Value =
        json_lines(&output).iter().map(|line| json!([line["side"], line["problem"]["code"]])).collect();
    assert_eq!(
        answers,
        json!([["white", null], ["black", null], [null, "no_flip"], ["black", null], ["white", null]])
    );
    assert_eq!((code, &json_lines(&output)[3]["move"]), (1, &json!("pass")));

    let (code, output, _) = run(&["analyse", &file("position.txt", "f5"), "--level", "2"]);
    assert!(
        code == 0 && output.starts_with("Game 1 (line 1)") && output.matches('%').count() == 3,
        "{output}"
    );
}
