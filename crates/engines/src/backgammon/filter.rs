//! The move filter: a tiny network that guesses which plays of a roll are worth a real evaluation.
//!
//! It has one row of weights for each checker (the third on the 6-point, say), so a step changes
//! two rows and the move generator updates the hidden layer as it goes, as in an NNUE.

use outflank_compute::{AlignedVec, vectorised};
use outflank_rules::backgammon::position::{BAR, CHECKERS, OFF, Position, each};

use super::network::FIRST_ONE;
use super::plays::{Incremental, Roll, for_each_play};

pub const FILTER_UNITS: usize = 64;
const ROWS_PER_SIDE: usize = (BAR as usize + 1) * CHECKERS as usize;
/// The rows of both sides' checkers come first, and then these two.
pub const BIAS_ROW: usize = 2 * ROWS_PER_SIDE;
pub const OUTPUT_ROW: usize = BIAS_ROW + 1;
pub const FILTER_ROWS: usize = BIAS_ROW + 2;
/// The integer that stands for 1 among the output's weights.
pub const OUTPUT_ONE: f32 = 256.0;
/// The most plays that pass.
pub const SHORTLIST: usize = 4;
/// A score is the logarithm of a play's odds of being the best. One this far below the top is dropped.
const MARGIN: i32 = (2.5 * FIRST_ONE * OUTPUT_ONE) as i32;

pub struct Filter(pub AlignedVec<[i16; FILTER_UNITS]>);

/// The row of the `nth` checker, from 1, on a place. Side 0 is the one that plays the roll.
#[inline(always)]
fn row_of(side: usize, place: u8, nth: u8) -> usize {
    side * ROWS_PER_SIDE + usize::from(place) * usize::from(CHECKERS) + usize::from(nth) - 1
}

/// Visits the rows of all thirty checkers.
#[inline(always)]
pub fn for_each_row(position: Position, mut visit: impl FnMut(usize)) {
    for (side, half) in [position.mover, position.opponent].into_iter().enumerate() {
        for place in each(half.occupied() | 1 << OFF) {
            for below in 0..half.count(place) {
                visit(row_of(side, place, below + 1));
            }
        }
    }
}

/// The filter's hidden layer for one position, before its ReLU.
#[derive(Clone, Copy)]
pub struct Accumulator<'a> {
    rows: &'a [[i16; FILTER_UNITS]; FILTER_ROWS],
    units: [i16; FILTER_UNITS],
}

impl Filter {
    pub fn accumulator(&self, position: Position) -> Accumulator<'_> {
        let rows: &[_; FILTER_ROWS] = self.0[..].try_into().expect("the filter has all its rows");
        vectorised!({
            let mut units = rows[BIAS_ROW];
            for_each_row(
                position,
                #[inline(always)]
                |row| {
                    for (unit, weight) in units.iter_mut().zip(&rows[row]) {
                        *unit = unit.wrapping_add(*weight);
                    }
                },
            );
            Accumulator { rows, units }
        })
    }
}

impl Accumulator<'_> {
    /// The likeliest plays of `roll` in `position`, which must be the one that this accumulator is of.
    pub fn shortlist(&self, position: Position, roll: Roll) -> Shortlist {
        let mut list = Shortlist { plays: [position; SHORTLIST], scores: [i32::MIN; SHORTLIST] };
        vectorised!(for_each_play(
            position,
            roll,
            *self,
            #[inline(always)]
            |play, accumulator| list.offer(play, accumulator.score()),
        ));
        list
    }

    #[inline(always)]
    fn score(&self) -> i32 {
        let mut score = 0i32;
        for (&unit, &weight) in self.units.iter().zip(&self.rows[OUTPUT_ROW]) {
            score = score.wrapping_add(i32::from(unit.max(0)) * i32::from(weight));
        }
        score
    }

    #[inline(always)]
    fn replace_row(&mut self, removed: usize, added: usize) {
        for ((unit, removed), added) in self.units.iter_mut().zip(&self.rows[removed]).zip(&self.rows[added])
        {
            *unit = unit.wrapping_sub(*removed).wrapping_add(*added);
        }
    }
}

impl Incremental for Accumulator<'_> {
    #[inline(always)]
    fn after_step(&self, before: Position, from: u8, to: u8) -> Self {
        let Position { mover, opponent } = before;
        let mut after = *self;
        after.replace_row(row_of(0, from, mover.count(from)), row_of(0, to, mover.count(to) + 1));
        if before.has_blot(to) {
            after.replace_row(row_of(1, BAR - to, 1), row_of(1, BAR, opponent.count(BAR) + 1));
        }
        after
    }
}

/// The best few plays by the filter's score, best first.
pub struct Shortlist {
    plays: [Position; SHORTLIST],
    scores: [i32; SHORTLIST],
}

impl Shortlist {
    #[inline(always)]
    fn offer(&mut self, play: Position, score: i32) {
        if score <= self.scores[SHORTLIST - 1].max(self.floor()) {
            return;
        }
        // The generator gives a few plays twice.
        if (0..SHORTLIST).any(|rank| self.scores[rank] == score && self.plays[rank] == play) {
            return;
        }

        let mut rank = SHORTLIST - 1;
        while rank > 0 && self.scores[rank - 1] < score {
            self.plays[rank] = self.plays[rank - 1];
            self.scores[rank] = self.scores[rank - 1];
            rank -= 1;
        }
        self.plays[rank] = play;
        self.scores[rank] = score;
    }

    #[inline(always)]
    fn floor(&self) -> i32 {
        self.scores[0].saturating_sub(MARGIN)
    }

    /// The plays that pass: at least one.
    pub fn plays(&self) -> &[Position] {
        let others = self.scores[1..].iter().filter(|&&score| score > self.floor()).count();
        &self.plays[..=others]
    }
}
