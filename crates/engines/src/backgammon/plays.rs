//! The search's move generator. It finds the positions that a roll can reach, and keeps no steps.

use outflank_rules::backgammon::position::{Places, Position, each, sources};

/// A roll as the search sees it: the order of the dice makes no difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Roll {
    pub high: u8,
    pub low: u8,
}

impl Roll {
    pub const ALL: [Roll; 21] = {
        let mut all = [Roll { high: 1, low: 1 }; 21];
        let mut index = 1;
        while index < all.len() {
            let Roll { high, low } = all[index - 1];
            all[index] =
                if low < high { Roll { high, low: low + 1 } } else { Roll { high: high + 1, low: 1 } };
            index += 1;
        }
        all
    };

    /// How many of the 36 throws give this roll.
    pub(crate) const fn ways(self) -> u8 {
        if self.high == self.low { 1 } else { 2 }
    }

    pub fn probability(self) -> f32 {
        f32::from(self.ways()) / 36.0
    }
}

/// State that is updated incrementally, a step at a time, while moves are generated.
pub trait Incremental: Copy {
    /// The value after a step that is made in the position `before`.
    fn after_step(&self, before: Position, from: u8, to: u8) -> Self;
}

impl Incremental for () {
    fn after_step(&self, _: Position, _: u8, _: u8) {}
}

/// A turn that has been played in part.
#[derive(Clone, Copy)]
struct PartialTurn<S> {
    position: Position,
    occupied: Places,
    open: Places,
    state: S,
}

impl<S: Incremental> PartialTurn<S> {
    #[inline(always)]
    fn sources(&self, die: u8) -> Places {
        sources(self.occupied, self.open, die)
    }

    /// Returns the places that `sources` does, except those above `last`.
    #[inline(always)]
    fn sources_up_to(&self, last: u8, die: u8) -> Places {
        self.sources(die) & ((2 << last) - 1)
    }

    #[inline(always)]
    fn step(&self, from: u8, die: u8) -> Self {
        let to = from.saturating_sub(die);
        let emptied = Places::from(self.position.mover.count(from) == 1) << from;
        PartialTurn {
            position: self.position.stepped(from, to),
            occupied: (self.occupied ^ emptied | 1 << to) & !1,
            open: self.open,
            state: self.state.after_step(self.position, from, to),
        }
    }
}

/// Visits every position that the mover can reach with `roll`, with the opponent then to move. It
/// visits at least one, and a few of them twice.
#[inline(always)]
pub fn for_each_play<S: Incremental>(
    position: Position,
    roll: Roll,
    state: S,
    mut visit: impl FnMut(Position, &S),
) {
    let start =
        PartialTurn { position, occupied: position.mover.occupied(), open: position.open_points(), state };

    // Both dice must be played if they can be; if only one can, it is the higher where there is a choice.
    let moved = if roll.high == roll.low {
        play_double(&start, roll.high, &mut visit)
    } else {
        play_both(&start, roll, &mut visit) || play_one(&start, roll, &mut visit)
    };
    if !moved {
        visit(position.flipped(), &state);
    }
}

#[inline(always)]
fn play_both<S: Incremental>(
    start: &PartialTurn<S>,
    roll: Roll,
    visit: &mut impl FnMut(Position, &S),
) -> bool {
    let mut found = false;
    // The low die comes first only where that opens a new way to play the high one.
    let orders = [(roll.high, roll.low, 0), (roll.low, roll.high, start.sources(roll.high))];
    for (first, second, already_played) in orders {
        for from in each(start.sources(first)) {
            let one_step = start.step(from, first);
            for from in each(one_step.sources(second) & !already_played) {
                let turn = one_step.step(from, second);
                visit(turn.position.flipped(), &turn.state);
                found = true;
            }
        }
    }
    found
}

#[inline(always)]
fn play_one<S: Incremental>(
    start: &PartialTurn<S>,
    roll: Roll,
    visit: &mut impl FnMut(Position, &S),
) -> bool {
    let die = if start.sources(roll.high) != 0 { roll.high } else { roll.low };
    for from in each(start.sources(die)) {
        let turn = start.step(from, die);
        visit(turn.position.flipped(), &turn.state);
    }
    start.sources(die) != 0
}

/// Plays the rearmost checkers first, which gives each position once. The loops are written out
/// because a recursive function could not be inlined into the caller's instruction set.
#[inline(always)]
fn play_double<S: Incremental>(
    start: &PartialTurn<S>,
    die: u8,
    visit: &mut impl FnMut(Position, &S),
) -> bool {
    let playable = playable_steps(start, die);
    for from in each(start.sources(die)) {
        let one = start.step(from, die);
        if playable == 1 {
            visit(one.position.flipped(), &one.state);
        }
        for from in each(one.sources_up_to(from, die)) {
            let two = one.step(from, die);
            if playable == 2 {
                visit(two.position.flipped(), &two.state);
            }
            for from in each(two.sources_up_to(from, die)) {
                let three = two.step(from, die);
                if playable == 3 {
                    visit(three.position.flipped(), &three.state);
                }
                for from in each(three.sources_up_to(from, die)) {
                    let four = three.step(from, die);
                    visit(four.position.flipped(), &four.state);
                }
            }
        }
    }
    playable > 0
}

/// No step of a double ever prevents another, so any one line of play gives the count.
#[inline(always)]
fn playable_steps<S>(start: &PartialTurn<S>, die: u8) -> u8 {
    let mut line =
        PartialTurn { position: start.position, occupied: start.occupied, open: start.open, state: () };
    for played in 0..4 {
        match each(line.sources(die)).next() {
            Some(from) => line = line.step(from, die),
            None => return played,
        }
    }
    4
}
