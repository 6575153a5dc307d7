//! The network's inputs.
//!
//! Each input is a *ladder*: a small count, such as the checkers on a point or the rolls that hit.
//! Every level above zero has its own row of weights, so the first layer is a sum of about thirty rows.

use super::plays::Roll;
use crate::backgammon::position::{BAR, HOME, OFF, POINTS, Places, Position, Team, each, highest, mirror};

/// The most checkers that are told apart on one point.
const STACK: u8 = 8;
/// The top level of each of a side's traits, in the order of [`traits`].
const TRAIT_HEIGHTS: [u8; 12] = [14, 25, 14, 18, 16, 6, 12, 12, 6, 6, 8, 5];
const LADDERS_PER_SIDE: usize = BAR as usize + TRAIT_HEIGHTS.len();

/// The top level of every ladder, in the order of their rows.
pub(crate) const HEIGHTS: [u8; 2 * LADDERS_PER_SIDE] = {
    let mut heights = [STACK; 2 * LADDERS_PER_SIDE];
    let mut index = 0;
    while index < heights.len() {
        if let Some(which) = (index % LADDERS_PER_SIDE).checked_sub(BAR as usize) {
            heights[index] = TRAIT_HEIGHTS[which];
        }
        index += 1;
    }
    heights
};

/// The rows before each ladder's first, and last the total. Row 0 is all zeros, and pads a list.
const ROWS_BEFORE: [u16; HEIGHTS.len() + 1] = {
    let mut before = [0; HEIGHTS.len() + 1];
    let mut index = 0;
    while index < HEIGHTS.len() {
        before[index + 1] = before[index] + HEIGHTS[index] as u16;
        index += 1;
    }
    before
};

pub(crate) const ROWS: usize = 1 + ROWS_BEFORE[HEIGHTS.len()] as usize;

/// The rows that a position selects.
pub(crate) struct Inputs {
    rows: [u16; 64],
    count: usize,
}

impl Inputs {
    #[inline(always)]
    pub(crate) fn of(position: Position) -> Inputs {
        let mut inputs = Inputs { rows: [0; 64], count: 0 };
        let shapes = [Shape::of(position.mover), Shape::of(position.opponent)];
        for side in 0..2 {
            let (own, first_ladder) = (&shapes[side], side * LADDERS_PER_SIDE);
            let contact = BAR - shapes[1 - side].team.rearmost();
            let mut pips_to_pass = 0;
            for place in each(own.occupied) {
                let count = own.team.count(place);
                pips_to_pass += u32::from(count) * u32::from(place.saturating_sub(contact));
                inputs.climb(first_ladder + usize::from(place) - 1, count.into());
            }
            for (which, level) in traits(own, &shapes[1 - side], pips_to_pass).into_iter().enumerate() {
                inputs.climb(first_ladder + usize::from(BAR) + which, level);
            }
        }
        inputs.rows[inputs.count] = 0;
        inputs
    }

    #[inline(always)]
    fn climb(&mut self, ladder: usize, level: u32) {
        self.rows[self.count] = ROWS_BEFORE[ladder] + level.min(HEIGHTS[ladder].into()) as u16;
        self.count += usize::from(level > 0);
    }

    /// The rows in fours, so that a sum is stored less often.
    #[inline(always)]
    pub(crate) fn in_fours(&self) -> &[[u16; 4]] {
        &self.rows.as_chunks().0[..self.count.div_ceil(4)]
    }
}

struct Shape {
    team: Team,
    occupied: Places,
    made: Places,
}

impl Shape {
    #[inline(always)]
    fn of(team: Team) -> Shape {
        Shape { team, occupied: team.occupied(), made: team.made() }
    }

    #[inline(always)]
    fn blots(&self) -> Places {
        self.occupied & !self.made & POINTS
    }

    #[inline(always)]
    fn home_points(&self) -> u32 {
        (self.made & ((2 << HOME) - 1)).count_ones()
    }
}

/// What a player sees at a glance, and a small network would be slow to work out.
#[inline(always)]
fn traits(own: &Shape, other: &Shape, pips_to_pass: u32) -> [u32; TRAIT_HEIGHTS.len()] {
    let (borne_off, rearmost) = (own.team.count(OFF).into(), own.team.rearmost());
    if pips_to_pass == 0 {
        return [borne_off, rearmost.into(), 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
    }
    let blocks = mirror(other.made);
    let shots = Shots::of(own, POINTS & !blocks, mirror(other.blots()));
    let mut worst_blockade = 0;
    for place in 16..=BAR {
        worst_blockade = worst_blockade.max(blocked_throws(blocks, place));
    }
    let best_anchor = (own.made >> 17).trailing_zeros();
    [
        borne_off,
        rearmost.into(),
        pips_to_pass.div_ceil(12),
        shots.throws.div_ceil(2),
        shots.pips_lost.div_ceil(40),
        shots.with_a_choice.div_ceil(4),
        blocked_throws(blocks, rearmost) / 3,
        worst_blockade / 3,
        own.home_points(),
        if rearmost == BAR { other.home_points() } else { 0 },
        8u32.saturating_sub(best_anchor),
        own.blots().count_ones(),
    ]
}

/// What a side could hit, summed over the 36 throws.
#[derive(Default)]
struct Shots {
    throws: u32,
    /// By the blot that has come farthest.
    pips_lost: u32,
    /// The throws that reach two blots or more.
    with_a_choice: u32,
}

/// The high die, low die and ways of each roll, padded to whole vectors.
static ROLL_LANES: [[u32; 32]; 3] = {
    let mut lanes = [[0; 32]; 3];
    let mut index = 0;
    while index < Roll::ALL.len() {
        let roll = Roll::ALL[index];
        (lanes[0][index], lanes[1][index]) = (roll.high as u32, roll.low as u32);
        lanes[2][index] = roll.ways() as u32;
        index += 1;
    }
    lanes
};

impl Shots {
    #[inline(always)]
    fn of(own: &Shape, open: Places, blots: Places) -> Shots {
        let mut shots = Shots::default();
        if blots == 0 {
            return shots;
        }
        // For each step of a turn, the checkers that may make it: those on the bar, while any is left.
        let free: [Places; 4] = std::array::from_fn(|step| all_if(usize::from(own.team.count(BAR)) <= step));
        let advance = |step: usize, landed: Places, die: u32| {
            let movers = free[step] & (own.occupied & POINTS | landed) | !free[step] & 1 << BAR;
            movers >> die & open & all_if(step == 0 || landed != 0)
        };
        // Hidden from the optimiser, which would unroll the loop on the constants and not vectorise it.
        let [highs, lows, ways] = std::hint::black_box(&ROLL_LANES);
        for ((&high, &low), &ways) in highs.iter().zip(lows).zip(ways) {
            let (by_high, by_low) = (advance(0, 0, high), advance(0, 0, low));
            let by_two = by_high | by_low | advance(1, by_high, low) | advance(1, by_low, high);
            let by_four = advance(3, advance(2, by_two, high) | by_two, high) | advance(2, by_two, high);
            let hit = (by_two | by_four & all_if(high == low)) & blots;
            shots.throws += ways & all_if(hit != 0);
            shots.pips_lost += ways * u32::from(highest(hit));
            shots.with_a_choice += ways & all_if(hit & hit.wrapping_sub(1) != 0);
        }
        shots
    }
}

#[inline(always)]
fn all_if(condition: bool) -> u32 {
    u32::from(condition).wrapping_neg()
}

/// The throws with which a checker on `place` cannot play both dice.
#[inline(always)]
fn blocked_throws(blocks: Places, place: u8) -> u32 {
    /// By the twelve points ahead of the checker, the nearest in the highest bit.
    static BLOCKED: [u8; 1 << 12] = {
        let mut table = [0; 1 << 12];
        let mut index = 0;
        while index < table.len() * Roll::ALL.len() {
            let (ahead, roll) = (index / Roll::ALL.len(), Roll::ALL[index % Roll::ALL.len()]);
            let no_way = ahead << roll.high & ahead << roll.low | ahead << (roll.high + roll.low);
            table[ahead] += (no_way >> 12 & 1) as u8 * roll.ways();
            index += 1;
        }
        table
    };
    BLOCKED[(u64::from(blocks) << 12 >> place) as usize % BLOCKED.len()].into()
}
