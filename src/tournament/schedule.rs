//! Who plays whom, and in what order.

use std::collections::HashMap;

use crate::game::BySide;
use crate::wire::tournament::Format;

/// One game of the schedule.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fixture {
    pub index: usize,
    pub pair: usize,
    pub round: u32,
    /// Places in the list of bots.
    pub bots: BySide<usize>,
}

impl Fixture {
    pub(super) fn has(self, bot: usize) -> bool {
        self.bots.black == bot || self.bots.white == bot
    }
}

/// Every pair plays its first round before any plays its second. A round is two games in a row.
pub(super) struct Schedule {
    /// In the order of play; the earlier bot comes first.
    pub pairs: Vec<[usize; 2]>,
    pair_numbers: HashMap<[usize; 2], usize>,
    pub rounds: u32,
}

impl Schedule {
    pub(super) fn new(format: Format, bots: usize, rounds: u32) -> Schedule {
        let mut pairs: Vec<[usize; 2]> = match format {
            Format::Gauntlet => (1..bots).map(|other| [0, other]).collect(),
            Format::RoundRobin => (0..bots).flat_map(|a| (a + 1..bots).map(move |b| [a, b])).collect(),
        };

        // The circle method, which lets every bot play at once: the pairs of one session share no bot. An odd
        // number of bots sit round a circle, and in session k those whose places sum to k meet. That leaves
        // one out, who meets the last bot where the field is even.
        let circle = (bots - 1) | 1;
        let session = |&[a, b]: &[usize; 2]| if b == circle { 2 * a % circle } else { (a + b) % circle };
        pairs.sort_by_key(session);

        Schedule { pair_numbers: pairs.iter().copied().zip(0..).collect(), pairs, rounds }
    }

    pub(super) fn games(&self) -> usize {
        2 * self.pairs.len() * self.rounds as usize
    }

    pub(super) fn fixture(&self, index: usize) -> Fixture {
        let round = index / 2 / self.pairs.len();
        let pair = index / 2 % self.pairs.len();

        let [a, b] = self.pairs[pair];
        let bots = if index.is_multiple_of(2) {
            BySide { black: a, white: b }
        } else {
            BySide { black: b, white: a }
        };
        Fixture { index, pair, round: round as u32, bots }
    }

    /// The game of these bots, with these colours, in `round`.
    pub(super) fn find(&self, BySide { black, white }: BySide<usize>, round: u32) -> Option<Fixture> {
        if round >= self.rounds {
            return None;
        }

        let pair = self.pair_numbers.get(&[black.min(white), black.max(white)])?;
        let first_of_round = 2 * (round as usize * self.pairs.len() + pair);
        Some(self.fixture(first_of_round + usize::from(black > white)))
    }
}
