//! `outflank league`, and submissions in the other commands, as a teacher uses them.
#![cfg(target_os = "linux")]

use std::collections::BTreeMap;
use std::fs;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use serde_json::{Value, json};
use wiremock::matchers::method;
use wiremock::{Mock, MockServer, Request, ResponseTemplate};

use super::classroom::{Classroom, Ended, LATE_OPENING, files_under, shell_bot};
use super::harness::{Process, column, json_lines, list, signal, timeless, wait_for};
use super::programs::FIRST_LEGAL;

const LEAGUE: &str = "league class --out out --time-ms 30000 --json";

/// Returns the rows of the grades, by name.
fn grades(room: &Classroom) -> BTreeMap<String, BTreeMap<String, String>> {
    let rows = csv::Reader::from_path(room.path("out/grades.csv")).unwrap().into_deserialize();
    rows.map(Result::unwrap).map(|row: BTreeMap<String, String>| (row["name"].clone(), row)).collect()
}

fn statuses(room: &Classroom) -> Value {
    grades(room).into_iter().map(|(name, row)| (name, row["status"].clone())).collect()
}

fn played_now(report: &Value) -> u64 {
    list(&report["games"]).len() as u64 - report["stored_games"].as_u64().unwrap()
}

#[test]
fn a_term_of_resubmissions() {
    let room = Classroom::new();
    let run = || room.run(&format!("{LEAGUE} --benchmark easy=elo:300")).json();
    assert_eq!(room.run(LEAGUE).code, 2, "there is no folder of submissions yet");
    room.write("class/Zoë <b>/bot", shell_bot("echo 'zoes <i>private</i> words' >&2"));
    room.write("class/ben/bot.toml", "build = 'sh make.sh'\nrun = './made'");
    room.write("class/ben/make.sh", "echo built at $$; cp source made");
    room.write("class/ben/source", shell_bot(""));
    room.write("class/=cy.py", "def broken(:\n");
    room.write("class/dee.py", "import sys\n\nfor line in sys.stdin:\n    print(1 / 0)\n");

    let first = run();
    assert_eq!(statuses(&room), json!({"Zoë <b>": "ok", "ben": "ok", "'=cy": "failed", "dee": "failed"}));
    assert_eq!((played_now(&first), &first["anchor"]), (6, &json!({"name": "easy", "elo": 300.0})));
    assert!(room.read("out/private/=cy/index.html").contains("SyntaxError"));
    assert!(room.read("out/private/dee/index.html").contains("\n    print(1 / 0)\n"));
    assert!(room.read_all("out/private/Zoë %3Cb%3E/games").contains("zoes &#60;i&#62;private"));
    assert!(room.read("out/private/ben/index.html").contains("Worst moves"));
    for (folder, secrets) in [("out/site", "zoes built Error =cy"), ("out/private/ben", "zoes Error =cy")] {
        assert_eq!(
            secrets.split(' ').find(|secret| room
                .read_all(folder)
                .replace("built-in", "")
                .replace("built in", "")
                .contains(secret)),
            None
        );
    }

    let (ben, standings) = (&grades(&room)["ben"], list(&first["standings"]));
    let standing = standings.iter().find(|bot| bot["name"] == "ben").unwrap();
    for field in ["rank", "elo", "elo_low", "elo_high", "faults"] {
        assert_eq!(ben[field].parse::<f64>().ok(), standing[field].as_f64(), "{field}");
    }
    assert!(ben["version"] == standing["version"] && ben["share_easy"].parse::<f64>().unwrap() <= 1.0);

    // An unchanged league plays, builds and writes nothing.
    let times = || {
        files_under(&room.path("out")).iter().map(|file| file.metadata().unwrap().modified().unwrap()).max()
    };
    let before = times();
    assert_eq!((played_now(&run()), times()), (0, before));

    // A broken version leaves the last good one in place, and a mended one joins.
    room.write("class/ben/make.sh", "echo missing semicolon; exit 1");
    room.write(
        "class/dee.py",
        "import json, sys\nfor line in sys.stdin: print(json.loads(line)['legal'][-1])",
    );
    assert_eq!(played_now(&run()), 6);
    assert_eq!(statuses(&room), json!({"Zoë <b>": "ok", "ben": "outdated", "'=cy": "failed", "dee": "ok"}));
    assert!(
        grades(&room)["ben"]["version"] == ben["version"]
            && room.read("out/private/ben/index.html").contains("semicolon")
    );

    // A good one replaces it, and both are rated.
    room.write("class/ben/make.sh", "cp source made");
    let third = run();
    assert_eq!((played_now(&third), list(&third["games"]).len()), (6, 12));
    let site = room.read_all("out/site/bots");
    assert!(site.contains(&ben["version"]) && site.contains(&grades(&room)["ben"]["version"]));
    assert_eq!(files_under(&room.path("out/site/games")).len(), 12);

    // One that leaves and comes back has lost nothing, and `report` agrees all along.
    fs::rename(room.path("class/dee.py"), room.path("dee.py")).unwrap();
    let without = run();
    assert_eq!((list(&without["games"]).len(), &statuses(&room)["dee"]), (6, &json!("withdrawn")));
    fs::rename(room.path("dee.py"), room.path("class/dee.py")).unwrap();
    let back = run();
    assert_eq!((played_now(&back), &back["standings"]), (0, &third["standings"]));

    let reported = room.run("report out/games.ndjson --json").json();
    room.write("report.json", reported.to_string());
    for other in [reported, room.run("report report.json --json").json()] {
        assert_eq!([&other["standings"], &other["games"]], [&back["standings"], &back["games"]]);
    }
}

#[test]
fn a_kill_at_any_moment_loses_no_stored_game_and_leaves_a_whole_site() {
    let room = Classroom::new();
    (0..4).for_each(|number| room.write(&format!("class/{number}/bot"), shell_bot(&format!("# {number}"))));
    let journal = || fs::read_to_string(room.path("out/games.ndjson")).unwrap_or_default();
    let stored = |text: &str| text.matches("\"type\":\"game\"").count();

    for round in 0..6 {
        room.write(&format!("class/{}/bot", round % 4), shell_bot(&format!("# round {round}")));
        let before = journal();
        let mut league = Process::spawn(room.command(LEAGUE).stderr(std::process::Stdio::null()));
        // The later kills come while the pages are written.
        let is_due = || stored(&journal()) >= stored(&before) + round + 1 + round / 4;
        wait_for("the games", || (is_due() || league.child.try_wait().unwrap().is_some()).then_some(()));
        drop(league);

        assert!(journal().starts_with(&before[..before.rfind('\n').map_or(0, |end| end + 1)]));
        if room.path("out/site").exists() {
            for link in room.read_all("out/site/bots").split("href=\"../").skip(1) {
                assert!(room.path("out/site").join(link.split('"').next().unwrap()).exists());
            }
        }
        if round % 2 == 1 {
            assert_eq!(list(&room.run(LEAGUE).json()["games"]).len(), 12);
        }
    }
    let games = json_lines(&journal())
        .into_iter()
        .filter(|line| line["type"] == "game")
        .map(|line| line["game"].clone());
    let mut places: Vec<_> = games.map(|game| game["conditions"].to_string()).collect();
    let count = places.len();
    places.sort();
    places.dedup();
    assert_eq!(places.len(), count, "no game was played twice");
}

#[test]
fn a_watching_league_takes_up_a_new_submission() {
    let room = Classroom::new();
    room.write("class/ann/bot", shell_bot(""));
    let line = "league class --out class/results --time-ms 30000 --watch";
    let mut league = Process::spawn(room.command(line).stderr(std::process::Stdio::null()));
    let has_page =
        |name: &str| room.path(&format!("class/results/private/{name}/index.html")).exists().then_some(());
    wait_for("the first pass", || has_page("ann"));

    let second = room.run("league class --out class/results");
    assert!(second.code == 2 && second.errors.contains("another league"), "{}", second.errors);
    room.write("class/ben/bot", shell_bot("# Ben's"));
    wait_for("the second pass", || {
        has_page("ben").filter(|()| room.path("class/results/site/games/2.html").exists())
    });
    assert_eq!(has_page("results"), None);

    signal(league.child.id(), "TERM");
    assert_eq!(league.exit_code(), 0);
}

#[tokio::test(flavor = "multi_thread")]
async fn entrants_at_urls_take_part_and_the_roster_goes_to_the_grades() {
    // The bot reports this as its version, and is down while it is zero.
    let version = Arc::new(AtomicUsize::new(1));
    let (host, reported) = (MockServer::start().await, version.clone());
    let answer = move |request: &Request| match reported.load(Relaxed) {
        0 => ResponseTemplate::new(500),
        number => {
            let chosen = request.body_json::<Value>().unwrap()["legal"][0].clone();
            ResponseTemplate::new(200).set_body_json(json!({"move": chosen, "version": number.to_string()}))
        }
    };
    Mock::given(method("POST")).respond_with(answer).mount(&host).await;

    let (room, url) = (Classroom::new(), host.uri());
    room.write("class/ann_lee/bot", shell_bot(""));
    room.write("class/sly/bot.toml", format!("url = '{url}/sly'"));
    let rows = format!(
        "Ann Lee,007,ann@example.org,\nWeb,=8,web@example.org,{url}/?key=s3cret\nIdle,9,idle@example.org,"
    );
    room.write("roster.csv", format!("Name,Student ID,Email,Bot URL\n{rows}"));
    let run = |flags: &str| room.run(&format!("{LEAGUE} --roster roster.csv{flags}")).json();

    assert_eq!(played_now(&run("")), 2);
    assert_eq!(statuses(&room), json!({"ann_lee": "ok", "Web": "ok", "sly": "failed", "Idle": "missing"}));
    assert!(host.received_requests().await.unwrap().iter().all(|request| request.url.path() != "/sly"));
    let rows = grades(&room);
    assert_eq!(
        [&rows["ann_lee"]["Student ID"], &rows["Web"]["Student ID"], &rows["Idle"]["Email"]],
        ["007", "'=8", "idle@example.org"]
    );
    let pages = room.read_all("out/site") + &room.read_all("out/private");
    assert!(!pages.contains("example.org") && !room.read_all("out").contains("s3cret"));

    version.store(0, Relaxed);
    assert_eq!((list(&run("")["games"]).len(), &statuses(&room)["Web"]), (2, &json!("absent")));
    version.store(2, Relaxed);
    assert_eq!((played_now(&run("")), &*grades(&room)["Web"]["version"]), (2, "2"));
    assert_eq!((played_now(&run(" --allow-bots loopback")), &statuses(&room)["sly"]), (4, &json!("ok")));
}

#[test]
fn a_league_refuses_what_would_spoil_it_or_the_teachers_files() {
    let room = Classroom::new();
    ["ann", "ben"].iter().for_each(|name| room.write(&format!("class/{name}/bot"), shell_bot("")));
    let first = room.run(LEAGUE).json();
    let journal = room.read("out/games.ndjson");
    let assert_refused = |line: &str, message: &str| {
        let Ended { code, errors, .. } = room.run(line);
        assert!(code == 2 && errors.contains(message), "{line}: {errors}");
        assert_eq!(room.read("out/games.ndjson"), journal);
    };

    assert_refused("league class --out out --time-ms 100", "clock has changed");
    assert_refused(&format!("{LEAGUE} --game checkers"), "another game");
    assert_refused(&format!("{LEAGUE} --games 3"), "must be even");
    assert_refused("league class --out class", "a folder of its own");
    assert_refused("match level:0 level:1 --out out/games.ndjson", "a league's");
    room.write("out/grades.csv", room.read("out/grades.csv") + "my own note\n");
    assert_refused(LEAGUE, "grades.csv");

    fs::remove_file(room.path("out/grades.csv")).unwrap();
    room.write("out/site/CNAME", "league.example.org");
    assert_eq!(timeless(room.run(&format!("{LEAGUE} --title Spring")).json()), timeless(first));
    assert!(room.read("out/site/index.html").contains("Spring") && room.path("out/site/CNAME").exists());
}

#[test]
fn a_private_page_has_each_fault_with_its_board_and_only_its_own() {
    let room = Classroom::new();
    room.write("class/ann/bot", shell_bot(""));
    let slip = "case $id in '') ;; *) case $line in *$id*) [ $((n += 1)) = 3 ] && echo my slip >&2 && exit 7;; esac;; esac";
    let remember = r#"id=${line#*'"game_id":"'}; id=${id%%'"'*}"#;
    room.write(
        "class/ben/bot",
        format!("#!/bin/sh\nwhile read -r line; do {slip}; {remember}; {FIRST_LEGAL}; done"),
    );

    let ended = room.run(LEAGUE);
    let (report, page) = (ended.json(), room.read("out/private/ben/index.html"));
    for game in list(&report["games"]) {
        assert!(page.contains(&format!("data-board={}", game["fault"]["board"])), "{game}");
    }
    assert!(page.contains("exit status: 7") && room.read("out/private/ben/games/1.html").contains("my slip"));
    let others = room.read_all("out/private/ann") + &room.read_all("out/site");
    assert!(!others.contains("exit status") && !(others + &ended.errors + &ended.output).contains("my slip"));
}

#[test]
fn a_submission_is_an_entrant_of_the_other_commands() {
    let room = Classroom::new();
    room.write("ann/bot", shell_bot("echo thinking >&2"));
    room.write("ben.py", "def broken(:\n");
    let line = format!(
        "match dir:ann B=dir:ben.py level:0 --time-ms 30000 --opening {LATE_OPENING} --out games --json"
    );

    let ended = room.run(&format!("{line} --logs logs"));
    let report = ended.json();
    assert_eq!(column(&report["excluded"], "name"), json!(["B"]));
    assert!(ended.errors.contains("SyntaxError") && !ended.errors.contains("thinking"), "{}", ended.errors);
    for id in list(&column(&report["games"], "game_id")) {
        assert_eq!(room.read(&format!("logs/ann/{}.log", id.as_str().unwrap())), "thinking\n");
    }

    assert_eq!(room.run(&line).json()["stored_games"], 2);
    room.write("ann/helper.txt", "Any file is a part of the version.");
    assert!(room.run(&line).errors.contains("has changed"));

    room.write("position.txt", LATE_OPENING);
    for line in ["check dir:X", "rate dir:X --max-games 2", "suite dir:X position.txt --judge level:1"] {
        let codes = ["ann", "ben.py", "nobody"]
            .map(|bot| room.run(&(line.replace('X', bot) + " --time-ms 30000")).code);
        assert_eq!(codes, [0, 1, 2], "{line}");
    }
}
