//! Where the checkers stand. Each side numbers the points for itself, and moves from 24 towards 1.

use crate::game::rng::mix;

/// Where a checker goes when it is borne off.
pub const OFF: u8 = 0;
/// Where a checker goes when it is hit.
pub const BAR: u8 = 25;
/// The highest point of the home board.
pub const HOME: u8 = 6;
/// The checkers that each side has.
pub const CHECKERS: u8 = 15;

/// A set of places: bit `n` stands for point `n`, from [`OFF`] to [`BAR`].
pub type Places = u32;

/// Points 1 to 24.
pub const POINTS: Places = (1 << BAR) - 2;

/// The members of a set, lowest first.
#[inline(always)]
pub fn each(mut places: Places) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let lowest = (places != 0).then_some(places.trailing_zeros() as u8);
        places &= places.wrapping_sub(1);
        lowest
    })
}

/// The highest member of a set, or [`OFF`] for an empty one.
#[inline(always)]
pub fn highest(places: Places) -> u8 {
    (places | 1).ilog2() as u8
}

/// Renumbers a set of points as the other side numbers them.
#[inline(always)]
pub fn mirror(places: Places) -> Places {
    places.reverse_bits() >> (31 - BAR) & POINTS
}

/// One side's fifteen checkers, as a four-bit count for each place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct HalfBoard(u128);

impl HalfBoard {
    /// All fifteen borne off.
    pub const ALL_OFF: HalfBoard = HalfBoard(CHECKERS as u128);
    const START: HalfBoard =
        HalfBoard::ALL_OFF.moved(5, OFF, 6).moved(3, OFF, 8).moved(5, OFF, 13).moved(2, OFF, 24);

    /// The half-board after `count` checkers, which must be there, have gone `from` one place `to` another.
    #[inline(always)]
    pub const fn moved(self, count: u8, from: u8, to: u8) -> HalfBoard {
        HalfBoard(self.0 - ((count as u128) << (4 * from)) + ((count as u128) << (4 * to)))
    }

    #[inline(always)]
    pub fn count(self, place: u8) -> u8 {
        (self.0 >> (4 * place)) as u8 & 15
    }

    /// The points, and the bar, that hold a checker.
    #[inline(always)]
    pub fn occupied(self) -> Places {
        self.places_with(0b1111) & !1
    }

    /// The points that hold two or more, on which the other side cannot land.
    #[inline(always)]
    pub fn made(self) -> Places {
        self.places_with(0b1110) & POINTS
    }

    /// The places whose count has one of these bits.
    #[inline(always)]
    fn places_with(self, bits: u64) -> Places {
        const EVERY_COUNT: u64 = u64::MAX / 15;
        // Folds each count into its lowest bit, and packs those bits together: a portable `pext`.
        let gather = |counts: u64| {
            let counts = counts & (bits * EVERY_COUNT);
            let pairs = counts | counts >> 2;
            let mut flags = (pairs | pairs >> 1) & EVERY_COUNT;
            flags = (flags | flags >> 3) & 0x0303_0303_0303_0303;
            flags = (flags | flags >> 6) & 0x000f_000f_000f_000f;
            flags = (flags | flags >> 12) & 0x0000_00ff_0000_00ff;
            Places::from((flags | flags >> 24) as u16)
        };
        gather(self.0 as u64) | gather((self.0 >> 64) as u64) << 16
    }

    /// The place of the checker that has farthest to go.
    #[inline(always)]
    pub fn rearmost(self) -> u8 {
        (self.0.ilog2() / 4) as u8
    }

    /// Whether no checker is outside the home board.
    #[inline(always)]
    pub(crate) fn is_home(self) -> bool {
        self.rearmost() <= HOME
    }

    /// The pips needed to bear off every checker.
    #[inline]
    pub(crate) fn pips(self) -> u32 {
        each(self.occupied()).map(|place| u32::from(place) * u32::from(self.count(place))).sum()
    }

    /// The points that this side loses if the other has just borne off its last checker.
    #[inline(always)]
    pub fn points_lost(self) -> u8 {
        match self.count(OFF) {
            0 if self.rearmost() >= BAR - HOME => 3,
            0 => 2,
            _ => 1,
        }
    }
}

/// Both sides, seen by the side whose turn it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    pub mover: HalfBoard,
    pub opponent: HalfBoard,
}

impl Position {
    pub const START: Position = Position { mover: HalfBoard::START, opponent: HalfBoard::START };

    /// Gives the turn to the other side, and leaves the checkers where they are.
    #[inline(always)]
    pub fn flipped(self) -> Position {
        Position { mover: self.opponent, opponent: self.mover }
    }

    /// A hash that is the same on every machine.
    #[inline]
    pub fn stable_hash(self) -> u64 {
        let words =
            [self.mover, self.opponent].map(|HalfBoard(counts)| [counts as u64, (counts >> 64) as u64]);
        words.as_flattened().iter().fold(0, |hash, word| mix(hash ^ word))
    }

    /// Whether both sides are all in their home boards.
    #[inline(always)]
    pub fn is_bearoff(self) -> bool {
        self.mover.is_home() && self.opponent.is_home()
    }

    /// Whether the sides have passed each other, so that nothing can be hit or blocked any more.
    #[inline(always)]
    pub fn is_race(self) -> bool {
        self.mover.rearmost() + self.opponent.rearmost() < BAR
    }

    /// The points on which the mover may land.
    #[inline(always)]
    pub fn open_points(self) -> Places {
        POINTS & !mirror(self.opponent.made())
    }

    /// Whether the mover has a step for this die.
    #[inline]
    pub(crate) fn can_play(self, die: u8) -> bool {
        sources(self.mover.occupied(), self.open_points(), die) != 0
    }

    /// Whether a checker of the mover's that lands here hits one.
    #[inline(always)]
    pub fn has_blot(self, place: u8) -> bool {
        place != OFF && self.opponent.count(BAR - place) == 1
    }

    /// The position after one legal step, with the same side to move.
    #[inline(always)]
    pub fn stepped(self, from: u8, to: u8) -> Position {
        let opponent = if self.has_blot(to) { self.opponent.moved(1, BAR - to, BAR) } else { self.opponent };
        Position { mover: self.mover.moved(1, from, to), opponent }
    }
}

/// The places from which a side that has checkers on `occupied` can play `die`.
#[inline(always)]
pub fn sources(occupied: Places, open: Places, die: u8) -> Places {
    let landing = open << die;
    match highest(occupied) {
        // A checker on the bar must enter first.
        BAR => landing & 1 << BAR,
        // Bearing off: from the point of the die, or from the rearmost if the die is larger.
        rearmost @ ..=HOME => occupied & (landing | 1 << die.min(rearmost)),
        _ => occupied & landing,
    }
}
