//! Tournaments over HTTP.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value, json};
use wiremock::Request;

use super::bots::{answer_well, calls, fragment_bot, mock, raw_url, says, silent_url};
use super::harness::{Server, assert_mentions, json_lines, list, timeless};

const TOURNAMENT: &str = "/v1/reversi/tournament";

fn with(mut request: Value, field: &str, value: Value) -> Value {
    request[field] = value;
    request
}

#[tokio::test]
async fn winning_with_both_colours_is_two_nil() {
    let report = Server::start()
        .post(
            TOURNAMENT,
            json!({"bots": [{"name": "A", "level": 7}, {"name": "B", "level": 0}], "seed": "01"}),
        )
        .await;
    let second = &report["games"][1];
    let pair = &report["pairs"][0];
    let first = &report["standings"][0];
    assert_eq!(
        json!([second["white"], second["result"]["winner"], second["opening"]]),
        json!(["A", "white", report["games"][0]["opening"]])
    );
    assert_eq!(
        json!([pair["a"], pair["wins"], pair["losses"], pair["pentanomial"]]),
        json!(["A", 2, 0, [0, 0, 0, 0, 1]])
    );
    assert_eq!(json!([first["name"], first["points"]]), json!(["A", 2]));
    assert_eq!(first["elo"].as_f64(), report["standings"][1]["elo"].as_f64().map(|elo| -elo));
}

#[tokio::test]
async fn a_silent_bot_is_excluded_or_with_no_warm_up_loses_its_games() {
    let server = Server::start();
    let request = json!({"bots": [{"level": 0}, {"name": "mute", "url": silent_url()}], "games_per_pair": 8, "time_ms": 30});
    let report = server.post(TOURNAMENT, with(request.clone(), "warmup_ms", json!(100))).await;
    assert_eq!(
        json!([report["games"], report["excluded"][0]["name"], report["excluded"][0]["fault"]["code"]]),
        json!([[], "mute", "timeout"])
    );
    let report = server.post(TOURNAMENT, with(request, "warmup_ms", json!(0))).await;
    let last = &report["standings"][1];
    assert_eq!(
        json!([last["name"], last["losses"], last["faults"], last["first_fault"]["code"]]),
        json!(["mute", 8, 8, "timeout"])
    );
}

#[tokio::test]
async fn a_silent_bot_does_not_hold_up_the_others() {
    let server = Server::start();
    let request = json!({"bots": [{"url": silent_url()}, {"level": 0}, {"level": 1}], "warmup_ms": 600_000});
    let mut response = server.stream(TOURNAMENT, request).await;
    let mut text = String::new();
    while text.matches(r#"{"type":"game""#).count() < 2 {
        text += std::str::from_utf8(&response.chunk().await.unwrap().unwrap()).unwrap();
    }
    drop(response);
    server.await_metric("outflank_refereed 0").await;
}

#[tokio::test]
async fn a_sleeping_bot_is_woken_and_a_single_threaded_one_gets_one_call_at_a_time() {
    let server = Server::start();
    let is_asleep = AtomicBool::new(true);
    let sleeper = mock(move |request: &Request| {
        fragment_bot(request).set_delay(Duration::from_millis(if is_asleep.swap(false, Relaxed) {
            3000
        } else {
            0
        }))
    })
    .await;
    let overlaps = Arc::new(AtomicUsize::new(0));
    let turn = Mutex::new(());
    let counted = overlaps.clone();
    let single = raw_url(move |target, _, stream| {
        let held = turn.try_lock().inspect_err(|_| _ = counted.fetch_add(1, Relaxed));
        std::thread::sleep(Duration::from_millis(4));
        drop(held);
        answer_well(target, stream)
    });
    let bots = json!([{"url": sleeper.uri()}, {"url": single}, {"level": 0, "concurrency": 8}]);
    let report = server.post(TOURNAMENT, json!({"bots": bots, "games_per_pair": 4, "time_ms": 2000})).await;
    assert_eq!(list(&report["games"]).iter().filter(|game| game["fault"].is_null()).count(), 12);
    assert_eq!(overlaps.load(Relaxed), 0);
}

#[tokio::test]
async fn bad_requests_are_refused_before_any_game() {
    let server = Server::start();
    let two = json!({"bots": [{"level": 0}, {"level": 1}]});
    for (field, value, cause) in [
        ("bots", json!([{"level": 0}, {"name": "bob"}]), "`bots[1]`"),
        ("bots", json!([{"level": 0}]), "from 2"),
        ("bots", json!([{"name": "a", "level": 0}, {"name": "a", "level": 1}]), "named `a`"),
        ("games_per_pair", json!(3), "even"),
        ("openings", json!([]), "empty"),
        ("shard", json!({"index": 0, "count": 2}), "`seed`"),
        ("sprt", json!({"elo0": 5, "elo1": 0}), "`elo0`"),
    ] {
        assert_mentions(
            &server.refuse(TOURNAMENT, with(two.clone(), field, value), 400, "bad_request").await["detail"],
            cause,
        );
    }
    assert_mentions(
        &server.refuse(TOURNAMENT, with(two, "openings", json!(["f5", "f5a1"])), 422, "no_flip").await["detail"],
        "openings[1]",
    );
}

#[tokio::test]
async fn repeats_of_a_game_do_not_narrow_the_interval() {
    let server = Server::start();
    let bot = mock(fragment_bot).await;
    let request =
        json!({"bots": [{"level": 0}, {"url": bot.uri()}], "games_per_pair": 40, "time_ms": 20_000});
    let bare = with(request.clone(), "openings", json!([""]));
    let many = server.post(TOURNAMENT, bare.clone()).await;
    let two = server.post(TOURNAMENT, with(bare, "games_per_pair", json!(2))).await;
    let interval = |rated: &Value| json!([rated["elo_low"], rated["elo_high"]]);
    assert_eq!(many["pairs"][0]["distinct_games"], 2);
    assert_eq!(
        [&many["pairs"][0], &many["standings"][0]].map(interval),
        [&two["pairs"][0], &two["standings"][0]].map(interval)
    );
    let varied = server.post(TOURNAMENT, request).await;
    assert_eq!(
        list(&varied["games"]).iter().map(|game| game["opening"].as_str()).collect::<HashSet<_>>().len(),
        20
    );
}

#[tokio::test]
async fn a_sequential_test_stops_at_the_same_round_however_many_games_run_at_once() {
    let server = Server::start();
    let request = |at_once: u32| {
        let bots = json!([{"level": 4, "concurrency": at_once}, {"level": 0, "concurrency": at_once}]);
        json!({"bots": bots, "sprt": {"elo0": 0, "elo1": 100}, "seed": "02"})
    };
    let report = timeless(server.post(TOURNAMENT, request(1)).await);
    assert!(report["sprt"]["verdict"] == "h1" && list(&report["games"]).len() < 100, "{}", report["sprt"]);
    assert_eq!(timeless(server.post(TOURNAMENT, request(8)).await), report);
    assert_eq!(
        timeless(server.post(TOURNAMENT, with(request(1), "finished", report["games"].clone())).await),
        report
    );
}

#[tokio::test]
async fn a_resumed_or_sharded_run_equals_a_whole_one() {
    let server = Server::start();
    let cheat = mock(says("no")).await;
    let bots = json!([{"level": 0}, {"level": 1}, {"level": 2}, {"url": cheat.uri()}]);
    let request = json!({"bots": bots, "games_per_pair": 4, "seed": "03", "warmup_ms": 0, "time_ms": 20_000});
    let whole = timeless(server.post(TOURNAMENT, request.clone()).await);
    let resumed =
        server.post(TOURNAMENT, with(request.clone(), "finished", json!(list(&whole["games"])[3..14]))).await;
    assert_eq!(timeless(resumed), whole);

    let mut games = vec![whole["games"][0].clone()];
    for index in 0..3 {
        let share = server
            .post(TOURNAMENT, with(request.clone(), "shard", json!({"index": index, "count": 3})))
            .await;
        assert_eq!(list(&share["games"]).len(), 8);
        games.extend_from_slice(list(&share["games"]));
    }
    let called = calls(&cheat).await.len();
    assert_eq!(timeless(server.post(TOURNAMENT, with(request, "finished", json!(games))).await), whole);
    assert_eq!(calls(&cheat).await.len(), called);
}

#[tokio::test]
async fn a_late_entrant_plays_only_its_own_games_and_false_entries_are_refused() {
    let server = Server::start();
    let earlier = server.post(TOURNAMENT, json!({"bots": [{"level": 7}, {"level": 0}], "seed": "04"})).await;
    let request = json!({"bots": [{"level": 2}, {"level": 7}, {"level": 0}], "seed": "04", "finished": earlier["games"], "live": true});
    let lines = json_lines(&server.stream(TOURNAMENT, request.clone()).await.text().await.unwrap());
    let played: Vec<&Value> =
        lines.iter().filter_map(|line| line.get("game")?.as_object().map(|_| &line["game"])).collect();
    assert!(
        played.len() == 4
            && played.iter().all(|game| game["black"] == "level 2" || game["white"] == "level 2")
    );
    assert_eq!(
        (&lines[0]["games"], &lines[1]["type"], list(&lines.last().unwrap()["report"]["games"]).len()),
        (&json!(6), &json!("move"), 6)
    );

    for (pointer, value, code) in [
        ("/seed", json!("05"), "mismatch"),
        ("/finished/0/result/winner", json!("white"), "mismatch"),
        ("/finished/0/round", json!(1), "mismatch"),
        ("/finished/0/black", json!("stranger"), "mismatch"),
        ("/finished/0/moves", json!([]), "mismatch"),
        ("/finished/0/moves/0/move", json!("d4"), "square_taken"),
    ] {
        let mut forged = request.clone();
        *forged.pointer_mut(pointer).unwrap() = value;
        assert_eq!(server.refuse(TOURNAMENT, forged, 422, code).await["at"], 0);
    }
}

#[tokio::test]
async fn a_gauntlet_has_only_the_first_bots_pairs() {
    let report = Server::start()
        .post(TOURNAMENT, json!({"bots": [{"level": 0}, {"level": 1}, {"level": 2}], "format": "gauntlet"}))
        .await;
    assert_eq!(list(&report["pairs"]).iter().map(|pair| &pair["a"]).collect::<Vec<_>>(), ["level 0"; 2]);
}
