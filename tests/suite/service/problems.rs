//! A problem's place is data, and its remedy is in the words of the front end that reports it.

use outflank_rules::game::rng::Rng;
use reqwest::Method;
use serde_json::{Value, json};

use super::harness::{Server, assert_mentions, file, list, run};

async fn reply_to(server: &Server, path: &str, body: impl Into<String>) -> Value {
    let request = server.request(Method::POST, path).header("content-type", "application/json");
    let reply = request.body(body.into()).send().await.unwrap();
    serde_json::from_str(&reply.text().await.unwrap()).unwrap()
}

#[tokio::test]
async fn a_problem_gives_its_field_and_its_line() {
    let server = Server::start();
    let start = server.post("/v1/reversi/state", json!({})).await["events"][0].clone();
    let level = json!({"level": 0});

    for (route, body, field, line) in [
        ("reversi/state", json!({"transcript": "f5\nd6 zz"}), "transcript", Some(2)),
        ("reversi/state", json!({"transcript": "f5 d6\n\na1"}), "transcript", Some(3)),
        ("checkers/state", json!({"transcript": "11-15\n11-15"}), "transcript", Some(2)),
        ("go/state", json!({"transcript": "(;SZ[9]\n;B[aa]\n;W[aa])"}), "transcript", Some(3)),
        ("go/state", json!({"transcript": "(;\nSZ[20])"}), "transcript", Some(2)),
        ("backgammon/state", json!({"transcript": "\n1. white 31: 8/5 6/4"}), "transcript", Some(2)),
        ("reversi/state", json!({"board": "XO", "turn": "black"}), "board", None),
        ("reversi/state", json!({"transcript": "f5", "turn": "black"}), "turn", None),
        ("reversi/state", json!({"events": [start, start]}), "events[1]", None),
        ("reversi/state", json!({"komi": 6.5}), "komi", None),
        ("reversi/state", json!({"seed": "xyz"}), "seed", None),
        ("reversi/play", json!({"move": "a1"}), "move", None),
        ("reversi/move", json!({"level": 11}), "level", None),
        ("reversi/move", json!({"level": "high"}), "level", Some(1)),
        ("go/state", json!({"size": 20}), "size", None),
        ("reversi/referee", json!({"black": level, "white": {"level": 99}}), "white.level", None),
        ("reversi/tournament", json!({"bots": [level]}), "bots", None),
        ("reversi/tournament", json!({"bots": [level, level, {"url": "ftp://a"}]}), "bots[2].url", None),
        ("reversi/tournament", json!({"bots": [level, {"url": 5}]}), "bots[1].url", Some(1)),
        (
            "reversi/tournament",
            json!({"bots": [level, level], "openings": ["f5", "f5\na1"]}),
            "openings[1]",
            Some(2),
        ),
    ] {
        let problem = reply_to(&server, &format!("/v1/{route}"), body.to_string()).await;
        assert_eq!(json!([problem["field"], problem["line"]]), json!([field, line]), "{body}: {problem}");
    }

    let broken = reply_to(&server, "/v1/reversi/state", "{\n\"turn\": \"black\",\n}").await;
    assert_eq!(json!([broken["field"], broken["line"]]), json!([null, 3]), "{broken}");
}

/// However many lines come first, and however the file is laid out, the line is the file's own.
#[tokio::test]
async fn a_bad_games_line_is_counted_from_the_start_of_its_file() {
    let server = Server::start();
    let mut rng = Rng::new(24);
    for (game, header, good, bad) in [
        ("reversi", "", "f5d6c3", "f5d6a1"),
        ("reversi", "black,white,moves\n", "Ann,Bo,f5d6c3d3", "Ann,Bo,f5d6c3zz"),
        ("checkers", "", "11-15 22-18", "11-15 11-15"),
        ("go", "", "(;SZ[9];B[aa])", "(;SZ[9];B[aa];W[aa])"),
    ] {
        for _ in 0..5 {
            let above = header.to_owned() + &format!("{good}\n").repeat(2 + rng.below(20));
            let line = above.lines().count() + 1;
            let read =
                reply_to(&server, &format!("/v1/games/read?game={game}"), format!("{above}{bad}\n")).await;

            let problem = &list(&read["games"]).last().unwrap()["problem"];
            assert_eq!(problem["line"], line, "{problem}");
            assert_mentions(&problem["detail"], &format!("ine {line}"));
        }
    }
}

#[tokio::test]
async fn each_front_end_words_a_remedy_in_its_own_terms() {
    let server = Server::start();
    for (roster, field, in_request, flag) in [
        ("A,B\nlevel:0,level:1\nlevel:2,level:3", json!("bot_column"), "`bot_column`", "`--bot-column`"),
        (
            "A,B,URL\nAnn,Ants,level:0\nBo,Bees,level:1",
            json!("name_column"),
            "`name_column`",
            "`--name-column`",
        ),
        ("cmd:./bot", Value::Null, "command line", "`--allow-commands`"),
    ] {
        let problem = &reply_to(&server, "/v1/rosters/read", roster).await["problems"][0];
        assert_eq!(problem["field"], field, "{problem}");
        assert_mentions(&problem["detail"], in_request);
        assert!(!problem.to_string().contains("--"), "{problem}");

        let (code, _, errors) = run(&["match", "--bots", &file("remedy.csv", roster)]);
        assert!(code == 2 && errors.contains(flag), "{errors}");
    }

    let unknown = reply_to(&server, "/v1/games/read", "no game at all").await;
    assert_eq!(unknown["field"], "game");
    assert!(!unknown.to_string().contains("--"), "{unknown}");
    assert!(run(&["replay", &file("remedy.txt", "no game at all")]).2.contains("`--game`"));

    let bad_url = reply_to(&server, "/v1/rosters/read", "name,url\nAnn,level:0\nBo,ftp://a").await;
    assert_eq!(json!([bad_url["problems"][0]["line"], bad_url["problems"][0]["field"]]), json!([3, "url"]));
}

#[tokio::test]
async fn a_body_that_is_not_utf8_is_refused_and_not_garbled() {
    let server = Server::start();
    let request = server.request(Method::POST, "/v1/reversi/state").body(&b"{\"event\": \"Caf\xe9\"}"[..]);
    let reply = request.send().await.unwrap();
    assert_eq!(reply.status(), 400);
    assert!(reply.text().await.unwrap().contains("not UTF-8"));
}
