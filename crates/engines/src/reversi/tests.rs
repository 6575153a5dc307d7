//! The search against plain minimax, and against itself on other instruction sets and threads.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use outflank_compute::{InstructionSet, compiled_for, with_simd};
use outflank_rules::game::rng::Rng;
use outflank_rules::reversi::Move;
use outflank_rules::reversi::bits::{CENTRE, Discs};
use outflank_rules::reversi::square::Squares;

use super::iteration::{Iteration, Limits};
use super::model::Model;
use super::patterns::{Features, Inputs};
use super::player::search_with;
use super::root::RootMove;
use super::score::DISC;
use super::search::Search;
use super::solver::Solver;
use super::table::Table;
use super::tuning::Tuning;
use crate::engine::{Budget, Effort, Goal};
use crate::tuning::Tunable;

fn minimax(discs: Discs) -> i32 {
    match Squares(discs.legal()).map(|square| -minimax(discs.played(square))).max() {
        Some(best) => best,
        None if discs.passed().legal() == 0 => discs.final_score(),
        None => -minimax(discs.passed()),
    }
}

/// A position from random play, in which the mover has a move.
fn random_position(empties: u32, rng: &mut Rng) -> Discs {
    let mut discs = Discs::default();
    while discs.empty_count() != empties || discs.legal() == 0 {
        let moves: Vec<_> = Squares(discs.legal()).collect();
        discs = match moves.len() {
            0 if discs.passed().legal() == 0 => Discs::default(),
            0 => discs.passed(),
            count => discs.played(moves[rng.below(count)]),
        };
    }
    discs
}

fn legal_moves(discs: Discs) -> Vec<Move> {
    Squares(discs.legal()).map(Move::Place).collect()
}

#[test]
fn an_exact_score_is_the_minimax_value_at_any_level_goal_and_deadline() {
    let mut rng = Rng::new(1);
    let mut proven = 0;
    for case in 0..400 {
        let mut discs = random_position(1 + case % 10, &mut rng);
        if case % 40 == 3 {
            discs = Discs { own: discs.own & !CENTRE, other: discs.other & !CENTRE };
        }
        let effort = match case % 3 {
            0 => Effort::Until(Instant::now() + Duration::from_micros(rng.below(300) as u64)),
            _ => Effort::Level(1 + rng.below(10) as u8),
        };
        let goal = [Goal::BestMove, Goal::Top(3.try_into().unwrap()), Goal::EVERY_MOVE][rng.below(3)];
        let budget = Budget { goal, variety: Some(case.into()), ..Budget::new(effort) };
        let result = search_with(InstructionSet::best(), discs, &legal_moves(discs), &budget, None);
        for root in result.moves.iter().filter(|root| root.iteration == Iteration::Exact) {
            assert_eq!(root.score, -minimax(discs.played(root.square)) * DISC, "{discs:?} {budget:?}");
            proven += 1;
        }
        if result.iteration == Iteration::Exact {
            let value = |square| -minimax(discs.played(square)) * DISC;
            let mut best: Vec<_> = Squares(discs.legal()).map(value).collect();
            best.sort_by_key(|score| -score);
            best.truncate(goal.scored(best.len()));
            let scores: Vec<_> = result.moves.iter().map(|root| root.score).collect();
            assert_eq!(scores, best, "{discs:?} {budget:?}");
        }
    }
    assert!(proven > 300, "only {proven} scores were proven");
}

/// Alpha-beta with no table, no evaluation and no special cases.
fn plain_search(discs: Discs, mut alpha: i32, beta: i32) -> i32 {
    if discs.legal() == 0 {
        return if discs.passed().legal() == 0 {
            discs.final_score()
        } else {
            -plain_search(discs.passed(), -beta, -alpha)
        };
    }
    let mut children: Vec<Discs> = Squares(discs.legal()).map(|square| discs.played(square)).collect();
    children.sort_by_cached_key(|child| child.legal().count_ones());
    for child in children {
        if alpha < beta {
            alpha = alpha.max(-plain_search(child, -beta, -alpha));
        }
    }
    alpha
}

#[test]
fn deeper_endings_get_the_plain_score_on_every_instruction_set_and_thread_count() {
    let mut rng = Rng::new(2);
    for empties in [12, 13, 14, 15, 16, 17, 17] {
        let discs = random_position(empties, &mut rng);
        let expected = plain_search(discs, -65, 65);
        for (set, threads) in InstructionSet::available().into_iter().flat_map(|set| [(set, 1), (set, 3)]) {
            assert_eq!(
                Solver::new(set, threads, 1).solve(discs).score,
                expected,
                "{discs:?} {set:?} {threads}"
            );
        }
    }
}

#[test]
fn a_proof_is_right_whatever_the_constants() {
    let mut rng = Rng::new(9);
    let mut model = Model::new(Model::embedded_weights());
    let mut table = Table::new(1);
    let budget = Budget::new(Effort::Level(10));
    for case in 0..40 {
        for constant in Tuning::CONSTANTS {
            let value = *(constant.field)(&mut { Tuning::BEST });
            assert!(constant.range.contains(&value), "{} is out of its range", constant.name);
            let values = [*constant.range.start(), value, *constant.range.end()];
            *(constant.field)(&mut model.tuning) = values[rng.below(3)];
        }

        let discs = random_position(11 + case % 4, &mut rng);
        table.forget();
        let search = Search::new(&model, &table, &budget, Limits::NONE);
        let best = search.run(discs, Squares(discs.legal()).map(RootMove::new).collect()).moves[0];
        let expected = (Iteration::Exact, plain_search(discs, -65, 65) * DISC);
        assert_eq!((best.iteration, best.score), expected, "{discs:?} {:?}", model.tuning);
    }
}

#[test]
fn a_book_move_comes_with_the_line_that_its_score_was_backed_up_from() {
    let from_book = |discs| {
        let result = search_with(
            InstructionSet::best(),
            discs,
            &legal_moves(discs),
            &Budget::new(Effort::Level(9)),
            None,
        );
        assert_eq!(result.nodes, 0, "{discs:?} is not in the book");
        (result.moves[0].score, result.lines[0].clone())
    };
    for mut discs in [Discs::OTHELLO, Discs::default()] {
        let (mut score, line) = from_book(discs);
        assert!(line.len() >= 6, "{line:?}");
        for (ply, &square) in line.iter().enumerate() {
            // A search lengthens a line that has become short.
            let (score_here, line_here) = from_book(discs);
            assert!(score_here == score && line_here.starts_with(&line[ply..]), "{line_here:?} at ply {ply}");
            (discs, score) = (discs.played(square), -score);
        }
    }
}

#[test]
fn a_search_that_is_cut_short_claims_no_false_proof() {
    let mut rng = Rng::new(3);
    let mut solver = Solver::new(InstructionSet::best(), 1, 4);
    let (mut proven, mut unproven) = (0, 0);
    for case in 0..60 {
        let discs = random_position(16 + case % 3, &mut rng);
        // Deadlines cut two threads short. Node limits make sure of both outcomes, on any machine.
        let effort = match case % 2 {
            0 => Effort::Until(Instant::now() + Duration::from_micros(200 << (case / 2 % 8))),
            _ => Effort::Nodes(5_000 << (case / 2 % 10)),
        };
        let budget = Budget { threads: 2, ..Budget::new(effort) };
        let best = search_with(InstructionSet::best(), discs, &legal_moves(discs), &budget, None).moves[0];
        if best.iteration == Iteration::Exact {
            assert_eq!(best.score, -solver.solve(discs.played(best.square)).score * DISC, "{discs:?}");
            proven += 1;
        } else {
            unproven += 1;
        }
    }
    assert!(proven >= 5 && unproven >= 5, "{proven} searches were proven, and {unproven} were not");
}

#[test]
fn fixed_effort_does_the_same_work_on_every_instruction_set_whatever_came_before() {
    let mut rng = Rng::new(4);
    let efforts = (1..=9).map(Effort::Level).chain([Effort::Nodes(30_000)]);
    for (effort, empties) in efforts.flat_map(|effort| [(effort, 45), (effort, 15)]) {
        let discs = random_position(empties, &mut rng);
        let search = |set, effort| {
            let budget = Budget { threads: 2, ..Budget::new(effort) };
            let result = search_with(set, discs, &legal_moves(discs), &budget, None);
            (result.moves[0].score, result.lines, result.nodes)
        };
        let first = search(InstructionSet::Portable, effort);
        search(InstructionSet::best(), Effort::Until(Instant::now() + Duration::from_millis(5)));
        for set in InstructionSet::available() {
            assert_eq!(search(set, effort), first, "{effort:?} on {set:?}");
        }
    }
}

/// These change with the weights, and with any change to the search. Renew them when that is meant.
#[test]
fn the_search_visits_the_pinned_number_of_nodes() {
    let mut rng = Rng::new(6);
    let searches = [(7, 50), (8, 40), (9, 30), (10, 18)].map(|(level, empties)| {
        let discs = random_position(empties, &mut rng);
        let budget = Budget::new(Effort::Level(level));
        search_with(InstructionSet::best(), discs, &legal_moves(discs), &budget, None).nodes
    });
    assert_eq!(searches, [327, 1742, 67_561, 2_893_562]);
}

#[test]
fn a_node_limit_stops_the_search_just_past_it() {
    let mut rng = Rng::new(7);
    for (limit, empties) in [(1, 40), (100, 40), (20_000, 40), (20_000, 22)] {
        let discs = random_position(empties, &mut rng);
        let budget = Budget::new(Effort::Nodes(limit));
        let nodes = search_with(InstructionSet::best(), discs, &legal_moves(discs), &budget, None).nodes;
        assert!((limit..limit + limit / 4 + 100).contains(&nodes), "{nodes} nodes for a limit of {limit}");
    }
}

#[test]
fn the_network_gives_one_score_on_every_instruction_set_and_under_every_symmetry() {
    let evaluate = |set, discs: Discs| {
        let moves = [discs.legal(), discs.passed().legal()];
        let inputs = &Inputs::new(&Features::of(discs), moves, discs.empty_count());
        with_simd!(set, |simd| compiled_for!(simd, Model::embedded().network.evaluate(simd, inputs)))
    };

    let mut rng = Rng::new(8);
    let mut scores = HashSet::new();
    for case in 0..300 {
        let discs = random_position(1 + case % 60, &mut rng);
        let expected = evaluate(InstructionSet::Portable, discs);
        for set in InstructionSet::all_paths() {
            for symmetry in 0..8 {
                assert_eq!(
                    evaluate(set, discs.reflected(symmetry)),
                    expected,
                    "{discs:?} {set:?} {symmetry}"
                );
            }
        }
        scores.insert(expected);
    }
    assert!(scores.len() > 200, "only {} different scores", scores.len());
}

#[test]
fn features_follow_a_move_as_if_counted_afresh() {
    let mut rng = Rng::new(5);
    for empties in 1..60 {
        let discs = random_position(empties, &mut rng);
        for square in Squares(discs.legal()) {
            let followed = Features::of(discs).after(square, discs.flipped_by(square));
            assert_eq!(followed, Features::of(discs.played(square)));
        }
    }
}
