//! The network's inputs.
//!
//! Each input is a small count, such as the checkers on a point or the rolls that hit, in one-hot
//! encoding: every level above zero has its own row of weights. So the first layer is a sum of about
//! thirty rows.

use outflank_rules::backgammon::position::{
    BAR, HOME, HalfBoard, OFF, POINTS, Places, Position, each, highest, mirror,
};

use super::plays::Roll;

/// The most checkers that are told apart on one point.
const MAX_STACK: u8 = 8;
/// The top level of each of a side's traits, in the order of [`traits`].
const MAX_TRAIT_LEVELS: [u8; 12] = [14, 25, 14, 18, 16, 6, 12, 12, 6, 6, 8, 5];
const INPUTS_PER_SIDE: usize = BAR as usize + MAX_TRAIT_LEVELS.len();

/// The top level of every input, in the order of their rows.
pub const MAX_LEVELS: [u8; 2 * INPUTS_PER_SIDE] = {
    let mut levels = [MAX_STACK; 2 * INPUTS_PER_SIDE];
    let mut index = 0;
    while index < levels.len() {
        if let Some(which) = (index % INPUTS_PER_SIDE).checked_sub(BAR as usize) {
            levels[index] = MAX_TRAIT_LEVELS[which];
        }
        index += 1;
    }
    levels
};

/// The rows before each input's first, and last the total. Row 0 is all zeros, and pads a list.
const ROWS_BEFORE: [u16; MAX_LEVELS.len() + 1] = {
    let mut before = [0; MAX_LEVELS.len() + 1];
    let mut index = 0;
    while index < MAX_LEVELS.len() {
        before[index + 1] = before[index] + MAX_LEVELS[index] as u16;
        index += 1;
    }
    before
};

pub const ROWS: usize = 1 + ROWS_BEFORE[MAX_LEVELS.len()] as usize;

/// The rows that a position selects.
pub struct Inputs {
    rows: [u16; 64],
    count: usize,
}

impl Inputs {
    #[inline(always)]
    pub fn of(position: Position) -> Inputs {
        let mut inputs = Inputs { rows: [0; 64], count: 0 };
        let shapes = [Shape::of(position.mover), Shape::of(position.opponent)];
        for side in 0..2 {
            let own = &shapes[side];
            let other = &shapes[1 - side];
            let first_input = side * INPUTS_PER_SIDE;

            let contact = BAR - other.half.rearmost();
            let mut pips_to_pass = 0;
            for place in each(own.occupied) {
                let count = own.half.count(place);
                pips_to_pass += u32::from(count) * u32::from(place.saturating_sub(contact));
                inputs.push(first_input + usize::from(place) - 1, count.into());
            }

            for (which, level) in traits(own, other, pips_to_pass).into_iter().enumerate() {
                inputs.push(first_input + usize::from(BAR) + which, level);
            }
        }
        inputs.rows[inputs.count] = 0;
        inputs
    }

    /// Selects the row of an input's level, without a branch: the row written for level 0 is not counted.
    #[inline(always)]
    fn push(&mut self, input: usize, level: u32) {
        self.rows[self.count] = ROWS_BEFORE[input] + level.min(MAX_LEVELS[input].into()) as u16;
        self.count += usize::from(level > 0);
    }

    /// The rows in fours, so that a sum is stored less often.
    #[inline(always)]
    pub fn in_fours(&self) -> &[[u16; 4]] {
        &self.rows.as_chunks().0[..self.count.div_ceil(4)]
    }
}

/// One side's checkers, with the sets that several inputs need.
struct Shape {
    half: HalfBoard,
    occupied: Places,
    made: Places,
}

impl Shape {
    #[inline(always)]
    fn of(half: HalfBoard) -> Shape {
        Shape { half, occupied: half.occupied(), made: half.made() }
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

/// The hand-crafted inputs: what a player sees at once, and a small network would be slow to learn.
/// `pips_to_pass` are those that `own` needs to break contact.
#[inline(always)]
fn traits(own: &Shape, other: &Shape, pips_to_pass: u32) -> [u32; MAX_TRAIT_LEVELS.len()] {
    let borne_off = own.half.count(OFF).into();
    let rearmost = own.half.rearmost();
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
        lanes[0][index] = roll.high as u32;
        lanes[1][index] = roll.low as u32;
        lanes[2][index] = roll.ways() as u32;
        index += 1;
    }
    lanes
};

impl Shots {
    /// All 21 rolls are worked out side by side on bit sets, with masks in place of branches, so that the
    /// loop becomes vector code.
    #[inline(always)]
    fn of(own: &Shape, open: Places, blots: Places) -> Shots {
        let mut shots = Shots::default();
        if blots == 0 {
            return shots;
        }

        // For each step of a turn, a mask that is set if the bar is clear by then. Until it is, only a
        // checker on the bar may move.
        let bar_is_clear: [Places; 4] =
            std::array::from_fn(|step| all_if(usize::from(own.half.count(BAR)) <= step));
        let advance = |step: usize, landed: Places, die: u32| {
            let movers =
                bar_is_clear[step] & (own.occupied & POINTS | landed) | !bar_is_clear[step] & 1 << BAR;
            movers >> die & open & all_if(step == 0 || landed != 0)
        };

        // Hidden from the optimiser, which would unroll the loop on the constants and not vectorise it.
        let [highs, lows, ways] = std::hint::black_box(&ROLL_LANES);
        for ((&high, &low), &ways) in highs.iter().zip(lows).zip(ways) {
            let by_high = advance(0, 0, high);
            let by_low = advance(0, 0, low);
            let by_two = by_high | by_low | advance(1, by_high, low) | advance(1, by_low, high);
            let by_three = advance(2, by_two, high);
            let by_four = advance(3, by_three | by_two, high) | by_three;

            let hit = (by_two | by_four & all_if(high == low)) & blots;
            shots.throws += ways & all_if(hit != 0);
            shots.pips_lost += ways * u32::from(highest(hit));
            shots.with_a_choice += ways & all_if(hit & hit.wrapping_sub(1) != 0);
        }
        shots
    }
}

/// Every bit, or none.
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
            let ahead = index / Roll::ALL.len();
            let roll = Roll::ALL[index % Roll::ALL.len()];
            // Both first steps are blocked, or the point that they lead to is.
            let blocked = ahead << roll.high & ahead << roll.low | ahead << (roll.high + roll.low);
            table[ahead] += (blocked >> 12 & 1) as u8 * roll.ways();
            index += 1;
        }
        table
    };
    BLOCKED[(u64::from(blocks) << 12 >> place) as usize % BLOCKED.len()].into()
}
