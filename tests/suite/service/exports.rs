//! What exports say to other programs. `make exports` has those programs read them.

use std::fs;

use super::harness::{assert_exits, file, json_of, run, scratch, words};

/// A program gets one warm-up call each time that it is started.
const FAILS_AFTER_ITS_WARM_UP: &str = "
import json
print(json.dumps({'move': json.loads(input())['legal'][0]}), flush=True)
while input():
    print(json.dumps({'move': 'nonsense'}), flush=True)
";

fn exported(name: &str, content: &str) -> String {
    run(&["replay", "--export", &file(name, content)]).1
}

#[test]
fn a_forfeit_says_how_and_why_the_game_ended() {
    for (game, said) in [
        ("reversi", "[Termination \"rules infraction\"]\n[Stopped \"White forfeited the game: "),
        ("checkers", "[Termination \"rules infraction\"]\n[Stopped \"White forfeited the game: "),
        ("backgammon", " ; White forfeited the game: "),
        ("go", "GC[White forfeited the game: "),
    ] {
        let [journal, export] = ["forfeits.ndjson", "forfeits.txt"].map(scratch);
        let bot = file("nonsense.py", FAILS_AFTER_ITS_WARM_UP);
        let bot = format!("bad=cmd:python3 {bot}");
        run(&["match", "good=level:0", &bot, "--game", game, "--games", "2", "--out", &journal]);
        run(&["report", &journal, "--export", &export]);
        let text = fs::read_to_string(export).unwrap();
        assert!(text.contains(said), "{text}");
    }
}

#[test]
fn pdn_has_its_result_in_the_tag_alone() {
    let text = exported("won.pdn", "[FEN \"B:W18,27:BK1,14\"]\n1. 14x23x32 1-0");
    assert!(text.contains("[Result \"1-0\"]") && text.trim_end().ends_with("1. 14x32 *"), "{text}");
}

#[test]
fn a_date_takes_the_formats_own_form_or_is_left_out() {
    for (moves, dated) in [
        ("f5d6c3", "[Date \"2026.01.31\"]"),
        ("11-15 22-18", "[Date \"2026.01.31\"]"),
        ("1. white 31: 8/5 6/5", "[EventDate \"2026.01.31\"]"),
        ("Q16 D4", "DT[2026-01-31]"),
    ] {
        let text = exported("dated.csv", &format!("date,moves\n31/01/2026,{moves}\nlast week,{moves}\n"));
        assert!(text.contains(dated) && !text.contains("week"), "{text}");
    }
}

#[test]
fn a_match_file_keeps_each_player_in_one_column_with_a_running_score() {
    let [journal, export] = ["columns.ndjson", "columns.mat"].map(scratch);
    json_of(&words("match level:0 level:4 --game backgammon --games 6 --seed 01 --out", &[&journal]));
    json_of(&["report", &journal, "--export", &export]);

    let text = fs::read_to_string(&export).unwrap();
    let scores: Vec<Vec<_>> = text
        .lines()
        .filter(|line| line.contains(" : "))
        .map(|line| line.split_whitespace().collect())
        .collect();
    assert_eq!((text.matches(" 64 point match").count(), scores.len()), (1, 6), "{text}");
    assert!(scores.iter().all(|words| words[1] == scores[0][1]) && scores[5] != scores[0], "{scores:?}");
}

#[test]
fn a_folder_gets_a_file_for_each_match() {
    let folder = tempfile::tempdir().unwrap();
    let place = folder.path().to_str().unwrap();
    let [three, two] = ["three.ndjson", "two.ndjson"].map(scratch);
    json_of(&words("match a=level:0 b=level:1 c=level:2 --game backgammon --games 2 --out", &[&three]));
    json_of(&words("match a=level:0 b=level:1 --game backgammon --games 2 --out", &[&two]));
    assert_exits(&["report", &three, "--export", &scratch("three.mat")], 0, "has 3 matches");

    for (journal, files) in [(&three, 3), (&two, 1)] {
        json_of(&["report", journal, "--export", place]);
        assert_eq!(fs::read_dir(place).unwrap().count(), files);
    }
    fs::write(folder.path().join("games-7.mat"), "my notes").unwrap();
    assert_exits(&["report", &two, "--export", place], 2, "would overwrite");
}
