//! The games that are still to play.

use std::collections::{BTreeMap, HashMap, VecDeque};

use super::formats::schedule::Fixture;

/// Hands out the earliest game whose bots are both free, so that a slow bot holds up only its own games.
pub(super) struct Queue {
    /// Each pair's games, by the index of its next one. None is empty.
    by_pair: BTreeMap<usize, VecDeque<Fixture>>,
    bots: Vec<Availability>,
}

struct Availability {
    /// This is false while the bot is being warmed up.
    is_ready: bool,
    /// How many more games it can take now.
    room: u32,
}

impl Queue {
    /// `fixtures` are in the order of the schedule, and each bot plays its `concurrency` of games at once.
    pub(super) fn new(
        fixtures: impl Iterator<Item = Fixture>,
        concurrency: impl Iterator<Item = u32>,
    ) -> Queue {
        let mut by_pair = HashMap::<_, VecDeque<_>>::new();
        for fixture in fixtures {
            by_pair.entry(fixture.pair).or_default().push_back(fixture);
        }

        Queue {
            by_pair: by_pair.into_values().map(|games| (games[0].index, games)).collect(),
            bots: concurrency.map(|room| Availability { is_ready: false, room }).collect(),
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.by_pair.is_empty()
    }

    pub(super) fn set_ready(&mut self, bot: usize, is_ready: bool) {
        self.bots[bot].is_ready = is_ready;
    }

    pub(super) fn is_ready(&self, bot: usize) -> bool {
        self.bots[bot].is_ready
    }

    pub(super) fn has_games_of(&self, bot: usize) -> bool {
        self.by_pair.values().any(|games| games[0].has(bot))
    }

    /// Drops a bot's games.
    pub(super) fn remove(&mut self, bot: usize) {
        self.by_pair.retain(|_, games| !games[0].has(bot));
    }

    /// Returns the game that [`Queue::take`] would hand out, if any can start now.
    pub(super) fn peek(&self) -> Option<Fixture> {
        let is_free = |bot: usize| self.bots[bot].is_ready && self.bots[bot].room > 0;
        let mut next_games = self.by_pair.values().map(|games| games[0]);
        next_games.find(|fixture| is_free(fixture.bots.black) && is_free(fixture.bots.white))
    }

    /// Hands out the next game, which occupies its bots until it is [released](Queue::release).
    pub(super) fn take(&mut self) -> Option<Fixture> {
        let mut games = self.by_pair.remove(&self.peek()?.index)?;
        let fixture = games.pop_front()?;
        if let Some(next) = games.front() {
            self.by_pair.insert(next.index, games);
        }

        self.bots[fixture.bots.black].room -= 1;
        self.bots[fixture.bots.white].room -= 1;
        Some(fixture)
    }

    /// Frees the bots of a game that has ended.
    pub(super) fn release(&mut self, fixture: Fixture) {
        self.bots[fixture.bots.black].room += 1;
        self.bots[fixture.bots.white].room += 1;
    }
}
