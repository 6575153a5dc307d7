//! Who has met whom in a league, and with what results.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use outflank_rules::game::{BySide, Side};

use super::Seat;
use crate::statistics::placing::{Score, place};
use crate::tournament::contest::{Field, GameKey};
use crate::tournament::journal::Journal;
use crate::wire::Problem;
use crate::wire::tournament::TournamentGame;

/// What pairing needs to know of a league's games. Bots are known by their places in the field.
pub(super) struct Ledger {
    /// The games that count.
    played: HashSet<GameKey>,
    /// Each bot's scores in those games, by opponent.
    scores: Vec<BTreeMap<usize, Score>>,
    /// For each bot's present version, the index of its first game against each entrant. An entrant stays
    /// here when its own next version sets that game aside.
    first_games: Vec<HashMap<usize, u32>>,
    is_benchmark: Vec<bool>,
    /// The bots that play no more in this run.
    pub stopped: BTreeSet<usize>,
    /// No game has ever had this index, or a higher one.
    pub next_index: u32,
}

impl Ledger {
    pub(super) fn new(is_benchmark: Vec<bool>) -> Ledger {
        Ledger {
            played: HashSet::new(),
            scores: vec![BTreeMap::new(); is_benchmark.len()],
            first_games: vec![HashMap::new(); is_benchmark.len()],
            is_benchmark,
            stopped: BTreeSet::new(),
            next_index: 0,
        }
    }

    /// Reads a journal that has had the rulings on the bots in `seats`.
    pub(super) fn of(
        journal: &mut Journal,
        field: &Field,
        seats: &[Option<Seat>],
    ) -> Result<Ledger, Problem> {
        let has_withdrawn: Vec<bool> = field.names.iter().map(|name| journal.has_withdrawn(name)).collect();
        let mut ledger = Ledger::new(
            seats.iter().map(|seat| seat.as_ref().is_some_and(|seat| seat.is_benchmark)).collect(),
        );

        let stored = journal.games();
        let games = stored.set_aside.iter().map(|stored| (stored, false));
        for (stored, counts) in games.chain(stored.counted.iter().map(|stored| (stored, true))) {
            let game = &stored.game;
            let bots = field.bots_of(game).map_err(|problem| stored.origin.locate(problem))?;
            if counts && !has_withdrawn[bots.black] && !has_withdrawn[bots.white] {
                ledger.add(bots, game);
                continue;
            }

            ledger.next_index = ledger.next_index.max(game.index.saturating_add(1));
            for (side, (_, identity)) in Side::BOTH.into_iter().zip(game.identities()) {
                if seats[bots[side]].as_ref().is_some_and(|seat| seat.is(identity)) {
                    ledger.note_meeting(bots[side], bots[!side], game.index);
                }
            }
        }
        Ok(ledger)
    }

    /// Adds a game that counts.
    pub(super) fn add(&mut self, bots: BySide<usize>, game: &TournamentGame) {
        self.add_result(GameKey::new(bots, game.round), game.index, game.result.winner);
    }

    pub(super) fn add_result(&mut self, key: GameKey, index: u32, winner: Option<Side>) {
        let bots = key.bots();
        self.played.insert(key);
        self.next_index = self.next_index.max(index.saturating_add(1));
        for side in Side::BOTH {
            let score = self.scores[bots[side]].entry(bots[!side]).or_default();
            score.games += 1.0;
            score.points += winner.map_or(0.5, |winner| f64::from(winner == side));
            self.note_meeting(bots[side], bots[!side], index);
        }
    }

    fn note_meeting(&mut self, bot: usize, opponent: usize, index: u32) {
        if !self.is_benchmark[opponent] {
            let first = self.first_games[bot].entry(opponent).or_insert(index);
            *first = index.min(*first);
        }
    }

    pub(super) fn has(&self, key: GameKey) -> bool {
        self.played.contains(&key)
    }

    pub(super) fn games(&self) -> usize {
        self.played.len()
    }

    pub(super) fn have_met(&self, bot: usize, other: usize) -> bool {
        self.scores[bot].contains_key(&other)
    }

    /// Lists the entrants whose present versions `bot` has met.
    pub(super) fn opponents(&self, bot: usize) -> impl Iterator<Item = usize> {
        self.scores[bot].keys().copied().filter(|&other| !self.is_benchmark[other])
    }

    /// Returns the index of `bot`'s first game against each entrant that it has ever met, in order.
    pub(super) fn first_games(&self, bot: usize) -> Vec<u32> {
        let mut indices: Vec<u32> = self.first_games[bot].values().copied().collect();
        indices.sort_unstable();
        indices
    }

    /// Returns the share of the points that `bot` has taken, which is a half before its first game.
    pub(super) fn share(&self, bot: usize) -> f64 {
        let total = |of: fn(&Score) -> f64| self.scores[bot].values().map(of).sum::<f64>();
        (total(|score| score.points) + 0.5) / (total(|score| score.games) + 1.0)
    }

    /// Rates every bot, well enough to pair them.
    pub(super) fn ratings(&self) -> Vec<f64> {
        let scores: Vec<Vec<_>> =
            self.scores.iter().map(|scores| scores.clone().into_iter().collect()).collect();
        place(&scores, &vec![None; scores.len()]).iter().map(|rating| rating.elo).collect()
    }
}
