//! Local programs as entrants of `match` and `check`.
#![cfg(unix)]

use serde_json::json;

use super::harness::{
    Server, assert_exits, assert_mentions, column, file, json_of, list, scratch, wait_for, words,
};
use super::programs::{FIRST_LEGAL, is_running};

/// An entrant that notes its process in `pids`, and plays its first legal move after `before_each_move`.
fn program(name: &str, pids: &str, before_each_move: &str) -> String {
    let script = format!("echo $$ >>{pids}\nwhile read -r line; do {before_each_move}\n{FIRST_LEGAL}; done");
    format!("cmd:sh '{}'", file(&format!("{name} bot.sh"), script))
}

fn started(pids: &str) -> Vec<String> {
    std::fs::read_to_string(pids).unwrap().lines().map(str::to_owned).collect()
}

#[test]
fn each_game_in_progress_has_a_process_which_later_games_use_and_none_is_left() {
    for (at_once, most) in [("1", 1), ("3", 3)] {
        let pids = scratch("reused.pids");
        let bot = format!("mine={}", program("reused", &pids, ":"));
        let report = json_of(&words("match level:0 --games 12 --bot-concurrency", &[at_once, &bot]));
        assert_eq!(column(&report["standings"], "faults"), json!([0, 0]));
        assert_eq!(list(&report["games"]).len(), 12);

        assert_eq!(started(&pids).len(), most);
        wait_for("the end of every process", || {
            started(&pids).iter().all(|pid| !is_running(pid)).then_some(())
        });
    }
}

#[test]
fn a_crash_loses_one_game_and_keeps_the_standard_error() {
    let [pids, crashed] = ["crash.pids", "crashed"].map(scratch);
    let crash = format!(
        "n=$((n + 1)); if [ $n = 5 ] && [ ! -e {crashed} ]; then touch {crashed}; echo 'out of cheese' >&2; exit 3; fi"
    );
    let report = json_of(&words("match --games 4", &[&program("crash", &pids, &crash), "level:0"]));

    let faults: Vec<_> =
        list(&report["games"]).iter().map(|game| &game["fault"]).filter(|fault| !fault.is_null()).collect();
    assert_eq!((faults.len(), started(&pids).len()), (1, 2));
    assert_mentions(&faults[0]["detail"], "out of cheese");
}

#[test]
fn a_program_that_cannot_start_is_excluded_and_a_wrong_command_is_refused() {
    let report = json_of(&words("match lost=cmd:/no/such/program level:0 level:1", &[]));
    assert_eq!(column(&report["excluded"], "name"), json!(["lost"]));
    assert_eq!(list(&report["games"]).len(), 2);

    assert_exits(&words("match level:0", &["cmd:sh 'open"]), 2, "not closed");
    assert_exits(&words("match level:0 cmd:", &[]), 2, "empty");
    assert_exits(&words("match level:0 nboard:edax --game go", &[]), 2, "do not speak nboard");
}

#[test]
fn check_takes_a_program_and_a_gtp_engine_plays_a_match() {
    let checked = json_of(&["check", &program("checked", "/dev/null", ":")]);
    assert_eq!(checked["ok"], true, "{checked}");

    let passer = file(
        "passer.sh",
        r"while read -r line; do case $line in genmove*) printf '= resign\n\n';; *) printf '=\n\n';; esac; done",
    );
    let report =
        json_of(&words("match --game go --size 9 --warmup-ms 0 level:0", &[&format!("gtp:sh {passer}")]));
    assert!(list(&report["games"]).iter().all(|game| game["result"]["reason"] == "resign"), "{report}");
}

#[tokio::test]
async fn a_roster_needs_leave_to_start_a_program_and_a_request_never_can() {
    let pids = scratch("roster.pids");
    let command = program("listed", &pids, ":");
    let roster = format!("Name,Bot\nAnn,{command}\nBo,level:0\n");
    let path = file("commands.csv", &roster);
    assert_exits(&["match", "--bots", &path], 2, "--allow-commands");

    let server = Server::start();
    assert_eq!(column(&server.upload("/v1/rosters/read", roster).await["problems"], "line"), json!([2]));
    for bot in [
        json!({"url": command}),
        json!({"command": command}),
        json!({"command": {"dialect": "json", "line": "sh"}}),
    ] {
        server
            .refuse("/v1/reversi/tournament", json!({"bots": [bot, {"level": 0}]}), 400, "bad_request")
            .await;
    }
    assert!(!std::path::Path::new(&pids).exists());

    assert_eq!(list(&json_of(&["match", "--bots", &path, "--allow-commands"])["games"]).len(), 2);
}
