//! Properties that hold for every game in the catalog, on seeded random games.

use serde_json::{Value, json};
use wiremock::Request;

use super::bots::{calls, mock, says};
use super::harness::{Server, file, json_lines, list, run, timeless};

const SEED: &str = "00112233445566778899aabbccddeeff";

/// Each game's name, with the settings that keep it short.
async fn games(server: &Server) -> Vec<(String, Value)> {
    let catalog: Value = serde_json::from_str(&server.text("/v1/games").await).unwrap();
    let entry = |game: &Value| {
        let settings =
            if list(&game["settings"]).contains(&json!("size")) { json!({"size": 9}) } else { json!({}) };
        (game["name"].as_str().unwrap().to_owned(), settings)
    };
    let games: Vec<_> = list(&catalog["games"]).iter().map(entry).collect();
    assert!(games.len() >= 4, "the tests would pass over a game that is not listed");
    games
}

fn merged(mut base: Value, more: &Value) -> Value {
    base.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    base
}

/// Picks from `legal` by a hash of the request, salted with the URL's path.
fn random_bot(request: &Request) -> wiremock::ResponseTemplate {
    let body: Value = request.body_json().unwrap();
    let text = format!("{}{}{}", request.url.path(), body["board"], list(&body["events"]).len());
    let hash = text.bytes().fold(0u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    says(body["legal"][(hash >> 32) as usize % list(&body["legal"]).len()].to_string())
}

/// The final states of some random games.
async fn random_games(server: &Server, name: &str, settings: &Value, count: usize) -> Vec<Value> {
    let bot = mock(random_bot).await;
    let mut states = Vec::new();
    for number in 0..count {
        let player = json!({"url": format!("{}/{number}", bot.uri()), "protocol": "json"});
        let pairing = json!({"black": player, "white": player, "seed": format!("{SEED}{number:02x}"), "time_ms": 20_000});
        let mut report = server.post(&format!("/v1/{name}/referee"), merged(pairing, settings)).await;
        assert_eq!(report["fault"], Value::Null);
        assert!(!report["state"]["events"].to_string().contains(SEED), "{name} logs its seed");
        states.push(report["state"].take());
    }

    let calls = calls(&bot).await;
    assert!(calls.len() >= count, "{name} called its bots {} times", calls.len());
    assert!(
        calls.iter().all(|call| !String::from_utf8_lossy(&call.body).contains(SEED)),
        "{name} sends its seed"
    );
    states
}

#[tokio::test]
async fn a_log_reads_back_to_the_same_state_and_a_transcript_to_the_same_position() {
    let server = Server::start();
    for (name, settings) in games(&server).await {
        let route = format!("/v1/{name}/state");
        for last in random_games(&server, &name, &settings, 4).await {
            assert_eq!(server.post(&route, last.clone()).await, last);
            let events = list(&last["events"]);
            for length in [events.len() / 3, events.len() / 2, events.len()] {
                let state =
                    server.post(&route, json!({"events": events[..length], "seed": last["seed"]})).await;
                assert_eq!(server.post(&route, state.clone()).await["events"], state["events"]);
                let read = server.post(&route, json!({"transcript": state["transcript"]})).await;
                assert_eq!(read["board"], state["board"], "{}", state["transcript"]);
            }
        }
    }
}

/// Another value of the same type.
fn falsified(value: &Value) -> Option<Value> {
    Some(match value {
        Value::Number(number) => json!(number.as_i64()? % 6 + 1),
        Value::String(text) => json!(if text == "b" { "w" } else { "b" }),
        Value::Array(items) if items.is_empty() => json!([12]),
        Value::Array(items) => {
            std::iter::once(falsified(&items[0])?).chain(items[1..].iter().cloned()).collect()
        }
        _ => json!("b"),
    })
}

#[tokio::test]
async fn a_log_with_any_false_fact_is_refused_at_that_event() {
    let server = Server::start();
    for (name, settings) in games(&server).await {
        let last = random_games(&server, &name, &settings, 1).await.remove(0);
        let events = list(&last["events"]);

        let mut refused = 0;
        for (index, event) in events.iter().enumerate().skip(1).rev().step_by(1 + events.len() / 40) {
            let mut forgeries =
                vec![json!({"actor": "sys", "kind": "pass", "payload": {"colour": "b"}}), event.clone()];
            forgeries[1]["actor"] = json!(if event["actor"] == "b" { "w" } else { "b" });
            for (key, value) in event["payload"].as_object().unwrap() {
                forgeries.extend(
                    falsified(value).map(|value| merged(event.clone(), &json!({"payload": {key: value}}))),
                );
            }
            for forgery in forgeries.into_iter().filter(|forgery| forgery != event) {
                let log = [&events[..index], std::slice::from_ref(&forgery)].concat();
                let response = server
                    .posting(&format!("/v1/{name}/state"), &json!({"events": log, "seed": last["seed"]}))
                    .send()
                    .await
                    .unwrap();
                let problem: Value = serde_json::from_str(&response.text().await.unwrap()).unwrap();
                assert_eq!(
                    json!([problem["status"], problem["at"]]),
                    json!([422, index]),
                    "{name}: {forgery}"
                );
                refused += 1;
            }
        }
        assert!(refused >= 20, "only {refused} forgeries of {name} were tried");
    }
}

#[tokio::test]
async fn a_file_replays_the_same_however_it_was_saved() {
    let server = Server::start();
    for (name, settings) in games(&server).await {
        let states = random_games(&server, &name, &settings, 2).await;
        let texts =
            |write: fn(&Value) -> String| states.iter().map(|state| write(state) + "\n").collect::<String>();
        let text = texts(|state| state["transcript"].as_str().unwrap().to_owned());
        let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let windows = format!("\u{feff}\r\n{}", text.replace('\n', "\r\n\r\n"));
        let logs = texts(|state| state["events"].to_string());
        let whole = texts(|state| format!("{state:#}"));
        for content in [text.clone().into_bytes(), utf16, windows.into(), logs.into(), whole.into()] {
            let (code, output, errors) =
                run(&["replay", "--json", &file(&format!("saved-{name}"), &content)]);
            let boards = |states: &[Value]| {
                states.iter().map(|state| json!([state["game"], state["board"]])).collect::<Vec<_>>()
            };
            assert_eq!((code, boards(&json_lines(&output))), (0, boards(&states)), "{errors}{output}");
        }
    }
}

#[tokio::test]
async fn every_route_serves_every_game() {
    let server = Server::start();
    for (name, settings) in games(&server).await {
        let post = async |route: &str, body: Value| server.post(&format!("/v1/{name}/{route}"), body).await;
        let start = post("state", settings.clone()).await;
        let moved = post("move", merged(start.clone(), &json!({"level": 2}))).await;
        assert!(list(&start["legal"]).contains(&moved["move"]));
        assert_eq!(
            post("play", merged(start.clone(), &json!({"move": moved["move"]}))).await,
            moved["state"]
        );
        let analysis = post("analyse", merged(start.clone(), &json!({"level": 1}))).await;
        assert_eq!(list(&analysis["moves"]).len(), list(&start["legal"]).len());
        assert_eq!(
            post("review", merged(moved["state"].clone(), &json!({"level": 1}))).await["moves"][0]["move"],
            moved["move"]
        );
        for (ending, winner) in
            [("resign", json!("white")), ("timeout", json!("white")), ("abandon", Value::Null)]
        {
            let ended = post("play", merged(start.clone(), &json!({"move": ending, "side": "black"}))).await;
            assert_eq!((&ended["result"]["winner"], &post("state", ended.clone()).await), (&winner, &ended));
        }
        // The log outranks a transcript beside it, so a caller who edits the one need not mend the other.
        for transcript in [&moved["state"]["transcript"], &json!("not a game")] {
            assert_eq!(post("state", merged(start.clone(), &json!({"transcript": transcript}))).await, start);
        }
        let picture = server
            .posting(&format!("/v1/{name}/board.svg"), &start)
            .send()
            .await
            .unwrap()
            .text()
            .await
            .unwrap();
        assert!(picture.starts_with("<svg") && picture.contains(&moved["move"].to_string()));

        let itself = json!({"name": "itself", "url": format!("{}/bot/{name}?level=0", server.url), "protocol": "json"});
        assert_eq!(post("check", json!({"bot": itself, "time_ms": 20_000})).await["ok"], true);
        let request =
            merged(json!({"bots": [itself, {"level": 0}], "seed": SEED, "time_ms": 20_000}), &settings);
        let report = timeless(post("tournament", request.clone()).await);
        assert!(
            list(&report["games"]).iter().all(|game| game["fault"].is_null())
                && report["games"][0]["seed"] != report["games"][1]["seed"]
        );
        assert_eq!(
            timeless(post("tournament", merged(request, &json!({"finished": report["games"]}))).await),
            report
        );
    }
}
