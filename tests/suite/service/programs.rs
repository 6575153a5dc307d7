//! Local engines, entered or behind `outflank bridge`: what they are told, and what becomes of them when they fail.
#![cfg(unix)]

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::harness::{
    START, Server, assert_exits, assert_mentions, column, command, file, json_lines, json_of, list, run,
    scratch, signal, wait_for, words,
};
use super::unruly::script;

/// The body of a shell loop that answers the request in `$line` with its first legal move.
pub const FIRST_LEGAL: &str = r#"line=${line#*'"legal":["'}; echo "${line%%'"'*}""#;

fn bridge(flags: &[&str], script: &str) -> Server {
    let mut line = command(&["bridge", "--bind", "127.0.0.1:0"]);
    Server::spawn(line.args(flags).args(["--", "sh", "-c", script]).stderr(std::process::Stdio::null()))
}

fn json_bridge(script: &str) -> Server {
    bridge(&["--protocol", "json"], script)
}

fn play(bridge: &Server, flags: &[&str]) -> Value {
    let (_, output, _) =
        run(&[&["match", &bridge.url, "level:0", "--json", "--protocol", "json"], flags].concat());
    json_lines(&output).remove(0)
}

fn fault_codes(report: &Value) -> Value {
    list(&report["games"]).iter().map(|game| game["fault"]["code"].clone()).collect()
}

fn first_request() -> Value {
    json!({"board": START, "turn": "black", "time_ms": 20_000})
}

pub fn is_running(pid: &str) -> bool {
    // One that has been killed stays listed until its new parent collects it.
    let state = std::process::Command::new("sh")
        .args(["-c", &format!("cat /proc/{pid}/stat 2>/dev/null || ps -o stat= -p {pid}")])
        .output()
        .unwrap();
    String::from_utf8_lossy(&state.stdout).split_whitespace().take(3).all(|word| !word.starts_with('Z'))
        && !state.stdout.is_empty()
}

#[tokio::test]
async fn a_gtp_engine_is_told_its_real_clock_less_a_margin() {
    let heard = scratch("gtp-heard");
    let script = format!(
        r#"while read -r line; do echo "$line" >>{heard}; case $line in genmove*) printf '= E5\n\n';; *) printf '=\n\n';; esac; done"#
    );
    let engine = bridge(&["--game", "go", "--send", "# only a comment"], &script);

    let board = ".".repeat(81);
    for (time_ms, clock_ms, expected) in [
        (20_000, 20_000, "time_settings 18 0 0\ntime_left black 18 0\n"),
        (1000, 900_000, "time_settings 0 1 1\ntime_left black 1 1\n"),
        (1500, 1500, "time_settings 0 1 27\ntime_left black 1 27\n"),
    ] {
        engine
            .post("/", json!({"board": board, "turn": "black", "time_ms": time_ms, "clock_ms": clock_ms}))
            .await;
        let text = std::fs::read_to_string(&heard).unwrap();
        assert!(text.ends_with(&format!("{expected}genmove black\n")), "{text}");
    }
}

#[tokio::test]
async fn an_nboard_engine_is_told_a_depth_and_the_time() {
    for (flags, depth) in [(&[][..], "set depth 14"), (&["--send", "set depth 3"], "set depth 3")] {
        let heard = scratch("nboard-heard");
        let script = format!(
            r#"while read -r line; do echo "$line" >>{heard}; [ "$line" = go ] && echo '=== F5'; done"#
        );
        let engine = bridge(&[&["--protocol", "nboard"], flags].concat(), &script);
        engine
            .post("/", json!({"board": START, "turn": "black", "clock_ms": 60_000, "increment_ms": 1000}))
            .await;

        let text = std::fs::read_to_string(&heard).unwrap();
        let lines: Vec<_> = text.lines().collect();
        assert!(
            lines[..2] == ["nboard 2", depth] && lines[2].contains("TI[0:56/0:01]") && lines[3] == "go",
            "{text}"
        );

        let historic =
            engine.refuse("/", json!({"board": ".".repeat(64), "turn": "black"}), 400, "bad_request").await;
        assert_mentions(&historic["detail"], "historic opening");
        assert_eq!(std::fs::read_to_string(&heard).unwrap(), text);
    }
}

#[test]
fn a_slow_start_has_the_warm_up_and_one_hang_loses_one_game() {
    let mark = scratch("has-hung");
    let hangs_once = format!("[ $((n += 1)) = 5 ] && [ ! -e {mark} ] && touch {mark} && sleep 600");
    let engine = json_bridge(&format!("sleep 4; while read -r line; do {hangs_once}; {FIRST_LEGAL}; done"));

    let report = play(&engine, &["--games", "4", "--time-ms", "1000"]);
    assert_eq!(fault_codes(&report), json!(["timeout", null, null, null]));
}

#[tokio::test]
async fn requests_whose_callers_have_left_are_dropped() {
    let heard = scratch("asked");
    let engine = json_bridge(&format!("while read -r line; do echo >>{heard}; sleep 1; {FIRST_LEGAL}; done"));
    engine.post("/", first_request()).await;

    let impatient = || engine.posting("/", &first_request()).timeout(Duration::from_millis(300)).send();
    assert!(futures_util::future::join_all((0..10).map(|_| impatient())).await.iter().all(Result::is_err));
    assert_eq!(engine.post("/", first_request()).await["move"], "d3");
    assert!(std::fs::read_to_string(heard).unwrap().len() < 6);
}

#[test]
fn a_crash_is_unreachable_at_once_with_its_status_and_its_last_words() {
    // The child that it leaves keeps its output open.
    let crashes = "[ $((n += 1)) = 3 ] && { sleep 600 & echo 'KeyError: oops' >&2; exit 7; }";
    let engine = json_bridge(&format!("while read -r line; do {crashes}; {FIRST_LEGAL}; done"));

    let began = Instant::now();
    let fault = play(&engine, &["--time-ms", "60000"])["games"][0]["fault"].take();
    assert!(fault["code"] == "unreachable" && began.elapsed() < Duration::from_secs(60), "{fault}");
    assert_mentions(&fault["detail"], "exit status: 7");
    assert_mentions(&fault["detail"], "KeyError: oops");
}

#[tokio::test]
async fn output_with_no_end_is_cut_off() {
    let no_line_end = json_bridge("read -r line; cat /dev/zero");
    assert_mentions(
        &no_line_end.refuse("/", first_request(), 502, "engine_failed").await["detail"],
        "64 KiB",
    );

    let no_blank_line = bridge(&["--protocol", "gtp"], "read -r line; yes = more");
    assert_mentions(
        &no_blank_line.refuse("/", first_request(), 502, "engine_failed").await["detail"],
        "64 KiB",
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn nothing_that_a_hung_engine_started_outlives_the_bridge() {
    for name in ["TERM", "KILL"] {
        let path = scratch("hung-pid");
        let engine = json_bridge(&format!("read -r line; trap '' TERM; sleep 600 & echo $! >{path}; wait"));
        let _asking = engine.in_background("/", first_request());

        let pid =
            wait_for("the hang", || std::fs::read_to_string(&path).ok().filter(|pid| pid.ends_with('\n')));
        assert!(is_running(pid.trim()));
        signal(engine.process.child.id(), name);
        wait_for("the end of the engine's child", || (!is_running(pid.trim())).then_some(()));
    }
}

/// Returns an engine that notes each command in `heard`, and answers with the shell's `cases` or else in GTP.
fn engine(protocol: &str, name: &str, heard: &str, cases: &str) -> String {
    let text = format!(
        r#"while read -r line; do echo "$line" >>{heard}; case $line in {cases} *) printf '=\n\n';; esac; done"#
    );
    script(name, &text).replace("=cmd:", &format!("={protocol}:"))
}

#[test]
fn an_engine_and_the_export_are_told_the_rules_by_which_the_game_is_counted() {
    for (settings, told, exported) in [
        ("--scoring territory", "japanese", "RU[Japanese]"),
        ("--scoring area", "chinese", "RU[Chinese]"),
        ("--scoring area --handicap 2", "new_zealand", "RU[NZ]"),
    ] {
        let [heard, out, export] = ["rules-heard", "rules.ndjson", "rules.sgf"].map(scratch);
        let bot = engine("gtp", "quitter", &heard, r"genmove*) printf '= resign\n\n';;");
        json_of(&words(
            &format!("match level:0 --game go --size 9 --time-ms 20000 {settings}"),
            &["--out", &out, &bot],
        ));
        json_of(&["report", &out, "--export", &export]);

        let heard = std::fs::read_to_string(heard).unwrap();
        assert_eq!(heard.matches(&format!("kgs-rules {told}\n")).count(), heard.matches("genmove").count());
        assert_eq!(std::fs::read_to_string(export).unwrap().matches(exported).count(), 2, "{settings}");
    }
}

#[test]
fn check_takes_the_settings_under_which_an_engine_plays() {
    let cases = r"'boardsize 9') printf '? unacceptable size\n\n';; genmove*) printf '= pass\n\n';;";
    let bot = engine("gtp", "large", "/dev/null", cases);
    assert_eq!(run(&["check", "--game", "go", &bot]).0, 1);

    let checked = json_of(&words("check --game go --size 19 --time-ms 20000", &[&bot]));
    let names = column(&checked["checks"], "name");
    assert!(
        ["first move", "marking", "large board"].iter().all(|&name| list(&names).contains(&name.into())),
        "{names}"
    );
    assert_exits(&["check", "--size", "19", &bot.replace("gtp:", "cmd:")], 2, "not a setting of reversi");
}

#[test]
fn check_says_to_flush_and_shows_a_banner() {
    let buffered = script("buffered", &format!("while read -r line; do {FIRST_LEGAL}; done | sort"));
    let (code, output, _) = run(&words("check --time-ms 100 --warmup-ms 100", &[&buffered]));
    assert!(code == 1 && output.contains("has to flush"), "{output}");

    let text = r"printf '=== Stones 1.0 ===\n\n'; while read -r line; do case $line in genmove*) printf '= pass\n\n';; *) printf '=\n\n';; esac; done";
    let (code, output, _) = run(&["check", "--game", "go", &script("banner", text).replace("cmd:", "gtp:")]);
    assert!(code == 1 && output.contains("`=== Stones 1.0 ===`"), "{output}");
}

#[tokio::test]
async fn a_depth_is_sent_only_when_it_changes() {
    let heard = scratch("depths-heard");
    let text =
        format!(r#"while read -r line; do echo "$line" >>{heard}; [ "$line" = go ] && echo '=== F5'; done"#);
    let engine = bridge(&["--protocol", "nboard"], &text);
    for time_ms in [2000, 2000, 20_000, 20_000] {
        engine.post("/", json!({"board": START, "turn": "black", "time_ms": time_ms})).await;
    }

    let heard = std::fs::read_to_string(heard).unwrap();
    let depths: Vec<_> = heard.lines().filter(|line| line.starts_with("set depth")).collect();
    assert_eq!(depths, ["set depth 14", "set depth 18"]);
}

#[test]
fn a_program_has_its_own_folder_and_greeting() {
    let folder = tempfile::tempdir().unwrap();
    let text = format!(r#"read -r line; echo "$line" >greeted; while read -r line; do {FIRST_LEGAL}; done"#);
    std::fs::write(folder.path().join("bot.sh"), text).unwrap();
    let cwd = format!("ada={}", folder.path().display());
    let greeted = || std::fs::read_to_string(folder.path().join("greeted")).unwrap();

    let report = json_of(&["match", "ada=cmd:sh bot.sh", "level:0", "--cwd", &cwd, "--send", "ada=depth=3"]);
    assert_eq!((fault_codes(&report), greeted()), (json!([null, null]), "depth=3\n".to_owned()));
    json_of(&["check", "ada=cmd:sh bot.sh", "--cwd", &cwd, "--send", "hello"]);
    assert_eq!(greeted(), "hello\n");

    assert_exits(&["match", "ada=cmd:sh", "level:0", "--send", "bob=hello"], 2, "`bob=hello`");
    assert_exits(
        &["match", "ada=cmd:sh", "level:0", "--cwd", &format!("ada={}", file("plain", ""))],
        2,
        "no folder",
    );
}

#[tokio::test]
async fn a_programs_version_is_what_it_reports_and_what_it_runs() {
    let version_of = async |comment: &str| {
        let text =
            format!(r#"while read -r line; do echo '{{"move": "d3", "version": "1.2"}}'; done # {comment}"#);
        let engine = json_bridge(&format!("sh {}", file("versioned.sh", text)));
        engine.post("/", first_request()).await["version"].as_str().unwrap().to_owned()
    };
    let versions = [version_of("first").await, version_of("first").await, version_of("edited").await];
    assert!(
        versions[0].starts_with("1.2+") && versions[0] == versions[1] && versions[1] != versions[2],
        "{versions:?}"
    );
}
