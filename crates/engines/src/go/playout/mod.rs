//! Who holds each point when playouts end. They are a second opinion on life and death, beside the network's.

mod policy;

use outflank_rules::game::Side;
use outflank_rules::game::rng::Rng;
use outflank_rules::go::board::Board;
use outflank_rules::go::cells::Cells;

use self::policy::play_out;
use super::goban::{Goban, Grid, PASS};
use super::ownership::Ownership;

/// Counts over finished playouts.
pub(super) struct Playouts {
    /// How often Black held each cell, less how often White did.
    balance: Grid<i32>,
    /// How often each cell stayed an empty point that nobody enclosed.
    neutral: Grid<u32>,
    count: u32,
}

impl Playouts {
    pub(super) fn none() -> Playouts {
        Playouts { balance: Grid::filled(0), neutral: Grid::filled(0), count: 0 }
    }

    /// Runs so many playouts from this position.
    pub(super) fn run(count: u32, start: &Goban, rng: &mut Rng) -> Playouts {
        let mut playouts = Playouts::none();
        (0..count).for_each(|_| playouts.add(start.clone(), rng));
        playouts
    }

    pub(super) fn count(&self) -> u32 {
        self.count
    }

    /// Runs a playout. The sides take turns to begin, so that a threat against either shows.
    pub(super) fn add_by_turns(&mut self, start: &Goban, rng: &mut Rng) {
        let mut goban = start.clone();
        if self.count % 2 == 1 {
            goban.play_unchecked(PASS);
        }
        self.add(goban, rng);
    }

    /// Runs a playout from this position.
    pub(super) fn add(&mut self, mut goban: Goban, rng: &mut Rng) {
        play_out(&mut goban, rng);
        for cell in goban.size.cells().iter() {
            // A playout leaves only single empty points, so their neighbours say whose they are.
            let is_held_by = |side| {
                if goban.is_vacant(cell) {
                    goban.pattern(cell).touches(side)
                } else {
                    goban.holds(side, cell)
                }
            };
            let owner = i32::from(is_held_by(Side::Black)) - i32::from(is_held_by(Side::White));
            self.balance[cell] += owner;
            self.neutral[cell] += u32::from(owner == 0);
        }
        self.count += 1;
    }

    pub(super) fn ownership(&self) -> Ownership {
        Ownership::new(Side::Black, self.balance.map(|balance| balance as f32 / self.count.max(1) as f32))
    }

    /// The points that neither side dares to fill: the shared liberties of a seki.
    pub(super) fn seki_liberties(&self, board: &Board) -> Cells {
        board.vacant().iter().filter(|&cell| 2 * self.neutral[cell] > self.count).collect()
    }
}
