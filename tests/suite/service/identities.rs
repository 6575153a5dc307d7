//! One bot is never taken for another: by its name, in a ladder, or at the gate.

use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use serde_json::{Value, json};
use wiremock::{Request, ResponseTemplate};

use super::bots::{calls, json_bot, mock, says};
use super::harness::{
    Server, assert_exits, assert_mentions, file, json_lines, json_of, list, scratch, words,
};

fn games_of(report: &Value, name: &str) -> Value {
    list(&report["standings"]).iter().find(|bot| bot["name"] == name).unwrap()["games"].clone()
}

#[tokio::test(flavor = "multi_thread")]
async fn the_gate_does_not_pass_a_bot_with_no_version_that_has_gone() {
    let has_gone = Arc::new(AtomicBool::new(false));
    let seen_gone = has_gone.clone();
    let bot = mock(
        move |request: &Request| {
            if seen_gone.load(Relaxed) { ResponseTemplate::new(404) } else { json_bot(request) }
        },
    )
    .await;
    let path = scratch("gated-url.ndjson");
    let line = format!("match new={} old=elo:0 --protocol json --time-ms 20000 --seed 01", bot.uri());
    let plain = words(&line, &["--sprt", "-900,-500", "--out", &path]);
    let gate = |more: &[&'static str]| [&plain[..], more].concat();
    assert_exits(&gate(&["--expect", "h1"]), 0, "");

    let before = calls(&bot).await.len();
    assert_exits(&plain, 0, "");
    assert_eq!(calls(&bot).await.len(), before, "only a gate needs the call");

    has_gone.store(true, Relaxed);
    for flags in [&["--expect", "h1"][..], &["--max-faults", "0"], &["--expect", "h1", "--warmup-ms", "0"]] {
        assert_exits(&gate(flags), 1, "cannot vouch for new");
    }
    has_gone.store(false, Relaxed);
    assert_exits(&gate(&["--expect", "h1"]), 0, "");
}

#[cfg(unix)]
#[test]
fn the_gate_does_not_pass_an_executable_that_is_broken_edited_or_deleted() {
    use super::programs::FIRST_LEGAL;

    let [path, library, bot] = ["gated-program.ndjson", "gated-library.sh", "gated-bot"].map(scratch);
    // Another process makes the executable, since one that this has open for writing could not be run.
    let install = |text: String| {
        let source = file("gated-source", text);
        let mut install = std::process::Command::new("install");
        assert!(install.args([&source, &bot]).status().unwrap().success());
    };
    fs::write(&library, format!("while read -r line; do {FIRST_LEGAL}; done")).unwrap();
    install(format!("#!/bin/sh\n. {library}"));
    let entrant = format!("new=cmd:{bot}");
    let gate = words("match --time-ms 20000 --max-faults 0 --out", &[&path, &entrant, "old=elo:0"]);
    assert_exits(&gate, 0, "");

    // The command does not name this file, so only a call shows that it is broken.
    fs::write(&library, "exit 1").unwrap();
    assert_exits(&gate, 1, "cannot vouch for new");

    install(format!("#!/bin/sh\nwhile read -r line; do {FIRST_LEGAL}; done"));
    assert_exits(&[&gate[..], &["--games", "4"]].concat(), 2, "`new` has changed");
    fs::remove_file(&bot).unwrap();
    assert_exits(&gate, 2, "new");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_ladder_sees_a_change_in_a_query_or_an_argument_and_stores_neither() {
    let bot = mock(says(r#"{"move": "resign"}"#)).await;
    let mut kinds = vec![format!("{}/?model=", bot.uri())];
    if cfg!(unix) {
        kinds.push("cmd:sh -c 'while read -r line; do echo resign; done' ".to_owned());
    }

    for address in kinds {
        let weeks = [("1", "first-secret"), ("2", "first-secret"), ("3", "second-secret")];
        let [first, second, third] = weeks.map(|(week, private)| {
            let (path, entrant) = (scratch(&format!("week-{week}.ndjson")), format!("a={address}{private}"));
            json_of(&words("match b=level:0 --protocol json --time-ms 20000 --out", &[&path, &entrant]));
            assert!(!fs::read_to_string(&path).unwrap().contains("secret"));
            path
        });
        assert_eq!(games_of(&json_of(&["report", &first, &second]), "a"), 4);
        let changed = json_of(&["report", &first, &second, &third]);
        assert_eq!([games_of(&changed, "a"), games_of(&changed, "b")], [2, 6]);
        assert_mentions(&changed["notices"][0], "a has changed");
        assert_eq!(games_of(&json_of(&["report", &first, &second, &third, "--same", "a"]), "a"), 6);

        // A file of an older release has no checksum. It is taken on trust, and hides no change in the others.
        let mut older = json_of(&["report", &second]);
        for game in older["games"].as_array_mut().unwrap() {
            for side in ["black", "white"] {
                game["conditions"][side].as_object_mut().unwrap().remove("checksum");
            }
        }
        let older = file("week-older.json", older.to_string());
        assert_eq!(games_of(&json_of(&["report", &first, &third, &older]), "a"), 4);
    }
}

#[tokio::test]
async fn names_that_look_alike_are_refused_however_the_bots_are_entered() {
    let server = Server::start();
    let roster = file("look-alike.csv", "Zoé K,level:0\n");
    for name in ["Zoe\u{301} K", "Z\u{200b}oé K", "Ｚoé K", "Zoé  K", "Zoé\u{2800}K"] {
        let request = json!({"bots": [{"name": "Zoé K", "level": 0}, {"name": name, "level": 0}]});
        let problem = server.refuse("/v1/reversi/tournament", request, 400, "bad_request").await;
        assert_eq!(problem["field"], "bots[1].name");

        let entrant = format!("{name}=level:0");
        assert_exits(&["match", "Zoé K=level:0", &entrant], 2, "looks the same");
        assert_exits(&["match", &entrant, "--bots", &roster], 2, "looks the same");
    }
    assert_exits(&["match", "level:0", "level\u{200d} 0=level:1"], 2, "looks the same");
    assert_exits(&["match", "level:0", "\u{3164}=level:1"], 2, "no visible character");
}

#[test]
fn look_alikes_that_are_stored_go_on_and_a_newcomer_cannot_join_them() {
    let (path, twin) = (scratch("twins.ndjson"), "An\u{200d}n");
    json_of(&words("match Ann=level:0 twin=level:0 --out", &[&path]));
    // An older release let such names in. It stored each game's seed, which follows from the names.
    let mut lines = json_lines(&fs::read_to_string(&path).unwrap().replace("twin", twin));
    lines[1..].iter_mut().for_each(|line| line["game"]["seed"] = Value::Null);
    fs::write(&path, lines.iter().map(|line| format!("{line}\n")).collect::<String>()).unwrap();

    let line = format!("match Ann=level:0 {twin}=level:0 --games 4 --out");
    assert_eq!(json_of(&words(&line, &[&path]))["stored_games"], 2);
    assert_exits(&words(&line, &[&path, "Ａnn=level:0"]), 2, "looks the same");

    let other = scratch("twins-later.ndjson");
    json_of(&words("match Ａnn=level:0 Bo=level:0 --out", &[&other]));
    assert!(
        json_of(&["report", &path, &other])["notices"].to_string().contains("Two bots seem to be called")
    );
}

#[test]
fn an_engine_that_an_entrant_enters_in_a_roster_is_marked_and_keeps_the_clock() {
    let roster = file("engines.csv", "Name,URL\nSly,time_ms:100\nSlow,time_ms:4000000000\n");
    let report = json_of(&["match", "--bots", &roster, "--time-ms", "5"]);
    assert_eq!((&report["built_in"], list(&report["games"]).len()), (&json!(["Sly", "Slow"]), 2));
    assert!(list(&report["standings"]).iter().all(|bot| bot["built_in"] == true && bot["faults"] == 0));
}

#[cfg(unix)]
#[tokio::test(flavor = "multi_thread")]
async fn a_bridge_gives_its_engines_version_in_both_protocols() {
    use super::harness::command;
    use super::programs::FIRST_LEGAL;

    let answer = format!(r#"printf '{{"move": "%s", "version": "1.2 é"}}\n' "$({FIRST_LEGAL})""#);
    let engine = format!("while read -r line; do {answer}; done");
    let flags = words("bridge --bind 127.0.0.1:0 --protocol json -- sh -c", &[&engine]);
    let bridge = Server::spawn(&mut command(&flags));

    let versions = ["fragment", "json"].map(|protocol| {
        let report =
            json_of(&["match", &bridge.url, "level:0", "--time-ms", "20000", "--protocol", protocol]);
        report["games"][0]["conditions"]["black"]["version"].clone()
    });
    assert_mentions(&versions[0], "1.2 é+");
    assert_eq!(versions[0], versions[1]);
}

#[cfg(unix)]
#[test]
fn a_bridged_engine_is_told_each_games_own_scoring() {
    use super::harness::command;

    let heard = scratch("bridged-rules");
    let answer = r"case $line in genmove*) printf '= resign\n\n';; *) printf '=\n\n';; esac";
    let engine = format!(r#"while read -r line; do echo "$line" >>{heard}; {answer}; done"#);
    let bridge =
        Server::spawn(&mut command(&words("bridge --bind 127.0.0.1:0 --game go -- sh -c", &[&engine])));

    for (scoring, rules) in [("area", "chinese"), ("territory", "japanese"), ("area", "chinese")] {
        json_of(&words(
            "match level:0 --game go --size 9 --time-ms 20000 --scoring",
            &[scoring, &bridge.url],
        ));
        let heard = fs::read_to_string(&heard).unwrap();
        assert_eq!(
            heard.lines().rfind(|line| line.starts_with("kgs-rules")),
            Some(&*format!("kgs-rules {rules}"))
        );
    }
}
