//! The features of a move, from which its prior is worked out.

use super::goban::{Goban, PASS};
use super::ownership::Ownership;
use super::pattern::{self, PATTERNS};
use crate::game::Side;

/// How many values each feature has, in the order of [`describe`].
const RANGES: [usize; 12] =
    [pattern::CLASSES, 2 * 14, 14, 2 * 25, 2 * 3 * 81, 9 * 2, 17, 13, 5 * 3, 17, 13, 9];

/// The number of weights: one for each value of each feature.
pub(crate) const WEIGHTS: usize = {
    let mut total = 0;
    let mut feature = 0;
    while feature < RANGES.len() {
        total += RANGES[feature];
        feature += 1;
    }
    total
};

/// For each feature of a move, the index of its value's weight.
pub(crate) type Features = [u16; RANGES.len()];

/// Describes a legal move on a cell by the side to move.
pub(super) fn describe<const W: usize>(goban: &Goban<W>, ownership: &Ownership<W>, cell: usize) -> Features {
    let mover = goban.turn;
    let pattern = goban.pattern(cell);
    let liberties = goban.liberties_after(mover, cell).len() as usize;
    let is_near_stones = usize::from(pattern.has_stones());
    let is_urgent = usize::from(PATTERNS.is_urgent(pattern, mover));
    let (low_line, high_line) = lines::<W>(cell);
    // Nine buckets, from the opponent's for sure to the mover's for sure.
    let ownership_bucket = ((ownership.of(mover, cell) + 1.0) * 4.49) as usize;
    let largest_friend = goban.touching(mover, cell).map(|stone| goban.stone_count(stone)).max().unwrap_or(0);

    // Where a feature joins several things, they are the digits of a mixed-radix number.
    let values = [
        PATTERNS.class(pattern, mover),
        distance::<W>(cell, goban.recent[0]) * 2 + is_urgent,
        distance::<W>(cell, goban.recent[1]),
        (low_line.min(4) * 5 + high_line.min(4)) * 2 + is_near_stones,
        (outer_ring(goban, cell) * 3 + low_line.min(2)) * 2 + is_near_stones,
        ownership_bucket * 2 + is_near_stones,
        capture(goban, cell),
        rescue(goban, cell, liberties),
        liberties.min(4) * 3 + usize::from(largest_friend.min(2)),
        attack(goban, cell),
        defence(goban, cell, liberties),
        nearby_status(goban, ownership, cell),
    ];

    let mut features = [0; RANGES.len()];
    let mut first_weight = 0;
    for ((feature, value), range) in features.iter_mut().zip(values).zip(RANGES) {
        debug_assert!(value < range);
        *feature = (first_weight + value) as u16;
        first_weight += range;
    }
    features
}

/// The distances to the nearest edge each way, the smaller first.
pub(super) fn lines<const W: usize>(cell: usize) -> (usize, usize) {
    let size = Goban::<W>::SIZE;
    let (column, row) = size.coordinates(cell);
    let [across, down] = [column, row].map(|line| line.min(size.lines() - 1 - line));
    (across.min(down), across.max(down))
}

/// The gridcular distance, whose circles are nearly round: 2 for a neighbour, 3 for a diagonal, and so on.
fn distance<const W: usize>(cell: usize, other: usize) -> usize {
    if other == PASS {
        return 1;
    }
    let [(column, row), (other_column, other_row)] =
        [cell, other].map(|cell| Goban::<W>::SIZE.coordinates(cell));
    let (across, down) = (column.abs_diff(other_column), row.abs_diff(other_row));
    (across + down + across.max(down)).min(13)
}

/// How many stones of each side are a jump away, and how many a knight's move: 0, 1 or more.
fn outer_ring<const W: usize>(goban: &Goban<W>, cell: usize) -> usize {
    let around = Goban::<W>::surroundings(cell);
    let mut jumps = [0; 2];
    let mut knights = [0; 2];
    for direction in (0..4).filter(|&direction| goban.is_vacant(around[direction])) {
        let beyond = Goban::<W>::surroundings(around[direction]);
        for (index, side) in [goban.turn, !goban.turn].into_iter().enumerate() {
            let stones = |place: usize| usize::from(goban.holds(side, beyond[place]));
            jumps[index] += stones(direction);
            knights[index] += stones(4 + direction) + stones(4 + (direction + 3) % 4);
        }
    }
    jumps.into_iter().chain(knights).fold(0, |value, count| 3 * value + count.min(2))
}

/// The largest chain of a side next to a cell that has this many liberties.
fn largest_chain<const W: usize>(goban: &Goban<W>, side: Side, cell: usize, liberties: u16) -> Option<usize> {
    goban
        .touching(side, cell)
        .filter(|&stone| goban.liberty_count(stone) == liberties)
        .max_by_key(|&stone| goban.stone_count(stone))
}

/// One stone, two, or more.
fn size_bucket<const W: usize>(goban: &Goban<W>, chain: usize) -> usize {
    usize::from(goban.stone_count(chain).min(3)) - 1
}

/// Packs some yes-or-no answers into a number.
fn flags<const N: usize>(answers: [bool; N]) -> usize {
    answers.into_iter().fold(0, |value, yes| 2 * value + usize::from(yes))
}

/// Capturing, by what the capture achieves.
fn capture<const W: usize>(goban: &Goban<W>, cell: usize) -> usize {
    let Some(prey) = largest_chain(goban, !goban.turn, cell, 1) else { return 0 };
    let saves_own = goban.counter_captures(!goban.turn, prey).next().is_some();
    let could_run = goban.liberties_after(!goban.turn, cell).len() > 2;
    let was_just_played = goban.head(prey) == goban.head(goban.recent[0]);
    1 + flags([goban.stone_count(prey) > 1, saves_own, could_run, was_just_played])
}

/// Extending from atari: to no avail, into a ladder, to two liberties, or to more.
fn rescue<const W: usize>(goban: &Goban<W>, cell: usize, liberties: usize) -> usize {
    let Some(chain) = largest_chain(goban, goban.turn, cell, 1) else { return 0 };
    let success = match liberties {
        0 | 1 => 0,
        2 => 2 - usize::from(goban.runs_into_ladder(cell)),
        _ => 3,
    };
    1 + success * 3 + size_bucket(goban, chain)
}

/// Giving atari, or else leaving a chain two liberties.
fn attack<const W: usize>(goban: &Goban<W>, cell: usize) -> usize {
    let takes_escape_point = || goban.liberties_after(!goban.turn, cell).len() > 3;
    match (largest_chain(goban, !goban.turn, cell, 2), largest_chain(goban, !goban.turn, cell, 3)) {
        (Some(prey), _) => {
            let is_double = goban
                .touching(!goban.turn, cell)
                .any(|other| goban.liberty_count(other) == 2 && goban.head(other) != goban.head(prey));
            // A ladder, a double atari, a plain atari, or one that is a ko threat.
            let kind = if goban.ladder_catches(prey, cell) {
                0
            } else if is_double {
                1
            } else {
                2 + usize::from(goban.has_ko())
            };
            1 + kind * 3 + size_bucket(goban, prey)
        }
        (None, Some(prey)) => 13 + flags([goban.stone_count(prey) > 1, takes_escape_point()]),
        (None, None) => 0,
    }
}

/// Adding to a chain that has two or three liberties: for no gain, for one more, or for several.
fn defence<const W: usize>(goban: &Goban<W>, cell: usize, liberties: usize) -> usize {
    let Some(chain) =
        largest_chain(goban, goban.turn, cell, 2).or_else(|| largest_chain(goban, goban.turn, cell, 3))
    else {
        return 0;
    };
    let before = usize::from(goban.liberty_count(chain));
    1 + liberties.saturating_sub(before).min(2) * 4 + flags([before == 2, goban.stone_count(chain) > 1])
}

/// Whether the stones of each side around a cell are absent or safe, in doubt, or lost.
fn nearby_status<const W: usize>(goban: &Goban<W>, ownership: &Ownership<W>, cell: usize) -> usize {
    let status = |side| {
        let stones = Goban::<W>::surroundings(cell).into_iter().filter(|&next| goban.holds(side, next));
        let weakest = stones.map(|stone| ownership.of(side, stone)).fold(1.0, f32::min);
        usize::from(weakest < 0.5) + usize::from(weakest < -0.6)
    };
    3 * status(goban.turn) + status(!goban.turn)
}
