//! Bitboards and move generation, always from the side of the player to move.
//!
//! For White the board is turned round, so nothing here needs to know the colours. The squares are
//! given to the bits in such a way that a step in any direction is one rotation, and that turning
//! the board reverses them. With the mover at the top:
//!
//! ```text
//!      9     3    29    23
//!  16    10     4    30
//!     17    11     5    31
//!  24    18    12     6
//!     25    19    13     7
//!   0    26    20    14
//!      1    27    21    15
//!   8     2    28    22
//! ```

use std::hint::select_unpredictable;

use crate::game::rng::mix;

/// The bit of a dark square, with rows counted from the mover's own.
#[inline]
pub(crate) const fn bit_at(row: u8, column: u8) -> u8 {
    (44 + 4 * row - 3 * column) % 32
}

#[inline]
pub(crate) const fn column_of(bit: u8) -> u8 {
    bit % 8
}

#[inline]
pub const fn row_of(bit: u8) -> u8 {
    (bit + 3 * column_of(bit) + 20) % 32 / 4
}

/// The squares of the rows from `first` to `last`.
#[inline]
const fn rows(first: u8, last: u8) -> u32 {
    let mut set = 0;
    let mut bit = 0;
    while bit < 32 {
        set |= ((first <= row_of(bit) && row_of(bit) <= last) as u32) << bit;
        bit += 1;
    }
    set
}

const HOME_ROW: u32 = rows(0, 0);
const CROWNING_ROW: u32 = rows(7, 7);
const LEFT_EDGE: u32 = 0x0101_0101;
const RIGHT_EDGE: u32 = 0x8080_8080;

/// The indices of the set bits, lowest first.
#[inline(always)]
pub fn bits(mut set: u32) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as u8);
        set &= set.wrapping_sub(1);
        lowest
    })
}

#[derive(Clone, Copy)]
pub enum Direction {
    AheadLeft,
    AheadRight,
    BackLeft,
    BackRight,
}

use Direction::{AheadLeft, AheadRight, BackLeft, BackRight};

impl Direction {
    /// What a step in the direction with this number adds to a bit's index, modulo 32.
    #[inline(always)]
    fn offset_of(direction: u32) -> u32 {
        u32::from_le_bytes([7, 1, 31, 25]) >> (8 * (direction % 4)) & 31
    }

    #[inline(always)]
    fn offset(self) -> u32 {
        Direction::offset_of(self as u32)
    }

    /// Moves every square of a set one step. Those that leave the board are dropped.
    #[inline(always)]
    pub fn step(self, set: u32) -> u32 {
        let edges = match self {
            AheadLeft => CROWNING_ROW | LEFT_EDGE,
            AheadRight => CROWNING_ROW | RIGHT_EDGE,
            BackLeft => HOME_ROW | LEFT_EDGE,
            BackRight => HOME_ROW | RIGHT_EDGE,
        };
        (set & !edges).rotate_left(self.offset())
    }

    /// The squares that a set reaches by a jump over one of the `victims`, whether free or not.
    #[inline(always)]
    pub fn jump(self, set: u32, victims: u32) -> u32 {
        let inner = !(HOME_ROW | CROWNING_ROW | LEFT_EDGE | RIGHT_EDGE);
        (set.rotate_left(self.offset()) & (victims & inner)).rotate_left(self.offset())
    }
}

/// Finds the pieces, among those that may go `ahead` or `back`, that can jump one of the `victims`. Jumping
/// back from the empty squares finds where a jump can start.
#[inline(always)]
fn jumpers(ahead: u32, back: u32, victims: u32, empty: u32) -> u32 {
    ahead & (BackLeft.jump(empty, victims) | BackRight.jump(empty, victims))
        | back & (AheadLeft.jump(empty, victims) | AheadRight.jump(empty, victims))
}

/// A whole move on a [`Board`], in one word so that it travels in a register. From the bottom: the
/// origin (5 bits), the destination (5), the direction of each jump with the last lowest (2 each,
/// and there are nine at most), and in the upper half the captured pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Action(u64);

impl Action {
    #[inline(always)]
    fn new(from: u32, to: u32, route: u32, captured: u32) -> Action {
        Action(u64::from(captured) << 32 | u64::from(route << 10 | to << 5 | from))
    }

    #[inline(always)]
    pub fn from(self) -> u32 {
        self.0 as u32 % 32
    }

    #[inline(always)]
    pub fn to(self) -> u32 {
        (self.0 >> 5) as u32 % 32
    }

    /// The origin and destination as one number below 1024.
    #[inline(always)]
    pub fn ends(self) -> usize {
        self.0 as usize % 1024
    }

    #[inline(always)]
    fn route(self) -> u32 {
        self.0 as u32 >> 10
    }

    #[inline(always)]
    pub fn captured(self) -> u32 {
        (self.0 >> 32) as u32
    }

    /// The squares that the piece stands on, from first to last.
    #[inline]
    pub(crate) fn path(self) -> impl Iterator<Item = u8> {
        let on_the_way = (1..self.captured().count_ones()).rev().scan(self.from(), move |bit, jump| {
            *bit = (*bit + 2 * Direction::offset_of(self.route() >> (2 * jump))) % 32;
            Some(*bit)
        });
        [self.from()].into_iter().chain(on_the_way).chain([self.to()]).map(|bit| bit as u8)
    }
}

/// The pieces, as the player to move sees them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    pub own: u32,
    pub foe: u32,
    /// The kings of both sides.
    pub kings: u32,
}

impl Board {
    pub const START: Board = Board { own: rows(0, 2), foe: rows(5, 7), kings: 0 };

    #[inline(always)]
    pub fn occupied(self) -> u32 {
        self.own | self.foe
    }

    #[inline(always)]
    pub fn piece_count(self) -> u32 {
        self.occupied().count_ones()
    }

    /// A hash for the transposition table. The board is so small that it needs no Zobrist keys.
    #[inline(always)]
    pub fn key(self) -> u64 {
        let pieces = u64::from(self.own) << 32 | u64::from(self.foe);
        mix(pieces ^ (u64::from(self.kings) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }

    /// Returns the board as the other player sees it.
    #[inline(always)]
    pub fn turned(self) -> Board {
        let both = (u64::from(self.own) << 32 | u64::from(self.foe)).reverse_bits();
        Board { own: (both >> 32) as u32, foe: both as u32, kings: self.kings.reverse_bits() }
    }

    /// The pieces after a legal action, still as its maker sees them.
    #[inline(always)]
    pub fn moved(self, action: Action) -> Board {
        let (from, to) = (1 << action.from(), 1 << action.to());
        let crowned = if self.kings & from != 0 { to } else { to & CROWNING_ROW };
        let kings = self.kings & !(from | action.captured()) | crowned;
        Board { own: self.own & !from | to, foe: self.foe & !action.captured(), kings }
    }

    /// The position that the other player faces after a legal action.
    #[inline(always)]
    pub fn after(self, action: Action) -> Board {
        self.moved(action).turned()
    }

    /// Whether an action is a capture or a man's move, after which no earlier position can recur.
    #[inline(always)]
    pub fn is_progress(self, action: Action) -> bool {
        action.captured() != 0 || self.kings >> action.from() & 1 == 0
    }

    /// The mover's pieces that can jump.
    #[inline(always)]
    pub fn jumpers(self) -> u32 {
        jumpers(self.own, self.own & self.kings, self.foe, !self.occupied())
    }

    /// Whether the other player could jump, given the move.
    #[inline(always)]
    pub fn is_threatened(self) -> bool {
        jumpers(self.foe & self.kings, self.foe, self.own, !self.occupied()) != 0
    }

    #[inline(always)]
    pub fn can_step(self) -> bool {
        let own = self.own;
        let kings = self.own & self.kings;
        let reached =
            AheadLeft.step(own) | AheadRight.step(own) | BackLeft.step(kings) | BackRight.step(kings);
        reached & !self.occupied() != 0
    }

    #[inline]
    pub fn can_move(self) -> bool {
        self.can_step() || self.jumpers() != 0
    }

    /// Visits every legal action. A king's loop comes once for each way round.
    #[inline(always)]
    pub fn for_each_action(self, mut visit: impl FnMut(Action)) {
        match self.jumpers() {
            0 => self.for_each_step(visit),
            jumpers => {
                for from in bits(jumpers).map(u32::from) {
                    self.continue_jump(Action::new(from, from, 0, 0), &mut visit);
                }
            }
        }
    }

    #[inline]
    pub fn actions(self) -> Vec<Action> {
        let mut actions = Vec::with_capacity(12);
        self.for_each_action(|action| actions.push(action));
        actions
    }

    /// Visits every step to an empty square, even where a jump is compulsory.
    #[inline(always)]
    pub fn for_each_step(self, mut visit: impl FnMut(Action)) {
        let empty = !self.occupied();
        let kings = self.own & self.kings;

        // Two directions to a word halve the loops, whose ends are hard to predict.
        let both = |left: u32, right: u32| u64::from(left & empty) | u64::from(right & empty) << 32;
        let ahead = both(AheadLeft.step(self.own), AheadRight.step(self.own));
        let back = both(BackLeft.step(kings), BackRight.step(kings));
        for (left, right, mut targets) in [(AheadLeft, AheadRight, ahead), (BackLeft, BackRight, back)] {
            while targets != 0 {
                let target = targets.trailing_zeros();
                let offset = select_unpredictable(target < 32, left.offset(), right.offset());
                visit(Action::new((target + 32 - offset) % 32, target % 32, 0, 0));
                targets &= targets - 1;
            }
        }
    }

    /// Keeps the recursion, which is rare, out of line.
    #[inline(never)]
    fn follow_fork(self, so_far: Action, visit: &mut impl FnMut(Action)) {
        self.continue_jump(so_far, visit);
    }

    /// Visits every way to finish a jump. A man on the crowning row has none ahead, so it stops there.
    #[inline(always)]
    fn continue_jump(self, mut so_far: Action, visit: &mut impl FnMut(Action)) {
        let from = so_far.from();
        let empty = !self.occupied() | 1 << from;
        // A bit for each direction, in the order of `Direction`.
        let allowed = if self.kings >> from & 1 != 0 { 0b1111 } else { 0b0011 };
        loop {
            let victims = self.foe & !so_far.captured();
            let is_open = |direction: Direction| {
                u32::from(direction.jump(1 << so_far.to(), victims) & empty != 0) << direction as u32
            };
            let open =
                allowed & (is_open(AheadLeft) | is_open(AheadRight) | is_open(BackLeft) | is_open(BackRight));
            if open == 0 {
                return visit(so_far);
            }

            let jumped = |direction: u32| {
                let offset = Direction::offset_of(direction);
                let captured = so_far.captured() | 1 << ((so_far.to() + offset) % 32);
                Action::new(from, (so_far.to() + 2 * offset) % 32, so_far.route() << 2 | direction, captured)
            };

            // The lowest open direction is followed by this loop, and any others by recursion.
            for fork in bits(open & (open - 1)) {
                self.follow_fork(jumped(u32::from(fork)), visit);
            }
            so_far = jumped(open.trailing_zeros());
        }
    }
}
