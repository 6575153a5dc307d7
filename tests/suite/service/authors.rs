//! `outflank rate` and `outflank suite`.

use serde_json::json;

use super::harness::{assert_exits, column, file, json_lines, json_of, list, run, words};

const SOLVED: &str = "\
--XXXXX--OOOXX-O-OOOXXOX-OXOXOXXOXXXOXXX--XOXOXX-XXXOOO--OOOOO-- X; G8:+18; H1:+12; H7:+6; A2:+6; A3:+4; B1:-4; A4:-22; G2:-24;
";

#[test]
fn rate_finds_a_known_rating_as_closely_as_it_is_asked_to() {
    let rate = |seed| json_of(&words("rate elo:600 --within 60 --seed", &[seed]));
    let ratings = ["01", "02", "03", "04", "05"].map(rate);
    assert_eq!(ratings[0], rate("01"));

    // One interval in twenty is meant to miss.
    let mut misses = 0;
    for rating in &ratings {
        let [low, high] = ["elo_low", "elo_high"].map(|end| rating[end].as_i64().unwrap());
        assert!(high - low <= 120, "{rating}");
        misses += u32::from(!(low..=high).contains(&600));
    }
    assert!(misses <= 1, "{ratings:?}");

    let short = json_of(&words("rate level:1 --game backgammon --max-games 4", &[]));
    assert_eq!(
        json!([short["games"], short["notices"]]),
        json!([4, ["The run ended before the rating was known to 50 Elo."]])
    );
    assert_exits(&["rate", "cmd:/no/such/program"], 1, "failed its warm-up call");
}

#[cfg(unix)]
#[test]
fn a_bot_below_the_scale_is_not_played_for_ever() {
    let rating = json_of(&["rate", "cmd:sh -c 'while read -r line; do echo resign; done'"]);
    assert!(rating["elo_high"].as_i64().unwrap() < 0 && rating["games"].as_u64().unwrap() < 40, "{rating}");
}

#[cfg(unix)]
#[test]
fn a_suite_goes_by_the_files_scores_and_else_by_the_engines() {
    let always = |reply: &str| format!("cmd:sh -c 'while read -r line; do echo {reply}; done'");
    let unscored = SOLVED.split_once(';').unwrap().0;
    let path = file("suite.obf", [SOLVED, &SOLVED.replace("H1:+12", "H1:+18"), unscored].concat());

    let results = json_of(&["suite", &always("h1"), &path]);
    assert_eq!(
        json!([results["positions"], results["best"], results["mean_loss"], results["faults"]]),
        json!([3, 1, 4, 0])
    );
    assert_eq!(column(&results["worst"], "place"), json!(["Game 1 (line 1)", "Game 3 (line 3)"]));

    let (_, output, _) = run(&["suite", &always("h1"), &path, "--worst", "1"]);
    assert!(output.contains("h1 lost 6 against g8.\n   a b c d e f g h\n 1 . . X X X X X .\n"), "{output}");

    let (code, output, _) = run(&["suite", &always("a1"), &path, "--warmup-ms", "0", "--json"]);
    let results = &json_lines(&output)[0];
    assert_eq!((code, json!([results["faults"], results["mean_loss"]])), (1, json!([3, null])));
}

#[test]
fn settings_supply_what_a_file_leaves_out() {
    let path = file("small-board.txt", "E5 C3 G3");
    let on_9x9 = |command| json_of(&words(command, &[&path, "--game", "go", "--size", "9"]));

    assert_eq!(on_9x9("replay")["board"].as_str().unwrap().len(), 81);
    assert_eq!(list(&on_9x9("analyse --level 1")["moves"]).len(), 81 - 3 + 1);
    assert_eq!(on_9x9("review --level 1")["moves"][0]["board"], ".".repeat(81));
    assert_eq!(on_9x9("suite level:1 --judge level:1")["positions"], 1);
}

#[test]
fn a_finished_game_gives_a_suite_all_of_its_choices_and_a_bad_file_is_refused() {
    let results =
        json_of(&["suite", "level:6", &file("wipe-out.txt", "e6f4e3f6g5d6e7f5c5"), "--judge", "level:6"]);
    assert_eq!(results["positions"], 9);
    assert_exits(&["suite", "level:1", &file("bad-suite.txt", "f5\nf5d6\nf5a1")], 2, "Game 3 (line 3)");
}
