//! Transcripts as people write them.

use outflank::checkers::Checkers;
use outflank::game::{Game, Record, Setup, Side};

use super::{from_pdn, moves};

#[test]
fn all_that_is_not_a_move_is_skipped() {
    for text in [
        "11-15 22-18 15x22",
        "1.11x15 22x18 2.15-22 1/2-1/2",
        "11-15,22-18;15x22 1/2 - 1/2",
        "11-15 - 22-18: 15 x 22",
        "1) F6-E5 C3-D4 2) E5:C3",
        "\u{feff}[event \"a ] \\\" {b\"]\r\n\r\n[GAMETYPE \"21,B,8,8,N1,0\"]\r\n1. 11-15\r\n1... 22-18 2. 15X22 *\r\n",
        "11-15!? $3 {or 9-13 ( \n[FEN \"B:W5:B1\"]} 22-18(!) (23-19 {)} (24-20 1-0) 8-11) 15x22* 1-0 1-0 Red won",
        "% 9-13\nA 3-move opening: Red11-15 [best] 22-18Whiteoversteppedthetimecontrol. 15x22",
    ] {
        assert_eq!(moves(&from_pdn(text).unwrap()), ["11-15", "22-18", "15x22"], "{text}");
    }
}

#[test]
fn a_fault_is_refused_with_its_line_and_move() {
    for (text, code, line, at) in [
        ("11-15\n22-18\n\n9-13", "must_capture", 4, Some(2)),
        ("{a\nb} 11-15 22-33", "not_a_move", 2, Some(1)),
        ("11-15 22-", "not_a_move", 1, Some(1)),
        ("11-e5", "not_a_move", 1, Some(0)),
        ("[FEN \"B:W18:B14\"]\n14x23 1-5", "game_over", 2, Some(1)),
        ("\n[FEN \"B:W5:B5\"]", "bad_board", 2, None),
        ("[GameType \"20\"] 32-28", "bad_transcript", 1, None),
        ("11-15\n{never closed 22-18", "bad_transcript", 2, None),
        ("11-15\n(22-18\n(23-19)", "bad_transcript", 2, None),
        ("11-15 *\n\n9-13 *", "bad_transcript", 3, None),
        ("11-15\n[Event \"next\"]", "bad_transcript", 2, None),
    ] {
        let refusal = from_pdn(text).unwrap_err();
        assert_eq!((refusal.code, refusal.at), (code, at), "{text}");
        assert!(refusal.detail.starts_with(&format!("Line {line}: ")), "{text}: {refusal}");
    }
    assert_eq!(from_pdn("f5d6c3").unwrap_err().code, "bad_transcript");
}

#[test]
fn a_result_is_reported_but_only_the_board_ends_the_game() {
    let open = from_pdn("[Result \"1-0\"] 11-15 1-0").unwrap();
    assert_eq!((open.recorded_result(), open.outcome()), (Some("1-0"), None));
    let proven = from_pdn("[Result \"0-1\"][FEN \"B:W18:B14\"] 14x23").unwrap();
    assert_eq!(
        (proven.recorded_result(), proven.outcome().unwrap().winner),
        (Some("0-1"), Some(Side::Black))
    );
    assert!(proven.transcript().ends_with("\n1. 14x23 1-0\n"));
}

#[test]
fn a_game_that_went_on_past_an_automatic_draw_loads_without_those_rules() {
    let drawn = format!("[FEN \"B:WK32:BK1\"] {}", "1-5 32-28 5-1 28-32 ".repeat(2));
    assert_eq!(from_pdn(&drawn).unwrap().outcome().unwrap().reason, "repetition");
    let longer = from_pdn(&(drawn + &"1-5 32-28 5-1 28-32 ".repeat(30))).unwrap();
    assert_eq!((longer.outcome(), &longer.events()[0].payload["auto_draws"]), (None, &false.into()));
    assert_eq!(Record::<Checkers>::from_events(longer.events(), None).unwrap().game(), longer.game());
    assert_eq!(from_pdn(&longer.transcript()).unwrap().events(), longer.events());
}

#[test]
fn a_game_from_a_board_names_it_and_must_agree_with_the_setup() {
    let setup = Setup::from_board("W:W21,K30:B1", Side::White);
    let record = Record::<Checkers>::from_transcript("21-17 1-5 30-26", &setup).unwrap();
    let text = record.transcript();
    let tags = "[Event \"?\"]\n[GameType \"21\"]\n[Result \"*\"]\n[SetUp \"1\"]\n[FEN \"W:W21,K30:B1\"]\n";
    assert_eq!(text, format!("{tags}\n1... 21-17 2. 1-5 30-26 *\n"));
    assert_eq!(Record::<Checkers>::from_transcript(&text, &setup).unwrap().game().board(), "B:W17,K26:B5");
    let other = Setup::from_board("W:W21:B1", Side::White);
    assert_eq!(Record::<Checkers>::from_transcript(&text, &other).unwrap_err().code, "mismatch");
}

#[test]
fn long_and_deeply_nested_texts_are_read() {
    let nested = format!("11-15 {}{} 22-18", "(".repeat(100_000), ")".repeat(100_000));
    assert_eq!(moves(&from_pdn(&nested).unwrap()).len(), 2);
    for filler in ["[", "{", "{\n[a \"b\"]\n", "1-", "9 ", "a1", "é", "\"", "- "] {
        assert!(from_pdn(&filler.repeat(50_000)).is_err(), "{filler}");
    }
}
