//! The engine as the service calls it.

use std::cmp::Reverse;
use std::sync::{Mutex, PoisonError};

use super::book::{BOOK_DEPTH, Book};
use super::deepen::{Findings, Search};
use super::levels::{Level, baseline_rank};
use super::root::RootMove;
use super::searcher::Pass;
use super::table::Table;
use super::{DISC, Knowledge};
use crate::game::engine::{Budget, Effort, Engine, Goal, Ranked, Ranking};
use crate::game::rng::mix;
use crate::games::reversi::bits::{Discs, InstructionSet};
use crate::games::reversi::{Move, Reversi};

const TABLE_MEGABYTES: usize = 16;
/// Tables beyond these are freed after their search, which bounds an idle server's memory.
const SPARE_TABLES: usize = 4;
/// Moves within this of the best are near-equal, and a seed chooses among them.
const NEAR_EQUAL: i32 = DISC / 2;

static SPARES: Mutex<Vec<Table>> = Mutex::new(Vec::new());

fn with_table<R>(work: impl FnOnce(&mut Table) -> R) -> R {
    let spares = || SPARES.lock().unwrap_or_else(PoisonError::into_inner);
    let spare = spares().pop();
    let mut table = spare.unwrap_or_else(|| Table::new(TABLE_MEGABYTES));
    let result = work(&mut table);
    let mut spares = spares();
    if spares.len() < SPARE_TABLES {
        spares.push(table);
    }
    result
}

impl Engine for Reversi {
    fn search(&self, candidates: &[Move], budget: &Budget) -> Ranking<Move> {
        let findings = search_with(InstructionSet::best(), self.discs(), candidates, budget);
        let ranked = |(root, line): (RootMove, Vec<_>)| Ranked {
            chosen: Move::Place(root.square),
            score: (f64::from(root.score) * 100.0 / f64::from(DISC)).round() / 100.0 + 0.0,
            exact: root.pass == Pass::Exact,
            line: line.into_iter().map(Move::Place).collect(),
        };
        let depth = if let Pass::Midgame(depth) = findings.pass { depth } else { self.discs().empty_count() };
        Ranking {
            moves: findings.moves.into_iter().zip(findings.lines).map(ranked).collect(),
            depth,
            nodes: findings.nodes,
        }
    }

    fn baseline(&self, candidates: &[Move]) -> usize {
        (0..candidates.len())
            .min_by_key(|&index| candidates[index].square().and_then(baseline_rank))
            .unwrap_or(0)
    }

    fn warm_up() {
        Knowledge::embedded();
        Book::embedded();
        with_table(|_| with_table(|_| ()));
    }
}

pub(super) fn search_with(
    set: InstructionSet,
    discs: Discs,
    candidates: &[Move],
    budget: &Budget,
) -> Findings {
    let level =
        if let Effort::Level(level) = budget.effort { Level::numbered(level) } else { Level::FULL_STRENGTH };
    let whim = match (budget.goal, budget.variety) {
        (Goal::EveryMove, _) => 0,
        (Goal::BestMove, Some(_)) => level.whim.max(NEAR_EQUAL),
        (Goal::BestMove, None) => level.whim,
    };
    let mood = mix(mix(discs.own) ^ discs.other) ^ mix(budget.variety.unwrap_or(0));
    let squares = candidates.iter().filter_map(|candidate| candidate.square());
    let moves: Vec<RootMove> = squares
        .map(|square| RootMove {
            whim: (mix(mood ^ square.bit()) % (whim as u64 + 1)) as i32,
            ..RootMove::new(square)
        })
        .collect();

    if budget.book
        && level.uses_book
        && let Some(mut moves) = Book::embedded().score(discs, &moves)
    {
        moves.sort_by_key(|root| Reverse(root.score + root.whim));
        moves.truncate(if budget.goal == Goal::BestMove { 1 } else { usize::MAX });
        let lines = moves.iter().map(|root| vec![root.square]).collect();
        return Findings { moves, lines, pass: Pass::Midgame(BOOK_DEPTH), nodes: 0 };
    }
    with_table(|table| {
        match budget.effort {
            Effort::Level(_) => table.forget(),
            Effort::Until(_) => table.age(),
        }
        let knowledge = Knowledge::embedded();
        Search { set, knowledge, table, budget, reach: level.reach, wants_lines: true }.run(discs, moves)
    })
}
