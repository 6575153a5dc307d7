//! What a server and a bridge refuse by default.

use reqwest::Method;
use serde_json::json;

use super::bots::{calls, json_bot, mock};
use super::harness::{START, Server, assert_mentions, command, problem, wait_for};

const ASK: &str = "/v1/reversi/ask";

#[tokio::test]
async fn with_no_token_a_foreign_host_calls_no_bot() {
    let bot = mock(json_bot).await;
    let server = Server::with(&["--allow-bots", "loopback", "--allow-host", "arena.test"]);
    let body = json!({"bot": {"url": bot.uri(), "protocol": "json"}});

    for route in ["ask", "check", "referee", "tournament"] {
        let request =
            server.posting(&format!("/v1/reversi/{route}"), &body).header("host", "other.test:8080");
        let refusal = problem(request.header("x-forwarded-host", "localhost"), 403, "forbidden").await;
        assert_mentions(&refusal["detail"], "`other.test:8080`");
    }
    assert!(calls(&bot).await.is_empty());

    for host in ["localhost:8080", "[::1]", "Arena.test:443"] {
        assert_eq!(server.posting(ASK, &body).header("host", host).send().await.unwrap().status(), 200);
    }
    let open = server.posting("/v1/reversi/state", &json!({})).header("host", "other.test");
    assert_eq!(open.send().await.unwrap().status(), 200);
}

/// Starts a server on every interface, as the image does, and calls it on loopback.
fn reachable(flags: &[&str]) -> Server {
    let mut server = Server::spawn(command(&["serve", "--bind", "0.0.0.0:0", "--log", "off"]).args(flags));
    server.url = server.url.replace("0.0.0.0", "127.0.0.1");
    server
}

#[tokio::test]
async fn a_server_that_others_can_reach_makes_a_token_unless_it_is_told_not_to() {
    let body = json!({"bot": {"level": 0}});
    let server = reachable(&[]);
    let token = wait_for("the token", || {
        let output = server.process.output();
        Some(output.split_once("token: ")?.1.strip_suffix('\n')?.to_owned())
    });
    server.refuse(ASK, body.clone(), 401, "unauthorized").await;
    let with_token = server.posting(ASK, &body).bearer_auth(token).header("host", "other.test");
    assert_eq!(with_token.send().await.unwrap().status(), 200);
    server.post("/v1/reversi/state", json!({})).await;

    let open = reachable(&["--no-token"]);
    open.post(ASK, body.clone()).await;
    problem(open.posting(ASK, &body).header("host", "other.test"), 403, "forbidden").await;
    assert_eq!(open.process.output().lines().count(), 1);
}

#[cfg(unix)]
#[tokio::test]
async fn a_bridge_answers_referees_and_no_page() {
    let script = "while read -r line; do echo f5; done";
    let flags = ["bridge", "--bind", "127.0.0.1:0", "--protocol", "json", "--allow-host", "engine.test"];
    let bridge = Server::spawn(command(&flags).args(["--", "sh", "-c", script]));
    let body = json!({"board": START, "turn": "black"});
    let post =
        |content_type: &str| bridge.uploading("/", body.to_string()).header("content-type", content_type);
    let get = || bridge.request(Method::GET, &format!("/?board={START}&piece=X"));

    for request in [
        post("text/plain").header("origin", "http://other.test"),
        post("application/x-www-form-urlencoded").header("origin", "null"),
        post("application/json").header("host", "other.test:9000"),
        get().header("host", "other.test:9000"),
        get().header("sec-fetch-site", "cross-site"),
    ] {
        problem(request, 403, "forbidden").await;
    }
    problem(post("Text/Plain; charset=utf-8"), 415, "unsupported_media_type").await;

    for request in [
        post("application/json"),
        // This is how `curl -d` labels its body.
        post("application/x-www-form-urlencoded"),
        post("application/json").header("host", "192.168.1.7:9000"),
        post("application/json").header("host", "engine.test"),
        get(),
        get().header("sec-fetch-site", "none"),
    ] {
        assert_eq!(request.send().await.unwrap().status(), 200);
    }
}
