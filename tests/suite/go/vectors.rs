//! The games that Game::Go recorded.

use outflank::game::{BySide, Event, Game, Record, Side};
use outflank::go::{Counting, Go};
use serde_json::{Value, json};

use crate::vectors::rows;

fn vectors() -> impl Iterator<Item = (Value, Vec<Event>)> {
    rows(include_str!("../../vectors/go-games.jsonl"), 27).into_iter().map(|vector: Value| {
        let events = serde_json::from_value(vector["events"].clone()).unwrap();
        (vector, events)
    })
}

fn by_side<T: serde::de::DeserializeOwned>(pair: &Value) -> BySide<T> {
    BySide::from_fn(|side| serde_json::from_value(pair[side.letter()].clone()).unwrap())
}

#[test]
fn the_players_events_give_the_recorded_log_and_board() {
    for (vector, mut events) in vectors() {
        let record = Record::<Go>::from_events(&events, None).unwrap();
        for captures in events.iter_mut().filter_map(|event| event.payload.get_mut("caps")) {
            captures.as_array_mut().unwrap().sort_by_key(Value::as_u64);
        }
        let mut written = record.events().to_vec();
        written.iter_mut().for_each(|event| event.notation = None);
        assert_eq!(written, events, "{}", vector["id"]);

        let game = record.game();
        assert_eq!(game.board().replace('X', "b").replace('O', "w"), vector["board"]);
        assert_eq!(game.counts(), by_side(&vector["captures"]));
        assert_eq!(game.disputes(), vector["disputes"]);
    }
}

#[test]
fn notation_alone_gives_the_same_log() {
    for (_, events) in vectors() {
        let record = Record::<Go>::from_events(&events, None).unwrap();
        let mut bare = record.events().to_vec();
        bare.iter_mut().filter(|event| event.notation.is_some()).for_each(|event| event.payload.clear());
        assert_eq!(Record::<Go>::from_events(&bare, None).unwrap().events(), record.events());
    }
}

#[test]
fn scores_and_unconditional_life_are_as_recorded() {
    let mut scored = 0;
    let mut scored_by_territory = 0;
    for (vector, events) in vectors() {
        let record = Record::<Go>::from_events(&events, None).unwrap();
        let game = record.game();
        let expected = &vector["outcome"];
        let id = &vector["id"];

        let size = u64::from(game.size());
        let alive = BySide::from_fn(|side| {
            let points =
                game.unconditionally_alive().into_iter().filter(|&point| game.stone(point) == Some(side));
            points
                .map(|point| (size - u64::from(point.row())) * (size + 2) + u64::from(point.column()) + 1)
                .collect()
        });
        assert_eq!(alive, by_side::<Vec<u64>>(&vector["unconditionally_alive"]), "{id}");

        let outcome = record.outcome().unwrap();
        assert_eq!(json!(outcome.winner.map(Side::letter)), vector["winner"], "{id}");
        assert_eq!(outcome.score, expected.get("scores").map(by_side), "{id}");
        if let Some(score) = game.score().filter(|_| outcome.score.is_some()) {
            scored += 1;
            assert_eq!(
                (score.area, json!(score.dame)),
                (by_side(&expected["area"]), expected["dame"].clone()),
                "{id}"
            );
            if score.counting == Counting::Territory {
                scored_by_territory += 1;
                assert_eq!(score.territory, by_side(&expected["territory"]), "{id}");
                assert_eq!(score.prisoners, by_side(&expected["prisoners"]), "{id}");
            }
        }
    }
    assert_eq!((scored, scored_by_territory), (18, 16));
}

#[test]
fn every_recorded_refusal_has_its_code() {
    let mut refusals = 0;
    for (vector, events) in vectors() {
        for refusal in vector["refusals"].as_array().unwrap() {
            let after = refusal["after"].as_u64().unwrap() as usize;
            let point = &refusal["point"];
            let payload = json!({"pt": point, "chain": point, "region": point});
            let attempt = json!({"actor": refusal["actor"], "kind": refusal["kind"], "payload": payload});
            let log = [&events[..after], &[serde_json::from_value(attempt).unwrap()]].concat();
            let refused = Record::<Go>::from_events(&log, None).unwrap_err();
            assert_eq!(
                (json!(refused.code), refused.at),
                (refusal["code"].clone(), Some(after)),
                "{refusal}"
            );
            refusals += 1;
        }
    }
    assert_eq!(refusals, 296);
}

#[test]
fn a_forged_handicap_or_capture_is_refused() {
    let (_, events) = vectors().find(|(vector, _)| vector["handicap"] == 3).unwrap();
    type Forge = fn(&mut Event);
    let forgeries: [(usize, Forge); 3] = [
        (2, |event| event.payload["pt"] = json!(60)),
        (2, |event| event.notation = Some("E5".into())),
        (4, |event| event.payload["caps"] = json!([40])),
    ];
    for (index, forge) in forgeries {
        let mut forged = events.clone();
        forge(&mut forged[index]);
        let refusal = Record::<Go>::from_events(&forged, None).unwrap_err();
        assert_eq!((refusal.code, refusal.at), ("log_mismatch", Some(index)));
    }
}
