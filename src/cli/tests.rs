//! A fifth game, with a setting of its own, through both doors.
//!
//! Nim is in the catalog only when the crate is compiled for its own tests, so these run the commands in
//! this process. Outside its folder and the catalog, no file names it: `tests/suite/service/layers.rs` checks.

use std::time::Duration;

use clap::{CommandFactory, Parser};
use reqwest::Method;
use serde_json::{Value, json};

use super::{Command, block_on, matches};
use crate::game::clock::TimeLeft;
use crate::games;
use crate::http::{server, spec};
use crate::wire::bot::BotRequest;

fn parse(line: &str) -> Command {
    Command::try_parse_from(line.split(' ')).unwrap()
}

struct Client {
    http: reqwest::Client,
    url: String,
}

impl Client {
    async fn send(&self, method: Method, path: &str, body: Value) -> String {
        let request = self.http.request(method, format!("{}{path}", self.url));
        let response = request.header("content-type", "application/json").body(body.to_string()).send().await;
        response.unwrap().text().await.unwrap()
    }

    async fn get(&self, path: &str) -> String {
        self.send(Method::GET, path, json!({})).await
    }

    async fn post(&self, path: &str, body: Value) -> Value {
        serde_json::from_str(&self.send(Method::POST, path, body).await).unwrap()
    }
}

/// Runs `test` against a server that may call itself.
fn with_server(test: impl AsyncFnOnce(Client)) {
    let Command::Serve(config) = parse("outflank serve --bind 127.0.0.1:0 --workers 1 --allow-bots loopback")
    else {
        panic!("that is not `serve`");
    };

    #[allow(deprecated, reason = "reqwest wants a provider even for plain HTTP")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let http = reqwest::Client::builder().no_proxy().tls_certs_only([]).timeout(Duration::from_secs(120));

    block_on(async {
        let (server, address) = server::bind(config, std::future::pending()).unwrap();
        let handle = server.handle();
        actix_web::rt::spawn(server);

        test(Client { http: http.build().unwrap(), url: format!("http://{address}") }).await;
        handle.stop(false).await;
    });
}

#[test]
fn a_fifth_game_is_served_with_its_own_setting() {
    with_server(async |client| {
        let state = client.post("/v1/nim/play", json!({"reach": 5, "move": "4"})).await;
        assert_eq!(json!([state["reach"], state["board"], state["legal"][4]]), json!([5, "17", "5"]));
        assert_eq!(client.post("/v1/nim/state", state.clone()).await, state);

        let moved = client.post("/v1/nim/move", json!({"events": state["events"], "level": 1})).await;
        assert_eq!(json!([moved["move"], moved["exact"]]), json!(["5", true]));
        assert!(client.get("/v1/nim/board.svg?reach=5&transcript=5").await.contains(">16</text>"));

        for (path, body, status, code) in [
            ("/v1/nim/play", json!({"move": "4"}), 422, "too_many"),
            ("/v1/nim/state", json!({"events": state["events"], "reach": 4}), 422, "mismatch"),
            ("/v1/nim/state", json!({"reach": "five"}), 400, "bad_request"),
            ("/v1/nim/state", json!({"size": 9}), 400, "bad_request"),
            ("/v1/go/state", json!({"reach": 5}), 400, "bad_request"),
        ] {
            let problem = client.post(path, body).await;
            assert_eq!(json!([problem["status"], problem["code"]]), json!([status, code]), "{problem}");
        }

        let catalog: Value = serde_json::from_str(&client.get("/v1/games").await).unwrap();
        let control = json!({"name": "reach", "label": "Reach", "type": "integer", "choices": [], "step": 1.0, "default": "3"});
        assert_eq!(catalog["games"][4]["controls"], json!([control]));
        assert!(client.get("/metrics").await.contains(r#"route="play",game="nim",status="422"} 1"#));
    });
}

#[test]
fn a_fifth_game_is_refereed() {
    with_server(async |client| {
        // 21 is a multiple of 7, so with a reach of 6 the second player wins.
        let remote = json!({"url": format!("{}/bot/nim?level=1", client.url)});
        let pairing = json!({"black": {"level": 1}, "white": remote, "reach": 6, "time_ms": 60_000});
        let game = client.post("/v1/nim/referee", pairing).await;
        assert_eq!(json!([game["transcript"], game["result"]["winner"]]), json!(["1 6 1 6 1 6", "white"]));

        let request = json!({"bots": [{"level": 1}, remote], "reach": 6, "time_ms": 60_000});
        let report = client.post("/v1/nim/tournament", request).await;
        assert_eq!(report["pairs"][0]["pentanomial"], json!([0, 0, 1, 0, 0]));
        assert_eq!(client.post("/v1/nim/check", json!({"bot": remote, "time_ms": 60_000})).await["ok"], true);

        // A bot that is sent no log learns the setting from the request.
        let bare = json!({"board": "13", "turn": "black", "reach": 6});
        assert_eq!(client.post("/bot/nim?level=1", bare).await, json!({"move": "6"}));
    });

    let start = games::find("nim").unwrap().start(&Default::default()).unwrap();
    assert_eq!(
        json!(BotRequest::of(
            start.as_ref(),
            crate::game::Side::Black,
            "1",
            TimeLeft::for_move(Duration::ZERO)
        ))["reach"],
        3
    );
}

#[test]
fn a_fifth_game_is_in_the_spec() {
    let spec: Value = serde_json::from_str(spec::json()).unwrap();
    let schemas = &spec["components"]["schemas"];
    assert_eq!(schemas["GameName"]["enum"][4], "nim");
    assert!(schemas["Problem"]["properties"]["code"]["description"].to_string().contains("nim: `too_many`"));

    for name in [
        "State",
        "StateRequest",
        "PlayRequest",
        "EngineRequest",
        "RefereeRequest",
        "AskRequest",
        "TournamentRequest",
        "BotRequest",
    ] {
        let field = &schemas[name]["properties"]["reach"];
        assert_eq!(field["type"], json!(["integer", "null"]), "{name}");
        assert_eq!(field["description"], "Nim: the most stones that a move takes.", "{name}");
    }

    let query = spec["paths"]["/v1/{game}/board.svg"]["get"]["parameters"].as_array().unwrap();
    assert!(query.iter().any(|parameter| parameter["name"] == "reach"));
}

#[test]
fn a_fifth_game_has_its_flag() {
    let help = Command::command().find_subcommand_mut("match").unwrap().render_help().to_string();
    assert!(help.contains("--reach <REACH>") && help.contains("Nim: the most stones"), "{help}");

    let folder = tempfile::tempdir().unwrap();
    let journal = folder.path().join("nim.ndjson");
    let words =
        "outflank match level:1 level:2 --game nim --reach 6 --out".split(' ').chain(journal.to_str());
    let Command::Match(arguments) = Command::try_parse_from(words).unwrap() else {
        panic!("that is not `match`")
    };
    matches::run(&arguments).unwrap();

    assert_eq!(std::fs::read_to_string(journal).unwrap().matches(r#""transcript":"1 6 1 6 1 6""#).count(), 2);
}

/// A setting shares its namespace with the requests' own fields and the command's own flags.
#[test]
fn no_setting_has_the_name_of_a_flag_or_a_field() {
    Command::command().debug_assert();

    let spec: Value = serde_json::from_str(spec::json()).unwrap();
    let schemas = &spec["components"]["schemas"];
    for setting in games::settings() {
        for name in ["State", "RefereeRequest", "TournamentRequest"] {
            let description = format!("{}.", games::describe_setting(setting.name));
            assert_eq!(schemas[name]["properties"][setting.name]["description"], description);
        }
    }
}
