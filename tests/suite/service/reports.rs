//! `outflank report` and `/report`: standings, exports and the site, from stored games alone.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::bots::{dead_url, json_bot, mock, says};
use super::harness::{
    Server, assert_exits, assert_mentions, column, file, json_of, list, run, scratch, timeless, words,
};

/// Plays a match, and returns its journal's path and its report.
fn stored(name: &str, line: &str) -> (String, Value) {
    let path = scratch(&format!("{name}.ndjson"));
    let mut report = json_of(&words(&format!("match {line} --out"), &[&path]));
    // A report from the file has played none of the games itself.
    report["stored_games"] = list(&report["games"]).len().into();
    (path, report)
}

fn standing<'a>(report: &'a Value, name: &str) -> &'a Value {
    list(&report["standings"]).iter().find(|bot| bot["name"] == name).unwrap()
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

#[tokio::test]
async fn a_journal_a_report_and_bare_games_all_give_the_runs_own_standings() {
    let server = Server::start();
    for (flags, is_told_by_games) in
        [("", true), (" --format gauntlet", true), (" --format swiss", true), (" --format knockout", false)]
    {
        let (path, report) =
            stored("forms", &format!("level:2 level:0 level:1 level:3 x=level:1 --seed 03{flags}"));
        assert_eq!(json_of(&["report", &path, &path]), report);
        assert_eq!(json_of(&["report", &file("forms.json", format!("{report:#}"))]), report);
        assert_eq!(server.post("/v1/reversi/report", report.clone()).await, report);

        let bare = server.post("/v1/reversi/report", json!({"games": report["games"]})).await;
        assert_eq!(bare["standings"] == report["standings"], is_told_by_games, "{flags}");
    }
}

#[test]
fn the_files_of_every_version_are_reported() {
    // Of the second file's ten games, a rerun and a withdrawal leave two.
    for (name, games) in [("match-1.ndjson", 4), ("match-2.ndjson", 2)] {
        let path = format!("{}/tests/stored/{name}", env!("CARGO_MANIFEST_DIR"));
        assert_eq!(list(&json_of(&["report", &path])["games"]).len(), games);
    }
}

#[tokio::test]
async fn runs_of_different_seeds_are_rated_together_by_name() {
    let (first, one) = stored("week-1", "a=level:0 b=level:2 --games 20 --seed 01");
    let (second, two) = stored("week-2", "c=level:5 b=level:2 --games 20 --seed 02");
    let (third, _) = stored("week-3", "a=level:0 b=level:2 --games 4 --seed 03");

    let season = json_of(&["report", &first, &second, &third, "--anchor", "b=1500"]);
    assert_eq!(column(&season["standings"], "name"), json!(["c", "b", "a"]));
    assert_eq!(column(&season["standings"], "games"), json!([20, 44, 24]));
    assert_eq!(standing(&season, "b")["elo"], 1500.0);
    assert_eq!(json_of(&["report", &file("season.json", season.to_string())]), season);
    assert_exits(&["report", &first, "--anchor", "z=0"], 2, "no bot's name");

    let games =
        [list(&one["games"]), list(&two["games"]), list(&json_of(&["report", &third])["games"])].concat();
    let mixed =
        Server::start().post("/v1/reversi/report", json!({"games": games, "anchor": season["anchor"]})).await;
    assert_eq!(mixed["standings"], season["standings"]);

    let (apart, _) = stored("week-4", "y=level:0 z=level:1 --seed 04");
    assert_mentions(&json_of(&["report", &first, &apart])["notices"][0], "no opponent in common");
}

#[test]
fn what_does_not_belong_together_or_is_forged_is_refused_and_nothing_is_overwritten() {
    let (path, mut report) = stored("sound", "a=level:0 b=level:1 --seed 01");
    let (changed, _) = stored("changed", "a=level:2 b=level:1 --seed 01");
    let (slower, _) = stored("slower", "a=level:0 b=level:1 --seed 01 --time-ms 9000");
    let (checkers, _) = stored("other-game", "a=level:0 b=level:1 --game checkers");
    assert_exits(&["report", &path, &changed], 2, "`a` is not the same bot");
    assert_exits(&["report", &path, &slower], 2, "The clock has changed");
    assert_exits(&["report", &path, &checkers], 2, "other-game.ndjson: Its games are of `checkers`");
    assert_exits(&["report", &file("not-games.txt", "f5d6")], 2, "neither a report");

    report["games"][1]["result"]["score"]["black"] = json!(99);
    assert_exits(&["report", &file("forged.json", report.to_string())], 2, "`games[1]`");

    assert_exits(&["report", &path, "--csv", &path], 2, "both name");
    assert_exits(&["report", &path, "--export", &changed], 2, "would overwrite");
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("index.html"), "Our club").unwrap();
    assert_exits(&["report", &path, "--html", folder.path().to_str().unwrap()], 2, "did not write");
}

#[tokio::test]
async fn every_games_export_replays_with_its_names_and_is_the_same_over_http() {
    let server = Server::start();
    for (game, flags) in [("reversi", ""), ("checkers", ""), ("backgammon", ""), ("go", " --size 9")] {
        let (path, report) = stored(
            "exported",
            &format!("Zoë]\"=level:0 =1+1=level:0 --games 4 --seed 01 --game {game}{flags}"),
        );
        let [export, csv] = ["exported.txt", "exported.csv"].map(scratch);
        json_of(&["report", &path, "--export", &export, "--csv", &csv, "--title", "Spring Open"]);

        let read = server.upload("/v1/games/read", fs::read(&export).unwrap()).await;
        if game == "go" {
            // SGF keeps no marks of dead stones, so it only states the result.
            assert_eq!(read["games"][0]["recorded_result"], "B+8.5");
        } else {
            assert_eq!(column(&read["games"], "result"), column(&report["games"], "result"), "{game}");
        }
        assert_eq!(column(&column(&read["games"], "players"), "black"), column(&report["games"], "black"));
        assert_eq!(read["games"][3]["event"], "Spring Open");
        assert_eq!(run(&["replay", &export]).0, 0);

        for (output, path) in [("export", &export), ("csv", &csv)] {
            let request = json!({"games": report["games"], "output": output, "title": "Spring Open"});
            let reply = server.posting(&format!("/v1/{game}/report"), &request).send().await.unwrap();
            assert_eq!(reply.bytes().await.unwrap(), fs::read(path).unwrap(), "{game} {output}");
        }
    }
}

#[tokio::test]
async fn a_journal_made_over_http_from_part_of_a_run_is_resumed_by_match() {
    let line = "level:0 level:1 level:2 level:3 level:4 --format swiss --seed 05";
    let (_, whole) = stored("whole", line);
    let mut part = whole.clone();
    part["games"] = json!(list(&whole["games"])[..6]);
    part["output"] = json!("journal");

    let server = Server::start();
    let journal = server.posting("/v1/reversi/report", &part).send().await.unwrap().bytes().await.unwrap();
    let resumed = json_of(&words(&format!("match {line} --out"), &[&file("from-http.ndjson", journal)]));
    assert_eq!(timeless(resumed), timeless(whole));

    part["seed"] = Value::Null;
    server.refuse("/v1/reversi/report", part, 400, "bad_request").await;
}

#[tokio::test]
async fn a_review_gives_each_bots_mean_loss_and_worst_moves_as_the_review_of_a_game_has_them() {
    let (path, report) = stored("reviewed", "weak=level:0 strong=level:5 --seed 01");
    let reviewed = json_of(&["report", &path, "--review", "--level", "3"]);
    let [weak, strong] = ["weak", "strong"].map(|name| standing(&reviewed, name));
    assert!(weak["mean_loss"].as_f64() > strong["mean_loss"].as_f64(), "{weak} {strong}");

    let server = Server::start();
    let worst = &weak["worst_moves"][0];
    let game = &report["games"][worst["index"].as_u64().unwrap() as usize];
    let review =
        server.post("/v1/reversi/review", json!({"transcript": game["transcript"], "level": 3})).await;
    let same = &review["moves"][worst["ply"].as_u64().unwrap() as usize];
    assert_eq!(
        ["move", "best", "loss"].map(|field| &same[field]),
        ["move", "best", "loss"].map(|field| &worst[field])
    );

    let request = json!({"games": report["games"], "review": true, "level": 3});
    assert_eq!(server.post("/v1/reversi/report", request.clone()).await["standings"], reviewed["standings"]);
    Server::with(&["--max-report-moves", "50"]).refuse("/v1/reversi/report", request, 413, "too_large").await;
}

#[tokio::test]
async fn the_site_has_no_address_secret_or_markup_of_a_bots_and_drops_its_old_pages() {
    let good = mock(json_bot).await;
    let echo = mock(says("Error at /private?key=s3cret")).await;
    let [unnamed, hostile] =
        [format!("{}/private?key=s3cret", good.uri()), format!("../<script>x</script>={}", echo.uri())];
    let flags = "--protocol json --warmup-ms 0 --header X-Key:s3cret --seed 5eed5eed";
    let (path, report) = stored("published", &format!("{unnamed} {hostile} {} level:0 {flags}", dead_url()));

    // A file of the first release does not say which bots were given no name.
    let mut old = report.clone();
    old.as_object_mut().unwrap().retain(|field, _| field == "games");
    let folder = tempfile::tempdir().unwrap();
    let write = |source: &str| json_of(&["report", source, "--html", folder.path().to_str().unwrap()]);
    for source in [path, file("published.json", old.to_string())] {
        write(&source);
        let files = files_in(folder.path());
        assert_eq!(files.len(), 4 + 4 + 12);

        let text: String = files.iter().map(|path| fs::read_to_string(path).unwrap()).collect();
        for hidden in ["127.0.0.1", "s3cret", "private", "5eed5eed", "<script>x", "http:"] {
            assert!(!text.contains(hidden), "{hidden}");
        }
        assert!(
            ["Bot 1", "Bot 2", "No move could be read", "could not be reached"]
                .iter()
                .all(|shown| text.contains(shown))
        );
    }

    write(&stored("smaller", "level:0 level:1").0);
    assert_eq!(files_in(folder.path()).len(), 4 + 2 + 2);
}
