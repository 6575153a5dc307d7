//! A review says only what the engine can stand behind.

use serde_json::json;

use super::harness::{Server, assert_mentions, list};

/// White lets Black build two walls, which hold nearly all of the board.
const ONE_SIDED: &str = "C1 J9 C2 J8 C3 J7 C4 J6 C5 J5 C6 J4 C7 J3 C8 J2 C9 pass G1 pass G2 pass G3 pass G4 pass \
                         G5 pass G6 pass G7 pass G8 pass G9";

#[tokio::test]
async fn nobody_is_blamed_where_the_count_disagrees_with_the_result() {
    let server = Server::start();
    for (recorded, disagrees) in
        [(json!(null), false), (json!("B+R"), false), (json!("W+R"), true), (json!("B+0.5"), true)]
    {
        let request = json!({"size": 9, "transcript": ONE_SIDED, "level": 6, "recorded_result": recorded});
        let review = server.post("/v1/go/review", request).await;
        assert_eq!(list(&review["moves"]).iter().all(|one| one["mistake"] == false), disagrees, "{recorded}");
        if disagrees {
            assert_mentions(&review["disagreement"], "The engine counts black ahead");
            assert!(review["turning"].is_null());
        } else {
            assert!(review["disagreement"].is_null());
        }
    }
}

#[tokio::test]
async fn a_bad_move_is_not_the_engines_choice_however_short_the_search() {
    let server = Server::start();
    for nodes in 1..=4 {
        let review =
            server.post("/v1/go/review", json!({"transcript": "A1 T19 A19 T1", "nodes": nodes})).await;
        assert!(list(&review["moves"]).iter().all(|one| one["best"] != one["move"]), "{review}");
    }
}
