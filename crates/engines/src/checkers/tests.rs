//! Tests of the checkers engine.

use std::time::Instant;

use outflank_rules::checkers::board::Board;
use outflank_rules::checkers::{Checkers, Move, Position};
use outflank_rules::game::rng::Rng;
use outflank_rules::game::{Game, Record, Setup, Side};

use super::tablebase::{Tablebase, Value};
use crate::engine::{Budget, Effort, Engine, Goal, Ranked, Ranking};

fn game(fen: &str, moves: &str) -> Record<Checkers> {
    Record::from_transcript(&format!("[FEN \"{fen}\"] {moves}"), &Setup::default()).unwrap()
}

fn search(record: &Record<Checkers>, level: u8, goal: Goal) -> Ranking<Move> {
    record.game().search(&record.legal(), &Budget { goal, ..Budget::new(Effort::Level(level)) })
}

fn best(record: &Record<Checkers>, level: u8) -> Ranked<Move> {
    search(record, level, Goal::BestMove).moves.remove(0)
}

fn random_ending(rng: &mut Rng) -> Board {
    let mut board = Board { own: 0, foe: 0, kings: 0 };
    while board.own == 0 || board.foe == 0 || board.piece_count() < 4 {
        let squares = (0..4).fold(0, |set, _| set | 1 << rng.below(32));
        let [own, kings] = [(); 2].map(|()| squares & rng.next_u64() as u32);
        board = Board { own, foe: squares & !own, kings };
    }
    board
}

/// Lets the engine play both sides, and checks each of its verdicts against the result.
fn assert_converts(mut record: Record<Checkers>, winner: Side) {
    let first = record.game().board();
    while let Some(turn) = record.turn() {
        let verdict = best(&record, 1);
        assert_eq!(
            (verdict.score, verdict.exact),
            (if turn == winner { 100.0 } else { -100.0 }, true),
            "{first}"
        );
        record.play(turn, verdict.chosen).unwrap();
    }
    assert_eq!(record.outcome().unwrap().winner, Some(winner), "{first}");
}

#[test]
fn each_table_value_follows_from_those_after_it() {
    let tablebase = Tablebase::get();
    let mut rng = Rng::new(1);
    for _ in 0..50_000 {
        let board = random_ending(&mut rng);
        let values = board.actions().into_iter().map(|action| {
            let distance = |after: u8| if board.is_progress(action) { 1 } else { after + 1 };
            match tablebase.value(board.after(action)) {
                Value::Loss(after) => Value::Win(distance(after)),
                Value::Win(after) => Value::Loss(distance(after)),
                Value::Draw => Value::Draw,
            }
        });
        let best = values.max_by_key(|value| match *value {
            Value::Win(distance) => (1, -i32::from(distance)),
            Value::Draw => (0, 0),
            Value::Loss(distance) => (-1, i32::from(distance)),
        });
        assert_eq!(tablebase.value(board), best.unwrap_or(Value::Loss(0)), "{board:?}");
    }
}

#[test]
fn won_endings_are_converted_against_the_longest_defence() {
    let tablebase = Tablebase::get();
    let mut rng = Rng::new(2);
    let boards = std::iter::repeat_with(|| random_ending(&mut rng));
    for board in boards.filter(|&board| matches!(tablebase.value(board), Value::Win(20..))).take(100) {
        assert_converts(game(&Position { board, turn: Side::Black }.to_string(), ""), Side::Black);
    }
}

#[test]
fn classic_endings_have_their_known_values() {
    // First Position, and two kings against one in the double corner.
    assert_converts(game("W:WK23,K27:B12,K28", ""), Side::White);
    assert_converts(game("B:WK32:BK1,K2", ""), Side::Black);
    let level = best(&game("B:WK32:BK1", ""), 1);
    assert_eq!((level.score, level.exact), (0.0, true));
}

#[test]
fn a_win_that_needs_more_plies_than_are_left_is_a_draw() {
    let mut record = game("B:WK32:BK1,K2", "");
    for side in Side::BOTH.repeat(39) {
        let history = &record.game().history;
        let new = history.board.actions().into_iter().filter(|&action| !history.after(action).has_repeated());
        let own_rows = if side == Side::Black { 0..4 } else { 6..8 };
        let chosen =
            new.map(|action| Move::of(action, side)).find(|step| own_rows.contains(&step.path()[1].row()));
        record.play(side, chosen.unwrap()).unwrap();
    }
    assert_eq!(record.game().quiet_plies(), 78);
    assert!(matches!(Tablebase::get().value(record.game().history.board), Value::Win(_)));
    let verdict = best(&record, 1);
    assert_eq!((verdict.score, verdict.exact), (0.0, true));
}

#[test]
fn the_weaker_side_takes_a_third_repetition_and_the_stronger_avoids_it() {
    for fen in ["B:WK32:BK1,K2", "B:WK32,K29:BK1,K2,K3,K4"] {
        let shuffle = "1-5 32-28 5-1 28-32 1-5 32-28";
        let weaker = best(&game(fen, &format!("{shuffle} 5-1")), 7);
        assert_eq!((weaker.chosen.to_string().as_str(), weaker.score, weaker.exact), ("28-32", 0.0, true));
        let stronger = search(&game(fen, shuffle), 7, Goal::EVERY_MOVE).moves;
        let careless = stronger.iter().find(|ranked| ranked.chosen.to_string() == "5-1").unwrap();
        assert!(stronger[0].score > 0.3 && careless.score == 0.0, "{stronger:?}");
    }
}

#[test]
fn a_shot_that_gives_two_men_for_three_is_found_and_proven() {
    let verdict = best(&game("W:W29,25,21,18,15:B13,8,6,5,4", ""), 9);
    assert_eq!((verdict.chosen.to_string().as_str(), verdict.score, verdict.exact), ("21-17", 100.0, true));
}

#[test]
fn every_candidate_is_ranked_with_a_legal_line() {
    for record in
        [game("B:W21-32:B1-12", "11-15"), game("B:W6,7,14,15,30:BK2", ""), game("B:WK32,9:BK1,20", "")]
    {
        let ranking = search(&record, 6, Goal::EVERY_MOVE);
        assert_eq!(ranking.moves.len(), record.legal().len());
        assert!(ranking.moves.is_sorted_by(|a, b| a.score >= b.score));
        for ranked in ranking.moves {
            assert_eq!(ranked.line[0], ranked.chosen);
            let mut played = record.clone();
            ranked.line.iter().for_each(|&next| played.play(played.turn().unwrap(), next).unwrap());
        }
    }
}

#[test]
fn a_spent_budget_still_gives_one_of_the_candidates() {
    let record = game("B:W21-32:B1-12", "");
    let candidates = &record.legal()[2..4];
    let stopped = Budget::new(Effort::Level(10));
    stopped.stop.raise();
    for budget in [stopped, Budget::new(Effort::Until(Instant::now()))] {
        let ranking = record.game().search(candidates, &budget);
        assert!(candidates.contains(&ranking.moves[0].chosen) && ranking.nodes < 2000);
    }
}

#[test]
fn a_seed_varies_the_opening_and_repeats_it() {
    let opening = |seed| {
        let budget = Budget { variety: Some(seed), ..Budget::new(Effort::Level(7)) };
        let mut record = game("B:W21-32:B1-12", "");
        for side in Side::BOTH.repeat(3) {
            record.play(side, record.game().search(&record.legal(), &budget).moves[0].chosen).unwrap();
        }
        record.transcript()
    };
    assert!((1..8).any(|seed| opening(seed) != opening(0)));
    assert_eq!(opening(1), opening(1));
}

/// These change with the search or the weights, and must not change with the machine.
#[test]
fn a_level_does_the_same_work_everywhere() {
    let ranking = search(&game("B:W21-32:B1-12", "9-13 22-18"), 8, Goal::BestMove);
    assert_eq!((ranking.depth, ranking.nodes, ranking.moves[0].score), (14, 44_671, -0.15));
}
