//! SGF, as files really have it.

use outflank::game::{Game, Record, Refusal, Setup, Side};
use outflank::go::Go;

use super::{on_nine, read};

fn load(text: &str) -> Result<Record<Go>, Refusal> {
    Record::from_transcript(text, &Setup::default())
}

fn moves(text: &str) -> Vec<String> {
    load(text).unwrap().plies().iter().map(|ply| format!("{} {}", ply.side, ply.played)).collect()
}

#[test]
fn a_compressed_list_is_a_rectangle() {
    assert_eq!(load("(;SZ[9]AB[ac:ic])").unwrap().game().board()[18..27], *"XXXXXXXXX");
    assert_eq!(load("(;SZ[9]AB[cc:aa];AE[bb])").unwrap().game().board().matches('X').count(), 8);
}

#[test]
fn a_backslash_escapes_one_character() {
    assert_eq!(moves(r"(;C[\\];B[aa];W[bb])"), ["black A19", "white B18"]);
    assert_eq!(moves(r"(;C[\];B[aa\]];W[bb])"), ["white B18"]);
    assert!(load(r"(;C[\];B[aa];W[bb])").unwrap_err().detail.contains("runs on into `B`"));
}

#[test]
fn setup_stones_may_stand_anywhere_and_either_side_may_begin() {
    for text in ["(;SZ[9]HA[2]AB[gc][cg];W[ee])", "(;SZ[19]AB[dd];B[pd])", "(;SZ[9]HA[7]AB[aa:ga]PL[W])"] {
        let record = load(text).unwrap();
        assert_eq!(record.events()[1].kind, "setup");
        assert_eq!(Record::<Go>::from_events(record.events(), None).unwrap().events(), record.events());
    }
}

#[test]
fn a_handicap_without_setup_stones_is_fixed_or_played_out() {
    let board = |text| load(text).unwrap().game().board();
    assert_eq!(board("(;SZ[9]HA[2];W[ee])"), board("(;SZ[9]AB[gc][cg];W[ee])"));
    assert_eq!(board("(;SZ[9]HA[2];B[aa];B[bb];W[ee])"), board("(;SZ[9]AB[aa][bb];W[ee])"));
}

#[test]
fn only_the_main_line_is_played() {
    let text = "Sent by mail:\r\n\u{feff}( ;SiZe[9]C[(;)] (;B[ee] (;W[tt];B[])(;W[aa])) (;B[zz]) ) bye";
    assert_eq!(moves(text), ["black E5", "white pass", "black pass"]);
}

#[test]
fn a_move_after_two_passes_implies_a_dispute() {
    assert_eq!(moves("(;B[];W[];B[aa])")[2..], ["black done", "white dispute", "black A19"]);
}

#[test]
fn a_file_has_simple_ko_and_an_open_game() {
    let record = load("(;KM[-3,5]RE[B+\\\nR];B[aa])").unwrap();
    let settings = record.game().settings();
    assert_eq!(
        (settings.size, settings.komi, settings.ko.as_deref()),
        (Some(19), Some(-3.5), Some("simple"))
    );
    assert_eq!((record.recorded_result(), record.outcome()), (Some("B+R"), None));
    assert_eq!(Record::<Go>::from_transcript("(;SZ[13])", &on_nine()).unwrap_err().code, "mismatch");
}

#[test]
fn a_fault_is_refused_with_its_line() {
    let cases = [
        (";B[aa]", "bad_transcript", None),
        (";B[aa", "bad_transcript", None),
        (";B)", "bad_transcript", None),
        (";[aa])", "bad_transcript", None),
        (")(;)", "bad_transcript", None),
        ("SZ[9:8])", "bad_transcript", None),
        ("SZ[21])", "bad_transcript", None),
        ("GM[2])", "bad_transcript", None),
        ("KM[6.3])", "bad_transcript", None),
        (";B[aa];AW[bb])", "bad_transcript", None),
        ("AB[aa]AW[ab][ba])", "bad_board", None),
        (";B[aa];W[é])", "not_a_move", Some(1)),
        (";B[aa];W[zz])", "off_board", Some(1)),
        (";B[aa];W[bb];B[bb])", "point_taken", Some(2)),
    ];
    for (ending, code, at) in cases {
        let refusal = load(&format!("(;FF[4]\n{ending}")).unwrap_err();
        assert_eq!((refusal.code, refusal.at), (code, at), "{ending}");
        assert!(refusal.detail.starts_with("Line 2"), "{refusal}");
    }
}

#[test]
fn a_hundred_thousand_nested_variations_are_read() {
    let (opening, closing) = ("(;C[x]".repeat(100_000), ")".repeat(100_000));
    assert_eq!(moves(&format!("{opening};B[aa]{closing}")), ["black A19"]);
    assert_eq!(moves(&format!("(;B[aa](;W[bb]){opening}{closing})")).len(), 2);
    assert_eq!(load(&opening).unwrap_err().code, "bad_transcript");
}

#[test]
fn the_written_form_is_canonical_and_reads_back() {
    let record = read("E5 pass pass done accept").unwrap();
    assert_eq!(record.transcript(), "(;FF[4]GM[1]SZ[9]KM[6.5]RU[Japanese]RE[B+73.5]\n;B[ee];W[];B[])");

    let mut handicap = on_nine();
    handicap.settings.handicap = Some(3);
    let mut empty_handicap = Setup::from_board(".".repeat(81), Side::White);
    empty_handicap.settings.handicap = Some(3);
    for setup in [handicap, empty_handicap, Setup::from_board(format!("{:.<81}", "XO"), Side::White)] {
        for moves in ["", "E5 E6"] {
            let record = Record::<Go>::from_transcript(moves, &setup).unwrap();
            let again = Record::<Go>::from_transcript(&record.transcript(), &setup).unwrap();
            assert_eq!((again.game().board(), again.turn()), (record.game().board(), record.turn()));
            assert_eq!(again.transcript(), record.transcript());
        }
    }
}
