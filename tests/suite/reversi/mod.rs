//! Reversi's rules, notations and log, through the library.

use outflank::game::{Event, Game, Record, Refusal, Setup, Side};
use outflank::reversi::{Move, Reversi, Square};
use serde_json::{Value, json};

use crate::vectors::rows;

const BLACK_FORFEITS: &str = "d3c3b3b2f5a3a1c1";

fn read(transcript: &str) -> Result<Record<Reversi>, Refusal> {
    Record::from_transcript(transcript, &Setup::default())
}

fn replay(events: &Value) -> Result<Record<Reversi>, Refusal> {
    Record::from_events(&serde_json::from_value::<Vec<Event>>(events.clone()).unwrap(), None)
}

/// The log as Game::Reversi writes it, with no `move`.
fn bare_log(record: &Record<Reversi>) -> Value {
    let mut events = json!(record.events());
    for event in events.as_array_mut().unwrap() {
        event.as_object_mut().unwrap().remove("move");
    }
    events
}

fn square_numbered(number: &Value) -> Option<Square> {
    Square::from_index(number.as_u64()? as usize ^ 56)
}

#[test]
fn every_vector_replays_to_its_log_transcript_and_result() {
    for game in rows::<Value>(include_str!("../../vectors/reversi-games.jsonl"), 67) {
        let id = &game["id"];
        let record = replay(&game["events"]).unwrap();
        assert_eq!(bare_log(&record), game["events"], "{id}");
        assert_eq!(record.transcript(), game["transcript"], "{id}");

        let outcome = record.outcome().unwrap();
        let counts = record.game().counts();
        let by_letter = |black: u32, white: u32| json!({"b": black, "w": white});
        assert_eq!(by_letter(counts.black, counts.white), game["counts"], "{id}");
        assert_eq!(
            json!(outcome.score.map(|score| by_letter(score.black as u32, score.white as u32))),
            game["score"],
            "{id}"
        );
        assert_eq!(
            by_letter(outcome.places().black.into(), outcome.places().white.into()),
            game["places"],
            "{id}"
        );
        assert_eq!(
            json!([outcome.winner.map(Side::letter), outcome.reason]),
            json!([game["winner"], game["result"]]),
            "{id}"
        );

        let mut setup = Setup::default().with_variant(game["variant"].as_str().unwrap());
        setup.board = game["start_board"].as_str().map(str::to_owned);
        setup.turn = game["first"].as_str().unwrap().parse().ok();
        let from_moves = Record::<Reversi>::from_transcript(&record.transcript(), &setup).unwrap();
        assert_eq!(from_moves.events(), &record.events()[..from_moves.events().len()], "{id}");
        let last = Record::<Reversi>::start(&Setup::from_board(game["board"].as_str().unwrap(), Side::Black))
            .unwrap();
        assert_eq!(from_moves.game().board(), last.game().board(), "{id}");
    }
}

#[test]
fn every_refusal_has_its_code_and_changes_nothing() {
    for case in rows::<Value>(include_str!("../../vectors/reversi-refusals.jsonl"), 12) {
        let text = |key: &str| case[key].as_str().unwrap();
        let mut record = Record::<Reversi>::from_transcript(
            text("transcript"),
            &Setup::default().with_variant(text("variant")),
        )
        .unwrap();
        let (attempt, code) = match (text("action"), square_numbered(&case["square"])) {
            ("play", Some(square)) => (square.to_string(), text("code")),
            ("play", None) => ("a9".to_owned(), "not_a_move"),
            (word, _) => (word.to_owned(), text("code")),
        };

        let before = record.events().to_vec();
        let refusal = record.play_text(text("colour").parse().ok(), &attempt).unwrap_err();
        let mut legal: Vec<Square> =
            case["legal"].as_array().unwrap().iter().filter_map(square_numbered).collect();
        legal.sort();
        assert_eq!(
            (refusal.code, refusal.legal),
            (code, Some(legal.iter().map(Square::to_string).collect())),
            "{case}"
        );
        assert_eq!(record.events(), before);
    }
}

#[test]
fn a_forged_or_missing_pass_is_refused_at_its_event() {
    let mut forged = bare_log(&read("f5d6").unwrap());
    forged
        .as_array_mut()
        .unwrap()
        .insert(2, json!({"actor": "sys", "kind": "pass", "payload": {"colour": "w"}}));
    let mut missing = bare_log(&read(&format!("{BLACK_FORFEITS}e3")).unwrap());
    assert_eq!(missing.as_array_mut().unwrap().remove(9)["kind"], "pass");
    for (log, at) in [(&forged, 2), (&missing, 9)] {
        let refusal = replay(log).unwrap_err();
        assert_eq!((refusal.code, refusal.at), ("log_mismatch", Some(at)));
    }
    missing.as_array_mut().unwrap().pop();
    assert_eq!(replay(&missing).unwrap().events().len(), 10, "the last sys events may be left off");
}

#[test]
fn a_forfeited_turn_may_be_written_or_not() {
    let record = read(BLACK_FORFEITS).unwrap();
    assert_eq!(
        (record.turn(), record.legal()),
        (Some(Side::White), ["e3", "f6"].map(|text| text.parse::<Move>().unwrap()).into())
    );
    let expected = read(&format!("{BLACK_FORFEITS}e3")).unwrap();
    for pass in ["PA", " pass ", "--"] {
        assert_eq!(read(&format!("{BLACK_FORFEITS}{pass}e3")).unwrap().events(), expected.events());
    }
    for (transcript, at) in [("pass f5", 0), ("d3c3b3b2f5a3a1c1 pa pa e3", 9)] {
        let refusal = read(transcript).unwrap_err();
        assert_eq!((refusal.code, refusal.at), ("has_move", Some(at)));
    }
}

#[test]
fn empty_squares_go_to_the_winner() {
    let record = read("e6f4e3f6g5d6e7f5c5").unwrap();
    let counts = record.game().counts();
    let score = record.outcome().unwrap().score.unwrap();
    assert_eq!((counts.black, counts.white, score.black, score.white), (13, 0, 64.0, 0.0));
}

#[test]
fn every_spelling_of_a_game_reads_the_same() {
    let ggf = "(;GM[Othello]PB[a (b)]RE[+2]BO[8 -------- -------- -------- ---O*--- ---*O--- -------- -------- -------- *]B[F5//0.1]W[d6/1.5/2]B[c3];)";
    let pgn =
        "[Event \"a ] \\\" b\"]\r\n[Result \"33-31\"]\r\n\r\n1. F5 D6 {a1 is no move}\r\n2. C3 33-31\r\n";
    for text in [
        "F5D6C3",
        "\u{feff} f5, d6; c3\n",
        "1.f5 2.d6 3.c3",
        "f5-d6-c3",
        "f5\n\nd6\nc3",
        pgn,
        ggf,
        &ggf.to_lowercase(),
    ] {
        assert_eq!(read(text).unwrap().events(), read("f5d6c3").unwrap().events(), "{text}");
    }
    assert_eq!(read(pgn).unwrap().recorded_result(), Some("33-31"));
    for (text, code, place) in [
        ("f5\nd6 zz", "bad_transcript", "Line 2"),
        ("f5 d6\na1", "no_flip", "Move 3 (a1) on line 2"),
        (&pgn.repeat(2), "bad_transcript", "Line 6"),
        ("(;GM[Othello]B[f5]W[d6", "bad_transcript", "Line 1"),
    ] {
        let refusal = read(text).unwrap_err();
        assert!(refusal.code == code && refusal.detail.contains(place), "{refusal:?}");
    }
}

#[test]
fn every_spelling_of_a_board_reads_the_same() {
    let board = read("f5d6").unwrap().game().board();
    let lines: Vec<&str> = (0..8).map(|row| &board[8 * row..][..8]).collect();
    let from_a8 = lines.iter().rev().copied().collect::<String>().replace('X', "b").replace('O', "w");
    let start = |text: &str| {
        Record::<Reversi>::start(&Setup::from_board(text, Side::Black)).map(|record| record.game().board())
    };
    let obf = format!("{} X; C3:+0;", board.replace('.', "-"));
    for text in [
        board.to_lowercase(),
        lines.join("\r\n"),
        board.replace("...", "…"),
        board.replace('X', "*"),
        from_a8,
        obf,
    ] {
        assert_eq!(start(&text).as_ref(), Ok(&board), "{text}");
    }
    for text in [&board[1..], &format!("{board}X"), &board.replace('O', "w"), &board.replace('O', "0")] {
        assert_eq!(start(text).unwrap_err().code, "bad_board", "{text}");
    }
}
