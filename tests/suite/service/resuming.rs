//! Stored games: what they were played under, changed bots, and the files of a run.

use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use serde_json::{Value, json};
use wiremock::Request;

use super::bots::{dead_url, fragment_bot, mock, says};
use super::harness::{
    Process, Server, assert_mentions, command, file, json_lines, list, run, scratch, timeless,
};

/// Runs `match` with these words, on a journal.
fn attempt(path: &str, words: &str) -> (i32, String, String) {
    let mut arguments = vec!["match", "--json", "--seed", "01", "--out", path];
    arguments.extend(words.split(' '));
    run(&arguments)
}

#[track_caller]
fn report(path: &str, words: &str) -> Value {
    let (code, output, errors) = attempt(path, words);
    assert_eq!(code, 0, "{errors}");
    timeless(json_lines(&output).remove(0))
}

/// The run exits 2 with these words in its error, and leaves the file as it was.
#[track_caller]
fn assert_refused(path: &str, words: &str, expected: &[&str]) {
    let before = read(path);
    let (code, _, errors) = attempt(path, words);
    assert!(code == 2 && expected.iter().all(|part| errors.contains(part)), "{words}: {code}, {errors}");
    assert_eq!(read(path), before);
}

fn read(path: &str) -> String {
    std::fs::read_to_string(path).unwrap()
}

fn count_lines(path: &str, kind: &str) -> usize {
    json_lines(&read(path)).iter().filter(|line| line["type"] == kind).count()
}

fn ranked_names(report: &Value) -> Vec<&str> {
    let mut names: Vec<_> =
        list(&report["standings"]).iter().map(|bot| bot["name"].as_str().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_changed_bot_is_refused_and_a_rerun_equals_a_fresh_run() {
    let path = scratch("rerun.ndjson");
    report(&path, "me=level:0 level:1 level:2 --games 2");
    let first_run = read(&path);

    let changed = "me=level:3 level:1 level:2 --games 4";
    assert_refused(&path, changed, &["`me`", "`level 0`", "`level 3`", "--rerun", "--same", "--withdraw"]);
    assert_refused(&path, "me=level:0 level:1 level:2 --no-book", &["no book"]);

    let fresh = report(&scratch("rerun-fresh.ndjson"), changed);
    assert_eq!(report(&path, &format!("{changed} --rerun me")), fresh);
    assert_eq!(report(&path, changed), fresh);
    assert!(read(&path).starts_with(&first_run));
    assert_eq!(count_lines(&path, "game"), 6 + 10);
}

#[test]
fn a_rerun_that_is_killed_goes_on_and_a_complete_one_can_be_repeated() {
    let path = scratch("killed-rerun.ndjson");
    report(&path, "me=level:0 level:1 --games 6");
    let rerun = "me=level:2 level:1 --games 6 --rerun me";
    let whole = report(&path, rerun);

    // The start, six games, the ruling, and two games of the rerun.
    let killed: String = read(&path).split_inclusive('\n').take(10).collect();
    std::fs::write(&path, &killed).unwrap();
    assert_eq!(report(&path, rerun), whole);
    assert_eq!([count_lines(&path, "rerun"), count_lines(&path, "game")], [1, 12]);

    assert_eq!(report(&path, rerun), whole);
    assert_eq!([count_lines(&path, "rerun"), count_lines(&path, "game")], [2, 18]);

    // A bot that changes again in mid-rerun begins another.
    std::fs::write(&path, &killed).unwrap();
    report(&path, "me=level:3 level:1 --games 6 --rerun me");
    assert_eq!([count_lines(&path, "rerun"), count_lines(&path, "game")], [2, 14]);
}

#[test]
fn a_changed_clock_or_setting_needs_a_new_file_whatever_is_rerun() {
    let path = scratch("conditions.ndjson");
    let go = "a=level:0 b=level:0 --game go --size 9";
    report(&path, go);
    report(&path, &format!("{go} --time-ms 2000 --warmup-ms 5 --concurrency 1"));

    for (change, field) in [
        ("--time-ms 500", "`time_ms` was 2000"),
        ("--time-ms 2000 --clock-ms 9000", "`clock_ms` was not set"),
        ("--ko simple", "`ko` was `positional`"),
        ("--komi 0.5", "`komi`"),
        ("--ko simple --rerun a --rerun b", "`ko`"),
        ("--time-ms 500 --same a --same b", "`time_ms`"),
    ] {
        assert_refused(&path, &format!("{go} {change}"), &[field, "new `--out` file"]);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_changed_query_or_header_is_noticed_though_no_file_holds_it() {
    let path = scratch("same.ndjson");
    let bot = mock(fragment_bot).await;
    let [one, two] = ["first-secret", "second-secret"].map(|key| format!("{}/?key={key}", bot.uri()));
    let flags = "--time-ms 20000 --header X-Key:third-secret";

    report(&path, &format!("{one} {two} {flags}"));
    assert_refused(&path, &format!("{two} {one} {flags}"), &["query"]);
    assert_refused(&path, &format!("{one} {two} --time-ms 20000"), &["header"]);

    // Once it is declared the same, the file remembers.
    let name = &bot.uri()["http://".len()..];
    let moved = format!("{one}-moved {two} {flags} --games 4");
    let kept = report(&path, &format!("{moved} --same {name}"));
    assert_eq!(report(&path, &moved), kept);
    assert_eq!(count_lines(&path, "game"), 4);
    assert!(!read(&path).contains("secret"));
}

#[test]
fn shards_by_different_bots_do_not_merge() {
    let [first, second] = ["unlike-0.ndjson", "unlike-1.ndjson"].map(scratch);
    report(&first, "me=level:0 level:1 --games 4 --shard 0/2");
    report(&second, "me=level:2 level:1 --games 4 --shard 1/2");

    let (code, _, errors) =
        run(&["match", "me=level:0", "level:1", "--games", "4", "--finished", &first, &second]);
    assert!(code == 2 && errors.contains("`me` was `level 2`"), "{errors}");
}

#[test]
fn a_withdrawn_bot_stays_out_until_it_is_brought_back() {
    let path = scratch("withdraw.ndjson");
    let all = "a=level:0 b=level:1 c=level:2";
    let whole = report(&path, all);
    assert_refused(&path, "a=level:0 b=level:1", &["`c` is not among the bots", "--withdraw"]);
    assert_refused(&path, &format!("{all} --withdraw d"), &["`d`"]);
    assert_refused(&path, &format!("{all} --withdraw c --rerun c"), &["only one"]);

    for words in [&format!("{all} --withdraw c"), all, "a=level:0 b=level:1"] {
        let without = report(&path, words);
        assert_eq!(ranked_names(&without), ["a", "b"]);
        assert_eq!((list(&without["games"]).len(), &without["withdrawn"]), (2, &json!(["c"])));
    }
    assert_eq!(report(&path, &format!("{all} --same c")), whole);
    assert_eq!(count_lines(&path, "game"), 6);
}

#[tokio::test]
async fn a_request_compares_its_finished_games_too() {
    let server = Server::start();
    let route = "/v1/reversi/tournament";
    let mut request = json!({"bots": [{"name": "me", "level": 0}, {"level": 1}, {"level": 2}], "seed": "01"});
    request["finished"] = server.post(route, request.clone()).await["games"].take();
    let conditions = &request["finished"][0]["conditions"];
    assert_eq!(conditions["settings"], json!({"variant": "othello"}));
    assert_eq!(conditions["black"]["clock"], json!({"time_ms": 2000}));

    request["bots"][0]["level"] = 3.into();
    assert_mentions(
        &server.refuse(route, request.clone(), 422, "mismatch").await["detail"],
        "`me` was `level 0`",
    );

    for (field, games, old_games) in [("rerun", 6, 0), ("same", 6, 4), ("withdraw", 2, 0)] {
        let mut settled = request.clone();
        settled[field] = json!(["me"]);
        let played = server.post(route, settled).await["games"].take();
        assert_eq!((list(&played).len(), played.to_string().matches("level 0").count()), (games, old_games));
    }
}

#[test]
fn a_version_1_file_resumes_with_a_notice() {
    let stored = include_str!("../../stored/match-1.ndjson");
    let path = file("resumed-1.ndjson", stored);
    for _ in 0..2 {
        let (code, _, errors) = run(&["match", "ada=level:0", "bob=level:0", "--games", "6", "--out", &path]);
        assert!(code == 0 && errors.contains("4 of the games are stored in version 1"), "{errors}");
        assert!(read(&path).starts_with(stored));
        assert_eq!(count_lines(&path, "game"), 6);
    }
}

/// The file has a rerun, a bot declared the same, and a withdrawal. Its hashes must keep their meaning.
#[test]
fn a_version_2_file_opens_whole() {
    let path = file("resumed-2.ndjson", include_str!("../../stored/match-2.ndjson"));
    let resumed = report(&path, "ada=level:1 bob=level:2");
    assert_eq!((ranked_names(&resumed), &resumed["notices"]), (vec!["ada", "bob"], &json!([])));
    assert_eq!(count_lines(&path, "game"), 10);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_bot_that_misses_the_warm_up_of_a_resumed_run_leaves_it_incomplete() {
    let is_down = Arc::new(AtomicBool::new(false));
    let seen_down = is_down.clone();
    let bot =
        mock(move |request: &Request| if seen_down.load(Relaxed) { says("") } else { fragment_bot(request) })
            .await;
    let path = scratch("absent.ndjson");
    let words = |games: u32| format!("flaky={} level:0 --time-ms 20000 --games {games}", bot.uri());
    report(&path, &words(2));

    is_down.store(true, Relaxed);
    let (code, output, errors) = attempt(&path, &words(4));
    let short = &json_lines(&output)[0];
    assert!(code == 1 && errors.contains("incomplete"), "{errors}");
    assert_eq!(
        json!([short["interrupted"], short["excluded"], short["absent"][0]["name"]]),
        json!([true, [], "flaky"])
    );
    assert_eq!(ranked_names(short), ["flaky", "level 0"]);

    is_down.store(false, Relaxed);
    assert_eq!(list(&report(&path, &words(4))["games"]).len(), 4);
}

#[test]
fn excluded_bots_are_in_both_files_and_a_run_with_no_game_exits_1() {
    let [path, csv] = ["excluded.ndjson", "excluded.csv"].map(scratch);
    report(&path, &format!("level:0 level:1 gone={} --warmup-ms 2000 --csv {csv}", dead_url()));

    let line = json_lines(&read(&path)).into_iter().find(|line| line["type"] == "excluded").unwrap();
    assert_eq!(json!([line["bot"]["name"], line["bot"]["fault"]["code"]]), json!(["gone", "unreachable"]));

    let rows: Vec<_> = csv::Reader::from_path(&csv).unwrap().into_records().map(Result::unwrap).collect();
    assert_eq!([&rows[2][0], &rows[2][1], &rows[2][13]], ["", "gone", "excluded"]);
    assert!(rows[2][14].starts_with("unreachable: "));

    assert_eq!(run(&["match", &dead_url(), &dead_url(), "--warmup-ms", "200"]).0, 1);
}

#[test]
fn a_file_in_use_is_not_touched_even_to_repair_it() {
    let path = scratch("locked.ndjson");
    report(&path, "level:0 level:1");
    std::fs::write(&path, read(&path) + r#"{"type":"game","ga"#).unwrap();

    let writer = std::fs::File::open(&path).unwrap();
    writer.lock_shared().unwrap();
    assert_refused(&path, "level:0 level:1", &["another match is writing"]);
}

#[test]
fn a_file_in_another_encoding_resumes() {
    let path = scratch("utf-16.ndjson");
    report(&path, "Zoé=level:0 level:1");
    let text = format!("\u{feff}{}", read(&path).replace('\n', "\r\n"));
    std::fs::write(&path, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).unwrap();

    report(&path, "Zoé=level:0 level:1 --games 4");
    assert_eq!(count_lines(&path, "game"), 4);
}

#[test]
fn the_csv_never_overwrites_games() {
    let path = scratch("twice.ndjson");
    let other_spelling = path.replace("twice", "./twice");
    let (code, _, errors) = attempt(&path, &format!("level:0 level:1 --csv {other_spelling}"));
    assert!(code == 2 && errors.contains("--csv and --out"), "{errors}");

    report(&path, "level:0 level:1");
    assert_refused(&path, &format!("level:0 level:1 --csv {other_spelling}"), &["--csv and --out"]);
    assert_eq!(run(&["match", "level:0", "level:1", "--csv", &path]).0, 2);
    assert_eq!(count_lines(&path, "game"), 2);
}

#[test]
fn the_csv_is_written_though_nobody_reads_the_output() {
    let csv = scratch("unread.csv");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);

    let mut line = command(&["match", "level:0", "level:1", "--json", "--csv", &csv]);
    assert_eq!(Process::with_output(&mut line, Stdio::from(writer)).exit_code(), 0);
    assert_eq!(read(&csv).lines().count(), 3);
}

#[test]
fn names_stay_text_in_the_csv_and_on_the_terminal() {
    let csv = scratch("names.csv");
    let (_, output, _) =
        run(&["match", "x;=1+1;y=level:0", "a\u{202e}b=level:1", "王小明=level:2", "--csv", &csv]);
    assert!(read(&csv).contains(",\"x;=1+1;y\","));
    assert!(!output.contains('\u{202e}') && output.contains(r"a\u{202e}b"), "{output}");

    // Each of the three wide letters takes two columns.
    let column = |line: &str| {
        line[..line.find(" to ").unwrap()].rfind("  ").unwrap() - 3 * usize::from(line.contains('王'))
    };
    let columns: Vec<_> = output.lines().skip(1).take(3).map(column).collect();
    assert_eq!(columns, [columns[0]; 3], "{output}");
}
