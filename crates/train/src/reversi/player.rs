//! The engine as the trainers drive it: on bare positions, with weights of their choosing.

use std::path::Path;

use outflank_compute::{InstructionSet, compiled_for, with_simd};
use outflank_engines::engine::{Budget, Effort};
use outflank_engines::reversi::iteration::Limits;
use outflank_engines::reversi::kernels::Kernel;
use outflank_engines::reversi::model::Model;
use outflank_engines::reversi::network::{Network, Weights};
use outflank_engines::reversi::patterns::{Features, Inputs};
use outflank_engines::reversi::root::RootMove;
use outflank_engines::reversi::score::DISC;
use outflank_engines::reversi::search::{Search, SearchResult};
use outflank_engines::reversi::table::Table;
use outflank_rules::game::rng::Rng;
use outflank_rules::reversi::bits::Discs;
use outflank_rules::reversi::square::{Square, Squares};

/// A position is level when a search to `LEVEL_DEPTH` scores it within this of even.
const LEVEL: i32 = 4 * DISC;
const LEVEL_DEPTH: u32 = 5;

pub(super) struct Player<'a> {
    pub model: &'a Model,
    pub table: Table,
    pub budget: Budget,
}

impl<'a> Player<'a> {
    pub(super) fn new(model: &'a Model, table_megabytes: usize) -> Self {
        Player { model, table: Table::new(table_megabytes), budget: Player::budget() }
    }

    /// A budget that leaves the limits alone to end a search.
    pub(super) fn budget() -> Budget {
        Budget::new(Effort::Level(1))
    }

    pub(super) fn prepare(&self, limits: Limits) -> Search<'_> {
        Search::new(self.model, &self.table, &self.budget, limits)
    }

    /// Searches a position in which the mover has a move.
    pub(super) fn search(&self, discs: Discs, limits: Limits) -> SearchResult {
        self.prepare(limits).run(discs, root_moves(discs))
    }

    pub(super) fn best(&self, discs: Discs, depth: u32, solves_from: u32) -> RootMove {
        self.search(discs, Limits { depth, solves_from, ..Limits::NONE }).moves[0]
    }

    /// A position from quick, somewhat random play, with `empties` empty squares and a move to make.
    pub(super) fn sample_position(&self, empties: u32, rng: &mut Rng) -> Discs {
        let mut discs = Discs::default();
        while discs.empty_count() != empties {
            let is_random = discs.empty_count() > 52 || rng.unit() < 0.05;
            let square = if is_random { random_move(discs, rng) } else { self.best(discs, 4, 0).square };
            discs = next_to_move(discs.played(square)).unwrap_or_default();
        }
        discs
    }

    /// As `sample_position`, but one that a quick search finds to be about even.
    pub(super) fn level_position(&mut self, empties: u32, rng: &mut Rng) -> Discs {
        loop {
            self.table.age();
            let discs = self.sample_position(empties, rng);
            if self.best(discs, LEVEL_DEPTH, 0).score.abs() <= LEVEL {
                return discs;
            }
        }
    }
}

pub(super) fn root_moves(discs: Discs) -> Vec<RootMove> {
    Squares(discs.legal()).map(RootMove::new).collect()
}

pub(super) fn static_eval(network: &Network, discs: Discs) -> i32 {
    with_simd!(InstructionSet::best(), |kernel| compiled_for!(kernel, {
        let moves = [kernel.moves(discs), kernel.moves(discs.passed())];
        network.evaluate(kernel, &Inputs::new(&Features::of(discs), moves, discs.empty_count()))
    }))
}

pub(super) fn read_weights(path: &Path) -> Result<Weights, String> {
    let file = std::fs::read(path).map_err(|error| format!("{}: {error}", path.display()))?;
    Weights::read(&file).map_err(|error| format!("{}: {error}", path.display()))
}

pub(super) fn load(path: &Path) -> Result<Model, String> {
    read_weights(path).map(Model::new)
}

pub(super) fn random_move(discs: Discs, rng: &mut Rng) -> Square {
    let legal = discs.legal();
    Squares(legal).nth(rng.below(legal.count_ones() as usize)).expect("the mover has a move")
}

/// The position for the side that moves next, or `None` at the end of the game.
pub(super) fn next_to_move(discs: Discs) -> Option<Discs> {
    [discs, discs.passed()].into_iter().find(|discs| discs.legal() != 0)
}
