//! `outflank analyse --every-position`, which turns games into training data.

use serde_json::{Value, json};

use super::harness::{file, json_lines, list, run, scratch, words};

fn label(path: &str, flags: &str) -> (i32, String, String) {
    run(&words(&format!("analyse --every-position {flags}"), &[path]))
}

#[test]
fn every_position_of_every_good_game_is_labelled_in_order() {
    let games = file("to-label.txt", "e6f4e3f6g5d6e7f5c5\nf5d6a1\nf5d6\n");
    let (code, output, errors) = label(&games, "--level 5 --top 2");
    assert!(code == 1 && errors.starts_with("Game 2 (line 2) is bad (no_flip)"), "{errors}");

    let lines = json_lines(&output);
    let places: Vec<_> =
        lines.iter().map(|line| json!([line["number"], line["ply"], line["played"]])).collect();
    assert_eq!(
        places[7..],
        json!([[1, 7, "f5"], [1, 8, "c5"], [3, 0, "f5"], [3, 1, "d6"], [3, 2, null]]).as_array().unwrap()[..]
    );
    assert!(lines.iter().all(|line| list(&line["moves"]).len() <= 2 && line["board"].is_string()));
    assert_eq!((&lines[0]["result"]["winner"], &lines[11]["result"]), (&json!("black"), &Value::Null));

    let (_, table, _) = label(&games, "--level 5 --csv");
    let mut reader = csv::Reader::from_reader(table.as_bytes());
    let rows: Vec<std::collections::HashMap<String, String>> =
        reader.deserialize().map(Result::unwrap).collect();
    let winning_move =
        ["turn", "played", "best", "played_score", "winner", "black_score"].map(|title| &rows[8][title]);
    assert_eq!(
        (rows.len(), winning_move.map(String::as_str)),
        (12, ["black", "c5", "c5", "64", "black", "64"])
    );
}

#[test]
fn a_long_file_keeps_its_numbers_and_lines_from_piece_to_piece() {
    let game = format!("(;SZ[5]C[{}]\n;B[cc])\n", "x".repeat(20_000));
    let games = file("long.sgf", game.repeat(40) + "(;SZ[5];B[cc]\n;W[cc])\n" + &game);
    let (code, output, errors) = label(&games, "--level 1 --top 1");

    let [notice, problem] = errors.lines().collect::<Vec<_>>()[..] else { panic!("{errors}") };
    assert!(
        notice.contains("line 1: This game is the first that has no komi") && notice.ends_with("`--komi`.")
    );
    assert!(problem.starts_with("Game 41 (line 81) is bad") && problem.contains("Line 82"), "{problem}");
    let lines = json_lines(&output);
    assert_eq!((code, lines.len(), &lines[81]["number"]), (1, 82, &json!(42)));
}

#[test]
fn a_game_that_was_given_up_has_the_winner_that_its_file_names() {
    for (name, text, winner) in [
        ("resigned.sgf", "(;GM[1]SZ[9]RE[W+R];B[ee];W[cc])", "white"),
        ("resigned.pdn", "[GameType \"21\"]\n1. 11-15 23-19 0-1", "white"),
        ("resigned.pgn", "[Result \"40-24\"]\n1. F5 D6", "black"),
        (
            "dropped.mat",
            " Game 1\n 1) 31: 8/5 6/5   42: 8/4 6/4\n 2) Doubles => 2   Drops\n    Wins 1 point\n",
            "white",
        ),
    ] {
        let (code, output, errors) = label(&file(name, text), "--level 1");
        assert_eq!(code, 0, "{errors}");
        let results: Vec<_> =
            json_lines(&output).iter().map(|line| line["result"]["winner"].clone()).collect();
        assert!(results.len() >= 2 && results.iter().all(|found| found == winner), "{name}: {results:?}");
    }
}

#[test]
fn a_journal_of_any_game_is_labelled_with_moves_that_its_analysis_has() {
    for game in ["checkers", "backgammon", "go"] {
        let journal = scratch(&format!("to-label-{game}.ndjson"));
        assert_eq!(run(&words("match level:1 level:2 --games 2 --game", &[game, "--out", &journal])).0, 0);
        let (code, output, errors) = label(&journal, "--level 1");
        let lines = json_lines(&output);
        assert!(code == 0 && lines.len() > 20, "{game}: {errors}");
        for line in lines.iter().filter(|line| line["played"].is_string()) {
            assert!(list(&line["moves"]).iter().any(|scored| scored["move"] == line["played"]), "{line}");
            assert!(line["result"].is_object() && line["dice"].is_array() == (game == "backgammon"));
        }
    }
}
