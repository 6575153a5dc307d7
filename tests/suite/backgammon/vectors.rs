//! Agreement with the recorded output of Game::Backgammon.

use outflank::backgammon::{Dice, Opening};
use outflank::game::{Game as _, Seed, Setup, Side};
use serde_json::{Value, json};

use super::{Game, played, read};
use crate::vectors::rows;

fn games() -> Vec<Value> {
    rows(include_str!("../../vectors/backgammon-games.jsonl"), 34)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn board_text(board: &Value) -> String {
    let points: Vec<String> = board["points"].as_array().unwrap().iter().map(Value::to_string).collect();
    format!("{},{},{}", -board["bar"]["black"].as_i64().unwrap(), points.join(","), board["bar"]["white"])
}

/// The vectors list a double four times.
fn faces(dice: &Value) -> Option<[u8; 2]> {
    Some([dice[0].as_u64()? as u8, dice[1].as_u64()? as u8])
}

#[test]
fn seeds_roll_the_recorded_dice() {
    for vector in rows::<Value>(include_str!("../../vectors/backgammon-dice.jsonl"), 20) {
        let seed: Seed = text(&vector["seed"]).parse().unwrap();
        let rolls: Vec<_> = (0..40).map(|number| Dice::from_seed(&seed, number).faces()).collect();
        assert_eq!(json!(rolls), vector["rolls"]);

        let opening = Opening::from_seed(&seed);
        let [white, black] = rolls[opening.number as usize];
        let found =
            json!({"first": opening.first, "white": white, "black": black, "rolls_used": opening.number + 1});
        assert_eq!(found, vector["opening"]);

        let mut game = Game::start(&Setup::default().with_seed(seed)).unwrap();
        for dice in vector["turn_dice"].as_array().unwrap() {
            assert_eq!(game.game().dice(), faces(dice));
            game.play(game.turn().unwrap(), game.legal()[0]).unwrap();
        }
    }
}

#[test]
fn games_give_their_recorded_text_boards_and_results() {
    let mut finished = 0;
    for vector in games() {
        let id = text(&vector["id"]);
        let game = read(text(&vector["text"])).unwrap_or_else(|refusal| panic!("{id}: {refusal}"));
        assert_eq!(game.transcript(), text(&vector["text"]), "{id}");
        assert_eq!(game.game().board(), board_text(&vector["board"]), "{id}");
        for side in Side::BOTH {
            assert_eq!(game.game().checkers(side, 0), vector["board"]["off"][side.name()], "{id}");
        }

        let result = &vector["result"];
        let Some(outcome) = game.outcome() else {
            assert_eq!((result, &json!(game.turn())), (&Value::Null, &vector["turn"]), "{id}");
            assert_eq!(game.game().dice(), faces(&vector["dice"]), "{id}");
            continue;
        };
        let found = json!([outcome.winner, outcome.margin, outcome.reason]);
        assert_eq!(found, json!([result["winner"], result["margin"], result["reason"]]), "{id}");
        let points = outcome.score.map(|score| score[outcome.winner.unwrap()]);
        assert_eq!(points, result["points"].as_f64().filter(|_| outcome.reason == "borne_off"), "{id}");

        let replayed = Game::from_events(game.events(), game.seed()).unwrap();
        assert_eq!(replayed.transcript(), game.transcript(), "{id}");
        finished += 1;
    }
    assert_eq!(finished, 33);
}

/// The vectors count sets of steps, of which several may lead to one position. A double's never do.
#[test]
fn games_have_the_recorded_numbers_of_legal_turns() {
    let mut turns = 0;
    for vector in games() {
        let whole = read(text(&vector["text"])).unwrap();
        let mut game = Game::start(&Setup::default().with_seed(whole.seed().unwrap().clone())).unwrap();
        for (ply, count) in whole.plies().iter().zip(vector["legal_turn_counts"].as_array().unwrap()) {
            let positions = game.legal().len() as u64;
            let sets = count.as_u64().unwrap();
            let agrees = if ply.played.dice().is_double() { positions == sets } else { positions <= sets };
            assert!(agrees, "{}: {positions} positions, {sets} sets", game.game().xgid());
            game.play(ply.side, ply.played).unwrap();
            turns += 1;
        }
    }
    assert_eq!(turns, 2463);
}

#[test]
fn notation_is_read_as_recorded_or_more_generously() {
    for vector in rows::<Value>(include_str!("../../vectors/backgammon-notation.jsonl"), 26) {
        let setup = Setup::from_board(board_text(&vector["board"]), text(&vector["player"]).parse().unwrap());
        let mut game = Game::start(&setup).unwrap();
        game.give_dice(faces(&vector["dice"]).unwrap()).unwrap();
        let input = text(&vector["input"]);
        let expected = match (input, vector["code"].as_str()) {
            (_, None) => text(&vector["played"]),
            ("24/20", _) => "24/21 21/20",
            ("8/5 6/5", _) => "8/5* 6/5",
            ("25/22 6/5" | "6/0", _) => "not_legal",
            (_, Some("not_notation")) => "not_a_move",
            (_, Some(code)) => code,
        };
        assert_eq!(played(&game, input), expected, "{input}");
    }
}
