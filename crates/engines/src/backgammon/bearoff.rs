//! The one-sided bear-off table: for each of the 54,264 ways to stand in a home board, how many
//! rolls it takes to bear off, where every roll is played so as to need the fewest on average.

use std::sync::LazyLock;

use outflank_compute::vectorised;
use outflank_rules::backgammon::position::{CHECKERS, HOME, HalfBoard, OFF, Position, each, sources};

use super::chances::Chances;
use super::plays::Roll;

/// Entry `n` is the chance, out of [`CERTAIN`], that `n` rolls are not enough. Thirty always are.
type Unfinished = [u16; 32];
const CERTAIN: u16 = u16::MAX;

/// `WAYS[k][n]` counts the ways to put fewer than `n` checkers on `k + 1` points.
const WAYS: [[u16; CHECKERS as usize + 2]; HOME as usize] = {
    let mut ways = [[0; CHECKERS as usize + 2]; HOME as usize];
    let mut k = 0;
    while k < ways.len() {
        let mut n = 1;
        while n < ways[k].len() {
            ways[k][n] = ways[k][n - 1] + if k == 0 { 1 } else { ways[k - 1][n] };
            n += 1;
        }
        k += 1;
    }
    ways
};

/// Solved on first use, which is quick, and saves a data file of 4 MB.
pub(crate) static BEAROFF: LazyLock<Bearoff> =
    LazyLock::new(|| Bearoff { all_off: Table::solve(0), first_off: Table::solve(CHECKERS - 1) });

pub(crate) struct Bearoff {
    all_off: Table,
    /// The table for bearing off the first checker, which decides gammons.
    first_off: Table,
}

impl Bearoff {
    /// The mover's chances, if both sides are all in their home boards.
    pub(crate) fn chances(&self, position: Position) -> Option<Chances> {
        if !position.is_bearoff() {
            return None;
        }
        let mover = rank(position.mover);
        let opponent = rank(position.opponent);
        let mine = self.all_off.get(mover);
        let theirs = self.all_off.get(opponent);

        // Without contact the two sides' rolls are independent. The mover is a roll ahead.
        let win = finishes_while(mine, theirs);
        let gammon = finishes_while(mine, self.first_off.get(opponent));
        let gammon_lost = finishes_while(theirs, &self.first_off.get(mover)[1..]);
        Some(Chances([win, gammon, 0.0, gammon_lost, 0.0]))
    }
}

/// The chance that `runner` finishes with a roll for which `other` is still unfinished.
fn finishes_while(runner: &Unfinished, other: &[u16]) -> f32 {
    let each_roll = runner.iter().zip(&runner[1..]).zip(other);
    let sum: u32 =
        each_roll.map(|((before, after), &other)| u32::from(before - after) * u32::from(other)).sum();
    sum as f32 / u32::from(CERTAIN).pow(2) as f32
}

/// A half-board's number among all those in the home board, in the combinatorial number system. Every
/// step leads to a lower one, and those with fewer checkers come first.
#[inline(always)]
fn rank(half: HalfBoard) -> usize {
    let mut checkers = 0;
    let mut rank = 0;
    for (ways, point) in WAYS.iter().zip((1..=HOME).rev()) {
        checkers += usize::from(half.count(point));
        rank += usize::from(ways[checkers]);
    }
    rank
}

/// The half-board of the next rank. There must be one.
#[inline(always)]
fn next_half_board(half: HalfBoard) -> HalfBoard {
    let point = (1..HOME).rev().find(|&point| half.count(point) > 0).unwrap_or(OFF);
    half.moved(half.count(HOME), HOME, point + 1).moved(1, point, point + 1)
}

/// The rolls needed to reach one goal.
struct Table {
    /// The highest rank that has reached the goal. It and all below it share the first entry.
    last_done: usize,
    entries: Vec<Unfinished>,
}

/// An entry's mean number of rolls in the upper half and its index in the lower: the least is the best.
type Choice = u32;

impl Table {
    fn get(&self, rank: usize) -> &Unfinished {
        &self.entries[rank.saturating_sub(self.last_done)]
    }

    /// The table for getting down to `goal` checkers, by dynamic programming: in order of rank, every
    /// half-board that a step leads to is already solved.
    fn solve(goal: u8) -> Table {
        let count_up_to = |checkers: u8| usize::from(WAYS[WAYS.len() - 1][usize::from(checkers) + 1]);
        let last_done = count_up_to(goal) - 1;
        let size = count_up_to(CHECKERS) - last_done;

        let mut entries = Vec::with_capacity(size);
        let mut choices = Vec::with_capacity(size);
        entries.push([0; 32]);
        choices.push(Choices::default());

        vectorised!({
            let mut half = HalfBoard::ALL_OFF.moved(goal, OFF, HOME);
            for index in 1..size {
                half = next_half_board(half);
                let (mut own, plays) = Choices::of(half, &choices, last_done);
                let entry = average(&plays, &entries);

                // The chances of being unfinished sum to the mean number of rolls.
                let mean_rolls: u32 = entry.iter().copied().map(u32::from).sum();
                own.stay = mean_rolls >> 4 << 16 | index as Choice;
                entries.push(entry);
                choices.push(own);
            }
        });
        Table { last_done, entries }
    }
}

/// The best that can be reached from one half-board with part of a roll.
#[derive(Default)]
struct Choices {
    /// With no step: the half-board's own entry.
    stay: Choice,
    /// With each die.
    one_step: [Choice; 6],
    /// With each die played twice, and three times.
    more_steps: [[Choice; 2]; 6],
}

impl Choices {
    /// A half-board's choices, and its best play with each die played first and each played second.
    #[inline(always)]
    fn of(half: HalfBoard, earlier: &[Choices], last_done: usize) -> (Choices, [[Choice; 6]; 6]) {
        let mut own = Choices { stay: 0, one_step: [Choice::MAX; 6], more_steps: [[Choice::MAX; 2]; 6] };
        let mut plays = [[Choice::MAX; 6]; 6];
        let occupied = half.occupied();
        for (face, plays) in plays.iter_mut().enumerate() {
            let die = face as u8 + 1;
            let mut double = Choice::MAX;
            for from in each(sources(occupied, !1, die)) {
                let after_step = half.moved(1, from, from.saturating_sub(die));
                let next = &earlier[rank(after_step).saturating_sub(last_done)];

                // The best in n steps is the best, over all first steps, of the best in n - 1.
                let [twice, thrice] = &mut own.more_steps[face];
                own.one_step[face] = own.one_step[face].min(next.stay);
                *twice = next.one_step[face].min(*twice);
                *thrice = next.more_steps[face][0].min(*thrice);
                double = double.min(next.more_steps[face][1]);
                for (play, &second) in plays.iter_mut().zip(&next.one_step) {
                    *play = second.min(*play);
                }
            }
            plays[face] = double;
        }
        (own, plays)
    }
}

/// The entry that is one roll more than the mean of the best plays' entries.
#[inline(always)]
fn average(plays: &[[Choice; 6]; 6], entries: &[Unfinished]) -> Unfinished {
    // Half of 36, so that the division rounds to the nearest.
    let mut sums = [18u32; 32];
    for roll in Roll::ALL {
        let (high, low) = (usize::from(roll.high - 1), usize::from(roll.low - 1));
        let best = plays[high][low].min(plays[low][high]);
        for (sum, &chance) in sums.iter_mut().zip(&entries[usize::from(best as u16)]) {
            *sum += u32::from(roll.ways()) * u32::from(chance);
        }
    }

    let mut entry = [CERTAIN; 32];
    for (chance, sum) in entry[1..].iter_mut().zip(sums) {
        *chance = (sum / 36) as u16;
    }
    entry
}
