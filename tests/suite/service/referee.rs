//! One refereed game, `/check` and `/ask`.

use std::io::Write;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use serde_json::{Value, json};
use wiremock::{Request, ResponseTemplate};

use super::bots::{self, answer_well, calls, first_move, fragment_bot, json_bot, mock, raw_url, says};
use super::harness::{START, Server, assert_mentions, json_lines, list, problem};

const REFEREE: &str = "/v1/reversi/referee";

async fn play_as_black(server: &Server, black: Value, time_ms: u32) -> Value {
    server.post(REFEREE, json!({"black": black, "white": {"level": 0}, "time_ms": time_ms})).await
}

async fn assert_plays_through(server: &Server, black: Value) {
    let report = play_as_black(server, black.clone(), 20_000).await;
    assert_eq!((&report["fault"], report["result"]["score"].is_object()), (&Value::Null, true), "{black}");
}

/// The start, with some squares changed.
fn start_with(changes: &[(usize, &str)]) -> String {
    let mut board = START.to_owned();
    changes.iter().for_each(|&(index, letter)| board.replace_range(index..=index, letter));
    board
}

#[tokio::test]
async fn level_0_against_itself_over_http_is_the_known_game() {
    let server = Server::start();
    let url = format!("{}/bot/reversi?level=0", server.url);
    let report = server
        .post(
            REFEREE,
            json!({"black": {"url": url}, "white": {"url": url, "protocol": "json"}, "time_ms": 20_000}),
        )
        .await;
    assert_eq!(report["result"]["score"], json!({"black": 46, "white": 18}));
    assert!(report["transcript"].as_str().unwrap().starts_with("d3c3c4e3f3c5c6f4"));
    let name = format!("{}/bot/reversi", &server.url["http://".len()..]);
    assert_eq!(json!([report["black"], report["white"]]), json!([name, format!("{name} (2)")]));
    assert_eq!(list(&report["moves"]).len(), 60);
}

#[tokio::test]
async fn the_url_is_kept_as_given() {
    let server = Server::start();
    let bot = mock(fragment_bot).await;
    for (given, sent) in [("/bot/", "/bot/?"), ("/bot?level=2", "/bot?level=2&")] {
        let before = calls(&bot).await.len();
        assert_plays_through(&server, json!({"url": bot.uri() + given})).await;
        let url = &calls(&bot).await[before].url;
        assert_eq!(
            format!("{}?{}", url.path(), url.query().unwrap()),
            format!("{sent}board={START}&piece=X")
        );
    }
}

#[tokio::test]
async fn every_honest_form_of_reply_is_taken() {
    let server = Server::start();
    let flipped =
        mock(|request: &Request| says(format!("\u{feff} {}\r\n", first_move(request.url.as_str())[1]))).await;
    assert_plays_through(&server, json!({"url": flipped.uri()})).await;
    let bare = mock(|request: &Request| {
        says(request.body_json::<Value>().unwrap()["legal"][0].as_str().unwrap().to_uppercase())
    })
    .await;
    for bot in [&bare, &mock(json_bot).await] {
        assert_plays_through(&server, json!({"url": bot.uri(), "protocol": "json"})).await;
    }
    let quitter = mock(says(r#"{"move": "resign"}"#)).await;
    let report = play_as_black(&server, json!({"url": quitter.uri(), "protocol": "json"}), 20_000).await;
    assert_eq!(json!([report["result"]["reason"], report["fault"]]), json!(["resign", null]));
}

#[tokio::test]
async fn bots_on_ipv6_and_on_a_name_with_only_ipv4_both_play() {
    let server = Server::start();
    let serve = |address| bots::raw(address, |target, _, stream| answer_well(target, stream));

    let port = serve("127.0.0.1:0").unwrap();
    assert_plays_through(&server, json!({"url": format!("http://localhost:{port}")})).await;

    // Not every machine has IPv6.
    if let Some(port) = serve("[::1]:0") {
        assert_plays_through(&server, json!({"url": format!("http://[::1]:{port}")})).await;
    }
}

#[tokio::test]
async fn a_cheat_or_a_broken_bot_forfeits_at_once_and_is_told_why() {
    let server = Server::start();
    let other = mock(fragment_bot).await;
    for (protocol, reply, code, cause) in [
        ("fragment", says(start_with(&[(0, "X")])), "illegal_move", "a1 would flip nothing"),
        ("fragment", says(START), "illegal_move", "unchanged"),
        ("fragment", says(start_with(&[(19, "X"), (26, "X")])), "bad_reply", "2 discs"),
        ("fragment", says(start_with(&[(19, "O")])), "bad_reply", "is white"),
        ("fragment", says(start_with(&[(19, "X"), (36, "X")])), "bad_reply", "flips e5, but d3 flips d4"),
        ("fragment", says(start_with(&[(19, "X"), (36, ".")])), "bad_reply", "off e5"),
        ("fragment", says("<html>".repeat(100)), "bad_reply", "web page"),
        ("fragment", says(""), "bad_reply", "empty"),
        (
            "fragment",
            ResponseTemplate::new(302).insert_header("location", other.uri()),
            "http_status",
            "redirects",
        ),
        ("json", ResponseTemplate::new(500), "http_status", "500"),
        ("json", says("pass"), "illegal_move", "may not pass"),
        ("json", says("abandon"), "bad_reply", "`abandon`"),
        ("json", says(r#"{"square": "d3"}"#), "bad_reply", "`move`"),
    ] {
        let bot = mock(reply).await;
        let pairing = json!({"black": {"url": bot.uri(), "protocol": protocol}, "white": {"url": other.uri()}, "time_ms": 20_000});
        let report = server.post(REFEREE, pairing).await;
        let fault = &report["fault"];
        let result = &report["result"];
        assert_eq!(
            json!([fault["code"], fault["side"], fault["board"]]),
            json!([code, "black", START]),
            "{fault}"
        );
        assert_eq!(
            json!([result["winner"], result["reason"], result["score"]]),
            json!(["white", "forfeit", null])
        );
        assert_mentions(&fault["detail"], cause);
        assert_mentions(&fault["detail"], protocol);
        assert!(fault["reply"].as_str().unwrap_or_default().len() <= 200);
        assert_eq!((calls(&bot).await.len(), calls(&other).await.len()), (1, 0));
        assert_eq!(server.post("/v1/reversi/state", report["state"].clone()).await, report["state"]);
    }
}

#[tokio::test]
async fn a_bot_that_hangs_trickles_floods_or_hangs_up_loses() {
    let server = Server::start();
    let endless = |pause: u64, piece: Vec<u8>| {
        raw_url(move |_, _, stream| {
            let mut written = stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n");
            while written.is_ok() {
                std::thread::sleep(Duration::from_millis(pause));
                written = stream.write_all(&piece);
            }
            false
        })
    };
    for (url, time_ms, code, reason) in [
        (bots::silent_url(), 200, "timeout", "timeout"),
        (endless(20, b".".into()), 200, "timeout", "timeout"),
        (endless(0, vec![b'X'; 4096]), 20_000, "bad_reply", "forfeit"),
        (bots::dead_url(), 20_000, "unreachable", "forfeit"),
    ] {
        let report = play_as_black(&server, json!({"url": url}), time_ms).await;
        assert_eq!(json!([report["fault"]["code"], report["result"]["reason"]]), json!([code, reason]));
    }
    assert_eq!(server.text("/healthz").await, "ok");
}

#[tokio::test]
async fn a_dropped_connection_is_retried_once_inside_the_same_time() {
    let server = Server::start();
    assert_plays_through(
        &server,
        json!({"url": raw_url(|target, number, stream| number == 0 && answer_well(target, stream))}),
    )
    .await;

    let requests = AtomicUsize::new(0);
    let slow_twice = raw_url(move |target, _, stream| {
        std::thread::sleep(Duration::from_millis(150));
        requests.fetch_add(1, Relaxed) > 0 && answer_well(target, stream)
    });
    let report = play_as_black(&server, json!({"url": slow_twice}), 200).await;
    assert_eq!(json!([report["fault"]["code"], report["moves"]]), json!(["timeout", []]));
}

#[tokio::test]
async fn a_clock_runs_down_and_gains_its_increment() {
    let server = Server::start();
    let bot = mock(|request: &Request| json_bot(request).set_delay(Duration::from_millis(100))).await;
    let black = json!({"url": bot.uri(), "protocol": "json"});
    let report = server
        .post(REFEREE, json!({"black": black, "white": {"time_ms": 5}, "clock_ms": 1000, "increment_ms": 20}))
        .await;
    assert_eq!(json!([report["fault"]["side"], report["result"]["reason"]]), json!(["black", "timeout"]));
    let told: Vec<f64> = calls(&bot)
        .await
        .iter()
        .map(|call| call.body_json::<Value>().unwrap()["time_ms"].as_f64().unwrap())
        .collect();
    assert_eq!(told[0], 1000.0);
    assert!((told[1] - (1020.0 - report["moves"][0]["ms"].as_f64().unwrap())).abs() < 1.1);
}

#[tokio::test]
async fn a_tie_is_a_draw_and_empty_squares_go_to_the_winner() {
    let server = Server::start();
    let bots = |mut game: Value| {
        (game["black"], game["white"]) = (json!({"level": 5}), json!({"level": 5}));
        game
    };
    let tied = format!(".OXXXXXX{}{}", "X".repeat(24), "O".repeat(32));
    let report = server.post(REFEREE, bots(json!({"board": tied, "turn": "black"}))).await;
    assert_eq!(
        json!([report["result"]["winner"], report["result"]["reason"], report["result"]["score"]["black"]]),
        json!([null, "draw", 32])
    );
    let report = server.post(REFEREE, bots(json!({"transcript": "e6f4e3f6g5d6e7f5"}))).await;
    assert_eq!(report["result"]["score"], json!({"black": 64, "white": 0}));
}

#[tokio::test]
async fn secrets_are_sent_but_never_reported_or_logged() {
    let log = super::harness::scratch("secrets.log");
    let mut command = super::harness::command(&[
        "serve",
        "--bind",
        "127.0.0.1:0",
        "--allow-bots",
        "loopback",
        "--log",
        "debug",
    ]);
    let server = Server::spawn(command.stderr(std::fs::File::create(&log).unwrap()));
    let echo = mock(|request: &Request| {
        let header = |name: &str| request.headers[name].to_str().unwrap();
        says(format!(
            "{} {} {} query/secret",
            header("x-key"),
            header("authorization"),
            request.url.query().unwrap()
        ))
    })
    .await;
    let url = echo.uri().replace("//", "//user:pass-secret@") + "/?key=query%2Fsecret";
    let bot = json!({"url": url, "protocol": "json", "headers": {"X-Key": "header-secret"}});
    let report = server
        .post(REFEREE, json!({"black": bot, "white": {"level": 0}, "seed": "5ec2e7", "time_ms": 20_000}))
        .await;
    assert_eq!(report["fault"]["reply"], "[hidden] Basic [hidden] key=[hidden] [hidden]");
    let misplaced =
        server.refuse(REFEREE, json!({"black": url, "white": {"level": 0}}), 400, "bad_request").await;
    let logged = std::fs::read_to_string(log).unwrap();
    assert_eq!(json_lines(&logged)[0]["route"], "referee");
    assert!(!format!("{report}{misplaced}{logged}").contains("secret") && !logged.contains("5ec2e7"));
    assert!(!String::from_utf8_lossy(&calls(&echo).await[0].body).contains("5ec2e7"));
}

#[tokio::test]
async fn loopback_is_refused_by_default_in_every_spelling_and_needs_the_token() {
    let server = Server::with(&["--token", "open"]);
    let bot = mock(fragment_bot).await;
    for host in ["127.0.0.1", "localhost", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]"] {
        let remote = json!({"url": format!("http://{host}:{}", bot.address().port())});
        for (route, body) in [
            ("referee", json!({"black": {"level": 0}, "white": remote})),
            ("tournament", json!({"bots": [{"level": 0}, remote]})),
            ("check", json!({"bot": remote})),
            ("ask", json!({"bot": remote})),
        ] {
            let request = || server.posting(&format!("/v1/reversi/{route}"), &body);
            problem(request().bearer_auth("shut"), 401, "unauthorized").await;
            assert_mentions(
                &problem(request().bearer_auth("open"), 403, "address_not_allowed").await["detail"],
                "OUTFLANK_ALLOW_BOTS=loopback",
            );
        }
    }
    assert!(calls(&bot).await.is_empty());
}

#[tokio::test]
async fn a_stream_has_a_start_each_move_pings_and_an_end() {
    let server = Server::with(&["--allow-bots", "loopback", "--ping-ms", "20"]);
    let response = server
        .stream(
            REFEREE,
            json!({"black": {"level": 0}, "white": {"url": bots::silent_url()}, "time_ms": 1000}),
        )
        .await;
    let mut lines = json_lines(&response.text().await.unwrap());
    lines.dedup_by_key(|line| line["type"].clone());
    assert_eq!(
        json!([lines[0]["type"], lines[0]["games"], lines[1]["move"], lines[2]["type"]]),
        json!(["start", 1, "d3", "ping"])
    );
    assert_eq!(lines[3]["report"]["result"]["reason"], "timeout");
}

#[tokio::test]
async fn a_check_says_what_was_sent_what_came_back_and_what_was_expected() {
    let server = Server::start();
    let check = async |url: String| {
        server.post("/v1/reversi/check", json!({"bot": {"url": url}, "time_ms": 20_000})).await
    };
    let good = mock(fragment_bot).await;
    assert_eq!(check(good.uri()).await["ok"], true);
    let only_black =
        mock(
            |request: &Request| {
                if request.url.as_str().ends_with('X') { fragment_bot(request) } else { says("oops") }
            },
        )
        .await;
    let report = check(only_black.uri()).await;
    assert_eq!(
        json!([report["ok"], report["checks"][0]["ok"], report["checks"][1]["ok"]]),
        json!([false, true, false])
    );
    for part in [
        "Sent: GET ?board=",
        "&piece=O",
        "Got: \"oops\"",
        "Expected: the board with one O added, on one of f4, d6, f6",
    ] {
        assert_mentions(&report["checks"][1]["detail"], part);
    }
}

#[tokio::test]
async fn ask_gives_one_move_or_a_fault() {
    let server = Server::start();
    let good = mock(fragment_bot).await;
    let bad = mock(says("no")).await;
    let ask = async |url: String| {
        server
            .post("/v1/reversi/ask", json!({"bot": {"url": url}, "transcript": "f5", "time_ms": 20_000}))
            .await
    };
    let moved = ask(good.uri()).await;
    let failed = ask(bad.uri()).await;
    assert_eq!(
        json!([moved["move"], moved["fault"], moved["state"]["transcript"]]),
        json!(["f4", null, "f5f4"])
    );
    assert_eq!(
        json!([failed["move"], failed["fault"]["code"], failed["state"]["status"]]),
        json!([null, "bad_reply", "active"])
    );
}
