//! Telling a bot's versions apart across tournaments, so that two are never rated as one unasked.
//!
//! Each tournament's seed salts its hashes, so those cannot be compared. What can is the description of the bot,
//! such as its strength or its address, the checksum of the rest of that address, and its version.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::contest::Field;
use crate::wire::conditions::{BotIdentity, is_same_version};
use crate::wire::tournament::TournamentGame;

/// Makes all of the `games` of each bot in `same` count for the one that played its last.
pub(super) fn declare_same<'a>(games: impl Iterator<Item = &'a mut TournamentGame>, same: &[String]) {
    let same: HashSet<&str> = same.iter().map(String::as_str).collect();
    let games: Vec<_> = games.filter(|game| game.names().iter().any(|name| same.contains(name))).collect();
    let latest: HashMap<&str, BotIdentity> = games
        .iter()
        .flat_map(|game| game.identities())
        .filter_map(|(name, bot)| Some((*same.get(name)?, bot.clone())))
        .collect();

    for game in games {
        for name in [game.black.clone(), game.white.clone()] {
            if let Some(latest) = latest.get(&*name) {
                game.declare_same(&name, latest.counts_as());
            }
        }
    }
}

/// A version of a bot that a later one has replaced.
pub(super) struct Earlier {
    pub name: Arc<str>,
    /// The name under which its games count for its opponents.
    pub alias: Arc<str>,
    games: usize,
}

impl Earlier {
    pub(super) fn notice(&self) -> String {
        let Earlier { name, alias, games } = self;
        format!(
            "{name} has changed, and only its latest version is ranked. The {games} games of {alias} count only for \
             its opponents."
        )
    }
}

/// What can be compared of a bot from one tournament to another.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Version {
    description: String,
    checksum: Option<String>,
    version: Option<String>,
}

impl Version {
    fn of(bot: &BotIdentity) -> Version {
        // A protocol is no part of it, since the description has one only where it was given.
        let description =
            if bot.is_built_in() { &bot.bot } else { bot.bot.split(", ").next().unwrap_or_default() };
        let version = bot.counts_as().version.map(str::to_owned);
        Version { description: description.to_owned(), checksum: bot.checksum.clone(), version }
    }

    /// A game that has no version or no checksum is taken on trust.
    fn may_be(&self, other: &Version) -> bool {
        let versions = self.version.as_deref().zip(other.version.as_deref());
        self.description == other.description
            && self.checksum.as_ref().zip(other.checksum.as_ref()).is_none_or(|(a, b)| a == b)
            && versions.is_none_or(|(a, b)| is_same_version(a, b))
    }
}

/// Gives the games of each earlier version of a bot a name of their own, which is not in `field`. The last of
/// `tournaments` is the latest.
pub(super) fn rename_earlier(tournaments: Vec<&mut [TournamentGame]>, field: &Field) -> Vec<Earlier> {
    // A game that was declared the same belongs with the bot that has that hash, if that has played.
    let mut by_hash: HashMap<(Arc<str>, String), Version> = HashMap::new();
    let all = || tournaments.iter().flat_map(|games| games.iter());
    for (name, bot) in all().flat_map(TournamentGame::identities) {
        let key = (name.into(), bot.counts_as().hash.to_owned());
        if bot.same_as.is_none() || !by_hash.contains_key(&key) {
            by_hash.insert(key, Version::of(bot));
        }
    }
    let version_of = |name: &str, bot: &BotIdentity| match &bot.same_as {
        Some(_) => by_hash[&(name.into(), bot.counts_as().hash.to_owned())].clone(),
        None => Version::of(bot),
    };

    let mut latest: HashMap<Arc<str>, Version> = HashMap::new();
    for (name, bot) in all().flat_map(TournamentGame::identities) {
        let mut version = version_of(name, bot);
        // What a game leaves out is still known from the earlier games of the same bot.
        if let Some(known) = latest.remove(name).filter(|known| known.may_be(&version)) {
            version.checksum = version.checksum.or(known.checksum);
            version.version = version.version.or(known.version);
        }
        latest.insert(name.into(), version);
    }

    let mut earlier: Vec<Earlier> = Vec::new();
    let mut places: HashMap<(Arc<str>, Version), usize> = HashMap::new();
    let mut numbers: HashMap<Arc<str>, usize> = HashMap::new();
    for game in tournaments.into_iter().flatten() {
        let versions: Vec<_> = game.identities().map(|(name, bot)| version_of(name, bot)).collect();
        for (name, version) in [&mut game.black, &mut game.white].into_iter().zip(versions) {
            if latest[&*name].may_be(&version) {
                continue;
            }
            let place = *places.entry((name.clone(), version)).or_insert_with(|| {
                let alias = free_alias(name, numbers.entry(name.clone()).or_default(), field);
                earlier.push(Earlier { name: name.clone(), alias, games: 0 });
                earlier.len() - 1
            });
            earlier[place].games += 1;
            *name = earlier[place].alias.clone();
        }
    }
    earlier
}

/// Returns the next alias for `name` after `number` that no bot has as its name.
fn free_alias(name: &str, number: &mut usize, field: &Field) -> Arc<str> {
    loop {
        *number += 1;
        let alias = format!("{name} (earlier {number})");
        if field.place(&alias).is_none() {
            return alias.into();
        }
    }
}
