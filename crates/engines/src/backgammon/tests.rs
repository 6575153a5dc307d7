//! Tests of the backgammon engine.

use std::collections::HashSet;
use std::time::Instant;

use outflank_compute::InstructionSet;
use outflank_rules::backgammon::position::{HalfBoard, OFF, Position};
use outflank_rules::backgammon::turn::sequences;
use outflank_rules::backgammon::{Backgammon, Dice, Turn};
use outflank_rules::game::rng::Rng;
use outflank_rules::game::{Game, Record, Setup};

use super::bearoff::BEAROFF;
use super::chances::GammonValues;
use super::features::{Inputs, MAX_LEVELS, ROWS};
use super::filter::SHORTLIST;
use super::lookahead::{Evaluator, mean_over_rolls};
use super::plays::{Roll, for_each_play};
use super::weights::EMBEDDED;
use crate::engine::{Budget, Effort, Engine, Goal, Ranking, TOP_LEVEL};

/// Every position of some random games.
fn random_positions(games: u8) -> Vec<Backgammon> {
    let mut rng = Rng::new(7);
    let mut positions = Vec::new();
    for seed in 0..games {
        let mut record = Record::<Backgammon>::start(&Setup::default().with_seed([seed; 32].into())).unwrap();
        while let Some(side) = record.turn() {
            positions.push(record.game().clone());
            let legal = record.legal();
            record.play(side, legal[rng.below(legal.len())]).unwrap();
        }
    }
    positions
}

fn from_xgid(xgid: &str) -> Backgammon {
    let setup = Setup { board: Some(format!("XGID={xgid}")), ..Setup::default() };
    Record::<Backgammon>::start(&setup).unwrap().game().clone()
}

fn search(game: &Backgammon, level: u8, goal: Goal) -> Ranking<Turn> {
    game.search(&game.legal(), &Budget { goal, ..Budget::new(Effort::Level(level)) })
}

fn half(points: &[u8]) -> HalfBoard {
    points.iter().fold(HalfBoard::ALL_OFF, |half, &point| half.moved(1, OFF, point))
}

#[test]
fn the_search_and_the_rules_reach_the_same_positions() {
    for game in random_positions(12) {
        let position = game.board.position;
        for roll in Roll::ALL {
            let dice = Dice::new([roll.low, roll.high]).unwrap();
            let by_rules: HashSet<_> =
                sequences(position, dice).iter().map(|legal| legal.end.flipped()).collect();
            let mut by_search = HashSet::new();
            for_each_play(position, roll, (), |play, ()| _ = by_search.insert(play));
            assert_eq!(by_search, by_rules, "{} with {dice}", game.xgid());
        }
    }
}

#[test]
fn a_position_selects_at_most_one_level_of_each_input() {
    let inputs_in_order =
        MAX_LEVELS.iter().enumerate().flat_map(|(input, &levels)| vec![input; levels.into()]);
    let input_of_row: Vec<usize> = inputs_in_order.collect();
    assert_eq!(input_of_row.len() + 1, ROWS);
    for game in random_positions(4) {
        let inputs = Inputs::of(game.board.position);
        let rows = inputs.in_fours().as_flattened().iter().filter(|&&row| row > 0);
        let inputs_in_order: Vec<usize> = rows.map(|&row| input_of_row[usize::from(row) - 1]).collect();
        assert!(inputs_in_order.is_sorted_by(|a, b| a < b), "{}", game.xgid());
    }
}

#[test]
fn the_bearoff_table_has_the_known_odds() {
    // The throws that bear off these checkers at once, against an opponent who cannot miss.
    let cases: [(&[u8], u8); 6] =
        [(&[6], 27), (&[5, 2], 19), (&[3, 2], 25), (&[4, 4], 11), (&[6, 6], 4), (&[1; 4], 6)];
    for (points, throws) in cases {
        let chances = BEAROFF.chances(Position { mover: half(points), opponent: half(&[1]) }).unwrap();
        assert!((chances.0[0] - f32::from(throws) / 36.0).abs() < 1e-4, "{points:?}: {chances:?}");
    }
    // The mover needs two rolls unless it throws a double, and 17 throws save the gammon.
    let chances = BEAROFF.chances(Position { mover: half(&[1; 3]), opponent: half(&[6; 15]) }).unwrap();
    assert!((chances.0[1] - (6.0 + 30.0 * 19.0 / 36.0) / 36.0).abs() < 1e-4, "{chances:?}");
    let chances = BEAROFF.chances(Position { mover: half(&[6; 15]), opponent: half(&[1]) }).unwrap();
    assert!((chances.equity() + 1.0 + 19.0 / 36.0).abs() < 1e-4, "{chances:?}");
}

#[test]
fn the_bearoff_table_agrees_with_its_own_look_ahead() {
    let mut evaluator = Evaluator::new(&EMBEDDED, SHORTLIST);
    let mut rng = Rng::new(3);
    for checkers in 6..=15 {
        let mut random_half = || half(&(0..checkers).map(|_| 1 + rng.below(6) as u8).collect::<Vec<_>>());
        let position = Position { mover: random_half(), opponent: random_half() };
        let ahead = mean_over_rolls(&evaluator.best_plays(position, GammonValues::MONEY)).equity();
        assert!((evaluator.evaluate(position).equity() - ahead).abs() < 0.004, "{position:?}");
    }
}

#[test]
fn it_makes_the_openings_that_every_book_gives() {
    let book =
        [("31", "8/5 6/5"), ("42", "8/4 6/4"), ("53", "8/3 6/3"), ("61", "13/7 8/7"), ("65", "24/18 18/13")];
    for (dice, best) in book {
        let game = from_xgid(&format!("-b----E-C---eE---c-e----B-:0:0:1:{dice}"));
        assert_eq!(search(&game, 8, Goal::BestMove).moves[0].chosen.to_string(), best);
    }
}

#[test]
fn only_a_finished_game_is_exact() {
    let ranking = search(&from_xgid("-AA---------o-------------:0:0:1:21"), 1, Goal::EVERY_MOVE);
    let found: Vec<_> =
        ranking.moves.iter().map(|ranked| (ranked.chosen.to_string(), ranked.exact)).collect();
    assert!(found.contains(&("2/off 1/off".into(), true)) && found.contains(&("2/1 1/off".into(), false)));
    assert!(ranking.moves.iter().all(|ranked| !ranked.exact || ranked.score == 2.0));
}

#[test]
fn it_does_not_dawdle_in_a_game_that_is_decided() {
    let game = from_xgid("-AAA---------------n------:0:0:1:21");
    assert_eq!(search(&game, 9, Goal::BestMove).moves[0].chosen.to_string(), "2/off 1/off");
}

#[test]
fn every_candidate_is_ranked_even_with_no_time() {
    let game = from_xgid("-b----E-C---eE---c-e----B-:0:0:-1:22");
    let legal = game.legal();
    let stopped = Budget::new(Effort::Level(TOP_LEVEL));
    stopped.stop.raise();
    for budget in [Budget::new(Effort::Until(Instant::now())), stopped] {
        let ranking = game.search(&legal, &Budget { goal: Goal::EVERY_MOVE, ..budget });
        assert_eq!((ranking.depth, ranking.moves.len()), (1, legal.len()));
        assert!(ranking.moves.is_sorted_by(|a, b| a.score >= b.score));
    }
}

#[test]
fn fewer_moves_are_scored_more_deeply_for_the_same_nodes() {
    let game = from_xgid("-b----E-C---eE---c-e----B-:0:0:1:43");
    let depth_for =
        |goal| game.search(&game.legal(), &Budget { goal, ..Budget::new(Effort::Nodes(200_000)) }).depth;
    assert_eq!([Goal::Top(3.try_into().unwrap()), Goal::EVERY_MOVE].map(depth_for), [4, 3]);
}

/// A change here changes what every level plays, and needs new measurements.
#[test]
fn levels_do_the_same_work_on_every_machine() {
    let game = from_xgid("-b----E-C---eE---c-e----B-:0:0:1:43");
    let found = [1, 7, 8, 9].map(|level| {
        let Ranking { moves, nodes, .. } = search(&game, level, Goal::BestMove);
        format!("{} {} {nodes}", moves[0].chosen, moves[0].score)
    });
    let expected = [
        "13/9 8/5 0.254418 17",
        "13/9 13/10 0.011024 17",
        "13/9 13/10 0.011229 848",
        "13/9 13/10 0.01221 12486",
    ];
    assert_eq!(found, expected);
}

#[test]
fn every_instruction_set_gives_the_same_bits() {
    for game in random_positions(2) {
        let position = game.board.position;
        let portable = EMBEDDED.network.evaluate_with(InstructionSet::Portable, position);
        for set in InstructionSet::all_paths() {
            assert_eq!(EMBEDDED.network.evaluate_with(set, position), portable, "{set:?}");
        }
    }
}

#[test]
fn the_weights_fit_in_a_megabyte() {
    assert!(include_bytes!("weights.bin").len() <= 1_000_000);
}
