//! `outflank engine`, as a controller sees it.

use std::collections::BTreeSet;

use serde_json::json;

use super::batch::MUST_PASS;
use super::harness::{assert_exits, column, file, json_of, output_for, words};

/// Holds the engine to each `command => response` of a script.
#[track_caller]
fn assert_gtp(flags: &str, script: &str) {
    let (commands, expected): (Vec<_>, Vec<_>) =
        script.trim().lines().map(|line| line.trim().split_once(" => ").unwrap()).unzip();
    let output = output_for(&words(flags, &[]), &commands.join("\n"));
    let responses: Vec<_> =
        output.split_terminator("\n\n").map(|response| response.trim().replace('\n', " / ")).collect();
    assert_eq!(
        commands
            .iter()
            .zip(responses)
            .map(|(command, got)| format!("{command} => {got}"))
            .collect::<Vec<_>>(),
        commands
            .iter()
            .zip(expected)
            .map(|(command, wanted)| format!("{command} => {wanted}"))
            .collect::<Vec<_>>()
    );
}

#[test]
fn gtp_has_the_framing_and_the_errors_of_its_specification() {
    let output =
        output_for(&words("engine --game go", &[]), "# hello\n\n7\tprotocol_version # why\r\nquit\nname\n");
    assert_eq!(output, "=7 2\n\n= \n\n");
    assert_gtp(
        "engine --game go",
        "known_command undo => = true
         known_command fly => = false
         3 fly => ?3 unknown command
         boardsize 4 => ? unacceptable size
         boardsize nine => ? syntax error
         boardsize 9 => =
         undo => ? cannot undo
         play purple e5 => ? syntax error
         play b t19 => ? illegal move
         play B e5 => =
         play white E5 => ? illegal move
         fixed_handicap 2 => ? board not empty
         undo => =
         fixed_handicap 10 => ? invalid number of stones
         set_free_handicap c3 c3 => ? bad vertex list
         fixed_handicap 3 => = C3 G7 C7
         undo => ? cannot undo
         play w c7 => ? illegal move
         boardsize 19 => =
         place_free_handicap 5 => = D4 Q16 D16 Q4 K10
         loadsgf /no/such/file => ? cannot load file",
    );
    assert_exits(&words("engine --game go --protocol nboard", &[]), 2, "one of gtp");
}

#[test]
fn go_is_counted_and_goes_on_however_its_controller_orders_the_moves() {
    let walls =
        file("walls.sgf", "(;SZ[9]KM[0.5]RU[Chinese]AB[ea:ei][bb][bh][cc][cg]AW[fa:fi][hb][hh][he][ae])");
    assert_gtp(
        "engine --game go --level 5",
        &format!(
            "loadsgf {walls} => =
             final_status_list dead => = A5
             final_score => = B+8.5
             komi 9 => =
             final_score => = 0
             {}
             play b a6 => =
             play b a4 => =
             play b b5 => =
             final_status_list dead => =
             kgs-rules japanese => =
             final_score => = W+3
             undo => =
             final_status_list dead => = A5",
            ["play b pass => =\nplay w pass => ="; 5].join("\n")
        ),
    );
}

#[test]
fn white_is_compensated_for_a_handicap_as_the_named_rules_say() {
    assert_gtp(
        "engine --game go",
        "boardsize 9 => =
         komi 0.5 => =
         fixed_handicap 4 => = C3 G7 C7 G3
         final_score => = B+80.5
         kgs-rules chinese => =
         final_score => = B+76.5
         kgs-rules aga => =
         komi 1.5 => =
         final_score => = B+76.5
         kgs-rules klingon => ? unknown rules
         clear_board => =
         play b e5 => =
         final_score => = B+79.5",
    );
}

#[test]
fn stones_in_seki_are_neither_alive_nor_dead() {
    // Each of the two groups in the corner has one eye, and they share C9.
    let black = "AB[ba][ab:cb][ga:gb][dc:ic][fd:fi][gf:if]";
    let white = "AW[da][fa][db:fb][ac:cc][cd:ed][ee:ei][af:df][ah:bh][bi]";
    let seki = file("seki.sgf", format!("(;SZ[9]{black}{white})"));
    let listed = |status: &str| {
        let script = format!("loadsgf {seki}\nfinal_status_list {status}");
        let output = output_for(&words("engine --game go", &[]), &script);
        output.split_whitespace().filter(|&word| word != "=").map(str::to_owned).collect::<BTreeSet<_>>()
    };

    let in_seki = ["A8", "B8", "B9", "C8", "D8", "D9", "E8", "F8", "F9"].map(str::to_owned);
    assert_eq!(listed("seki"), in_seki.into());
    assert!(listed("alive").contains("E5") && listed("alive").is_disjoint(&listed("seki")));
}

#[test]
fn a_ko_may_not_be_taken_back_at_once() {
    let stones =
        ["b a2", "b b1", "w b2", "w c1", "w a1"].map(|stone| format!("play {stone} => =")).join("\n");
    assert_gtp(
        "engine --game go",
        &format!("{stones}\nplay b b1 => ? illegal move\nplay b k10 => =\nplay w k11 => =\nplay b b1 => ="),
    );
}

#[test]
fn reversi_passes_only_where_it_must_and_is_scored_at_its_end() {
    assert_gtp(
        "engine --level 1",
        &format!(
            "boardsize 19 => ? unacceptable size
             play b pass => ? illegal move
             final_score => ? cannot score
             grhino-setup_board {MUST_PASS} X => =
             genmove b => = pass
             reg_genmove w => = C1
             genmove w => = C1
             final_score => = W+64
             undo => =
             play w c1 => =
             genmove b => = pass"
        ),
    );
}

#[test]
fn a_gui_made_for_go_is_told_othellos_rules() {
    assert_gtp(
        "engine",
        &format!(
            "list_games => = Othello
             set_game Othello => =
             set_game Go => ? unsupported game
             gogui-rules_legal_moves => = D3 C4 F5 E6
             play b D3 => =
             gogui-rules_side_to_move => = white
             gogui-rules_board => = ........ / ........ / ........ / ...XO... / ...XX... / ...X.... / ........ / ........
             gogui-rules_final_result => = The game is not over.
             grhino-setup_board {MUST_PASS} X => =
             gogui-rules_legal_moves => = pass
             play b pass => =
             play w C1 => =
             gogui-rules_legal_moves => =
             gogui-rules_final_result => = W+64"
        ),
    );
}

#[test]
fn nboard_gets_moves_hints_and_an_analysis_with_passes_as_moves() {
    let game =
        format!("(;GM[Othello]PB[é]TI[5:00]TY[8]BO[8 {} *];)", MUST_PASS.replace('X', "*").replace('.', "-"));
    let script = format!(
        "nboard 2\nset depth 4\nset contempt 0\nset game {game}\ngo\nhint 1\nmove PA\nhint 3\nping 1\nmove C1/64/0.1\nanalyze\nmove a1\nlearn\nquit\nping 2"
    );
    let output = output_for(&words("engine --protocol nboard", &[]), &script);
    let heard: Vec<_> = output
        .lines()
        .filter(|&line| !matches!(line, "status" | "status Thinking"))
        .map(|line| line.split(" 0 ").next().unwrap())
        .collect();
    assert_eq!(heard[..3], ["set myname Outflank", "=== PA", "search PA -64.00"]);
    assert_eq!(heard[3..6], ["search C1 64.00", "pong 1", "analysis 2 -64.00"]);
    assert!(
        output.contains("analysis 0 -64.00\nstatus\nstatus The game is over")
            && output.ends_with("learned\n"),
        "{output}"
    );
}

#[test]
fn a_ping_stops_the_thinking_that_was_asked_for_before_it() {
    // Left alone, each of these searches would take a day.
    let script = "nboard 2\nmove F5\nhint 2\ngo\nanalyze\nping 1\nmove D6\ngo\nping 2";
    let output = output_for(&words("engine --protocol nboard --no-book --time-ms 86400000", &[]), script);
    let first_words = output.lines().filter_map(|line| line.split(' ').next());
    let heard: Vec<_> = first_words.filter(|&word| !matches!(word, "status" | "nodestats")).collect();
    assert_eq!(heard, ["set", "search", "search", "===", "pong", "===", "pong"], "{output}");
}

#[test]
fn it_plays_whole_games_under_a_clock_in_each_protocol() {
    let program = env!("CARGO_BIN_EXE_outflank");
    for (protocol, game, flags) in
        [("gtp", "reversi", ""), ("nboard", "reversi", ""), ("gtp", "go", " --size 9 --scoring area")]
    {
        let bot =
            format!("{protocol}:'{program}' engine --game {game} --protocol {protocol} --level 4 --seed 01");
        let report = json_of(&words(
            &format!("match level:0 --game {game} --clock-ms 600000 --seed 01{flags}"),
            &[&bot],
        ));
        assert_eq!(column(&report["standings"], "faults"), json!([0, 0]), "{protocol}, {game}");
        assert_eq!(report["pairs"][0]["losses"], 2, "{protocol}, {game}");
    }
}

#[test]
fn a_line_with_no_end_is_refused_before_it_fills_the_memory() {
    let endless = file("endless-line.txt", "x".repeat(3 << 20));
    for protocol in ["gtp", "nboard"] {
        let mut engine = super::harness::command(&["engine", "--protocol", protocol]);
        let ended = engine.stdin(std::fs::File::open(&endless).unwrap()).output().unwrap();
        let errors = String::from_utf8(ended.stderr).unwrap();
        assert!(ended.status.code() == Some(2) && errors.contains("more than 1 MiB"), "{errors}");
    }
}

/// Black has all of a 9x9 board but for one white stone, which is dead.
fn board_with_a_dead_stone() -> String {
    let walls = (1..=9).flat_map(|row| ["b", "e", "h"].map(|column| format!("play b {column}{row}\n")));
    format!("boardsize 9\n{}play w c5\nplay w pass\n", walls.collect::<String>())
}

#[test]
fn under_area_counting_dead_stones_are_captured_before_a_pass() {
    let passes_at_once = |flags: &str| {
        let output = output_for(&words(flags, &[]), &(board_with_a_dead_stone() + "genmove b\n"));
        output.trim_end().ends_with("= pass")
    };
    assert!(!passes_at_once("engine --game go --level 7"));
    assert!(!passes_at_once("engine --game go --level 7 --rules japanese --capture-dead"));
    assert!(passes_at_once("engine --game go --level 7 --rules japanese"));
    assert!(passes_at_once("engine --game go --level 7 --capture-dead=false"));
}

#[test]
fn a_hopeless_game_is_given_up_only_when_that_is_asked_for() {
    let script = board_with_a_dead_stone() + &"genmove w\n".repeat(4);
    for (flags, resigns) in
        [("engine --game go --level 6", false), ("engine --game go --level 6 --resign", true)]
    {
        assert_eq!(output_for(&words(flags, &[]), &script).contains("= resign"), resigns);
    }
}

#[test]
fn any_komi_is_taken_and_only_a_square_board() {
    assert_gtp(
        "engine --game go",
        "boardsize 19 13 => ? unacceptable size
         boardsize 9 9 => =
         komi 3.75 => =
         clear_board => =
         final_score => = W+3.75
         komi -0.1 => =
         final_score => = B+0.1
         komi nan => ? unacceptable komi",
    );
}
