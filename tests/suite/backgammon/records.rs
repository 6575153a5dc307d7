//! Transcripts, match files and logs, and what they prove about the dice.

use outflank::game::{Event, Game as _, Seed, Setup, Side, Stop};
use serde_json::json;

use super::{Game, board, read};

const TURNS: &str = "1. black 63: 24/18 18/15\n2. white 6666: 13/7(2) 24/18(2)\n3. black 52: 13/8 13/11\n";

fn zeros() -> Seed {
    [0; 32].into()
}

fn seeded(turns: &str) -> String {
    format!("[seed {}]\n{turns}", zeros().to_hex())
}

fn whole_game(seed: &Seed) -> Game {
    let mut game = Game::start(&Setup::default().with_seed(seed.clone())).unwrap();
    while let Some(side) = game.turn() {
        game.play(side, *game.legal().last().unwrap()).unwrap();
    }
    game
}

#[test]
fn the_log_holds_the_seeds_hash_and_never_the_seed() {
    let seed: Seed = "5f1c0e9a7b3d24688642d3b7a9e0c1f5".parse().unwrap();
    let game = whole_game(&seed);
    assert_eq!(game.events()[0].payload["seed_sha256"], seed.sha256_hex());
    let shown = format!("{} {game:?} {}", json!(game.events()), game.game().xgid());
    assert!(!shown.contains(&seed.to_hex()) && !shown.contains("95, 28, 14"));

    for garbled in ["[seed SEED", "[seed SEED x]", "seed SEED", "[seed SEEDf]", "[seeds SEED]"] {
        let refusal = read(&garbled.replace("SEED", &seed.to_hex())).unwrap_err();
        assert!(refusal.code == "bad_transcript" && !refusal.detail.contains("5f1c"), "{refusal}");
    }
}

#[test]
fn a_log_with_any_one_die_changed_is_refused() {
    let game = whole_game(&zeros());
    assert!(game.plies().len() > 20);
    for index in 1..=game.plies().len() {
        let mut log: Vec<Event> = game.events().to_vec();
        let die = &mut log[index].payload["dice"][index % 2];
        *die = json!(die.as_u64().unwrap() % 6 + 1);
        let refusal = Game::from_events(&log, Some(&zeros())).unwrap_err();
        assert_eq!((refusal.code, refusal.at), ("log_mismatch", Some(index)));
    }
    let refusal = Game::from_events(game.events(), Some(&[1; 32].into())).unwrap_err();
    assert_eq!((refusal.code, refusal.at), ("log_mismatch", Some(0)));
}

#[test]
fn a_log_replays_without_its_seed() {
    let game = whole_game(&zeros());
    assert_eq!(Game::from_events(game.events(), None).unwrap().events(), game.events());
    let at_the_start = Game::from_events(&game.events()[..1], None).unwrap();
    assert_eq!((at_the_start.turn(), at_the_start.game().dice()), (Some(Side::Black), None));
}

#[test]
fn a_false_transcript_is_refused_with_its_line() {
    let cases = [
        (TURNS.replace("52: 13/8 13/11", "53: 13/8 13/10"), "bad_transcript", 4, Some(2)),
        (TURNS.replace("1. black", "1. white"), "not_your_turn", 2, Some(0)),
        (TURNS.replace("13/11", "13/10"), "not_legal", 4, Some(2)),
        (TURNS.replace("13/11", "13-11"), "not_a_move", 4, Some(2)),
        (TURNS.replace("3. ", "4. "), "bad_transcript", 4, None),
        (TURNS.replace("6666", "6665"), "bad_transcript", 3, None),
        (format!("{TURNS}[result black single borne_off]"), "bad_transcript", 5, None),
        (format!("{TURNS}[result black none resign]"), "bad_transcript", 5, None),
        (format!("{TURNS}[result black single resign]\n4. white 31: 8/4"), "bad_transcript", 6, None),
        (format!("{TURNS}{TURNS}"), "bad_transcript", 5, None),
    ];
    for (turns, code, line, at) in cases {
        let refusal = read(&seeded(&turns)).unwrap_err();
        assert_eq!((refusal.code, refusal.at), (code, at), "{refusal}");
        assert!(refusal.detail.starts_with(&format!("Line {line}: ")), "{refusal}");
    }
    let finished = whole_game(&zeros()).transcript();
    assert_eq!(read(&finished.replace("borne_off", "resign")).unwrap_err().code, "bad_transcript");
    let other_seed = Setup::default().with_seed([1; 32].into());
    assert_eq!(Game::from_transcript(&finished, &other_seed).unwrap_err().code, "mismatch");
}

#[test]
fn a_transcript_is_read_as_people_save_it() {
    let untidy =
        format!("\u{feff}{}", seeded(TURNS).to_uppercase().replace("6666", "66").replace("52", "25"));
    let untidy = untidy.replace(' ', "  ").replace('\n', " \r\n\r\n").replace("3.", "");
    assert_eq!(read(&untidy).unwrap().transcript(), seeded(TURNS));
}

#[test]
fn every_way_of_stopping_reads_back() {
    let stops = [
        (Stop::Resign(Side::White), "black single resign"),
        (Stop::Timeout(Side::Black), "white single timeout"),
        (Stop::Forfeit(Side::Black, "bad_reply".into()), "white single forfeit"),
        (Stop::Abandon, "none none abandoned"),
    ];
    for (stop, words) in stops {
        let mut game = read(TURNS).unwrap();
        game.stop(stop).unwrap();
        assert_eq!(game.transcript(), format!("{TURNS}[result {words}]\n"));
        assert_eq!(read(&game.transcript()).unwrap().outcome(), game.outcome());
    }
}

#[test]
fn a_game_from_a_board_reads_back_with_or_without_its_setup() {
    let setup = Setup::from_board(board(&[(9, 3), (12, -2)]), Side::White).with_seed(zeros());
    let mut game = Game::start(&setup).unwrap();
    while let Some(side) = game.turn() {
        game.play(side, game.legal()[0]).unwrap();
    }
    assert_eq!(Game::from_transcript(&game.transcript(), &setup).unwrap().events(), game.events());
    assert_eq!(read(&game.transcript()).unwrap().events(), game.events());
    let elsewhere = Setup::from_board(board(&[(9, 2), (12, -2)]), Side::White);
    assert_eq!(Game::from_transcript(&game.transcript(), &elsewhere).unwrap_err().code, "mismatch");
    assert_eq!(read(&game.transcript().repeat(2)).unwrap_err().code, "bad_transcript");
    assert_eq!(Game::from_events(game.events(), game.seed()).unwrap().game(), game.game());
}

#[test]
fn a_side_that_starts_against_the_throw_reads_back() {
    let mut setup = Setup::default().with_seed(zeros());
    setup.turn = Some(Side::White);
    let mut game = Game::start(&setup).unwrap();
    game.play_text(Some(Side::White), "24/15").unwrap();
    assert_eq!(read(&game.transcript()).unwrap().events(), game.events());
}

#[test]
fn a_seed_takes_over_from_a_set_opening() {
    let setup = Setup::default().with_seed(zeros());
    let opening = "1. white 31: 8/5 6/5\n";
    assert_eq!(Game::from_transcript(TURNS, &setup).unwrap().transcript(), seeded(TURNS));

    let mut game = Game::from_transcript(opening, &setup).unwrap();
    game.play_text(Some(Side::Black), "13/7(4)").unwrap();
    assert_eq!(game.transcript(), format!("{opening}{}", seeded("2. black 6666: 13/7(4)\n")));
    assert_eq!(game.events()[0].payload["unseeded_turns"], 1);
    assert_eq!(read(&game.transcript()).unwrap().events(), game.events());
    assert_eq!(Game::from_events(game.events(), game.seed()).unwrap().game(), game.game());
}

#[test]
fn the_dialects_of_match_files_give_one_game() {
    let turns =
        "black 31: 8/5 6/5\nwhite 21: 24/23 13/11\nblack 55: 8/3(2) 6/1*(2)\nwhite 66:\nblack 42: 13/9/7";
    let dialects = [
        "; [Site \"One\"]
         5 point match
         Game 1
         ann : 0                     bo : 0
          1)                         31: 8/5 6/5
          2) 21: 24/23 13/11         55: 8/3 8/3 6/1 6/1
          3) 66:                      Doubles => 2
          4)  Takes                  42: 13/9 9/7
                                      Wins 2 point",
        " Game 7\r\n 1)\t\t\t31: 8/5 6/5\r\n 2) 21: 24/23 13/11\t55: 8/3(2) 6/1*(2)\r\n 3) 66: Cannot Move\t42: 13/7\r
          4) 31: ????\t\t65: 24/13\r\n 5)  Losses 2 point\tWins 2 point\r\n 6)     \r\n",
        "1) 31:8/5 6/5\n2) 21: 24/23 13/11 55: 8/3(2) 6/1(2)*\n3) 66: 42: 13/9/7\n4) Resigns Wins 2 point",
    ];
    for text in dialects {
        let game = read(text).unwrap();
        assert_eq!(game.transcript(), read(turns).unwrap().transcript());
        assert_eq!((game.outcome(), game.recorded_result()), (None, Some("black: Wins 2 point")));
    }
}

#[test]
fn a_faulty_match_file_is_refused_with_its_line() {
    let cases = [
        ("  2) 31:                 42: 8/4 6/4", "not_legal"),
        ("  2)                     42: 24/20 24/22", "not_your_turn"),
        ("  2) 71: 8/1 6/5", "bad_transcript"),
        ("  2) 21: 8/5  21: 8/5  21: 13/10", "bad_transcript"),
        ("  2. white 21: 8/5", "bad_transcript"),
        (" Game 2", "bad_transcript"),
    ];
    for (row, code) in cases {
        let refusal = read(&format!(" Game 1\n  1) 31: 8/5 6/5         42: 8/4 6/4\n{row}")).unwrap_err();
        assert!(refusal.code == code && refusal.detail.starts_with("Line 3: "), "{row}: {refusal}");
    }
}
