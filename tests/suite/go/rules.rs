//! Settings, boards, stones and ko.

use outflank::game::{Game, Record, Settings, Setup, Side};
use outflank::go::{Action, Go, Move, Point};

use super::{legal, on_nine, read, refusal_of};

/// Black has just taken a ko on F5.
const KO: &str = "D5 E5 E6 F6 E4 F4 A1 G5 F5";

#[test]
fn the_defaults_follow_the_handicap() {
    let start = |handicap| {
        let mut setup = Setup::default();
        setup.settings.handicap = handicap;
        let game = Record::<Go>::start(&setup).unwrap().game().clone();
        (game.size(), game.komi(), game.board().matches('X').count(), game.turn().unwrap())
    };
    assert_eq!(start(None), (19, 6.5, 0, Side::Black));
    assert_eq!(start(Some(1)), (19, 0.5, 0, Side::Black));
    assert_eq!(start(Some(9)), (19, 0.5, 9, Side::White));
}

#[test]
fn a_bad_setting_is_named() {
    type Spoil = fn(&mut Settings);
    let cases: [(&str, Spoil); 7] = [
        ("`size`", |settings| settings.size = Some(4)),
        ("`size`", |settings| settings.size = Some(20)),
        ("`handicap`", |settings| settings.handicap = Some(6)),
        ("`komi`", |settings| settings.komi = Some(6.25)),
        ("`komi`", |settings| settings.komi = Some(f64::NAN)),
        ("`komi`", |settings| settings.komi = Some(1e300)),
        ("`ko`", |settings| settings.ko = Some("situational".into())),
    ];
    for (name, spoil) in cases {
        let mut setup = on_nine();
        spoil(&mut setup.settings);
        let refusal = Record::<Go>::start(&setup).unwrap_err();
        assert!(refusal.code == "bad_request" && refusal.detail.starts_with(name), "{refusal}");
    }
}

#[test]
fn a_board_gives_its_size_and_must_be_possible() {
    let start = |board: String| Record::<Go>::start(&Setup::from_board(board, Side::White));
    let rows = format!("\u{feff}xo…........\r\n{}", ".............\n".repeat(12));
    let record = start(rows).unwrap();
    assert_eq!((record.game().size(), record.game().stone("B13".parse().unwrap())), (13, Some(Side::White)));

    for (board, place) in [("XO.......O", "A9"), ("..é", "C9")] {
        let refusal = start(format!("{board:.<81}")).unwrap_err();
        assert!(refusal.code == "bad_board" && refusal.detail.starts_with(place), "{refusal}");
    }
    assert_eq!(start(".".repeat(80)).unwrap_err().code, "bad_board");
}

#[test]
fn text_that_is_no_move_differs_from_a_point_off_the_board() {
    let record = read("").unwrap();
    for text in ["", "I5", "5", "D", "D-1", "é4", "pass D4", "mark", "mark D4 D5", "done 3"] {
        assert_eq!(refusal_of(&record, text), "not_a_move", "{text}");
    }
    for text in ["K1", "A10", "A0", "Z25", "A99999999999999999999"] {
        assert_eq!(refusal_of(&record, text), "off_board", "{text}");
    }
    assert_eq!(refusal_of(&record, "mark Z25"), "not_marking");
    assert_eq!(" j9 ".parse(), Ok(Move::Play(Point::new(8, 8).unwrap())));
}

#[test]
fn a_ko_is_taken_back_only_after_a_move_elsewhere() {
    let record = read(KO).unwrap();
    assert_eq!(refusal_of(&record, "E5"), "is_ko");
    assert!(!legal(&record).contains(&"E5".to_owned()));
    assert_eq!(read(&format!("{KO} J9 J1 E5")).unwrap().game().counts().white, 1);
}

#[test]
fn passes_lift_a_simple_ko_but_not_a_positional_one() {
    let retake = format!("{KO} pass pass done dispute E5");
    assert_eq!(read(&retake).unwrap_err().code, "is_repeat");
    let mut simple = on_nine();
    simple.settings.ko = Some("Simple".into());
    assert!(Record::<Go>::from_transcript(&retake, &simple).is_ok());
}

#[test]
fn a_move_list_may_have_numbers_and_colours() {
    let plain = read("E5 C3 pass").unwrap();
    assert_eq!(read("\u{feff}1. B e5,\r\n2. white c3; 3.PASS\n").unwrap().events(), plain.events());
    let refusal = read("E5\nC3 E5").unwrap_err();
    assert_eq!((refusal.code, refusal.at), ("point_taken", Some(2)));
    assert!(refusal.detail.starts_with("Line 2"), "{refusal}");
    assert_eq!(read("B E5 B C3").unwrap_err().code, "not_your_turn");
}

#[test]
fn each_of_the_eleven_kinds_describes_itself() {
    let mut setup = on_nine();
    setup.settings.handicap = Some(2);
    let moves = "A1 pass pass mark A1 unmark A1 seki E5 unseki E5 done dispute resign";
    let mut actions = Record::<Go>::from_transcript(moves, &setup).unwrap().actions();
    actions.push((Side::White, Action::Move(Move::Accept)));
    let sentences: Vec<String> = actions.into_iter().map(|(side, action)| action.describe(side)).collect();
    let expected = [
        "Black takes a handicap stone at G7.",
        "Black takes a handicap stone at C3.",
        "White plays A1.",
        "Black passes.",
        "White passes.",
        "Black marks the chain at A1 as dead.",
        "Black takes the mark off the chain at A1.",
        "Black marks the region at E5 as seki.",
        "Black takes the seki mark off E5.",
        "Black has finished marking.",
        "White disputes the marks, and play resumes.",
        "Black resigns.",
        "White accepts the marks.",
    ];
    assert_eq!(sentences, expected);
}
