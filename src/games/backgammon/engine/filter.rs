//! The move filter: a tiny network that guesses which plays of a roll are worth a real evaluation.
//!
//! It has one row of weights for each checker (the third on the 6-point, say), so a step changes
//! two rows and the move generator keeps its sums as it goes.

use super::network::UNIT;
use super::plays::{Follower, Roll, for_each_play};
use super::simd::{Aligned, widest};
use crate::backgammon::position::{BAR, CHECKERS, OFF, Position, each};

pub(crate) const FILTER_UNITS: usize = 64;
const ROWS_PER_SIDE: usize = (BAR as usize + 1) * CHECKERS as usize;
/// The rows of both sides' checkers. The biases follow them, and then the output's weights.
pub(crate) const CHECKER_ROWS: usize = 2 * ROWS_PER_SIDE;
/// The integer that stands for 1 among the output's weights.
pub(crate) const OUTPUT_UNIT: f32 = 256.0;
/// The most plays that pass.
pub(crate) const SHORTLIST: usize = 4;
/// A score is the logarithm of a play's odds of being the best. One this far below the top is dropped.
const MARGIN: i32 = (2.5 * UNIT * OUTPUT_UNIT) as i32;

#[derive(Clone)]
pub(crate) struct Filter(pub Vec<Aligned<i16, FILTER_UNITS>>);

/// The row of the `nth` checker, from 1, on a place. Side 0 is the one that plays the roll.
#[inline(always)]
fn row_of(side: usize, place: u8, nth: u8) -> usize {
    side * ROWS_PER_SIDE + usize::from(place) * usize::from(CHECKERS) + usize::from(nth) - 1
}

/// Visits the rows of all thirty checkers.
#[inline(always)]
pub(crate) fn for_each_row(position: Position, mut visit: impl FnMut(usize)) {
    for (side, team) in [position.mover, position.opponent].into_iter().enumerate() {
        for place in each(team.occupied() | 1 << OFF) {
            for below in 0..team.count(place) {
                visit(row_of(side, place, below + 1));
            }
        }
    }
}

/// The filter's hidden layer for one position.
#[derive(Clone, Copy)]
pub(crate) struct Sums<'a> {
    rows: &'a [Aligned<i16, FILTER_UNITS>; CHECKER_ROWS + 2],
    units: [i16; FILTER_UNITS],
}

impl Filter {
    pub(crate) fn sums(&self, position: Position) -> Sums<'_> {
        let rows: &[_; CHECKER_ROWS + 2] = self.0.as_slice().try_into().expect("the filter has all its rows");
        widest(
            #[inline(always)]
            || {
                let mut units = rows[CHECKER_ROWS].0;
                for_each_row(
                    position,
                    #[inline(always)]
                    |row| {
                        for (unit, weight) in units.iter_mut().zip(&rows[row].0) {
                            *unit = unit.wrapping_add(*weight);
                        }
                    },
                );
                Sums { rows, units }
            },
        )
    }
}

impl Sums<'_> {
    /// The likeliest plays of `roll` in `position`, which must be the one that these sums are of.
    pub(crate) fn shortlist(&self, position: Position, roll: Roll) -> Shortlist {
        let mut list = Shortlist { plays: [position; SHORTLIST], scores: [i32::MIN; SHORTLIST] };
        widest(
            #[inline(always)]
            || {
                for_each_play(
                    position,
                    roll,
                    *self,
                    #[inline(always)]
                    |play, sums| list.offer(play, sums.score()),
                )
            },
        );
        list
    }

    #[inline(always)]
    fn score(&self) -> i32 {
        let mut score = 0i32;
        for (&unit, &weight) in self.units.iter().zip(&self.rows[CHECKER_ROWS + 1].0) {
            score = score.wrapping_add(i32::from(unit.max(0)) * i32::from(weight));
        }
        score
    }

    #[inline(always)]
    fn swap(&mut self, left: usize, reached: usize) {
        for ((unit, left), reached) in
            self.units.iter_mut().zip(&self.rows[left].0).zip(&self.rows[reached].0)
        {
            *unit = unit.wrapping_sub(*left).wrapping_add(*reached);
        }
    }
}

impl Follower for Sums<'_> {
    #[inline(always)]
    fn after_step(&self, before: Position, from: u8, to: u8) -> Self {
        let mut sums = *self;
        sums.swap(row_of(0, from, before.mover.count(from)), row_of(0, to, before.mover.count(to) + 1));
        if before.has_blot(to) {
            sums.swap(row_of(1, BAR - to, 1), row_of(1, BAR, before.opponent.count(BAR) + 1));
        }
        sums
    }
}

/// The best few plays by the filter's score, best first.
pub(crate) struct Shortlist {
    plays: [Position; SHORTLIST],
    scores: [i32; SHORTLIST],
}

impl Shortlist {
    #[inline(always)]
    fn offer(&mut self, play: Position, score: i32) {
        if score <= self.scores[SHORTLIST - 1].max(self.floor()) {
            return;
        }
        if (0..SHORTLIST).any(|rank| self.scores[rank] == score && self.plays[rank] == play) {
            return;
        }
        let mut rank = SHORTLIST - 1;
        while rank > 0 && self.scores[rank - 1] < score {
            (self.plays[rank], self.scores[rank]) = (self.plays[rank - 1], self.scores[rank - 1]);
            rank -= 1;
        }
        (self.plays[rank], self.scores[rank]) = (play, score);
    }

    #[inline(always)]
    fn floor(&self) -> i32 {
        self.scores[0].saturating_sub(MARGIN)
    }

    /// The plays that pass: at least one.
    pub(crate) fn plays(&self) -> &[Position] {
        let others = self.scores[1..].iter().filter(|&&score| score > self.floor()).count();
        &self.plays[..=others]
    }
}
