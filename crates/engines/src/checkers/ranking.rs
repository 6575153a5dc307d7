//! From a request to a ranking: by the tablebase where it has the position, and otherwise by search.

use std::sync::LazyLock;

use outflank_rules::checkers::history::{History, QUIET_LIMIT};
use outflank_rules::checkers::{Checkers, Move};
use outflank_rules::game::rng::Rng;

use super::limits::Limits;
use super::network::{Evaluate, Network};
use super::perfect;
use super::root::RootMove;
use super::score::{MAN, Score, ScoredLine, WIN, is_decisive};
use super::search::{Host, Search};
use super::tablebase::{MAX_PIECES, Tablebase, Value};
use crate::calibration::Calibration;
use crate::engine::{Budget, Effort, Engine, Ranked, Ranking, Watcher};

const MAX_LINE_PLIES: usize = 16;
/// A loss of more than this is seldom overturned by a deeper search.
const NOISE_MEN: f64 = 0.3;

impl Engine for Checkers {
    const NODES_PER_MS: u32 = 2000;

    fn search_watched(&self, candidates: &[Move], budget: &Budget, watcher: Watcher<Move>) -> Ranking<Move> {
        search_with(self, Network::embedded().evaluator(), candidates, budget, watcher)
    }

    fn calibration() -> &'static Calibration {
        static CALIBRATION: LazyLock<Calibration> =
            LazyLock::new(|| Calibration::embedded(include_str!("calibration.json")));
        &CALIBRATION
    }

    fn load() {
        Network::embedded();
    }
}

/// Runs the engine with any evaluation.
pub fn search_with<E: Evaluate>(
    game: &Checkers,
    evaluator: E,
    candidates: &[Move],
    budget: &Budget,
    watcher: Watcher<Move>,
) -> Ranking<Move> {
    let history = &game.history;
    let mut rng = Rng::new(history.board.key() ^ budget.variety.unwrap_or(0));
    let mut actions = history.board.actions();
    actions.retain(|&action| candidates.contains(&Move::of(action, game.mover)));
    if budget.variety.is_some() {
        rng.shuffle(&mut actions);
    }
    let reported = budget.goal.scored(actions.len());

    let tablebase = || match budget.effort {
        // A repeatable answer must not depend on whether the tablebase was built before it was asked.
        Effort::Level(_) | Effort::Nodes(_) => Tablebase::wait(&budget.stop),
        Effort::Until(_) => Tablebase::if_ready(),
    };
    let tablebase_of_root = || if history.board.piece_count() <= MAX_PIECES { tablebase() } else { None };
    if matches!(budget.effort, Effort::Until(_)) {
        // So that it is there by the time that the game needs it.
        Tablebase::start_building();
    }

    let mut lines = Vec::new();
    let mut depth = 1;
    let mut nodes = actions.len() as u64;
    if tablebase_of_root().is_none() {
        let limits = Limits::new(budget, actions.len());
        let should_stop = || limits.budget.is_spent() || tablebase_of_root().is_some();
        let host = Host { should_stop: &should_stop, tablebase: &tablebase };
        let mut search = Search::new(evaluator, host, limits.expected_nodes);

        let with_noise = |&action| RootMove::new(action, rng.below(limits.noise as usize + 1) as Score);
        let mut moves: Vec<RootMove> = actions.iter().map(with_noise).collect();
        let lines_of = |search: &Search<E>, moves: &[RootMove]| -> Vec<ScoredLine> {
            let line_of = |&RootMove { action, score, .. }: &RootMove| {
                let exact = is_proven(&history.after(action), score, tablebase);
                let line = search.principal_variation(history, action, MAX_LINE_PLIES);
                ScoredLine { action, score, exact, line }
            };
            moves[..reported].iter().map(line_of).collect()
        };
        depth = search.deepen(history, &mut moves, budget.goal, limits.nodes, |search, moves, depth| {
            if let Some(watcher) = watcher {
                watcher(ranking(game, &lines_of(search, moves), depth, search.nodes()));
            }
        });
        nodes = search.nodes();
        lines = lines_of(&search, &moves);
    }

    // Not an `else`: the tablebase may have been finished during the search.
    if let Some(tablebase) = tablebase_of_root() {
        lines = perfect::rank(tablebase, history, &actions);
        lines.truncate(reported);
        for scored in &mut lines {
            scored.line = perfect::principal_variation(tablebase, history, scored.action, MAX_LINE_PLIES);
        }
    }
    ranking(game, &lines, depth, nodes)
}

fn ranking(game: &Checkers, lines: &[ScoredLine], depth: u32, nodes: u64) -> Ranking<Move> {
    let moves = lines.iter().map(|scored| report(game, scored)).collect();
    Ranking { moves, depth, nodes, noise: NOISE_MEN, ownership: None }
}

/// Every win is worth the same, so that a slower one is no loss in a review.
fn report(game: &Checkers, &ScoredLine { score, exact, ref line, .. }: &ScoredLine) -> Ranked<Move> {
    let score = if is_decisive(score) { score.signum() * WIN } else { score };
    let movers = [game.mover, !game.mover].into_iter().cycle();
    let line = line.iter().zip(movers).map(|(&action, mover)| Move::of(action, mover)).collect();
    Ranked { exact, ..Ranked::new(line, f64::from(score) / f64::from(MAN)) }
}

/// Whether a search's score for the move that led to `next` is its true value.
fn is_proven(next: &History, score: Score, tablebase: impl Fn() -> Option<&'static Tablebase>) -> bool {
    if is_decisive(score) {
        // The transposition table ignores the path to a position (the graph history interaction
        // problem), so a win stands only where no draw rule is in reach.
        let plies_left = (WIN - score.abs() - 1).max(0) as usize;
        return !next.has_repeated() && next.quiet_plies() + plies_left <= QUIET_LIMIT;
    }

    let is_tablebase_draw = || {
        next.board.piece_count() <= MAX_PIECES
            && tablebase().is_some_and(|tablebase| tablebase.value(next.board) == Value::Draw)
    };
    score == 0 && (next.draw().is_some() || is_tablebase_draw())
}
