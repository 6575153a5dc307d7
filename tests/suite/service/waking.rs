//! A host's hiccup is not the bot's fault, and a fault names the bot's real mistake.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use wiremock::{MockServer, Request, ResponseTemplate};

use super::bots::{calls, fragment_bot, json_bot, mock, says};
use super::harness::{Process, START, Server, assert_mentions, column, command, file, json_of, list};

/// A `json` bot whose host gives `hiccup` for the calls with these numbers.
async fn with_hiccups(hiccup: ResponseTemplate, numbers: std::ops::Range<usize>) -> MockServer {
    let requests = AtomicUsize::new(0);
    mock(
        move |request: &Request| {
            if numbers.contains(&requests.fetch_add(1, Relaxed)) { hiccup.clone() } else { json_bot(request) }
        },
    )
    .await
}

fn status(code: u16) -> ResponseTemplate {
    ResponseTemplate::new(code)
}

#[tokio::test]
async fn a_host_that_is_waking_or_busy_costs_its_bot_nothing() {
    let server = Server::start();
    let pages = ["<html><h1>Service waking up</h1>", "<html><img src=spinner.gif>", "Loading..."];
    let in_warm_up = [status(429), status(530)].into_iter().chain(pages.map(says)).map(|reply| (reply, 0..3));
    let in_play = [429, 502, 503].map(|code| (status(code), 5..7));

    for (hiccup, numbers) in in_warm_up.chain(in_play) {
        let bot = with_hiccups(hiccup, numbers).await;
        let request =
            json!({"bots": [{"url": bot.uri(), "protocol": "json"}, {"level": 0}], "time_ms": 20_000});
        let report = server.post("/v1/reversi/tournament", request).await;
        assert_eq!(
            (list(&report["games"]).len(), column(&report["standings"], "faults")),
            (2, json!([0, 0]))
        );
    }
}

#[tokio::test]
async fn retry_after_is_kept_to_and_is_on_the_bots_own_clock() {
    let server = Server::start();
    let play = async |seconds: &str| {
        let bot = with_hiccups(status(429).insert_header("retry-after", seconds), 0..1).await;
        let request = json!({"black": {"url": bot.uri(), "protocol": "json"}, "white": {"level": 0}, "time_ms": 20_000});
        (server.post("/v1/reversi/referee", request).await, calls(&bot).await)
    };

    let (report, heard) = play("1").await;
    assert!(report["fault"].is_null() && report["moves"][0]["ms"].as_f64() >= Some(1000.0));
    assert!(heard[1].body_json::<Value>().unwrap()["time_ms"].as_f64() <= Some(19_000.0));

    let (report, heard) = play("21").await;
    assert_eq!((&report["fault"]["code"], heard.len()), (&json!("http_status"), 1));
}

#[test]
fn a_loopback_port_that_refuses_is_waited_for_only_briefly() {
    // A socket that is bound but does not listen keeps the port from any other test.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();

    let began = Instant::now();
    let report =
        json_of(&["match", &format!("http://{}", socket.local_addr().unwrap()), "level:0", "level:1"]);
    assert_eq!(report["excluded"][0]["fault"]["code"], "unreachable");
    assert!(began.elapsed() < Duration::from_secs(29));
}

#[tokio::test]
async fn the_warm_up_call_is_about_no_position_of_the_game() {
    let bot = mock(json_bot).await;
    let bots = json!([{"url": bot.uri(), "protocol": "json"}, {"level": 0}]);
    let request = json!({"bots": bots, "openings": [""], "time_ms": 20_000});
    Server::start().post("/v1/reversi/tournament", request).await;

    let heard: Value = calls(&bot).await.iter().map(|call| call.body_json::<Value>().unwrap()).collect();
    let boards = column(&heard, "board");
    assert!(boards[1] == START && boards[0] != START);
    assert!(list(&heard[0]["events"]).len() > 8);
}

#[tokio::test]
async fn a_fault_is_the_one_in_the_protocol_that_the_bot_speaks() {
    let server = Server::start();
    let fault_of = async |to_get: ResponseTemplate, to_post: ResponseTemplate| {
        let bot = mock(
            move |request: &Request| if request.method == "GET" { to_get.clone() } else { to_post.clone() },
        )
        .await;
        let request = json!({"bots": [{"url": bot.uri()}, {"level": 0}], "time_ms": 20_000});
        server.post("/v1/reversi/tournament", request).await["excluded"][0]["fault"].take()
    };
    let crash = |text: &str| status(500).set_body_string(text);

    for (to_get, to_post, code, reply, protocol) in [
        (status(501), says("d4"), "illegal_move", "d4", "(json"),
        (says("d4"), says("d4"), "illegal_move", "d4", "(json"),
        (status(405), crash("KeyError"), "http_status", "KeyError", "(json"),
        (crash("KeyError"), status(501), "http_status", "KeyError", "(fragment"),
    ] {
        let fault = fault_of(to_get, to_post).await;
        assert_eq!(json!([fault["code"], fault["reply"]]), json!([code, reply]));
        let detail = fault["detail"].as_str().unwrap();
        assert!(detail.contains(protocol) && !detail.contains("other protocol"), "{detail}");
    }

    let unclear = fault_of(crash("KeyError"), crash("ValueError")).await;
    assert_eq!(unclear["reply"], "KeyError");
    assert_mentions(&unclear["detail"], "ValueError");
}

/// Starts a proxy that takes every call to `bot`, and returns its URL and a channel of the requests' first lines.
fn proxy_to(bot: std::net::SocketAddr) -> (String, std::sync::mpsc::Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let (heard, lines) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        for mut caller in listener.incoming().flatten() {
            let mut from_caller = BufReader::new(caller.try_clone().unwrap());
            let mut to_bot = TcpStream::connect(bot).unwrap();
            let mut line = String::new();
            from_caller.read_line(&mut line).unwrap();
            if line.starts_with("CONNECT") {
                from_caller.by_ref().lines().map_while(Result::ok).find(String::is_empty);
                caller.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
            } else {
                to_bot.write_all(line.as_bytes()).unwrap();
            }
            let _ = heard.send(line);

            let mut from_bot = to_bot.try_clone().unwrap();
            std::thread::spawn(move || std::io::copy(&mut from_caller, &mut to_bot));
            std::thread::spawn(move || {
                let _ = std::io::copy(&mut from_bot, &mut caller);
                caller.shutdown(std::net::Shutdown::Both)
            });
        }
    });
    (url, lines)
}

#[cfg(unix)]
#[tokio::test(flavor = "multi_thread")]
async fn the_command_line_uses_the_environments_proxy_and_the_server_does_not() {
    let (url, certificate) = super::blame::abrupt_tls_bot();
    let (proxy, heard) = proxy_to(url["https://".len()..].parse().unwrap());
    let certificate = file("proxied.pem", certificate);
    let behind_proxy = |arguments: &[&str], no_proxy: &str| {
        let mut line = command(arguments);
        line.env_clear()
            .env("SSL_CERT_FILE", &certificate)
            .env("HTTPS_PROXY", &proxy)
            .env("NO_PROXY", no_proxy);
        line
    };

    let check = ["check", &url, "--time-ms", "20000"];
    assert_eq!(Process::spawn(&mut behind_proxy(&check, "127.0.0.1")).exit_code(), 0);
    let serve = ["serve", "--bind", "127.0.0.1:0", "--log", "off", "--allow-bots", "loopback"];
    let server = Server::spawn(&mut behind_proxy(&serve, ""));
    assert_eq!(
        server.post("/v1/reversi/ask", json!({"bot": {"url": url}, "time_ms": 20_000})).await["move"],
        "d3"
    );
    assert!(heard.try_recv().is_err());

    assert_eq!(Process::spawn(&mut behind_proxy(&check, "")).exit_code(), 0);
    assert!(heard.try_recv().unwrap().starts_with("CONNECT 127.0.0.1:"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_proxy_for_plain_http_is_sent_the_whole_url() {
    let bot = mock(fragment_bot).await;
    let (proxy, heard) = proxy_to(*bot.address());
    let mut check =
        command(&["check", "http://bot.invalid/play", "--time-ms", "20000", "--warmup-ms", "20000"]);
    assert_eq!(Process::spawn(check.env_clear().env("http_proxy", proxy)).exit_code(), 0);
    assert!(heard.try_recv().unwrap().starts_with("GET http://bot.invalid/play?board="));
}
