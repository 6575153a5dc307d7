//! The journal, which is the tournament: a `start` line, and then a line for all that happens.
//!
//! It only ever grows. What becomes of a changed bot's games is written as a [`Ruling`] after them. Every
//! stored form of a tournament is [read](Journal::read) as such lines, and [`Journal::apply`] is the one
//! function that gives a line its meaning.

mod file;
mod lock;
mod read;
mod write;

use std::collections::{BTreeMap, HashSet};

pub use crate::files::stored::Entry;
pub(crate) use crate::files::stored::Origin;
use crate::wire::conditions::Build;
use crate::wire::contest::{Anchor, Pairing};
use crate::wire::stream::{Ruling, Start};
use crate::wire::tournament::{Excluded, TournamentGame};
pub use file::JournalFile;
pub use write::write;

/// How every line of a journal begins.
pub const LINE_START: &str = r#"{"type":"#;

/// What the lines of a journal come to.
#[derive(Default)]
pub struct Journal {
    /// The last of its `start` lines.
    pub(super) start: Option<Start>,
    /// The pairings of a Swiss or a knockout, by stage.
    pub(super) pairings: BTreeMap<u32, Vec<Pairing>>,
    /// The latest word on each bot of which there is any, by name.
    pub(super) bots: BTreeMap<String, Word>,
    games: StoredGames,
    /// The rulings that `games` does not show yet. They wait until it is read, so that a journal with many
    /// takes one pass over its games, and not one for each.
    pending: BTreeMap<String, Pending>,
    /// A hash of every game that it has ever had.
    known_games: HashSet<u64>,
    /// How many tournaments the games are of, where a report has said so.
    pub(super) runs: Option<u32>,
    /// The anchor of the report that it was read from.
    pub(super) anchor: Option<Anchor>,
}

/// A game, with the place from which it was read.
pub(super) struct StoredGame {
    pub game: TournamentGame,
    pub origin: Origin,
}

/// A journal's games, in the order of their lines.
#[derive(Default)]
pub(super) struct StoredGames {
    pub counted: Vec<StoredGame>,
    /// The games that a rerun has set aside. They still show who was paired, and on what clock.
    pub set_aside: Vec<StoredGame>,
}

/// What stands about one bot.
#[derive(Default)]
pub(super) struct Word {
    pub has_withdrawn: bool,
    pub was_rerun: bool,
    /// The hash and the version of the bot whose rerun is under way.
    rerun: Option<(String, Option<String>)>,
    /// The warm-up call that it failed, unless it has played or been admitted since.
    pub failure: Option<Failure>,
}

pub(super) enum Failure {
    Excluded(Excluded),
    Absent(Excluded),
}

/// The latest rulings on one bot. Each has the number of games that came before it.
#[derive(Default)]
struct Pending {
    rerun_at: usize,
    same: Option<(usize, String, Option<String>)>,
}

/// What one journal takes over from another.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Takes {
    GamesAndPairings,
    /// It also takes the withdrawals and the failed warm-up calls.
    Everything,
}

impl Journal {
    /// Folds one more line in.
    pub(super) fn apply(&mut self, entry: Entry, origin: Origin) {
        match entry {
            Entry::Start(start) => self.start = Some(start),
            Entry::Stage { stage, pairings } => _ = self.pairings.insert(stage, pairings),
            Entry::Game(game) => {
                for name in game.names() {
                    self.bots.get_mut(name).and_then(|word| word.failure.take());
                }
                self.known_games.insert(game.fingerprint());
                self.games.counted.push(StoredGame { game, origin });
            }
            Entry::Excluded(bot) => {
                let word = self.bots.entry(bot.name.clone()).or_default();
                word.failure = Some(Failure::Excluded(bot));
            }
            Entry::Absent(bot) => {
                let word = self.bots.entry(bot.name.clone()).or_default();
                word.failure = Some(Failure::Absent(bot));
            }
            Entry::Ruling(ruling) => self.rule(ruling),
        }
    }

    fn rule(&mut self, ruling: Ruling) {
        let games_above = self.games.counted.len();
        let word = self.bots.entry(ruling.name().to_owned()).or_default();
        match ruling {
            Ruling::Rerun { name, hash, bot_version } => {
                *word = Word { was_rerun: true, rerun: Some((hash, bot_version)), ..Word::default() };
                self.pending.entry(name).or_default().rerun_at = games_above;
            }
            Ruling::RerunEnd { .. } => word.rerun = None,
            Ruling::Same { name, hash, bot_version } => {
                word.has_withdrawn = false;
                word.rerun = word.rerun.take().map(|_| (hash.clone(), bot_version.clone()));
                self.pending.entry(name).or_default().same = Some((games_above, hash, bot_version));
            }
            Ruling::Withdraw { .. } => *word = Word { has_withdrawn: true, ..Word::default() },
            Ruling::Admit { .. } => word.failure = None,
        }
    }

    /// Returns the games, with every ruling so far carried out.
    pub(super) fn games(&mut self) -> &mut StoredGames {
        let pending = std::mem::take(&mut self.pending);
        if pending.is_empty() {
            return &mut self.games;
        }

        for (at, mut stored) in std::mem::take(&mut self.games.counted).into_iter().enumerate() {
            let mut counts = true;
            for name in [stored.game.black.clone(), stored.game.white.clone()] {
                let Some(Pending { rerun_at, same }) = pending.get(&*name) else { continue };
                counts &= at >= *rerun_at;
                if let Some((_, hash, version)) = same.as_ref().filter(|(same_at, ..)| at < *same_at) {
                    stored.game.declare_same(&name, Build { hash, version: version.as_deref() });
                }
            }
            if counts { &mut self.games.counted } else { &mut self.games.set_aside }.push(stored);
        }
        &mut self.games
    }

    pub(super) fn has_withdrawn(&self, name: &str) -> bool {
        self.bots.get(name).is_some_and(|word| word.has_withdrawn)
    }

    pub(super) fn withdrawn(&self) -> impl Iterator<Item = &str> {
        self.bots.iter().filter(|(_, word)| word.has_withdrawn).map(|(name, _)| name.as_str())
    }

    /// Returns the bots whose reruns are under way.
    pub(super) fn reruns(&self) -> impl Iterator<Item = &str> {
        self.bots.iter().filter(|(_, word)| word.rerun.is_some()).map(|(name, _)| name.as_str())
    }

    /// Returns the bot that is playing the games of `name` again, if their rerun is under way.
    pub(super) fn rerun_of(&self, name: &str) -> Option<Build<'_>> {
        let (hash, version) = self.bots.get(name)?.rerun.as_ref()?;
        Some(Build { hash, version: version.as_deref() })
    }

    /// Says whether it has never had a game.
    pub(super) fn is_empty(&self) -> bool {
        self.known_games.is_empty()
    }

    /// Returns the bots that have a game or a pairing, even if the game is set aside.
    pub(super) fn involved(&self) -> HashSet<&str> {
        let games = self.games.counted.iter().chain(&self.games.set_aside);
        let paired = self.pairings.values().flatten().flat_map(Pairing::names);
        games.flat_map(|stored| stored.game.names()).chain(paired).collect()
    }

    pub(super) fn failure(&self, name: &str) -> Option<&Failure> {
        self.bots.get(name)?.failure.as_ref()
    }

    /// Returns the anchor of the report that it was read from, or that of a league.
    pub(super) fn stated_anchor(&self) -> Option<Anchor> {
        self.anchor.clone().or_else(|| self.start.as_ref()?.anchor.clone())
    }

    /// Returns the seed, unless it is left out or blank.
    pub(super) fn seed(&self) -> Option<&str> {
        self.start.as_ref()?.given_seed()
    }

    /// Lists the lines that this journal lacks of `other`, which is another part of the same tournament. A game
    /// that this one has set aside is not lacking.
    pub(super) fn lacking(&self, mut other: Journal, takes: Takes) -> Vec<(Entry, Origin)> {
        let games = std::mem::take(&mut other.games().counted);
        let stages = other.pairings.into_iter().filter(|(stage, _)| !self.pairings.contains_key(stage));
        let mut lines: Vec<_> =
            stages.map(|(stage, pairings)| (Entry::Stage { stage, pairings }, Origin::Nowhere)).collect();

        let games = games.into_iter().filter(|stored| !self.known_games.contains(&stored.game.fingerprint()));
        lines.extend(games.map(|StoredGame { game, origin }| (Entry::Game(game), origin)));

        for (name, word) in other.bots.into_iter().filter(|_| takes == Takes::Everything) {
            let entry = match word.failure {
                _ if word.has_withdrawn => Entry::Ruling(Ruling::Withdraw { name }),
                Some(Failure::Excluded(bot)) => Entry::Excluded(bot),
                Some(Failure::Absent(bot)) => Entry::Absent(bot),
                None => continue,
            };
            lines.push((entry, Origin::Nowhere));
        }
        lines
    }

    /// Takes in another part of the same tournament. Where the two differ, this one has the last word.
    pub(super) fn absorb(&mut self, mut other: Journal) {
        match (&mut self.start, other.start.take()) {
            (Some(own), Some(other)) => widen(own, other),
            (own, other) => *own = own.take().or(other),
        }
        self.runs = self.runs.or(other.runs);
        self.anchor = self.anchor.take().or(other.anchor.take());

        for (entry, origin) in self.lacking(other, Takes::Everything) {
            self.apply(entry, origin);
        }
    }
}

/// Makes a `start` line cover the tournament of `other` too. A name may then be in a list twice.
fn widen(own: &mut Start, other: Start) {
    own.format = own.format.or(other.format);
    own.games_per_pair = own.games_per_pair.max(other.games_per_pair);
    own.stages = own.stages.max(other.stages);
    own.sprt = own.sprt.or(other.sprt);

    own.players.extend(other.players);
    for (own, other) in [(&mut own.unnamed, other.unnamed), (&mut own.built_in, other.built_in)] {
        if let Some(other) = other {
            own.get_or_insert_default().extend(other);
        }
    }
}
