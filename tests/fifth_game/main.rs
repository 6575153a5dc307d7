//! A fifth game, with a setting of its own, through both front ends. No crate of the workspace names it.
//!
//! The tests need an `outflank` command that has Nim in its catalog. This program is that command too: the
//! tests run it again, with [`AS_OUTFLANK`] set.

mod nim;

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, ExitCode, Stdio};
use std::time::Duration;

use libtest_mimic::{Arguments, Trial};
use outflank_arena::wire::bot::BotRequest;
use outflank_engines::catalog;
use outflank_engines::clock::TimeLeft;
use outflank_engines::erased::Playable;
use outflank_rules::game::{Setup, Side};
use reqwest::Method;
use serde_json::{Value, json};

const AS_OUTFLANK: &str = "FIFTH_GAME_AS_OUTFLANK";

fn main() -> ExitCode {
    catalog::extend(&[nim::Nim::TYPE]);
    if std::env::var_os(AS_OUTFLANK).is_some() {
        return outflank::run_command_line();
    }

    let tests: [(&str, fn()); 5] = [
        ("a_fifth_game_is_served_with_its_own_setting", a_fifth_game_is_served_with_its_own_setting),
        ("a_fifth_game_is_refereed", a_fifth_game_is_refereed),
        ("a_fifth_game_is_in_the_spec", a_fifth_game_is_in_the_spec),
        ("a_fifth_game_has_its_flag", a_fifth_game_has_its_flag),
        ("a_fifth_game_has_a_site", a_fifth_game_has_a_site),
    ];
    let trials = tests.map(|(name, test)| {
        Trial::test(name, move || {
            test();
            Ok(())
        })
    });
    libtest_mimic::run(&Arguments::from_args(), trials.into()).exit_code()
}

fn outflank(words: &str) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.env(AS_OUTFLANK, "1").args(words.split(' '));
    command
}

/// Runs a command that has to succeed, and returns what it prints.
fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

struct Client {
    http: reqwest::Client,
    url: String,
    server: Child,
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

impl Drop for Client {
    fn drop(&mut self) {
        self.server.kill().and_then(|()| self.server.wait()).unwrap();
    }
}

/// Runs `test` against a server that may call itself.
fn with_server(test: impl AsyncFnOnce(Client)) {
    let mut command = outflank("serve --bind 127.0.0.1:0 --workers 1 --allow-bots loopback --log off");
    let mut server = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut first_line = String::new();
    BufReader::new(server.stdout.as_mut().unwrap()).read_line(&mut first_line).unwrap();
    let url = first_line.split_whitespace().find(|word| word.starts_with("http://")).unwrap().to_owned();

    #[allow(deprecated, reason = "reqwest wants a provider even for plain HTTP")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let http = reqwest::Client::builder().no_proxy().tls_certs_only([]).timeout(Duration::from_secs(120));
    let client = Client { http: http.build().unwrap(), url, server };
    tokio::runtime::Runtime::new().unwrap().block_on(test(client));
}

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

    let start = nim::Nim::TYPE.rules.start(&Setup::default()).unwrap();
    let request = BotRequest::of(start.as_ref(), Side::Black, "1", TimeLeft::for_move(Duration::ZERO));
    assert_eq!(json!(request)["reach"], 3);
}

fn a_fifth_game_is_in_the_spec() {
    let spec: Value = serde_json::from_str(&output_of(&mut outflank("openapi"))).unwrap();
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

fn a_fifth_game_has_its_flag() {
    let help = output_of(&mut outflank("match --help"));
    assert!(help.contains("--reach <REACH>") && help.contains("Nim: the most stones"), "{help}");

    let folder = tempfile::tempdir().unwrap();
    output_of(outflank("match level:1 level:2 --game nim --reach 6 --out games").current_dir(&folder));
    let journal = std::fs::read_to_string(folder.path().join("games")).unwrap();
    assert_eq!(journal.matches(r#""transcript":"1 6 1 6 1 6""#).count(), 2);
}

fn a_fifth_game_has_a_site() {
    let folder = tempfile::tempdir().unwrap();
    output_of(outflank("match level:1 level:2 --game nim --reach 6 --out games").current_dir(&folder));
    output_of(outflank("report games --html site").current_dir(&folder));
    assert!(folder.path().join("site/index.html").exists());

    let page = std::fs::read_to_string(folder.path().join("site/games/1.html")).unwrap();
    assert_eq!(attributes(&page, "data-game"), ["nim"]);
    assert_eq!(boards_of(&page), ["21", "20", "14", "13", "7", "6", "0"]);

    // The script and the style sheet may treat a built-in game specially. A page's layout may not, and
    // nothing may need to know of Nim.
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/crates/arena/templates")).unwrap() {
        let path = entry.unwrap().path();
        let is_page = path.extension().is_some_and(|extension| extension == "html");
        let text = std::fs::read_to_string(&path).unwrap().to_lowercase();
        for word in text.split(|character: char| !character.is_alphanumeric()) {
            let names_a_game = if is_page { catalog::find(word).is_some() } else { word == "nim" };
            assert!(!names_a_game, "{} names {word}", path.display());
        }
    }
}

/// Returns each value that an attribute has in a page.
fn attributes<'a>(page: &'a str, name: &str) -> Vec<&'a str> {
    page.split(&format!(" {name}=\"")).skip(1).map(|rest| rest.split_once('"').unwrap().0).collect()
}

/// Returns the boards that a game's page steps through, by applying each move's change as its script does.
fn boards_of(page: &str) -> Vec<String> {
    let mut board = attributes(page, "data-board")[0].to_owned();
    let mut boards = vec![board.clone()];
    for change in attributes(page, "data-change") {
        let parts: Vec<_> = change.splitn(3, ' ').collect();
        let [at, removed] = [parts[0], parts[1]].map(|number| number.parse::<usize>().unwrap());
        board.replace_range(at..at + removed, parts[2]);
        boards.push(board.clone());
    }
    boards
}
