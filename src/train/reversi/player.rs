//! The engine as the trainers drive it: on bare positions, with weights of their choosing.

use std::path::Path;

use crate::game::engine::{Budget, Effort};
use crate::game::rng::Rng;
use crate::games::reversi::bits::{Discs, InstructionSet};
use crate::games::reversi::engine::Knowledge;
use crate::games::reversi::engine::deepen::{Findings, Reach, Search};
use crate::games::reversi::engine::root::RootMove;
use crate::games::reversi::engine::table::Table;
use crate::games::reversi::square::{Square, Squares};

pub(super) struct Player<'a> {
    set: InstructionSet,
    knowledge: &'a Knowledge,
    pub table: Table,
    pub budget: Budget,
}

impl<'a> Player<'a> {
    pub(super) fn new(knowledge: &'a Knowledge, table_megabytes: usize) -> Self {
        let (table, budget) = (Table::new(table_megabytes), Budget::new(Effort::Level(1)));
        Player { set: InstructionSet::best(), knowledge, table, budget }
    }

    /// Searches a position in which the mover has a move.
    pub(super) fn search(&self, discs: Discs, reach: Reach) -> Findings {
        let Player { set, knowledge, ref table, ref budget } = *self;
        let search = Search { set, knowledge, table, budget, reach, wants_lines: false };
        search.run(discs, Squares(discs.legal()).map(RootMove::new).collect())
    }

    pub(super) fn best(&self, discs: Discs, depth: u32, solves_from: u32) -> RootMove {
        self.search(discs, Reach { depth, solves_from, ..Reach::UNLIMITED }).moves[0]
    }

    pub(super) fn estimate(&self, discs: Discs) -> i32 {
        self.knowledge.estimate(discs)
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
}

pub(super) fn load(path: &Path) -> Result<Knowledge, String> {
    let file = std::fs::read(path).map_err(|error| format!("{}: {error}", path.display()))?;
    Knowledge::with_weights(&file).ok_or_else(|| format!("{} is not a weights file", path.display()))
}

pub(super) fn random_move(discs: Discs, rng: &mut Rng) -> Square {
    let legal = discs.legal();
    Squares(legal).nth(rng.below(legal.count_ones() as usize)).expect("the mover has a move")
}

/// The position for the side that moves next, or `None` at the end of the game.
pub(super) fn next_to_move(discs: Discs) -> Option<Discs> {
    [discs, discs.passed()].into_iter().find(|discs| discs.legal() != 0)
}
