//! Swiss and knockout tournaments, and the gate for CI.

use serde_json::{Value, json};

use super::bots::{dead_url, mock, says};
use super::harness::{
    Server, assert_exits, column, file, json_lines, json_of, list, scratch, timeless, words,
};

const FIELD: &str = "a=level:3 b=level:0 c=level:1 d=level:2 e=level:0 f=level:1 g=level:2";

fn play(format: &str, more: &[&str]) -> Value {
    timeless(json_of(&words(&format!("match {FIELD} --seed 01 --format {format}"), more)))
}

fn games_of_stage(report: &Value, stage: u32) -> Vec<&Value> {
    list(&report["games"]).iter().filter(|game| game["stage"] == stage).collect()
}

#[test]
fn a_run_that_is_cut_at_any_line_resumes_to_the_same_report() {
    for format in ["swiss", "knockout"] {
        let path = scratch("staged.ndjson");
        let whole = play(format, &["--out", &path]);
        assert_eq!(timeless(json_of(&["report", &path])), whole);

        let journal = std::fs::read_to_string(&path).unwrap();
        let lines: Vec<_> = journal.lines().collect();
        for kept in (1..lines.len()).step_by(3) {
            let cut = file("staged-cut.ndjson", lines[..kept].join("\n") + "\n{\"type\":\"ga");
            assert_eq!(json_of(&["report", &cut])["interrupted"], true);
            assert_eq!(play(format, &["--out", &cut]), whole, "{format}, after {kept} lines");
        }
        assert_exits(
            &words("match --format gauntlet", &[&words(FIELD, &[])[..], &["--out", &path]].concat()),
            2,
            "another format",
        );
    }
}

#[test]
fn shards_play_a_stage_at_a_time_and_merge_to_the_whole() {
    for format in ["swiss", "knockout"] {
        let mut files: Vec<String> = Vec::new();
        for stage in 0..3 {
            let earlier = files.clone();
            for shard in ["0/2", "1/2"] {
                let path = scratch(&format!("stage-{stage}-shard-{}.ndjson", &shard[..1]));
                let mut flags = vec!["--shard", shard, "--out", &path];
                flags.extend(earlier.iter().flat_map(|file| ["--finished", file]));
                assert!(games_of_stage(&play(format, &flags), stage + 1).is_empty());
                files.push(path);
            }
        }

        let files: Vec<_> = files.iter().map(String::as_str).collect();
        assert_eq!(timeless(json_of(&words("report", &files))), play(format, &[]), "{format}");
    }
}

#[test]
fn in_a_swiss_a_withdrawal_leaves_its_opponents_their_points_and_a_rerun_leaves_the_pairings() {
    let path = scratch("swiss-changes.ndjson");
    let before = play("swiss", &["--stages", "2", "--out", &path]);

    let changed = format!("match {} --out {path} --stages 2", FIELD.replace("b=level:0", "b=level:4"));
    let rerun = timeless(json_of(&words(&changed, &["--rerun", "b"])));
    assert_eq!(rerun["pairings"], before["pairings"]);
    assert_ne!(rerun["standings"], before["standings"]);

    let after = timeless(json_of(&words(&changed.replace("--stages 2", "--stages 3"), &["--withdraw", "a"])));
    assert_eq!(games_of_stage(&after, 0), games_of_stage(&rerun, 0));
    assert_eq!(games_of_stage(&after, 2).len(), 6);
    assert!(games_of_stage(&after, 2).iter().all(|game| game["black"] != "a"));
    assert!(!list(&column(&after["standings"], "name")).contains(&json!("a")));
    assert_eq!(timeless(json_of(&["report", &path])), after);
}

#[tokio::test]
async fn a_swiss_over_http_streams_its_stages_skips_a_broken_bot_and_goes_on_from_part_of_its_games() {
    let server = Server::start();
    let mut bots: Vec<_> = (0..5).map(|level| json!({"level": level})).collect();
    bots.push(json!({"name": "down", "url": dead_url()}));
    let mut request = json!({"bots": bots, "format": "swiss", "seed": "02", "warmup_ms": 100, "anchor": {"name": "level 0", "elo": 1000}});

    let lines =
        json_lines(&server.stream("/v1/reversi/tournament", request.clone()).await.text().await.unwrap());
    let whole = timeless(lines.last().unwrap()["report"].clone());
    let streamed: Vec<_> = lines
        .iter()
        .filter(|line| line["type"] == "stage")
        .flat_map(|line| list(&line["pairings"]))
        .collect();
    assert_eq!(json!(streamed), whole["pairings"]);
    assert_eq!((streamed.len(), column(&whole["excluded"], "name")), (9, json!(["down"])));
    assert!(list(&whole["standings"]).iter().any(|bot| bot["name"] == "level 0" && bot["elo"] == 1000.0));

    request["finished"] = json!(list(&whole["games"])[..5]);
    assert_eq!(
        timeless(server.post("/v1/reversi/tournament", request.clone()).await)["standings"],
        whole["standings"]
    );

    request["stages"] = json!(4);
    server.refuse("/v1/reversi/tournament", request, 400, "bad_request").await;
}

#[tokio::test]
async fn the_gate_fails_a_regression_and_passes_a_gain() {
    let path = scratch("gate.ndjson");
    let gain = format!("match level:4 level:0 --seed 01 --sprt 0,200 --out {path}");
    assert_exits(&words(&gain, &["--expect", "h1", "--min-elo", "0", "--max-faults", "0"]), 0, "");
    assert_exits(&words(&gain, &["--expect", "h0"]), 1, "the verdict is h1");
    assert_exits(&["report", &path, "--expect", "h1"], 0, "");
    assert_exits(&["report", &path, "--min-elo", "3000"], 1, "may be as low as");

    assert_exits(&words("match level:0 level:4 --games 20 --min-elo -50", &[]), 1, "--min-elo is -50");
    assert_exits(&words("match level:0 level:1 --expect h1", &[]), 2, "--sprt");

    let bot = mock(says("nonsense")).await;
    let faulty = format!("match {} level:0 --warmup-ms 0 --max-faults", bot.uri());
    assert_exits(&words(&faulty, &["1"]), 1, "has 2");
    assert_exits(&words(&faulty, &["2"]), 0, "");
    let excluded =
        format!("match {} level:0 level:1 --warmup-ms 100 --max-faults 9 --min-elo -9000", dead_url());
    assert_exits(&words(&excluded, &[]), 1, "did not play");
}
