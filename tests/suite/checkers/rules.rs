//! Boards, moves, endings and the log.

use outflank::checkers::{Checkers, Move, Piece, Position, Square};
use outflank::game::{Event, Game, Record, Refusal, Setup, Side};
use serde_json::{Value, json};

use super::{from_fen, from_pdn, moves};

fn from_log(events: Value) -> Result<Record<Checkers>, Refusal> {
    Record::from_events(&serde_json::from_value::<Vec<Event>>(events).unwrap(), None)
}

#[test]
fn a_short_jump_with_two_routes_is_refused_with_both() {
    let refusal = from_fen("B:W6,7,14,15:B2").unwrap().play_text(None, "2x18").unwrap_err();
    assert_eq!(
        (refusal.code, refusal.legal.unwrap()),
        ("ambiguous", vec!["2x9x18".into(), "2x11x18".into()])
    );
}

#[test]
fn a_long_jump_may_leave_out_landings_that_change_nothing() {
    for text in ["2x27", "2x9x27", "2-18-27", "d8:b6:d4:f2"] {
        let mut record = from_fen("B:W6,14,23:B2").unwrap();
        record.play_text(None, text).unwrap();
        assert_eq!(moves(&record), ["2x9x18x27"]);
    }
}

#[test]
fn a_king_can_take_nine_pieces() {
    let mut record = from_fen("B:W6,7,8,14,15,16,22,23,24:BK4").unwrap();
    let longest = record.legal().into_iter().max_by_key(|jump| jump.path().len()).unwrap();
    record.play_text(None, &longest.to_string()).unwrap();
    assert_eq!((longest.path().len(), record.game().board().as_str()), (10, "W:W:BK25"));
}

#[test]
fn a_side_with_no_pieces_has_lost() {
    let record = from_fen("B:W18:B").unwrap();
    assert_eq!(record.outcome().map(|end| (end.winner, end.reason)), Some((Some(Side::White), "no_moves")));
}

#[test]
fn a_board_is_read_in_any_of_its_spellings() {
    for fen in ["B:W21-32:B1-12", "b:b1-12:w21-32.", "\u{feff} \"B : W 21-31, 32 : B12,1-11,\"\r\n"] {
        assert_eq!(Position::from_fen(fen), Ok(Position::START), "{fen}");
    }
    assert_eq!(Position::from_fen("W:Bk3-4,32:W1").unwrap().to_string(), "W:W1:BK3,K4,32");
    assert_eq!(Position::from_fen("W::.").unwrap().to_string(), "W:W:B");
}

#[test]
fn a_bad_board_is_refused_with_its_cause() {
    for (fen, cause) in [
        ("B:W5:B5", "square 5 twice"),
        ("B:W1-6:B6-9", "square 6 twice"),
        ("B:W33:B1", "`33` in white's list"),
        ("B:W0:B1", "`0`"),
        ("B:W9-5:B1", "`9-5`"),
        ("B:W+5:B1", "`+5`"),
        ("B:W5:BK", "`K` in black's list"),
        ("B:W5:W6", "two lists for white"),
        ("B:5:B6", "does not begin with B or W"),
        ("é:W5:B6", "begins with B or W"),
        ("W5:B6", "not a FEN"),
        ("", "not a FEN"),
    ] {
        let refusal = from_fen(fen).unwrap_err();
        assert!(refusal.code == "bad_board" && refusal.detail.contains(cause), "{fen}: {refusal}");
    }
}

#[test]
fn only_the_strict_reader_refuses_a_thirteenth_piece() {
    assert_eq!(Position::from_fen("B:W32:B1-13").unwrap().men(Side::Black), 13);
    assert_eq!(Position::from_fen_strict("B:W32:B1-12,K13").unwrap_err().code, "bad_board");
    assert_eq!(Position::from_fen_strict("B:W21-32:B1-12"), Ok(Position::START));
}

#[test]
fn a_position_tells_of_its_pieces_whoever_is_to_move() {
    for fen in ["B:W9,K32:B1,K20,21", "W:W9,K32:B1,K20,21"] {
        let position = Position::from_fen(fen).unwrap();
        let mut array = [0; 33];
        (array[1], array[9], array[20], array[21], array[32]) = (1, -1, 2, 1, -2);
        assert_eq!(position.to_array(), array);
        let white: Vec<_> =
            position.pieces(Side::White).map(|(square, piece)| (square.number(), piece)).collect();
        assert_eq!(white, [(9, Piece::Man(Side::White)), (32, Piece::King(Side::White))]);
        assert_eq!((position.men(Side::Black), position.kings(Side::Black)), (2, 1));
        assert_eq!(position.piece_at(Square::new(2).unwrap()), None);
    }
}

#[test]
fn the_turn_is_checked_before_the_move() {
    let mut record = from_pdn("").unwrap();
    for text in ["11-15", "22-18", "nonsense"] {
        assert_eq!(record.play_text(Some(Side::White), text).unwrap_err().code, "not_your_turn");
    }
    let contradiction = Record::<Checkers>::start(&Setup::from_board("B:W21:B1", Side::White));
    assert_eq!(contradiction.unwrap_err().code, "not_your_turn");
}

#[test]
fn a_move_from_another_position_is_refused() {
    let step = Position::START.legal()[0];
    let mut record = from_fen("B:W18:B9,14").unwrap();
    assert_eq!(record.play(Side::Black, step).unwrap_err().code, "must_capture");
    assert_eq!(record.events().len(), 1);
}

#[test]
fn the_host_records_an_agreed_draw_on_either_turn() {
    let mut record = from_pdn("11-15").unwrap();
    record.play(Side::Black, Move::DRAW).unwrap();
    let log = json!([
        {"actor": "sys", "kind": "start", "payload": {"board": Position::START.to_string()}},
        {"actor": "b", "kind": "play", "move": "11-15", "payload": {}},
        {"actor": "sys", "kind": "draw", "payload": {}},
        {"actor": "sys", "kind": "game_end", "payload": {"winner": null, "result": "agreement"}},
    ]);
    assert_eq!(json!(record.events()), log);
    assert_eq!(from_log(log).unwrap().outcome(), record.outcome());
    assert!(record.transcript().ends_with("\n1. 11-15 1/2-1/2\n"));
}

#[test]
fn a_log_may_spell_its_start_in_any_way_but_must_be_true() {
    let start =
        json!({"actor": "sys", "kind": "start", "payload": {"board": "B:B1-12:W21-32", "auto_draws": true}});
    assert!(from_log(json!([start, {"actor": "b", "kind": "play", "move": "f6-e5"}])).is_ok());
    for (event, code) in [
        (json!({"actor": "w", "kind": "play", "move": "22-18"}), "not_your_turn"),
        (json!({"actor": "b", "kind": "play", "move": "11-18"}), "not_legal"),
        (json!({"actor": "b", "kind": "play"}), "log_mismatch"),
        (json!({"actor": "b", "kind": "play", "move": "draw"}), "log_mismatch"),
        (json!({"actor": "b", "kind": "draw"}), "log_mismatch"),
        (
            json!({"actor": "b", "kind": "play", "move": "11-15", "payload": {"captures": [18]}}),
            "log_mismatch",
        ),
        (json!({"actor": "sys", "kind": "game_end", "payload": {"winner": "b"}}), "log_mismatch"),
    ] {
        let refusal = from_log(json!([start, event])).unwrap_err();
        assert_eq!((refusal.code, refusal.at), (code, Some(1)), "{event}");
    }
}
