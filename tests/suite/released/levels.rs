//! Each level still searches the same nodes and chooses the same move.

use serde_json::Value;

use crate::service::harness::Server;

/// Asks for each of a game's answers in `levels.txt`, up to a level that is still quick in the dev profile.
async fn assert_levels_are_kept(game: &str, top_level: u8) {
    let server = Server::start();
    let heading = format!("position {game} ");
    let blocks = include_str!("../../released/levels.txt").split("\n\n");
    let blocks: Vec<_> = blocks.filter_map(|block| block.strip_prefix(&heading)).collect();
    assert!(!blocks.is_empty(), "levels.txt has no position of {game}");

    for block in blocks {
        let (position, answers) = block.split_once('\n').unwrap();
        for answer in answers.lines() {
            let [level, book, nodes, chosen] = answer.splitn(4, ' ').collect::<Vec<_>>()[..] else {
                panic!("`{answer}` is not an answer");
            };
            let level: u8 = level.parse().unwrap();
            if level > top_level {
                continue;
            }

            let mut request: Value = serde_json::from_str(position).unwrap();
            request["level"] = level.into();
            request["book"] = (book == "on").into();
            let reply = server.post(&format!("/v1/{game}/move"), request).await;
            assert_eq!(
                (reply["nodes"].to_string().as_str(), reply["move"].as_str().unwrap()),
                (nodes, chosen),
                "level {level} with the book {book}, in {position}; see tests/released/levels.txt"
            );
        }
    }
}

#[tokio::test]
async fn reversi_keeps_its_levels() {
    assert_levels_are_kept("reversi", 9).await;
}

#[tokio::test]
async fn checkers_keeps_its_levels() {
    assert_levels_are_kept("checkers", 8).await;
}

#[tokio::test]
async fn backgammon_keeps_its_levels() {
    assert_levels_are_kept("backgammon", 9).await;
}

#[tokio::test]
async fn go_keeps_its_levels() {
    assert_levels_are_kept("go", 7).await;
}
