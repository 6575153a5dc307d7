//! The ownership map: who holds each point when playouts end.

use outflank_rules::game::Side;
use outflank_rules::game::rng::Rng;
use outflank_rules::go::bits::Cells;
use outflank_rules::go::board::Board;

use super::goban::{Goban, Grid, PASS};
use super::playout::play_out;

/// A chain is taken for dead where the other side's ownership of its points is above this.
const DEAD: f32 = 0.15;

/// Counts over finished playouts.
#[derive(Clone)]
pub(super) struct Ownership<const W: usize> {
    /// How often Black held each cell, less how often White did.
    balance: Grid<i32, W>,
    /// How often each cell stayed an empty point that nobody enclosed.
    neutral: Grid<u32, W>,
    playouts: u32,
}

impl<const W: usize> Ownership<W> {
    pub(super) fn new() -> Self {
        Ownership { balance: Grid::filled(0), neutral: Grid::filled(0), playouts: 0 }
    }

    pub(super) fn playouts(&self) -> u32 {
        self.playouts
    }

    /// Runs a playout, and returns Black's lead in area at its end. The sides take turns to begin, so that
    /// a threat against either shows.
    pub(super) fn add_playout(&mut self, start: &Goban<W>, rng: &mut Rng) -> i32 {
        let mut goban = start.clone();
        if self.playouts % 2 == 1 {
            goban.play_unchecked(PASS);
        }
        play_out(&mut goban, rng);
        self.add(&goban)
    }

    /// Adds a finished playout, and returns Black's lead in area there.
    pub(super) fn add(&mut self, end: &Goban<W>) -> i32 {
        let mut lead = 0;
        for cell in 0..64 * W {
            let owner = i32::from(end.holds(Side::Black, cell)) - i32::from(end.holds(Side::White, cell));
            self.balance[cell] += owner;
            lead += owner;
        }

        // A playout leaves only single empty points, so their neighbours say whose they are.
        for cell in end.vacancies().iter().map(|&cell| usize::from(cell)) {
            let pattern = end.pattern(cell);
            let owner = i32::from(pattern.touches(Side::Black)) - i32::from(pattern.touches(Side::White));
            self.balance[cell] += owner;
            self.neutral[cell] += u32::from(owner == 0);
            lead += owner;
        }

        self.playouts += 1;
        lead
    }

    /// From 1 where `side` always holds the cell to -1 where the other side does.
    pub(super) fn of(&self, side: Side, cell: usize) -> f32 {
        let for_black = self.balance[cell] as f32 / self.playouts.max(1) as f32;
        if side == Side::Black { for_black } else { -for_black }
    }

    pub(super) fn mean(&self, side: Side, cells: Cells) -> f32 {
        cells.iter().map(|cell| self.of(side, cell)).sum::<f32>() / cells.len() as f32
    }

    /// The chains that playouts mostly capture.
    pub(super) fn dead(&self, board: &Board) -> Cells {
        board
            .chains()
            .filter(|&(side, chain)| self.mean(!side, chain) > DEAD)
            .map(|(_, chain)| chain)
            .collect()
    }

    /// The points that neither side dares to fill: the shared liberties of a seki.
    pub(super) fn seki_liberties(&self, board: &Board) -> Cells {
        board.vacant().iter().filter(|&cell| 2 * self.neutral[cell] > self.playouts).collect()
    }
}
