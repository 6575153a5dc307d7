//! The engine as the service calls it.

use std::cmp::Reverse;
use std::sync::LazyLock;

use outflank_compute::InstructionSet;
use outflank_rules::game::rng::mix;
use outflank_rules::reversi::bits::Discs;
use outflank_rules::reversi::square::Square;
use outflank_rules::reversi::{Move, Reversi};
use parking_lot::Mutex;

use super::book::{BOOK_DEPTH, Book};
use super::iteration::Iteration;
use super::levels::{Level, baseline_rank};
use super::model::Model;
use super::pace;
use super::root::RootMove;
use super::score::DISC;
use super::search::{Search, SearchResult};
use super::table::Table;
use crate::calibration::Calibration;
use crate::clock::{Allowance, TimeLeft};
use crate::engine::{Budget, Effort, Engine, Goal, Ranked, Ranking, TOP_LIGHT_LEVEL};

/// Moves within this of the best are near-equal, and a seed chooses among them.
const NEAR_EQUAL: i32 = DISC / 2;
/// A loss of more than this is seldom overturned by a deeper search.
const NOISE_DISCS: f64 = 4.0;

/// Tables of one size that are kept between searches, since clearing a new one takes milliseconds.
struct Tables {
    megabytes: usize,
    spares: Mutex<Vec<Table>>,
}

/// For the light levels.
static SMALL_TABLES: Tables = Tables { megabytes: 1, spares: Mutex::new(Vec::new()) };
static LARGE_TABLES: Tables = Tables { megabytes: 16, spares: Mutex::new(Vec::new()) };

impl Tables {
    /// Tables beyond these are freed after their search, which bounds an idle server's memory.
    const MAX_SPARES: usize = 4;

    fn with_one<R>(&self, work: impl FnOnce(&mut Table) -> R) -> R {
        let spares = || self.spares.lock();
        let spare = spares().pop();
        let mut table = spare.unwrap_or_else(|| Table::new(self.megabytes));

        let result = work(&mut table);

        let mut spares = spares();
        if spares.len() < Tables::MAX_SPARES {
            spares.push(table);
        }
        result
    }
}

impl Engine for Reversi {
    const NODES_PER_MS: u32 = 5000;

    fn search(&self, candidates: &[Move], budget: &Budget) -> Ranking<Move> {
        let result = search_with(InstructionSet::best(), self.discs(), candidates, budget);
        let ranked = |(root, line): (RootMove, Vec<_>)| Ranked {
            chosen: Move::Place(root.square),
            // Adding zero turns −0 into 0.
            score: (f64::from(root.score) * 100.0 / f64::from(DISC)).round() / 100.0 + 0.0,
            points: None,
            visits: None,
            win_probability: None,
            exact: root.iteration == Iteration::Exact,
            line: line.into_iter().map(Move::Place).collect(),
        };
        let depth = match result.iteration {
            Iteration::Midgame(depth) => depth,
            Iteration::Selective(_) | Iteration::Exact => self.discs().empty_count(),
        };

        Ranking {
            moves: result.moves.into_iter().zip(result.lines).map(ranked).collect(),
            depth,
            nodes: result.nodes,
            noise: NOISE_DISCS,
            ownership: None,
        }
    }

    fn allowance(&self, time: TimeLeft) -> Allowance {
        pace::allowance(time, self.discs().empty_count(), &Model::embedded().tuning)
    }

    fn baseline(&self, candidates: &[Move]) -> usize {
        (0..candidates.len())
            .min_by_key(|&index| candidates[index].square().and_then(baseline_rank))
            .unwrap_or(0)
    }

    fn calibration() -> &'static Calibration {
        static CALIBRATION: LazyLock<Calibration> =
            LazyLock::new(|| Calibration::embedded(include_str!("calibration.json")));
        &CALIBRATION
    }

    fn load() {
        Model::embedded();
        Book::embedded();
        // Two tables, for the first two searches at once.
        LARGE_TABLES.with_one(|_| LARGE_TABLES.with_one(|_| ()));
    }
}

pub(super) fn search_with(
    set: InstructionSet,
    discs: Discs,
    candidates: &[Move],
    budget: &Budget,
) -> SearchResult {
    let level = Level::of(budget.effort);
    let moves = root_moves(discs, candidates, &level, budget);
    if budget.book
        && level.uses_book
        && let Some(scored) = Book::embedded().score(discs, &moves)
    {
        return book_result(discs, scored, budget.goal);
    }

    let is_light = matches!(budget.effort, Effort::Level(..=TOP_LIGHT_LEVEL));
    let tables = if is_light { &SMALL_TABLES } else { &LARGE_TABLES };
    tables.with_one(|table| {
        // Only a timed search may draw on earlier ones: the others must be repeatable.
        if matches!(budget.effort, Effort::Until(_)) {
            table.age()
        } else {
            table.forget()
        }
        let search = Search::new(Model::embedded(), table, budget, level.limits);
        Search { set, wants_lines: true, ..search }.run(discs, moves)
    })
}

/// The candidates, each with its evaluation noise. That follows from the position and the seed alone.
fn root_moves(discs: Discs, candidates: &[Move], level: &Level, budget: &Budget) -> Vec<RootMove> {
    let max_noise = match (budget.goal, budget.variety) {
        (Goal::EveryMove, _) => 0,
        (Goal::BestMove, Some(_)) => level.noise.max(NEAR_EQUAL),
        (Goal::BestMove, None) => level.noise,
    };
    let seed = mix(mix(discs.own) ^ discs.other) ^ mix(budget.variety.unwrap_or(0));

    let with_noise = |square: Square| {
        let noise = mix(seed ^ square.bit()) % (max_noise as u64 + 1);
        RootMove { noise: noise as i32, ..RootMove::new(square) }
    };
    candidates.iter().filter_map(|candidate| candidate.square()).map(with_noise).collect()
}

fn book_result(discs: Discs, mut moves: Vec<RootMove>, goal: Goal) -> SearchResult {
    moves.sort_by_key(|root| Reverse(root.score + root.noise));
    if goal == Goal::BestMove {
        moves.truncate(1);
    }
    let lines = moves.iter().map(|root| Book::embedded().line(discs, root.square)).collect();
    SearchResult { moves, lines, iteration: Iteration::Midgame(BOOK_DEPTH), nodes: 0 }
}
