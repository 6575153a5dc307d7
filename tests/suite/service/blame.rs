//! A verdict is the bots' own doing: the referee's failures and stalls never reach a result.
#![cfg(unix)]

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use wiremock::{Request, ResponseTemplate};

use super::bots::{answer_well, calls, first_move, fragment_bot, json_bot, mock, raw_url, says};
use super::harness::{
    Process, Server, assert_mentions, command, file, json_lines, limited, list, long_think, run,
};

const REFEREE: &str = "/v1/reversi/referee";

fn slow_bot(ms: u64) -> String {
    raw_url(move |target, _, stream| {
        std::thread::sleep(Duration::from_millis(ms));
        answer_well(target, stream)
    })
}

fn faults(report: &Value) -> Vec<&Value> {
    list(&report["games"]).iter().map(|game| &game["fault"]).filter(|fault| !fault.is_null()).collect()
}

#[test]
fn more_games_at_once_than_descriptors_cost_no_bot_a_game() {
    let bot = slow_bot(2);
    let mut line = limited("-n 64", &["match", &bot, &bot, "--json", "--games", "100", "--time-ms", "20000"]);
    let mut process = Process::spawn(line.args(["--concurrency", "100", "--bot-concurrency", "100"]));

    assert_eq!(process.exit_code(), 0);
    let report = &json_lines(&process.output())[0];
    assert_eq!((list(&report["games"]).len(), faults(report)), (100, vec![]));
}

#[tokio::test]
async fn idle_connections_take_no_descriptor_that_a_bot_or_a_caller_needs() {
    let flags =
        ["serve", "--bind", "127.0.0.1:0", "--log", "off", "--workers", "2", "--allow-bots", "loopback"];
    let server = Server::spawn(&mut limited("-n 128", &flags));
    let idle: Vec<TcpStream> = (0..200).map(|_| server.connect()).collect();

    let bot = json!({"url": slow_bot(1), "concurrency": 40});
    let request = json!({"bots": [bot, bot], "games_per_pair": 40, "concurrency": 40, "time_ms": 20_000});
    let report = server.post("/v1/reversi/tournament", request).await;
    assert_eq!((list(&report["games"]).len(), faults(&report)), (40, vec![]));
    drop(idle);
}

#[tokio::test]
async fn a_bot_does_not_lose_on_time_while_the_referee_is_paused() {
    let server = Server::start();
    let pid = server.process.child.id();
    let requests = AtomicUsize::new(0);
    let bot = raw_url(move |target, _, stream| {
        if requests.fetch_add(1, Relaxed) > 0 {
            return answer_well(target, stream);
        }

        // Its reply is there only after the referee has woken, past the deadline by any ordinary clock.
        super::harness::signal(pid, "STOP");
        std::thread::sleep(Duration::from_millis(2500));
        super::harness::signal(pid, "CONT");
        std::thread::sleep(Duration::from_millis(50));
        answer_well(target, stream)
    });

    let report =
        server.post(REFEREE, json!({"black": {"url": bot}, "white": {"level": 0}, "time_ms": 2000})).await;
    assert_eq!(report["fault"], Value::Null);
    assert!(report["moves"][0]["ms"].as_f64() < Some(2000.0));
}

#[tokio::test]
async fn a_bot_keeps_its_clock_beside_a_large_tournament_and_a_costly_fault() {
    let server = Server::with(&["--allow-bots", "loopback", "--workers", "1"]);
    let large = json!({"bots": [{"level": 0}, {"level": 0}], "games_per_pair": 5000});
    let words: String = (0..7000).map(|word| format!("w{word} ")).collect();
    let echo = mock(says(format!("{words}{}", "x".repeat(20_000)))).await;
    let costly = json!({"bot": {"url": echo.uri(), "headers": {"X-Words": words}}, "time_ms": 20_000});
    let game = json!({"black": {"url": slow_bot(20)}, "white": {"level": 0}, "time_ms": 1000});

    let (_, asked, played) = tokio::join!(
        server.post("/v1/reversi/tournament", large),
        server.post("/v1/reversi/ask", costly),
        server.post(REFEREE, game),
    );
    assert_mentions(&asked["fault"]["reply"], "[hidden]");
    assert_eq!(played["fault"], Value::Null);
}

#[tokio::test]
async fn a_full_server_waits_for_its_own_bot() {
    let server = Server::with(&["--allow-bots", "loopback", "--search-slots", "1"]);
    let thinking = server.fill_search_queue().await;

    let own = json!({"url": format!("{}/bot/reversi?level=1", server.url)});
    let game = server.post(REFEREE, json!({"black": own, "white": {"level": 0}, "time_ms": 20_000}));
    let relief = async {
        server.await_metric_that(|line| line.contains(r#"route="bot",game="reversi",status="503""#)).await;
        drop(thinking);
    };
    assert_eq!(tokio::join!(game, relief).0["fault"], Value::Null);
}

#[tokio::test]
async fn a_server_that_is_stopping_does_not_forfeit_its_own_bot() {
    let server = Server::start();
    let own = json!({"url": format!("{}/bot/reversi?time_ms=200", server.url)});
    let response = server.stream(REFEREE, json!({"black": own, "white": own, "time_ms": 20_000})).await;
    super::harness::signal(server.process.child.id(), "TERM");

    let last = json_lines(&response.text().await.unwrap()).pop().unwrap();
    assert_eq!(json!([last["type"], last["problem"]["status"]]), json!(["error", 503]), "{last}");
}

#[tokio::test]
async fn the_warm_up_tries_again_only_while_a_bot_is_unavailable() {
    let server = Server::start();
    for (status, games, least_calls) in [(503, 2, 4), (500, 0, 1)] {
        let requests = AtomicUsize::new(0);
        let bot = mock(move |request: &Request| {
            if requests.fetch_add(1, Relaxed) < 3 {
                ResponseTemplate::new(status)
            } else {
                fragment_bot(request)
            }
        })
        .await;

        let request =
            json!({"bots": [{"url": bot.uri(), "protocol": "fragment"}, {"level": 0}], "time_ms": 20_000});
        let report = server.post("/v1/reversi/tournament", request).await;
        assert_eq!((list(&report["games"]).len(), calls(&bot).await.len().min(4)), (games, least_calls));
    }
}

#[tokio::test]
async fn a_bot_is_told_both_clocks_only_where_the_game_has_them() {
    let server = Server::start();
    let bot = mock(json_bot).await;
    let black = json!({"url": bot.uri(), "protocol": "json"});
    let told = async |mut request: Value| {
        let before = calls(&bot).await.len();
        (request["black"], request["white"]) = (black.clone(), json!({"level": 0}));
        server.post(REFEREE, request).await;

        let call: Value = calls(&bot).await[before].body_json().unwrap();
        json!(["time_ms", "clock_ms", "opponent_clock_ms", "increment_ms"].map(|field| call.get(field)))
    };

    let clocked = told(json!({"time_ms": 9000, "clock_ms": 60_000, "increment_ms": 7})).await;
    assert_eq!(clocked, json!([9000, 60_000, 60_000, 7]));
    assert_eq!(told(json!({"time_ms": 9000})).await, json!([9000, null, null, null]));
}

#[tokio::test]
async fn outflanks_own_bot_makes_its_clock_last() {
    let server = Server::start();
    let own = json!({"url": format!("{}/bot/reversi?time_ms=3000", server.url), "protocol": "json"});
    let report = server.post(REFEREE, json!({"black": own, "white": {"level": 5}, "clock_ms": 5000})).await;
    assert_eq!(report["fault"], Value::Null);
}

/// Serves each move over TLS with no length, and then closes the socket with no `close_notify`.
pub fn abrupt_tls_bot() -> (String, String) {
    let rcgen::CertifiedKey { cert, signing_key } =
        rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    #[allow(deprecated, reason = "it is the provider that the service is built with")]
    let provider = rustls::crypto::ring::default_provider();
    let config = rustls::ServerConfig::builder_with_provider(provider.into())
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_no_client_auth()
        .with_single_cert(vec![cert.der().clone()], signing_key.serialize_der().try_into().unwrap());
    let config = Arc::new(config.unwrap());

    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for socket in listener.incoming().flatten() {
            let mut tls =
                rustls::StreamOwned::new(rustls::ServerConnection::new(config.clone()).unwrap(), socket);
            let mut head = [0; 4096];
            let length = tls.read(&mut head).unwrap();
            let target = str::from_utf8(&head[..length]).unwrap().split(' ').nth(1).unwrap();
            write!(tls, "HTTP/1.0 200 OK\r\n\r\n{}", first_move(target)[0]).unwrap();
            tls.flush().unwrap();
        }
    });
    (url, cert.pem())
}

#[test]
fn a_tls_reply_may_end_with_no_close_notify() {
    let (url, certificate) = abrupt_tls_bot();
    let mut line = command(&["check", &url, "--time-ms", "20000"]);
    let mut process = Process::spawn(line.env("SSL_CERT_FILE", file("bot.pem", certificate)));
    assert_eq!(process.exit_code(), 0, "{}", process.output());
}

async fn fault_for(server: &Server, reply: ResponseTemplate) -> Value {
    let bot = mock(reply).await;
    let request = json!({"bot": {"url": bot.uri(), "headers": {"X-Key": "HSEC RET/9+z"}}, "time_ms": 20_000});
    let fault = server.post("/v1/reversi/ask", request).await["fault"].take();
    assert_eq!(calls(&bot).await[0].headers["accept-encoding"], "identity");
    fault
}

#[tokio::test]
async fn a_fault_shows_what_helps_and_hides_what_is_secret() {
    let server = Server::start();

    let compressed = fault_for(&server, says("\x1f").insert_header("content-encoding", "gzip")).await;
    assert_mentions(&compressed["detail"], "`gzip`");

    assert_eq!(fault_for(&server, says("key HSEC%20RET/9%2Bz")).await["reply"], "key [hidden]");

    let traceback =
        format!("Traceback (most recent call last):\n{}KeyError: 'legal'\n", "  File x\n".repeat(99));
    let fault = fault_for(&server, ResponseTemplate::new(500).set_body_string(traceback)).await;
    let quoted = fault["reply"].as_str().unwrap();
    assert!(
        quoted.starts_with("Traceback")
            && quoted.contains(" [...] ")
            && quoted.ends_with("KeyError: 'legal'")
    );
    assert_eq!(quoted.len(), 200);
}

#[tokio::test(flavor = "multi_thread")]
async fn only_the_bots_own_text_is_masked() {
    let page = mock(says("<html>")).await;
    let (_, output, _) = run(&["check", &format!("{}?mode=html&name=repl", page.uri())]);
    assert!(output.contains("The reply cannot be used") && output.contains("<[hidden]>"), "{output}");

    let broken = mock(ResponseTemplate::new(500)).await;
    let (_, output, _) = run(&["check", &format!("{}?mode=500", broken.uri())]);
    assert!(output.contains("The status is 500"), "{output}");
}

#[tokio::test]
async fn a_light_level_and_a_timed_review_do_not_wait_for_long_searches() {
    let server = Server::with(&["--search-slots", "1"]);
    let _analysis = server.in_background("/v1/reversi/analyse", long_think());
    let _game = server
        .in_background(REFEREE, json!({"black": {"time_ms": 60_000, "book": false}, "white": {"level": 0}}));
    server.await_metric("outflank_searches 2").await;

    let began = Instant::now();
    server.post("/v1/reversi/move", json!({"level": 1})).await;
    let review = server.post("/v1/reversi/review", json!({"transcript": "f5d6c3d3c4", "time_ms": 500})).await;
    assert!(list(&review["moves"]).len() == 5 && began.elapsed() < Duration::from_secs(30));
}
