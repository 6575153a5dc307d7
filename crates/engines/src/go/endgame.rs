//! What is still worth playing for.
//!
//! The point that a needless stone costs under territory scoring is lost in the noise of an
//! evaluation. The moves at the root therefore get penalties, which the search overrules
//! only where it finds a real gain.
//!
//! Territory is judged by the ownership, which takes for granted that every threat will be answered. So the one
//! move that keeps a territory may lie deep inside it. The priors tell such a move from a needless one.

use outflank_rules::game::{BySide, Side};
use outflank_rules::go::board::Board;
use outflank_rules::go::cells::Cells;
use outflank_rules::go::{Counting, Go};

use super::goban::{Goban, Grid, PASS};
use super::ownership::Ownership;

/// An enclosed region is territory where the encloser's mean ownership of it is above this.
const SETTLED: f32 = 0.5;
/// An ownership above which nothing can happen at a point.
const CERTAIN: f32 = 0.9;

/// A stone has its whole penalty once its logit is this far below that of the likeliest open point.
const NEEDLESS_BELOW: f32 = 6.0;
/// Where no point is open, a stone may be needed if its logit is this near to the highest.
const PERHAPS_NEEDED_WITHIN: f32 = 1.0;

// The penalties, on the scale of a score: from -1 for a loss to 1 for a win.
const EARLY_PASS: f32 = 0.3;
const INSIDE_OWN_TERRITORY: f32 = 0.15;
const INSIDE_OTHER_TERRITORY: f32 = 0.25;
const PERHAPS_NEEDED: f32 = 0.25;
const POINTLESS: f32 = 0.8;
/// More than any difference in utility.
const NEVER: f32 = 10.0;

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
    /// Describes a board on which nothing is territory yet. `moves` are the cells on which the mover may
    /// play.
    pub(super) fn far_off(game: &Go, goban: &Goban, moves: &[usize]) -> Endgame {
        Endgame {
            counting: game.counting(),
            territory: BySide::default(),
            doubtful: game.board.size.cells(),
            open: sound_moves(goban, moves),
            is_late: false,
        }
    }

    /// `moves` are the cells on which the side to move may play.
    pub(super) fn new(game: &Go, goban: &Goban, ownership: &Ownership, moves: &[usize]) -> Endgame {
        let board = &game.board;
        let mover = goban.turn;

        let dead = ownership.dead(board);
        let cleared = board.without(dead);
        // A few stones that are alone on the board, such as a handicap, surround it only in name.
        let is_alone = |side: Side| cleared.stones[!side].is_empty();
        let are_few = |side: Side| (cleared.stones[side].len() as usize) < board.size.area() / 3;
        if Side::BOTH.into_iter().any(|side| is_alone(side) && are_few(side)) {
            return Endgame::far_off(game, goban, moves);
        }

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

        let sound = sound_moves(goban, moves);
        let mut open = sound - territory.black - territory.white;
        if !game.will_mark_dead_stones() {
            open |= capturing_moves(board, dead & board.stones[!mover], sound);
        }
        let is_late = open.len() as usize <= board.size.area() / 8;

        Endgame {
            counting: game.counting(),
            territory,
            doubtful: doubtful | board.border(doubtful),
            open,
            is_late,
        }
    }

    /// Whether no point is open.
    pub(super) fn is_over(&self) -> bool {
        self.open.is_empty()
    }

    /// The penalties of the moves on `cells`. A stone has none if the network likes it as much as any open
    /// point, unless it fills an eye.
    pub(super) fn penalties(&self, goban: &Goban, cells: &[usize], logits: &Grid<f32>) -> Vec<f32> {
        let stones = cells.iter().filter(|&&cell| cell != PASS);
        let likeliest = stones.map(|&cell| logits[cell]).fold(f32::MIN, f32::max);
        // The capture of a dead stone is no yardstick, since the network thinks it needless.
        let contested = self.open - self.territory.black - self.territory.white;
        let likeliest_open = contested.iter().map(|cell| logits[cell]).reduce(f32::max);

        let penalty = |&cell: &usize| {
            let whole = self.whole_penalty(goban, cell);
            match likeliest_open {
                _ if cell == PASS || goban.fills_eye(cell) => whole,
                Some(open) => whole * ((open - logits[cell]) / NEEDLESS_BELOW).clamp(0.0, 1.0).powi(2),
                // The network cannot pass, so now it prefers some stone even if none is needed.
                None if logits[cell] > likeliest - PERHAPS_NEEDED_WITHIN => whole.min(PERHAPS_NEEDED),
                None => whole,
            }
        };
        cells.iter().map(penalty).collect()
    }

    fn whole_penalty(&self, goban: &Goban, cell: usize) -> f32 {
        let is_in = |side: Side| self.territory[side].contains(cell);
        match cell {
            PASS if self.is_over() => 0.0,
            PASS if !self.is_late => NEVER,
            PASS if self.counting == Counting::Territory => EARLY_PASS,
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

/// The moves that throw no stones away, and fill no eye.
fn sound_moves(goban: &Goban, moves: &[usize]) -> Cells {
    let is_sound = |&cell: &usize| !goban.is_self_atari(goban.turn, cell) && !goban.fills_eye(cell);
    moves.iter().copied().filter(is_sound).collect()
}

/// The `sound` moves that lead to the capture of `dead` stones, which count until they are off the board. Where
/// none of their liberties can be filled yet, those are the other points of the space around them.
fn capturing_moves(board: &Board, dead: Cells, sound: Cells) -> Cells {
    let on_liberties = board.liberties(dead) & sound;
    if on_liberties.is_empty() { board.flood(dead, dead | board.vacant()) & sound } else { on_liberties }
}
