//! The ownership map: who is expected to hold each point when the game ends.

use outflank_rules::game::Side;
use outflank_rules::go::board::Board;
use outflank_rules::go::cells::Cells;
use outflank_rules::go::point::Size;

use super::goban::Grid;

/// A chain is taken for dead where the other side's ownership of its points is above this.
const DEAD: f32 = 0.15;

/// From 1 where Black is sure to hold a cell, to -1 where White is.
#[derive(Clone)]
pub(super) struct Ownership(Grid<f32>);

impl Ownership {
    /// `owned` is 1 where `side` is sure to hold a cell.
    pub(super) fn new(side: Side, owned: Grid<f32>) -> Ownership {
        Ownership(owned.map(|owner| for_side(side, owner)))
    }

    /// From 1 where `side` is sure to hold the cell to -1 where the other side is.
    pub(super) fn of(&self, side: Side, cell: usize) -> f32 {
        for_side(side, self.0[cell])
    }

    pub(super) fn mean(&self, side: Side, cells: Cells) -> f32 {
        cells.iter().map(|cell| self.of(side, cell)).sum::<f32>() / cells.len() as f32
    }

    /// Moves this `share` of the way towards another map.
    pub(super) fn blend(&mut self, other: &Ownership, share: f32) {
        for (own, other) in self.0.iter_mut().zip(other.0.iter()) {
            *own += share * (other - *own);
        }
    }

    /// The chains that are expected to be captured.
    pub(super) fn dead(&self, board: &Board) -> Cells {
        board
            .chains()
            .filter(|&(side, chain)| self.mean(!side, chain) > DEAD)
            .map(|(_, chain)| chain)
            .collect()
    }

    /// Black's ownership of each point, row by row from the top left.
    pub(super) fn by_point(&self, size: Size) -> Vec<f32> {
        self.0.by_point(size)
    }
}

/// Turns a value of Black's into one of `side`'s, or back.
pub fn for_side(side: Side, value: f32) -> f32 {
    if side == Side::Black { value } else { -value }
}
