//! Solving positions exactly, however long it takes.

use std::time::{Duration, Instant};

use outflank_compute::InstructionSet;
use outflank_rules::reversi::Move;
use outflank_rules::reversi::bits::Discs;
use outflank_rules::reversi::square::Squares;

use super::iteration::Limits;
use super::model::Model;
use super::root::RootMove;
use super::score::DISC;
use super::search::Search;
use super::table::Table;
use crate::engine::{Budget, Effort};

pub struct Solver {
    set: InstructionSet,
    model: &'static Model,
    table: Table,
    budget: Budget,
}

pub struct Solution {
    /// `None` where the game is over.
    pub best: Option<Move>,
    /// The final disc difference with perfect play, for the side to move.
    pub score: i32,
    pub nodes: u64,
}

impl Solver {
    /// `table_megabytes` is rounded down to a power of two.
    pub fn new(set: InstructionSet, threads: usize, table_megabytes: usize) -> Solver {
        const CENTURY: Duration = Duration::from_secs(100 * 365 * 86_400);
        let budget = Budget { threads, ..Budget::new(Effort::Until(Instant::now() + CENTURY)) };
        let table = Table::new(1 << table_megabytes.max(1).ilog2());
        Solver { set, model: Model::embedded(), table, budget }
    }

    pub fn solve(&mut self, discs: Discs) -> Solution {
        match (discs.legal(), discs.passed().legal()) {
            (0, 0) => Solution { best: None, score: discs.final_score(), nodes: 0 },
            (0, _) => {
                let reply = self.solve(discs.passed());
                Solution { best: Some(Move::Pass), score: -reply.score, ..reply }
            }
            (legal, _) => {
                self.table.forget();
                let Solver { set, model, ref table, ref budget } = *self;
                let search = Search { set, ..Search::new(model, table, budget, Limits::NONE) };
                let result = search.run(discs, Squares(legal).map(RootMove::new).collect());

                let best = result.moves[0];
                Solution {
                    best: Some(Move::Place(best.square)),
                    score: best.score / DISC,
                    nodes: result.nodes,
                }
            }
        }
    }
}
