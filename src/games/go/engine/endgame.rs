//! What is still worth playing for.
//!
//! Playouts fill the whole board, and so hardly feel the point that a needless stone costs under
//! territory scoring. The moves at the root therefore get penalties, which the search overrules
//! only where it finds a real gain.

use super::goban::{Goban, PASS};
use super::ownership::Ownership;
use crate::game::{BySide, Side};
use crate::games::go::bits::Cells;
use crate::games::go::{Counting, Go};

/// An enclosed region is territory where the encloser's mean ownership of it is above this.
const SETTLED: f32 = 0.5;
/// An ownership above which nothing can happen at a point.
const CERTAIN: f32 = 0.9;

// The penalties, on the scale of a result: from 0 for a loss to 1 for a win.
const EARLY_PASS: f32 = 0.04;
const INSIDE_OWN_TERRITORY: f32 = 0.08;
const INSIDE_OTHER_TERRITORY: f32 = 0.15;
const POINTLESS: f32 = 0.4;

/// The board divided into territories and open points.
pub(super) struct Endgame {
    counting: Counting,
    territory: BySide<Cells>,
    /// The cells in or next to anything that is not certain.
    doubtful: Cells,
    /// The moves outside the territories that throw no stones away.
    open: Cells,
    /// Whether so little is open that passing is worth a thought.
    pub is_late: bool,
}

impl Endgame {
    /// `moves` are the cells on which the side to move may play.
    pub(super) fn new<const W: usize>(
        game: &Go,
        goban: &Goban<W>,
        ownership: &Ownership<W>,
        moves: Cells,
    ) -> Endgame {
        let board = &game.board;
        let mover = goban.turn;

        let mut dead = ownership.dead(board);
        if !game.will_mark_dead_stones() {
            // The other side's dead stones count until they are captured.
            dead = dead & board.stones[mover];
        }

        let cleared = board.without(dead);
        let mut territory = BySide::<Cells>::default();
        for region in cleared.components(cleared.vacant()) {
            if let Some(side) = cleared.encloser(region)
                && ownership.mean(side, region) > SETTLED
            {
                territory[side] |= region;
            }
        }

        let is_doubtful = |&cell: &usize| ownership.of(mover, cell).abs() < CERTAIN;
        let doubtful: Cells = board.size.cells().iter().filter(is_doubtful).collect();

        let outside = moves - territory.black - territory.white - ownership.seki_liberties(board);
        let is_sound = |&cell: &usize| !goban.is_self_atari(mover, cell) && !goban.fills_eye(cell);
        let open: Cells = outside.iter().filter(is_sound).collect();
        let is_late = open.len() as usize <= board.size.area() / 8;

        Endgame {
            counting: game.counting(),
            territory,
            doubtful: doubtful | board.border(doubtful),
            open,
            is_late,
        }
    }

    pub(super) fn penalty<const W: usize>(&self, goban: &Goban<W>, cell: usize) -> f32 {
        let is_in = |side: Side| self.territory[side].contains(cell);
        match cell {
            PASS if self.open.is_empty() => 0.0,
            PASS if self.is_late && self.counting == Counting::Territory => EARLY_PASS,
            PASS => POINTLESS,
            _ if self.open.contains(cell) => 0.0,
            _ if goban.fills_eye(cell) => POINTLESS,
            _ if is_in(goban.turn) && !self.doubtful.contains(cell) => POINTLESS,
            _ if is_in(goban.turn) => INSIDE_OWN_TERRITORY,
            _ if is_in(!goban.turn) => INSIDE_OTHER_TERRITORY,
            // A sacrifice, which may be the key to a fight, but must not prolong a finished game.
            _ if self.is_late => INSIDE_OWN_TERRITORY,
            _ => 0.0,
        }
    }
}
