//! The engine as the service calls it.

use std::cmp::Reverse;
use std::sync::LazyLock;

use outflank_compute::InstructionSet;
use outflank_rules::game::rng::mix;
use outflank_rules::reversi::bits::Discs;
use outflank_rules::reversi::square::{Square, Squares};
use outflank_rules::reversi::{Move, Reversi};
use parking_lot::Mutex;

use super::book::{BOOK_DEPTH, Book};
use super::iteration::{Iteration, Limits};
use super::levels::{Level, baseline_rank};
use super::model::Model;
use super::pace;
use super::root::RootMove;
use super::score::DISC;
use super::search::{Search, SearchResult};
use super::table::Table;
use crate::calibration::Calibration;
use crate::clock::{Allowance, TimeLeft};
use crate::engine::{Budget, Effort, Engine, Goal, Ranked, Ranking, TOP_LIGHT_LEVEL, Watcher};

/// Moves within this of the best are near-equal, and a seed chooses among them.
const NEAR_EQUAL: i32 = DISC / 2;
/// A loss of more than this is seldom overturned by a deeper search.
const NOISE_DISCS: f64 = 4.0;
/// The fewest moves in the line behind a book move, and the depth at which those beyond the book are chosen.
const MIN_BOOK_LINE: usize = 4;
const CONTINUATION_DEPTH: u32 = 6;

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

    fn search_watched(&self, candidates: &[Move], budget: &Budget, watcher: Watcher<Move>) -> Ranking<Move> {
        let discs = self.discs();
        let translator = watcher.map(|watcher| move |so_far| watcher(as_ranking(discs, so_far)));
        let watcher = translator.as_ref().map(|translator| translator as _);
        as_ranking(discs, search_with(InstructionSet::best(), discs, candidates, budget, watcher))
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

fn as_ranking(discs: Discs, SearchResult { moves, lines, iteration, nodes }: SearchResult) -> Ranking<Move> {
    let ranked = |(root, line): (RootMove, Vec<_>)| {
        // Adding zero turns −0 into 0.
        let score = (f64::from(root.score) * 100.0 / f64::from(DISC)).round() / 100.0 + 0.0;
        let line = line.into_iter().map(Move::Place).collect();
        Ranked { exact: root.iteration == Iteration::Exact, ..Ranked::new(line, score) }
    };
    let depth = match iteration {
        Iteration::Midgame(depth) => depth,
        Iteration::Selective(_) | Iteration::Exact => discs.empty_count(),
    };
    let moves = moves.into_iter().zip(lines).map(ranked).collect();
    Ranking { moves, depth, nodes, noise: NOISE_DISCS, ownership: None }
}

pub(super) fn search_with(
    set: InstructionSet,
    discs: Discs,
    candidates: &[Move],
    budget: &Budget,
    watcher: Option<&dyn Fn(SearchResult)>,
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
        Search { set, wants_lines: true, watcher, ..search }.run(discs, moves)
    })
}

/// The candidates, each with its evaluation noise. That follows from the position and the seed alone.
fn root_moves(discs: Discs, candidates: &[Move], level: &Level, budget: &Budget) -> Vec<RootMove> {
    let max_noise = match (budget.goal, budget.variety) {
        (Goal::Top(_), _) => 0,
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
    moves.truncate(goal.scored(moves.len()));
    let line_of = |root: &RootMove| continued(discs, Book::embedded().line(discs, root.square));
    let lines = moves.iter().map(line_of).collect();
    SearchResult { moves, lines, iteration: Iteration::Midgame(BOOK_DEPTH), nodes: 0 }
}

/// Lengthens a `line` from the book that is too short to show anything, with the moves of a quick search.
fn continued(start: Discs, mut line: Vec<Square>) -> Vec<Square> {
    let budget = Budget::new(Effort::Nodes(u64::MAX));
    let mut discs = line.iter().fold(start, |discs, &square| discs.played(square));
    while line.len() < MIN_BOOK_LINE && discs.legal() != 0 {
        let moves = Squares(discs.legal()).map(RootMove::new).collect();
        let best = SMALL_TABLES.with_one(|table| {
            table.forget();
            let search = Search::new(Model::embedded(), table, &budget, Limits::to_depth(CONTINUATION_DEPTH));
            search.run(discs, moves).moves[0].square
        });
        line.push(best);
        discs = discs.played(best);
    }
    line
}
