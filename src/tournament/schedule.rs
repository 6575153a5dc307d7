//! Who plays whom, and in what order.

use std::collections::{BTreeSet, HashMap, VecDeque};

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
        // The circle method: among the pairs with one key, no bot appears twice.
        let circle = (bots - 1) | 1;
        pairs.sort_by_key(|&[a, b]| if b == circle { 2 * a % circle } else { (a + b) % circle });
        Schedule { pair_numbers: pairs.iter().copied().zip(0..).collect(), pairs, rounds }
    }

    pub(super) fn games(&self) -> usize {
        2 * self.pairs.len() * self.rounds as usize
    }

    pub(super) fn fixture(&self, index: usize) -> Fixture {
        let (round, pair) = (index / 2 / self.pairs.len(), index / 2 % self.pairs.len());
        let bots = BySide { black: self.pairs[pair][index % 2], white: self.pairs[pair][1 - index % 2] };
        Fixture { index, pair, round: round as u32, bots }
    }

    pub(super) fn find(&self, BySide { black, white }: BySide<usize>, round: u32) -> Option<Fixture> {
        let pair =
            self.pair_numbers.get(&[black.min(white), black.max(white)]).filter(|_| round < self.rounds)?;
        Some(self.fixture(2 * (round as usize * self.pairs.len() + pair) + usize::from(black > white)))
    }
}

/// The games still to play. It hands out the earliest whose bots are both free, so a slow bot
/// holds up only its own games.
pub(super) struct Queue {
    by_pair: Vec<VecDeque<Fixture>>,
    /// Each pair's next game, as its index and the pair.
    heads: BTreeSet<(usize, usize)>,
    /// By bot: how many more games it can take now.
    room: Vec<u32>,
}

impl Queue {
    pub(super) fn new(pairs: usize, fixtures: impl Iterator<Item = Fixture>, bots: usize) -> Queue {
        let mut by_pair = vec![VecDeque::new(); pairs];
        fixtures.for_each(|fixture| by_pair[fixture.pair].push_back(fixture));
        let heads =
            by_pair.iter().filter_map(VecDeque::front).map(|first| (first.index, first.pair)).collect();
        Queue { by_pair, heads, room: vec![0; bots] }
    }

    /// Lets a bot play this many games at once. Until then it has none.
    pub(super) fn open(&mut self, bot: usize, room: u32) {
        self.room[bot] = room;
    }

    pub(super) fn peek(&self) -> Option<Fixture> {
        let is_free =
            |fixture: &Fixture| self.room[fixture.bots.black] > 0 && self.room[fixture.bots.white] > 0;
        self.heads.iter().map(|&(_, pair)| self.by_pair[pair][0]).find(is_free)
    }

    pub(super) fn take(&mut self) -> Option<Fixture> {
        let fixture = self.peek()?;
        self.heads.remove(&(fixture.index, fixture.pair));
        self.by_pair[fixture.pair].pop_front();
        self.heads.extend(self.by_pair[fixture.pair].front().map(|next| (next.index, next.pair)));
        fixture.bots.map(|bot| self.room[bot] -= 1);
        Some(fixture)
    }

    pub(super) fn release(&mut self, fixture: Fixture) {
        fixture.bots.map(|bot| self.room[bot] += 1);
    }
}
