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

/// The games still to play. It hands out the earliest whose bots are both free, so a slow bot
/// holds up only its own games.
pub(super) struct Queue {
    by_pair: Vec<VecDeque<Fixture>>,
    /// Each pair's next game, as its index and the pair.
    heads: BTreeSet<(usize, usize)>,
    /// By bot: how many more games it can take now.
    capacity: Vec<u32>,
}

impl Queue {
    pub(super) fn new(pairs: usize, fixtures: impl Iterator<Item = Fixture>, bots: usize) -> Queue {
        let mut by_pair = vec![VecDeque::new(); pairs];
        for fixture in fixtures {
            by_pair[fixture.pair].push_back(fixture);
        }

        let heads =
            by_pair.iter().filter_map(VecDeque::front).map(|first| (first.index, first.pair)).collect();
        Queue { by_pair, heads, capacity: vec![0; bots] }
    }

    /// Lets a bot play this many games at once. Until then it has none.
    pub(super) fn set_capacity(&mut self, bot: usize, games: u32) {
        self.capacity[bot] = games;
    }

    pub(super) fn peek(&self) -> Option<Fixture> {
        let is_free = |bot: usize| self.capacity[bot] > 0;
        let mut next_games = self.heads.iter().map(|&(_, pair)| self.by_pair[pair][0]);
        next_games.find(|fixture| is_free(fixture.bots.black) && is_free(fixture.bots.white))
    }

    pub(super) fn take(&mut self) -> Option<Fixture> {
        let fixture = self.peek()?;

        let waiting = &mut self.by_pair[fixture.pair];
        waiting.pop_front();
        self.heads.remove(&(fixture.index, fixture.pair));
        self.heads.extend(waiting.front().map(|next| (next.index, next.pair)));

        self.capacity[fixture.bots.black] -= 1;
        self.capacity[fixture.bots.white] -= 1;
        Some(fixture)
    }

    /// Frees the bots of a game that has ended.
    pub(super) fn release(&mut self, fixture: Fixture) {
        self.capacity[fixture.bots.black] += 1;
        self.capacity[fixture.bots.white] += 1;
    }
}
