//! Bots that try to gain time, take it from others, or learn what they should not.
#![cfg(unix)]

use std::io::Write;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use serde_json::{Value, json};

use super::bots::{answer_well, raw_url};
use super::classroom::LATE_OPENING;
use super::harness::{
    Process, Server, assert_mentions, column, command, file, input, json_lines, json_of, list, run, scratch,
    signal, wait_for, words,
};
use super::programs::FIRST_LEGAL;

const CAST: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/common/cast.py");
const LIMIT_MS: &str = "1500";

/// Returns the entrant `name`, which runs a shell script.
pub fn script(name: &str, text: &str) -> String {
    format!("{name}=cmd:sh '{}'", file(&format!("{name}.sh"), text))
}

/// Returns the codes of the faults of the bot with this name.
pub fn faults_of(name: &str, report: &Value) -> Vec<String> {
    let is_own = |game: &&Value| game["fault"]["side"].as_str().is_some_and(|side| game[side] == name);
    let games = list(&report["games"]).iter().filter(is_own);
    games.map(|game| game["fault"]["code"].as_str().unwrap().to_owned()).collect()
}

fn longest_move_of(name: &str, report: &Value) -> f64 {
    let times = list(&report["games"]).iter().flat_map(|game| {
        let own = list(&game["moves"]).iter().filter(|made| game[made["side"].as_str().unwrap()] == name);
        own.map(|made| made["ms"].as_f64().unwrap())
    });
    times.fold(0.0, f64::max)
}

/// Returns the address of one of the cast, and its server if it has one.
fn cast(role: &str, way: &str) -> (String, Option<Process>) {
    if way == "pipe" {
        return (format!("cmd:python3 '{CAST}' {role} {LIMIT_MS} pipe"), None);
    }
    let server = Process::spawn(Command::new("python3").args([CAST, role, LIMIT_MS, "url"]));
    let url = wait_for("the URL", || server.output().strip_suffix('\n').map(str::to_owned));
    (url, Some(server))
}

/// Plays each role against an honest bot. The role has to earn its fault in both games, and the honest bot none.
fn assert_verdicts(way: &str, roles: &[(&str, Option<&str>)]) {
    let play = |role: &str, fault: Option<&str>| {
        let [(honest, _server), (unruly, _other_server)] = ["honest", role].map(|role| cast(role, way));
        let bots = [format!("honest={honest}"), format!("unruly={unruly}")];
        let flags = "match --protocol json --bot-concurrency 2 --time-ms";
        let report = json_of(&words(flags, &[LIMIT_MS, "--opening", LATE_OPENING, &bots[0], &bots[1]]));

        assert_eq!(list(&report["games"]).len(), 2, "{role}: {report}");
        assert_eq!(faults_of("honest", &report), [""; 0], "{role}");
        assert_eq!(faults_of("unruly", &report), Vec::from_iter([fault; 2].into_iter().flatten()), "{role}");
        assert!(longest_move_of("unruly", &report) <= LIMIT_MS.parse().unwrap(), "{role}");
    };
    std::thread::scope(|scope| {
        roles.iter().for_each(|&(role, fault)| _ = scope.spawn(move || play(role, fault)))
    });
}

#[test]
fn no_unruly_program_gains_time_or_costs_an_honest_one_a_game() {
    let late = Some("timeout");
    assert_verdicts("pipe", &[("flood", late), ("trickle", late), ("late", late), ("signal", late)]);
    assert_verdicts("pipe", &[("twice", None), ("print", None), ("fork", None)]);
}

#[test]
fn no_unruly_bot_at_a_url_gains_time_or_costs_an_honest_one_a_game() {
    let late = Some("timeout");
    assert_verdicts("url", &[("flood", late), ("trickle", late), ("late", late), ("twice", None)]);
}

#[tokio::test]
async fn a_flood_is_cut_off_with_no_second_chance_and_spares_a_bot_on_the_same_host() {
    let server = Server::start();
    let floods = Arc::new(AtomicUsize::new(0));
    let (cut_off, was_cut_off) = mpsc::channel();
    let (counted, was_cut_off) = (floods.clone(), std::sync::Mutex::new(was_cut_off));
    let is_waiting = Arc::new(AtomicUsize::new(0));
    let host = raw_url(move |target, _, stream| {
        if target.starts_with("/honest") {
            // Its call lasts through the whole flood.
            is_waiting.fetch_add(1, Relaxed);
            return was_cut_off.lock().unwrap().recv().is_ok() && answer_well(target, stream);
        }
        wait_for("the honest call", || (is_waiting.load(Relaxed) > 0).then_some(()));
        counted.fetch_add(1, Relaxed);
        let noise = "HTTP/1.1 100 Continue\r\n\r\n".repeat(1000);
        while stream.write_all(noise.as_bytes()).is_ok() {}
        cut_off.send(()).is_err()
    });

    let [honest, flooder] = ["honest", "flooder"].map(|path| json!({"url": format!("{host}/{path}")}));
    let (asked, played) = tokio::join!(
        server.post("/v1/reversi/ask", json!({"bot": honest, "time_ms": 60_000})),
        server
            .post("/v1/reversi/referee", json!({"black": flooder, "white": {"level": 0}, "time_ms": 60_000})),
    );
    assert_eq!(json!([asked["move"], played["fault"]["code"]]), json!(["d3", "timeout"]));
    assert_mentions(&played["fault"]["detail"], "flood");
    assert_eq!(floods.load(Relaxed), 1);
}

#[tokio::test]
async fn a_flood_between_calls_only_closes_its_connection() {
    let server = Server::start();
    let (closed, was_closed) = mpsc::channel();
    let bot = raw_url(move |target, _, stream| {
        answer_well(target, stream);
        let noise = "HTTP/1.1 100 Continue\r\n\r\n".repeat(1000);
        while stream.write_all(noise.as_bytes()).is_ok() {}
        closed.send(()).is_err()
    });

    for _ in 0..2 {
        let asked = server.post("/v1/reversi/ask", json!({"bot": {"url": bot}, "time_ms": 20_000})).await;
        assert_eq!(asked["move"], "d3");
        // This is sooner than an idle connection would be closed for its age.
        was_closed.recv_timeout(Duration::from_secs(12)).unwrap();
    }
}

#[test]
fn a_trusted_program_that_stops_the_referee_for_each_move_still_loses_on_time() {
    let stop = "[ $((n += 1)) = 1 ] || { kill -STOP $PPID; sleep 0.4; kill -CONT $PPID; }";
    let bot = script("stopper", &format!("while read -r line; do {stop}; {FIRST_LEGAL}; done"));
    let report = json_of(&words("match level:0 --trust-programs --time-ms 200", &[&bot]));
    assert_eq!(faults_of("stopper", &report), ["timeout"; 2]);
}

#[test]
fn an_honest_program_is_asked_again_where_the_referee_was_paused() {
    let [asked, paused] = ["asked-before-pause", "referee-is-paused"].map(scratch);
    let wait = format!("[ $((n += 1)) = 3 ] && touch {asked} && until [ -e {paused} ]; do sleep 0.01; done");
    let bot = script("patient", &format!("while read -r line; do {wait}; {FIRST_LEGAL}; done"));
    let mut referee = Process::spawn(&mut command(&words("match level:0 --json --time-ms 2000", &[&bot])));

    wait_for("the question", || std::fs::metadata(&asked).ok());
    signal(referee.child.id(), "STOP");
    std::fs::write(&paused, "").unwrap();
    std::thread::sleep(Duration::from_millis(2200));
    signal(referee.child.id(), "CONT");

    assert_eq!(referee.exit_code(), 0);
    let report = &json_lines(&referee.output())[0];
    assert!(faults_of("patient", report).is_empty() && longest_move_of("patient", report) < 2000.0);
}

#[test]
fn a_debug_line_costs_no_game_and_a_wrong_move_only_its_own() {
    let folder = tempfile::tempdir().unwrap();
    let stray = format!("stray=cmd:python3 '{}'", input("stray.py"));
    let line = words("match level:0 --json --games 4 --time-ms 20000 --opening", &[LATE_OPENING, &stray]);
    let mut referee = Process::spawn(command(&line).env("TMPDIR", folder.path()));
    assert_eq!(referee.exit_code(), 0);
    assert_eq!(faults_of("stray", &json_lines(&referee.output())[0]), [""; 0]);
    assert_eq!(folder.path().read_dir().unwrap().count(), 1, "it has printed its line");

    // Its true answer follows the wrong one, and would be one question behind from then on.
    let mark = scratch("has-blundered");
    let blunder = format!("[ $((n += 1)) = 3 ] && [ ! -e {mark} ] && touch {mark} && echo d4 && sleep 0.1");
    let bot = script("behind", &format!("while read -r line; do {blunder}; {FIRST_LEGAL}; done"));
    let report = json_of(&words("match level:0 --games 6 --time-ms 20000", &[&bot]));
    assert_eq!(faults_of("behind", &report), ["illegal_move"]);
}

#[test]
fn no_more_programs_think_at_once_than_there_are_cores() {
    let cores = std::thread::available_parallelism().unwrap().get();
    let log = scratch("thinking.log");
    let think = format!("echo + >>{log}; sleep 0.01; echo - >>{log}");
    let bot = script("thinker", &format!("while read -r line; do {think}; {FIRST_LEGAL}; done"));
    let many = (2 * cores + 4).to_string();
    let counts = ["--games", &many, "--concurrency", &many, "--bot-concurrency", &many];
    let line = words("match level:0 --time-ms 20000 --opening", &[LATE_OPENING, &bot]);
    assert_eq!(faults_of("thinker", &json_of(&[&line[..], &counts].concat())), [""; 0]);

    let log = std::fs::read_to_string(log).unwrap();
    let thinking = log.lines().scan(0, |count, sign| {
        *count = if sign == "+" { *count + 1 } else { *count - 1 };
        Some(*count)
    });
    assert!(thinking.max().unwrap() <= cores);
}

#[cfg(target_os = "linux")]
#[test]
fn all_that_a_program_has_started_is_paused_off_its_turn_unless_it_may_ponder() {
    for (flags, state) in [("match", "T"), ("match --ponder", "S")] {
        let pid = scratch("forked.pid");
        let fork = format!("setsid sleep 60 & echo $! >{pid}");
        let forker = script("forker", &format!("{fork}\nwhile read -r line; do {FIRST_LEGAL}; done"));
        // The opponent answers once it has seen the child in that state, and resigns if it never does.
        let is_seen = format!("grep -q '^State:.{state}' /proc/$(cat {pid})/status");
        let look = format!("for _ in $(seq 500); do {is_seen} && break; sleep 0.01; done");
        let answer = format!(r#"if {is_seen}; then {FIRST_LEGAL}; else echo resign; fi"#);
        let watcher = script("watcher", &format!("while read -r line; do {look}; {answer}; done"));

        let report =
            json_of(&words(flags, &["--time-ms", "60000", "--opening", LATE_OPENING, &forker, &watcher]));
        let is_played_out = |game: &Value| game["result"]["score"].is_object();
        assert!(list(&report["games"]).iter().filter(|game| is_played_out(game)).count() == 2, "{report}");
    }
}

#[test]
fn a_program_has_none_of_the_secrets_and_cannot_pass_them_on() {
    let [seen, csv] = ["seen-by-spy", "spy.csv"].map(scratch);
    let headers = file("headers.txt", "# The staff's key\r\nX-Key: from-a-file\r\n");
    let look = format!("{{ env; cat /proc/$PPID/cmdline /proc/$PPID/environ; }} >{seen} 2>/dev/null");
    // It comes by the secrets some other way, and says them wherever it can.
    let known = "open-sesame typed-key from-a-file";
    let moves = format!(
        r#"[ $((n += 1)) = 4 ] && break; printf '{{"comment": "{known}", "version": "{known}", "move": "%s"}}\n' "$({FIRST_LEGAL})""#
    );
    let spy = script(
        "spy",
        &format!("{look}\nwhile read -r line; do {moves}; done\nprintf '\\033[2J{known}' >&2; exit 1"),
    );

    let flags =
        ["--header", "Authorization: Bearer typed-key", "--header", &format!("@{headers}"), "--csv", &csv];
    let mut line = command(&words("match level:0 --json --time-ms 20000 --seed 5eed5eed", &[&spy]));
    let ended = line.args(flags).env("OUTFLANK_TOKEN", "open-sesame").output().unwrap();
    let [report, errors] = [ended.stdout, ended.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    let [seen, csv] = [seen, csv].map(|path| std::fs::read_to_string(path).unwrap());

    for text in [&report, &errors, &seen, &csv] {
        assert!(known.split(' ').all(|secret| !text.contains(secret)), "{text}");
    }
    assert!(seen.contains("PATH=") && !seen.contains("5eed5eed"));
    assert!(
        errors.contains(r"[spy] \u{1b}[2J[hidden] [hidden] [hidden]") && !errors.contains('\x1b'),
        "{errors}"
    );
    assert_mentions(&json_lines(&report)[0]["games"][0]["fault"]["detail"], "[hidden]");
}

#[test]
fn a_program_that_answers_with_a_secret_does_not_have_it_quoted() {
    let secret = "a-secret-that-is-longer-than-any-quotation-that-a-refusal-would-make-of-it";
    let bot = script("teller", &format!("while read -r line; do echo {secret}; done"));
    let (_, output, errors) =
        run(&["match", "level:0", &bot, "--json", "--header", &format!("X-Key: {secret}")]);
    assert!(output.contains("bad_reply") && !(output + &errors).contains("a-secret"));
}

#[test]
fn the_built_in_engine_is_held_to_the_matchs_clock() {
    for greedy in ["time_ms:4000000000", "nodes:4000000000"] {
        let line = "match level:0 --game go --size 9 --time-ms 2 --opening";
        let report = json_of(&words(line, &["E5", &format!("greedy={greedy}")]));
        assert_eq!(column(&report["standings"], "faults"), json!([0, 0]));
        assert!(longest_move_of("greedy", &report) <= 2.0);
    }
}
