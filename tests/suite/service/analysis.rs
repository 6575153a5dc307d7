//! Analyses for apps: the best few moves, lines, streams, and replies that a cache may keep.

use outflank::game::rng::Rng;
use reqwest::{Method, Response};
use serde_json::{Value, json};

use super::harness::{Server, assert_mentions, json_lines, list, long_think, problem, timeless};

/// A position of each game, with fixed work that takes several iterations.
fn fixed_work() -> [(&'static str, Value); 4] {
    [
        ("reversi", json!({"transcript": "f5d6c3d3c4f4f6f3e6e7", "level": 8})),
        ("checkers", json!({"transcript": "11-15 23-19", "level": 7})),
        ("backgammon", json!({"dice": [4, 3], "level": 9})),
        ("go", json!({"size": 9, "transcript": "E5 C3", "level": 7})),
    ]
}

fn with(request: &Value, field: &str, value: impl Into<Value>) -> Value {
    let mut request = request.clone();
    request[field] = value.into();
    request
}

async fn lines_of(stream: Response) -> Vec<Value> {
    json_lines(&stream.text().await.unwrap()).into_iter().filter(|line| line["type"] != "ping").collect()
}

/// Plays random moves from a position, until there are `count` or the game is over.
async fn random_game(server: &Server, game: &str, mut state: Value, count: usize, rng: &mut Rng) -> Value {
    state = server.post(&format!("/v1/{game}/state"), state).await;
    for _ in 0..count {
        let legal = list(&state["legal"]);
        let Some(chosen) = legal.get(rng.below(legal.len().max(1))).cloned() else { break };
        state = server.post(&format!("/v1/{game}/play"), with(&state, "move", chosen)).await;
    }
    state
}

#[tokio::test]
async fn top_gives_so_many_moves_and_an_analysis_tells_its_work() {
    let server = Server::start();
    for (game, request) in fixed_work() {
        let path = format!("/v1/{game}/analyse");
        let all = list(&server.post(&path, request.clone()).await["moves"]).len();
        for top in [1, 3, 1000] {
            let reply = server.post(&path, with(&request, "top", top)).await;
            let scores: Vec<_> =
                list(&reply["moves"]).iter().map(|scored| scored["score"].as_f64()).collect();
            assert!(scores.len() == all.min(top) && scores.is_sorted_by(|a, b| a >= b), "{reply}");
            assert!(["depth", "nodes", "elapsed_ms"].iter().all(|field| reply[field].as_f64() > Some(0.0)));
        }
    }

    let batch = json!({"positions": [{"transcript": "f5"}], "level": 3, "top": 2});
    let reply = server.post("/v1/reversi/batch", with(&batch, "operation", "analyse")).await;
    assert_eq!(list(&reply["results"][0]["moves"]).len(), 2);
    for (route, body) in [("batch", batch), ("move", json!({"top": 2})), ("analyse", json!({"top": 0}))] {
        let refusal = server.refuse(&format!("/v1/reversi/{route}"), body, 400, "bad_request").await;
        assert_eq!(refusal["field"], "top");
    }
}

#[tokio::test]
async fn proven_scores_agree_whatever_the_top() {
    let server = Server::start();
    let mut rng = Rng::new(29);
    let endings = [
        ("reversi", json!({"transcript": "f5"}), 47),
        ("checkers", json!({"board": "B:WK32,21:BK1,K5,K10,K14"}), 4),
    ];
    for (game, start, moves) in endings {
        let mut compared = 0;
        for _ in 0..6 {
            let state = with(&random_game(&server, game, start.clone(), moves, &mut rng).await, "level", 8);
            if state["turn"].is_null() {
                continue;
            }
            let path = format!("/v1/{game}/analyse");
            let all = server.post(&path, state.clone()).await;
            for top in [1, 3] {
                let few = server.post(&path, with(&state, "top", top)).await;
                for scored in list(&few["moves"]).iter().filter(|scored| scored["exact"] == true) {
                    let same =
                        list(&all["moves"]).iter().find(|other| other["move"] == scored["move"]).unwrap();
                    assert!(
                        same["exact"] == false || same["score"] == scored["score"],
                        "{few} against {all}"
                    );
                    compared += usize::from(same["exact"] == true);
                }
            }
        }
        assert!(compared > 0, "nothing was proven in {game}");
    }
}

#[tokio::test]
async fn with_the_same_work_the_top_three_are_searched_deeper_than_all() {
    let server = Server::start();
    for (game, transcript) in
        [("reversi", "f5d6c3d3c4f4f6f3e6e7d7g6"), ("checkers", "11-15 23-19 8-11 22-17")]
    {
        let path = format!("/v1/{game}/analyse");
        let request = json!({"transcript": transcript, "nodes": 300_000, "book": false});
        let (all, three) =
            (server.post(&path, request.clone()).await, server.post(&path, with(&request, "top", 3)).await);
        assert!(
            three["depth"].as_u64() > all["depth"].as_u64(),
            "{} against {}",
            three["depth"],
            all["depth"]
        );
    }
}

#[tokio::test]
async fn every_book_move_and_every_best_has_a_legal_line() {
    let server = Server::start();
    let assert_line = async |before: &str, scored: &Value, first: &str| {
        let line: Vec<_> = list(&scored["pv"]).iter().map(|chosen| chosen.as_str().unwrap()).collect();
        assert!(line.len() >= 2 && line[0] == scored[first], "{scored}");
        server.post("/v1/reversi/state", json!({"transcript": before.to_owned() + &line.concat()})).await;
    };

    let book = server.post("/v1/reversi/analyse", json!({"transcript": "f5d6c3d3c4"})).await;
    assert_eq!(book["nodes"], 0);
    for scored in list(&book["moves"]) {
        assert_line("f5d6c3d3c4", scored, "move").await;
    }

    let game = "f5f6e6f4g7c6g5";
    let review = server.post("/v1/reversi/review", json!({"transcript": game, "level": 8})).await;
    for (ply, reviewed) in list(&review["moves"]).iter().enumerate() {
        assert_line(&game[..2 * ply], reviewed, "best").await;
    }
}

#[tokio::test]
async fn a_streamed_analysis_deepens_and_ends_as_the_plain_reply() {
    let server = Server::start();
    for (game, request) in fixed_work() {
        for request in [with(&request, "top", 2), request] {
            let path = format!("/v1/{game}/analyse");
            let plain = timeless(server.post(&path, request.clone()).await);
            let mut lines = lines_of(server.stream(&path, request).await).await;

            assert_eq!(timeless(lines.pop().unwrap()), json!({"type": "end", "report": plain}));
            assert_eq!(timeless(lines.last().unwrap().clone()), with(&plain, "type", "analysis"));
            assert!(lines.len() > 2 && lines.iter().map(|line| line["nodes"].as_u64()).is_sorted(), "{game}");
        }
    }
}

#[tokio::test]
async fn a_streamed_review_has_each_move_as_its_reply_does() {
    let server = Server::start();
    // The second result is one that the engine's count disagrees with.
    let go = json!({"size": 9, "transcript": "E5 A1 C3 J9 G7 A9", "level": 6, "recorded_result": "W+40.5"});
    for (game, request) in [("reversi", json!({"transcript": "e6f4e3f6g5d6e7f5c5", "level": 7})), ("go", go)]
    {
        let path = format!("/v1/{game}/review");
        let plain = server.post(&path, request.clone()).await;
        let mut lines = lines_of(server.stream(&path, request).await).await;

        assert_eq!(lines.pop().unwrap(), json!({"type": "end", "report": plain}));
        let backwards = list(&plain["moves"]).iter().rev().map(|reviewed| with(reviewed, "type", "move"));
        assert_eq!(lines, backwards.collect::<Vec<_>>());
    }
}

#[tokio::test]
async fn a_stream_stops_with_its_caller_and_a_refusal_keeps_its_status() {
    let server = Server::start();
    for path in ["/v1/reversi/analyse", "/v1/reversi/review"] {
        let mut stream = server.stream(path, long_think()).await;
        assert!(stream.chunk().await.unwrap().is_some());
        server.await_metric("outflank_searches 1").await;
        drop(stream);
        server.await_metric("outflank_searches 0").await;
    }

    let over = server.posting("/v1/reversi/analyse", &json!({"transcript": "e6f4e3f6g5d6e7f5c5"}));
    problem(over.header("accept", "application/x-ndjson"), 422, "game_over").await;
}

#[tokio::test]
async fn a_get_is_the_post_and_only_fixed_work_may_be_cached() {
    let server = Server::start();
    let get = |path: &str| server.request(Method::GET, path);
    let mut tags = Vec::new();
    for ((game, request), route) in fixed_work().iter().flat_map(|work| [(work, "move"), (work, "analyse")]) {
        let field = |(name, value): (&String, &Value)| {
            format!(
                "{name}={}",
                value.as_str().map_or_else(|| value.to_string(), |text| text.replace(' ', "+"))
            )
        };
        let query: Vec<_> = request.as_object().unwrap().iter().map(field).collect();
        let address = format!("/v1/{game}/{route}?{}", query.join("&"));

        let response = get(&address).send().await.unwrap();
        let tag = response.headers()["etag"].clone();
        assert_eq!(response.headers()["cache-control"], "max-age=3600");
        let reply: Value = serde_json::from_str(&response.text().await.unwrap()).unwrap();
        assert_eq!(
            timeless(reply),
            timeless(server.post(&format!("/v1/{game}/{route}"), request.clone()).await)
        );

        for (held, status) in [(tag.to_str().unwrap(), 304), ("W/\"of-another-release\"", 200)] {
            assert_eq!(get(&address).header("if-none-match", held).send().await.unwrap().status(), status);
        }
        assert!(!tags.contains(&tag));
        tags.push(tag);
    }

    // The last is a new game, whose dice come from a fresh seed.
    for address in ["reversi/move?time_ms=5", "reversi/analyse?transcript=f5", "backgammon/move?level=1"] {
        let response = get(&format!("/v1/{address}")).header("if-none-match", "*").send().await.unwrap();
        assert_eq!((response.status().as_u16(), response.headers().get("etag")), (200, None), "{address}");
        assert_eq!(response.headers()["cache-control"], "no-store");
    }
    assert_eq!(problem(get("/v1/reversi/move?level=high"), 400, "bad_request").await["field"], "level");
    assert_mentions(&problem(get("/v1/reversi/move?levle=3"), 400, "bad_request").await["detail"], "levle");
}

#[tokio::test]
async fn only_a_reversi_state_names_its_opening() {
    let server = Server::start();
    let tiger = server.post("/v1/reversi/state", json!({"transcript": "c4e3f6e6f5"})).await;
    assert_eq!(server.post("/v1/reversi/state", tiger).await["opening"], "Tiger");
    assert_eq!(server.post("/v1/reversi/state", json!({})).await.get("opening"), Some(&Value::Null));
    assert_eq!(server.post("/v1/go/state", json!({})).await.get("opening"), None);
}

#[tokio::test]
async fn a_built_in_player_leaves_its_scores_in_the_game() {
    let game = json!({"black": {"level": 0}, "white": {"level": 6}});
    let report = Server::start().post("/v1/reversi/referee", game).await;
    for timed in list(&report["moves"]) {
        assert_eq!(
            [timed["score"].is_number(), timed["depth"].is_number()],
            [timed["side"] == "white"; 2],
            "{timed}"
        );
    }
}
