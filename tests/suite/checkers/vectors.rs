//! Games and moves as Game::Checkers records them.

use outflank::checkers::Checkers;
use outflank::game::{Game, Record};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{from_fen, from_pdn, moves};
use crate::vectors::rows;

#[derive(Deserialize)]
struct Played {
    id: String,
    start_fen: String,
    moves: Vec<String>,
    fens: Vec<String>,
    legal_move_counts: Vec<usize>,
    no_progress: usize,
    ending: Value,
    result: Value,
    pdn: String,
}

#[test]
fn games_reach_their_recorded_positions_and_results() {
    let games: Vec<Played> = rows(include_str!("../../vectors/checkers-games.jsonl"), 32);
    for Played { id, start_fen, moves: played, fens, legal_move_counts, no_progress, ending, result, pdn } in
        games
    {
        let mut record = from_fen(&start_fen).unwrap();
        for ((text, fen), count) in played.iter().zip(fens).zip(legal_move_counts) {
            assert_eq!(record.legal().len(), count, "{id} before {text}");
            record.play_text(None, text).unwrap();
            assert_eq!(record.game().board(), fen, "{id}");
        }
        assert_eq!((moves(&record), record.game().quiet_plies()), (played, no_progress), "{id}");
        for text in [pdn, record.transcript()] {
            assert_eq!(from_pdn(&text).unwrap().events(), record.events(), "{id}");
        }

        if let Some(action) = ending["action"].as_str() {
            let side = ending["side"].as_str().map(|side| side.parse().unwrap());
            record.play_text(side, if action == "agree" { "draw" } else { action }).unwrap();
        }
        let outcome = record.outcome().map_or(json!([null, null]), |end| json!([end.winner, end.reason]));
        assert_eq!(outcome, json!([result["winner"], result["reason"]]), "{id}");

        // Game::Checkers writes `1-0` for a win by White.
        let theirs = result["pdn"].as_str().unwrap_or("*");
        let ours = theirs.rsplit('-').collect::<Vec<_>>().join("-");
        assert!(record.transcript().contains(&format!("[Result \"{ours}\"]")), "{id}");
        let replayed = Record::<Checkers>::from_events(record.events(), None).unwrap();
        assert_eq!((replayed.game(), replayed.outcome()), (record.game(), record.outcome()), "{id}");
    }
}

#[derive(Deserialize)]
struct Typed {
    fen: String,
    input: String,
    played: Option<String>,
    code: Option<String>,
}

#[test]
fn moves_are_played_or_refused_as_recorded() {
    let cases: Vec<Typed> = rows(include_str!("../../vectors/checkers-notation.jsonl"), 30);
    for Typed { fen, input, played, code } in cases {
        let mut record = from_fen(&fen).unwrap();
        let refused = record.play_text(None, &input).err().map(|refusal| refusal.code.to_owned());
        assert_eq!((moves(&record).pop(), refused), (played, code), "{input} at {fen}");
    }
}
