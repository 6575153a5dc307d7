//! The games of one stage, and their order.

use std::collections::HashMap;

use outflank_rules::game::BySide;

use crate::tournament::contest::GameKey;

/// One game of the schedule.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fixture {
    pub index: usize,
    pub stage: u32,
    /// The pair's position in its stage's list.
    pub pair: usize,
    pub round: u32,
    /// The bots' places in the field.
    pub bots: BySide<usize>,
}

impl Fixture {
    pub(crate) fn has(self, bot: usize) -> bool {
        self.bots.black == bot || self.bots.white == bot
    }

    pub(crate) fn key(self) -> GameKey {
        GameKey::new(self.bots, self.round)
    }
}

/// The order of one stage's games. Every pair plays its first round before any plays its second, and a round
/// is two games in a row.
#[derive(Clone)]
pub(crate) struct Schedule {
    stage: u32,
    first_index: usize,
    /// The pairs, in the order of play. The first bot of each has Black in a round's first game.
    pub pairs: Vec<[usize; 2]>,
    pair_numbers: HashMap<[usize; 2], usize>,
}

impl Schedule {
    pub(crate) fn new(stage: u32, first_index: usize, pairs: Vec<[usize; 2]>) -> Schedule {
        Schedule { stage, first_index, pair_numbers: pairs.iter().copied().zip(0..).collect(), pairs }
    }

    pub(crate) fn round_robin(bots: usize) -> Schedule {
        Schedule::in_sessions((0..bots).flat_map(|a| (a + 1..bots).map(move |b| [a, b])).collect(), bots)
    }

    pub(crate) fn gauntlet(bots: usize) -> Schedule {
        Schedule::in_sessions((1..bots).map(|other| [0, other]).collect(), bots)
    }

    /// Orders the pairs by the circle method, which lets every bot play at once: the pairs of one session
    /// share no bot. An odd number of bots sit round a circle, and in session k those whose places sum to k
    /// meet. That leaves one out, who meets the last bot where the field is even.
    fn in_sessions(mut pairs: Vec<[usize; 2]>, bots: usize) -> Schedule {
        let circle = bots.saturating_sub(1) | 1;
        let session = |&[a, b]: &[usize; 2]| if b == circle { 2 * a % circle } else { (a + b) % circle };
        pairs.sort_by_key(session);
        Schedule::new(0, 0, pairs)
    }

    /// Returns the index of the first game after this many rounds.
    pub(crate) fn index_after(&self, rounds: u32) -> usize {
        self.first_index + 2 * self.pairs.len() * rounds as usize
    }

    /// Returns the two games of one pair's round.
    pub(crate) fn round(&self, pair: usize, round: u32) -> [Fixture; 2] {
        let [a, b] = self.pairs[pair];
        let index = self.index_after(round) + 2 * pair;
        let first = Fixture { index, stage: self.stage, pair, round, bots: BySide { black: a, white: b } };
        [first, Fixture { index: index + 1, bots: BySide { black: b, white: a }, ..first }]
    }

    pub(crate) fn find(&self, key: GameKey) -> Option<Fixture> {
        let [a, b] = key.pair;
        let &pair = self.pair_numbers.get(&[a, b]).or_else(|| self.pair_numbers.get(&[b, a]))?;
        self.round(pair, key.round).into_iter().find(|fixture| fixture.key() == key)
    }
}
