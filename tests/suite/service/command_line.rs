//! The commands other than `serve`.

use serde_json::{Value, json};

use super::bots::{dead_url, fragment_bot, mock};
use super::harness::{Server, assert_mentions, command, file, json_lines, list, run, scratch, timeless};

fn report(arguments: &[&str]) -> Value {
    let (code, output, errors) = run(&[&["match", "--json"], arguments].concat());
    assert_eq!(code, 0, "{errors}");
    timeless(json_lines(&output).remove(0))
}

#[test]
fn perft_prints_the_count() {
    assert_eq!(run(&["perft", "reversi", "6"]).1, "8200\n");
    assert_eq!(run(&["perft", "Reversi", "6", "--simd", "portable"]).1, "8200\n");
    assert_eq!(run(&["perft", "chess", "6"]).0, 2);
}

#[test]
fn solve_reports_each_position_and_each_bad_line() {
    let board = format!("-OXXXXXX{}{}", "X".repeat(24), "O".repeat(32));
    let path =
        file("solve.obf", format!("\u{feff}% two positions\r\n{board} X; a1:+0;\r\n\r\nXO X;\r\n{board} O;"));
    let (code, output, _) = run(&["solve", "--json", &path]);
    let lines = json_lines(&output);
    assert_eq!(
        json!([code, lines[0]["move"], lines[0]["score"], lines[1]["code"]]),
        json!([1, "a1", 0, "bad_board"])
    );
    assert_mentions(&lines[1]["detail"], "Line 4");
    // White's 33 discs gain a1, three down the column and three along the diagonal: 40 to 24.
    assert_eq!(json!([lines[2]["move"], lines[2]["score"]]), json!(["a1", 16]));
}

#[test]
fn replay_names_a_bad_game_and_reads_the_rest() {
    let pgn = b"[Black \"Zo\xe9\"]\n1. F5 D6\n\n[Black \"b\"]\n1. F5 D6\n2. A1\n\n[Black \"c\"]\n1. C4\n";
    let (code, output, _) = run(&["replay", "--json", &file("three.pgn", pgn)]);
    let lines = json_lines(&output);
    assert_eq!(
        json!([code, lines[0]["transcript"], lines[1]["code"], lines[2]["transcript"]]),
        json!([1, "f5d6", "no_flip", "c4"])
    );
    assert_mentions(&lines[1]["detail"], "Game 2 (line 4): Move 3 (a1) on line 6");

    let mut wthor =
        vec![20, 26, 1, 1, 2, 0, 0, 0, 0, 0, 234, 7, 8, 0, 22, 0, 0, 0, 0, 0, 0, 0, 33, 33, 56, 64];
    wthor.resize(16 + 68 + 5, 0);
    let (code, output, errors) = run(&["replay", "--transcripts", &file("cut.wtb", wthor)]);
    assert!(
        code == 1 && output == "f5d6\n" && errors.contains("ends after 1 whole games"),
        "{output}{errors}"
    );
}

#[test]
fn review_points_out_the_losing_move() {
    let (code, output, _) = run(&["review", "--level", "6", &file("lost.txt", "e6f4e3f6g5d6e7f5c5")]);
    assert!(code == 0 && output.contains("Move 8: f5 lost"), "{output}");
}

#[tokio::test(flavor = "multi_thread")]
async fn check_exits_1_for_a_bad_bot() {
    let good = mock(fragment_bot).await;
    assert_eq!(run(&["check", &good.uri(), "--time-ms", "20000"]).0, 0);
    let (code, output, _) = run(&["check", &dead_url(), "--warmup-ms", "200"]);
    assert!(code == 1 && output.contains("FAIL  opening move"), "{output}");
}

#[test]
fn a_match_resumes_from_a_file_that_is_torn_anywhere() {
    let path = scratch("torn.ndjson");
    let arguments = ["Zoé=level:1", "level:0", "--games", "6", "--out", &path];
    let whole = report(&arguments);
    let stored = std::fs::read(&path).unwrap();
    let inside_a_letter = stored.iter().rposition(|&byte| byte == 0xc3).unwrap() + 1;
    for length in [stored.len(), stored.len() - 1, stored.len() - 9, inside_a_letter, stored.len() / 3] {
        std::fs::write(&path, &stored[..length]).unwrap();
        assert_eq!(report(&arguments), whole);
        assert_eq!(json_lines(&std::fs::read_to_string(&path).unwrap()).len(), 7);
    }
    assert_eq!(run(&[&["match", "--seed", "ff"][..], &arguments].concat()).0, 2);
    let notes = file("notes.txt", "my notes");
    assert_eq!(run(&["match", "level:0", "level:1", "--out", &notes]).0, 2);
    assert_eq!(std::fs::read_to_string(notes).unwrap(), "my notes");
}

#[test]
fn shards_merge_into_the_whole_run() {
    let run_with = |more: &[&str]| {
        report(&[&["level:0", "level:1", "level:2", "--games", "4", "--seed", "07"], more].concat())
    };
    let paths = [0, 1, 2].map(|index| scratch(&format!("shard-{index}.ndjson")));
    for (index, path) in paths.iter().enumerate() {
        assert_eq!(list(&run_with(&["--shard", &format!("{index}/3"), "--out", path])["games"]).len(), 4);
    }
    assert_eq!(run_with(&["--finished", &paths[0], &paths[1], &paths[2]]), run_with(&[]));
}

/// The file is from the first release, and has to stay readable whatever becomes of the engine.
#[test]
fn a_version_1_match_file_opens_whole() {
    let stored = include_str!("../../stored/match-1.ndjson");
    let merged = report(&[
        "ada=level:0",
        "bob=level:0",
        "--games",
        "4",
        "--finished",
        &file("match-1.ndjson", stored),
    ]);
    let mut games: Vec<Value> =
        json_lines(stored)[1..].iter().map(|line| timeless(line["game"].clone())).collect();
    games.iter_mut().for_each(|game| game["stage"] = json!(0));
    assert_eq!(list(&merged["games"]), games);
}

/// A finished game of each kind, as the first release returned it.
#[test]
fn the_first_releases_logs_and_transcripts_open_whole() {
    let stored = include_str!("../../stored/states-1.ndjson");
    let replay = |text: &str| json_lines(&run(&["replay", "--json", &file("stored-state", text)]).1);
    let read = replay(stored);
    let states = json_lines(stored);
    assert_eq!((read.len(), states.len()), (4, 4));
    for (mut read, state) in read.into_iter().zip(&states) {
        for event in read["events"].as_array_mut().unwrap() {
            event.as_object_mut().unwrap().remove("changed");
        }
        state.as_object().unwrap().iter().for_each(|(field, value)| assert_eq!(&read[field], value));
        assert_eq!(replay(state["transcript"].as_str().unwrap())[0]["board"], state["board"]);
    }
}

#[test]
fn a_roster_plays_and_the_csv_keeps_names_as_text() {
    let roster = file("roster.csv", "\u{feff}Name;URL\r\n=1+1;level:7\r\n\"Bo, \"\"B\"\"\";level:0\r\n");
    let csv = scratch("standings.csv");
    let (code, output, errors) = run(&["match", "--bots", &roster, "--csv", &csv, "--seed", "01"]);
    assert!(code == 0 && output.contains("Points against"), "{errors}");
    let written = std::fs::read_to_string(csv).unwrap();
    assert!(
        written.contains("\n1,'=1+1,2,2,0,0,") && written.contains("\n2,\"Bo, \"\"B\"\"\",2,0,0,2,"),
        "{written}"
    );
}

#[cfg(unix)]
#[test]
fn the_bridge_speaks_each_protocol_and_restarts_an_engine_that_exits() {
    // Each of these makes one move and exits.
    let json = r#"read -r line; echo "$line" | sed 's/.*"legal":\["\([^"]*\)".*/{"move": "\1"}/'"#;
    let gtp = r#"while read -r word rest; do [ "$word" = genmove ] && printf '= F5\n\n' && exit; printf '=\n\n'; done"#;
    let nboard =
        r#"while read -r line; do [ "$line" = go ] && printf 'status busy\n=== F5/0.5/0.1\n' && exit; done"#;
    for (protocol, engine, moves) in [("json", json, 30..70), ("gtp", gtp, 2..3), ("nboard", nboard, 2..3)] {
        let bridge = Server::spawn(&mut command(&[
            "bridge",
            "--bind",
            "127.0.0.1:0",
            "--protocol",
            protocol,
            "--",
            "sh",
            "-c",
            engine,
        ]));
        // F5 is legal at the start, but seldom in a warm-up call's position.
        let flags = ["--opening", "", "--protocol", "json", "--time-ms", "20000", "--warmup-ms", "0"];
        let played = report(&[&[&bridge.url, "level:0"][..], &flags].concat());
        assert!(
            moves.contains(&list(&played["games"][0]["moves"]).len()),
            "{protocol}: {}",
            played["games"][0]
        );
    }
}
