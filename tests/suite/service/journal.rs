//! The journal is the tournament: whatever is done to a run, no finished game is lost.

use std::fs;

use serde_json::{Value, json};

use super::bots::{dead_url, fragment_bot, mock};
use super::harness::{
    Server, assert_exits, assert_mentions, column, file, json_lines, json_of, list, run, scratch, timeless,
    words,
};

const TOURNAMENT: &str = "/v1/reversi/tournament";
const REPORT: &str = "/v1/reversi/report";

fn read(path: &str) -> String {
    fs::read_to_string(path).unwrap()
}

fn play(path: &str, line: &str) -> Value {
    json_of(&words(&format!("match {line} --out"), &[path]))
}

fn standing<'a>(report: &'a Value, name: &str) -> &'a Value {
    list(&report["standings"]).iter().find(|bot| bot["name"] == name).unwrap()
}

/// Sends a request with the journal, adds the stream's lines to it, and returns the stream's last line.
async fn stream_into(server: &Server, journal: &mut Vec<Value>, mut request: Value) -> Value {
    request["journal"] = json!(journal);
    let mut lines = json_lines(&server.stream(TOURNAMENT, request).await.text().await.unwrap());
    let last = lines.pop().unwrap();
    journal.extend(lines.into_iter().filter(|line| line["type"] != "ping"));
    last
}

#[tokio::test]
async fn match_report_and_both_routes_agree_through_a_kill_a_rerun_and_a_withdrawal() {
    let server = Server::start();
    for format in ["round_robin", "gauntlet", "swiss", "knockout"] {
        let path = scratch(&format!("agree-{format}.ndjson"));
        let mut journal = Vec::new();
        for (step, (level, ruling, name)) in
            [(0, "", ""), (0, "", ""), (2, "rerun", "b"), (2, "withdraw", "c"), (2, "same", "c")]
                .into_iter()
                .enumerate()
        {
            let levels = [("a", 1), ("b", level), ("c", 1), ("d", 0), ("e", 2)];
            let bots = levels.map(|(name, level)| json!({"name": name, "level": level}));
            let mut request = json!({"bots": bots, "format": format, "seed": "07", "concurrency": 1});
            let mut line = levels.map(|(name, level)| format!("{name}=level:{level}")).join(" ");
            line += &format!(" --format {format} --seed 07 --concurrency 1");
            if !ruling.is_empty() {
                request[ruling] = json!([name]);
                line += &format!(" --{ruling} {name}");
            }

            let of_match = play(&path, &line);
            let of_route = stream_into(&server, &mut journal, request).await["report"].take();
            assert_eq!(of_route["stored_games"], of_match["stored_games"], "{format}, step {step}");
            let expected = timeless(of_match);
            assert_eq!(timeless(of_route), expected, "{format}, step {step}");
            assert_eq!(timeless(json_of(&["report", &path])), expected);
            for lines in [json!(journal), json!(json_lines(&read(&path))), json!(read(&path))] {
                assert_eq!(timeless(server.post(REPORT, json!({"journal": lines})).await), expected);
            }

            if step == 0 {
                assert_eq!(timeless(json!(journal)), timeless(json!(json_lines(&read(&path)))));
                journal.truncate(4);
                fs::write(&path, read(&path).split_inclusive('\n').take(4).collect::<String>()).unwrap();
            }
        }
    }
}

#[tokio::test]
async fn a_rerun_that_is_refused_or_whose_bot_does_not_answer_changes_nothing() {
    let server = Server::start();
    let mut request =
        json!({"bots": [{"name": "a", "level": 0}, {"name": "b", "level": 1}], "warmup_ms": 200});
    let mut journal = Vec::new();
    stream_into(&server, &mut journal, request.clone()).await;
    let before = journal.clone();

    request["rerun"] = json!(["a"]);
    request["bots"][0] = json!({"name": "a", "url": dead_url()});
    let last = stream_into(&server, &mut journal, request.clone()).await;
    assert_eq!((&last["type"], &last["problem"]["field"]), (&json!("error"), &json!("bots[0]")));
    request["bots"][0]["url"] = json!("ftp://127.0.0.1/");
    assert_eq!(stream_into(&server, &mut journal, request).await["status"], 400);
    assert_eq!(journal, before);

    let path = scratch("mistyped.ndjson");
    play(&path, "a=level:0 b=level:1");
    let before = read(&path);
    let mistyped = format!("match a={} b=level:1 --rerun a --warmup-ms 200 --out", dead_url());
    assert_exits(&words(&mistyped, &[&path]), 2, "nothing has changed");
    assert_eq!(read(&path), before);
}

#[tokio::test]
async fn a_rerun_that_needs_more_rounds_leaves_a_knockouts_final_as_it_was() {
    let server = Server::start();
    // With no warm-up call, a bot that is down loses both of its games.
    let bots = json!([{"level": 0}, {"level": 2}, {"level": 1}, {"name": "d", "url": dead_url()}]);
    let mut request =
        json!({"bots": bots, "format": "knockout", "seed": "01", "openings": [""], "warmup_ms": 0});
    let final_of = |report: &Value| -> Vec<Value> {
        list(&report["games"])
            .iter()
            .filter(|game| game["stage"] == 1)
            .map(|game| game["game_id"].clone())
            .collect()
    };
    let mut journal = Vec::new();
    let before = stream_into(&server, &mut journal, request.clone()).await["report"].take();

    // Two copies of one deterministic bot stay level.
    request["bots"][3] = json!({"name": "d", "level": 0});
    request["rerun"] = json!(["d"]);
    let after = stream_into(&server, &mut journal, request).await["report"].take();
    assert!(list(&after["games"]).len() > list(&before["games"]).len());
    assert_eq!(final_of(&after), final_of(&before));
    assert!(final_of(&after)[0].is_string());
}

#[test]
fn a_bot_that_is_mended_or_entered_after_the_last_stage_stays_out() {
    for format in ["swiss", "knockout"] {
        let path = scratch("mended.ndjson");
        let line = |c: &str| format!("a=level:0 b=level:1 d=level:2 c={c} --format {format} --warmup-ms 200");
        let before = play(&path, &line(&dead_url()));

        let after = play(&path, &line("level:3"));
        assert_eq!(after["standings"], before["standings"]);
        assert_mentions(&after["notices"][0], "c stays out");
        assert_eq!(json_of(&["report", &path])["standings"], before["standings"]);
    }

    let path = scratch("late.ndjson");
    let before = play(&path, "level:0 level:1 level:2 level:3 --format swiss --stages 1");
    let late = "level:0 level:1 level:2 level:3 late=level:1 --format swiss";
    assert_eq!(play(&path, late)["standings"], before["standings"]);
    assert_eq!(list(&play(&path, &format!("{late} --stages 2"))["standings"]).len(), 5);
}

#[test]
fn byes_stay_while_a_bot_is_absent_and_a_knockouts_ranks_stay_when_its_winner_withdraws() {
    let path = scratch("byes.ndjson");
    let whole = play(&path, "a=level:0 b=level:1 c=level:2 d=level:1 e=level:0 --format swiss --seed 01");
    fs::write(&path, read(&path) + r#"{"type":"rerun","name":"a","hash":"00"}"#).unwrap();
    let waiting = json_of(&["report", &path]);
    assert_eq!(waiting["interrupted"], true);
    for name in ["a", "b", "c", "d", "e"] {
        assert_eq!(standing(&waiting, name)["unplayed_wins"], standing(&whole, name)["unplayed_wins"]);
    }

    let path = scratch("champion.ndjson");
    let line = "a=level:4 b=level:2 c=level:0 d=level:0 --format knockout --seed 01";
    let winner = play(&path, line)["standings"][0]["name"].take();
    let after = play(&path, &format!("{line} --withdraw {}", winner.as_str().unwrap()));
    assert_eq!(column(&after["standings"], "rank"), json!([2, 3, 3]));
    assert_mentions(&after["notices"][0], "won the final and has since withdrawn");
}

#[test]
fn a_ladder_ranks_only_a_bots_latest_version_and_refuses_mixed_settings() {
    let [first, second] = ["ladder-1.ndjson", "ladder-2.ndjson"].map(scratch);
    play(&first, "a=level:0 b=level:2 --games 10");
    play(&second, "a=level:4 b=level:2 --games 10");

    let ladder = json_of(&["report", &first, &second, "--anchor", "b=1000"]);
    let alone = json_of(&["report", &second, "--anchor", "b=1000"]);
    let elo = |report: &Value| standing(report, "a")["elo"].as_f64().unwrap();
    assert!((elo(&ladder) - elo(&alone)).abs() < 100.0, "{} and {}", elo(&ladder), elo(&alone));
    assert_eq!([&standing(&ladder, "a")["games"], &standing(&ladder, "b")["games"]], [10, 20]);
    assert_mentions(&ladder["notices"][0], "a has changed");

    let as_one = json_of(&["report", &first, &second, "--same", "a"]);
    assert_eq!(standing(&as_one, "a")["games"], 20);
    for report in [ladder, as_one] {
        assert_eq!(
            json_of(&["report", &file("ladder.json", report.to_string())])["standings"],
            report["standings"]
        );
    }
    assert_exits(&["report", &first, "--same", "z"], 2, "no bot's name");

    let [small, large] = ["ladder-9.ndjson", "ladder-13.ndjson"].map(scratch);
    play(&small, "level:0 level:0 --game go --size 9");
    play(&large, "level:0 level:0 --game go --size 13 --handicap 2");
    assert_exits(&["report", &small, &large], 2, "`size` was 9");
}

#[test]
fn a_verdict_is_worked_out_from_the_games() {
    let mut report = json_of(&words("match level:4 level:0 --seed 01 --sprt 0,200", &[]));
    assert_exits(&["report", &file("verdict.json", report.to_string()), "--expect", "h1"], 0, "");

    report["games"] = json!(list(&report["games"])[..2]);
    assert_exits(&["report", &file("verdict.json", report.to_string()), "--expect", "h1"], 1, "undecided");
    report["hypotheses"] = Value::Null;
    assert_exits(&["report", &file("verdict.json", report.to_string()), "--expect", "h1"], 2, "--sprt");
}

#[tokio::test(flavor = "multi_thread")]
async fn no_stored_seed_foretells_the_dice_unless_that_is_asked_for() {
    let server = Server::start();
    let seed = "0123456789abcdef0123456789abcdef";
    let bots = format!("x={}/bot/backgammon?level=0 level:0 --game backgammon --time-ms 20000", server.url);
    let seeds = |path: &str, flags: &str| {
        column(&play(path, &format!("{bots} --seed {seed}{flags}"))["games"], "seed")
    };

    let path = scratch("dice.ndjson");
    let foretold = seeds(&scratch("dice-seeded.ndjson"), " --dice-from-seed");
    assert_eq!(seeds(&scratch("dice-seeded.ndjson"), " --dice-from-seed"), foretold);

    let fresh = seeds(&path, "");
    assert_eq!(seeds(&path, ""), fresh);
    let rerun = seeds(&path, " --rerun x");
    assert!(list(&fresh).iter().all(|seed| !list(&foretold).contains(seed) && !list(&rerun).contains(seed)));
    assert_eq!(run(&["replay", &path]).0, 0);
    assert_exits(&words(&format!("match {bots} --seed 01 --dice-from-seed"), &[]), 2, "16 bytes");
}

#[test]
fn every_form_of_a_journal_is_read_alike() {
    let path = scratch("forms-of-journal.ndjson");
    play(&path, "a=level:0 b=level:1 c=level:2 --format swiss");
    play(&path, "a=level:1 b=level:1 c=level:2 --rerun a");
    let (text, expected) = (read(&path), json_of(&["report", &path]));

    let lines = json!(json_lines(&text));
    for form in [
        lines.to_string(),
        format!("{lines:#}"),
        format!("[\n{}]", text.trim_end().replace('\n', ",\n")),
        format!("# Spring Open\n{text}"),
    ] {
        let other = file("other-form.json", form);
        assert_eq!(json_of(&["report", &other]), expected);
        assert_eq!(json_of(&words("match a=level:1 b=level:1 c=level:2 --finished", &[&other])), expected);
    }
    assert_eq!(
        play(&file("commented.ndjson", format!("# Spring Open\n{text}")), "a=level:1 b=level:1 c=level:2"),
        expected
    );
}

#[test]
fn a_format_or_a_name_that_outflank_does_not_write_is_refused_as_text() {
    let path = scratch("labels.ndjson");
    play(&path, "ann=level:0 bo=level:1");
    for (from, to) in [("round_robin", r"\u001b[2J"), ("ann", r"\t=1+1"), ("ann", r"\u001b[2J")] {
        let (code, _, errors) = run(&["report", &file("forged-label.ndjson", read(&path).replace(from, to))]);
        assert!(code == 2 && errors.contains("line 1") && !errors.contains(['\u{1b}', '\t']), "{errors:?}");
    }
}

#[test]
fn games_are_added_to_nothing_but_a_journal() {
    let report = json_of(&["match", "level:0", "level:1"]).to_string();
    for text in
        [r#"{"type":"module"}"#, r#"{"type":"module","#, "{\n  \"name\": \"app\"\n}\n", "# notes\n", &report]
    {
        let path = file("package.json", text);
        assert_exits(&["match", "level:0", "level:1", "--out", &path], 2, "cannot write");
        assert_eq!(read(&path), text);
    }
}

/// The file has versions, ids, fresh dice and every ruling. What it stores must keep its meaning.
#[test]
fn a_file_with_versions_and_fresh_dice_opens_whole() {
    let path = format!("{}/tests/stored/match-2-versions.ndjson", env!("CARGO_MANIFEST_DIR"));
    let report = json_of(&["report", &path]);
    assert_eq!((list(&report["games"]).len(), &report["notices"]), (2, &json!([])));
    let [ada, bob] = ["ada", "bob"].map(|name| standing(&report, name));
    assert_eq!(json!([ada["version"], ada["built_in"]]), json!(["3", false]));
    assert_eq!(json!([bob["version"], bob["built_in"]]), json!([null, true]));
}

mod versions {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

    use wiremock::Request;

    use super::*;
    use crate::service::bots::{fragment_bot, mock};

    #[tokio::test(flavor = "multi_thread")]
    async fn a_bot_that_reports_a_new_version_is_a_changed_bot() {
        // The bot has the next version after each thousand of this count, and each call adds one.
        let count = Arc::new(AtomicU32::new(1000));
        let counted = count.clone();
        let bot = mock(move |request: &Request| {
            fragment_bot(request)
                .insert_header("Bot-Version", format!("v{}", counted.fetch_add(1, Relaxed) / 1000))
        })
        .await;
        let path = scratch("versions.ndjson");
        let line = format!("me={} level:0 --time-ms 20000", bot.uri());
        assert_eq!(standing(&play(&path, &line), "me")["version"], "v1");

        count.store(2000, Relaxed);
        let before = read(&path);
        assert_exits(&words(&format!("match {line} --out"), &[&path]), 2, "now has version `v2`");
        assert_eq!(read(&path), before);
        assert_eq!(play(&path, &format!("{line} --same me"))["stored_games"], 2);
        assert_eq!(standing(&play(&path, &line), "me")["version"], "v2");

        // A change in mid-game undoes no game, and the bot plays no more until there is a ruling.
        count.store(2990, Relaxed);
        assert_exits(&words(&format!("match {line} --games 6 --out"), &[&path]), 1, "incomplete");
        let cut_short = json_of(&["report", &path]);
        assert_eq!(list(&cut_short["games"]).len(), 3);
        assert_mentions(&cut_short["absent"][0]["fault"]["detail"], "now has version `v3`");
        let rerun = play(&path, &format!("{line} --games 6 --rerun me"));
        assert_eq!(json!([rerun["stored_games"], standing(&rerun, "me")["version"]]), json!([0, "v3"]));
    }
}

#[cfg(unix)]
mod on_unix {
    use std::process::Command;

    use super::*;
    use crate::service::harness::{Process, limited};

    /// A shell script that plays its first legal move, after doing `first`.
    fn script(name: &str, first: &str) -> String {
        let answer = r#"line=${line#*'"legal":["'}; echo "${line%%'"'*}""#;
        file(name, format!("while read -r line; do {first}\n{answer}; done\n"))
    }

    #[test]
    fn the_gate_does_not_pass_a_program_that_has_changed_or_gone() {
        let (bot, path) = (script("gated.sh", ""), scratch("gated.ndjson"));
        let entrant = format!("new=cmd:sh {bot}");
        let gate = words(
            "match --time-ms 20000 --seed 01 --sprt -900,-500 --expect h1",
            &[&entrant, "old=elo:0", "--out", &path],
        );
        assert_exits(&gate, 0, "");
        let again = json_of(&gate);
        assert_eq!(again["stored_games"], list(&again["games"]).len());

        // An older release stored no ids or versions.
        let mut older = json_lines(&read(&path));
        for game in older.iter_mut().filter_map(|line| line.get_mut("game")?.as_object_mut()) {
            game.remove("game_id");
            for side in ["black", "white"] {
                game["conditions"][side].as_object_mut().unwrap().remove("version");
            }
        }
        let older =
            file("gated-older.ndjson", older.iter().map(|line| format!("{line}\n")).collect::<String>());
        assert_exits(&[&gate[..gate.len() - 1], &[&older]].concat(), 0, "counted on trust");

        fs::write(&bot, "exit 1").unwrap();
        assert_exits(&gate, 2, "`new` has changed");
        fs::remove_file(&bot).unwrap();
        assert_exits(&gate, 2, "`new` has changed");
    }

    #[test]
    fn a_journal_that_is_replaced_during_a_run_loses_no_game() {
        for replace in ["cp $j $j.new; mv $j.new $j", ": > $j", "rm $j"] {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("games.ndjson").to_str().unwrap().to_owned();
            let editor =
                format!(r#"j={path}; if [ "$(grep -c '"type":"game"' $j 2>&1)" = 2 ]; then {replace}; fi"#);
            let entrant = format!("cmd:sh {}", script("editor.sh", &editor));

            let (code, output, errors) =
                run(&words("match level:0 --games 6 --time-ms 20000 --json --out", &[&path, &entrant]));
            assert!(code == 2 && errors.contains("another program has changed"), "{replace}: {errors}");
            let rescued = json_of(&["report", errors.split_whitespace().last().unwrap()]);
            assert!(list(&rescued["games"]).len() >= 3);
            assert_eq!(rescued["games"], json_lines(&output)[0]["games"]);
        }
    }

    #[test]
    fn a_device_or_a_pipe_is_refused_at_once() {
        let fifo = scratch("games.fifo");
        assert!(Command::new("mkfifo").arg(&fifo).status().unwrap().success());
        for path in [&fifo, "/dev/stdout"] {
            assert_exits(&["match", "level:0", "level:1", "--out", path], 2, "a journal");
        }
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_huge_schedule_runs_or_is_refused_at_once_in_little_memory() {
        let exit_code = |arguments: &[&str]| Process::spawn(&mut limited("-d 524288", arguments)).exit_code();
        assert_eq!(exit_code(&words("match level:3 level:0 --sprt 0,200 --games 10000000", &[])), 0);

        let roster: String = (0..1000).map(|bot| format!("bot{bot}=level:0\n")).collect();
        assert_eq!(exit_code(&["match", "--bots", &file("thousand.txt", roster)]), 2);
    }
}

#[tokio::test]
async fn a_bot_with_no_name_keeps_its_address_private_after_it_moves() {
    let path = scratch("moved.ndjson");
    let (old, new) = (mock(fragment_bot).await, mock(fragment_bot).await);
    let name = old.address().to_string();
    assert_eq!(play(&path, &format!("{} level:0", old.uri()))["unnamed"], json!([name]));

    let moved = play(&path, &format!("{name}={} level:0 --same {name}", new.uri()));
    assert_eq!(moved["unnamed"], json!([name]));
    assert_eq!(json_of(&["report", &path])["unnamed"], json!([name]));
}
