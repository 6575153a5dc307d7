//! The bots of a site, under the names that it publishes.

use std::collections::{HashMap, HashSet};

use crate::report::terminal::printable;
use crate::wire::tournament::{Standing, TournamentGame, TournamentReport};

pub(super) struct Entry<'a> {
    /// That of its page.
    pub number: u64,
    /// As the report has it, which may be an address. No page shows it.
    pub key: &'a str,
    pub name: String,
    pub standing: Option<&'a Standing>,
    pub games: Vec<&'a TournamentGame>,
}

pub(super) struct Roll<'a> {
    entries: Vec<Entry<'a>>,
    places: HashMap<&'a str, usize>,
}

impl<'a> Roll<'a> {
    pub(super) fn of(report: &'a TournamentReport) -> Roll<'a> {
        let places: HashMap<&str, usize> = report.players.iter().map(|name| &**name).zip(0..).collect();
        let unnamed: HashSet<_> = report.unnamed.iter().collect();
        let mut aliases =
            (1..).map(|number| format!("Bot {number}")).filter(|alias| !places.contains_key(alias.as_str()));

        let mut entries = Vec::new();
        for (number, key) in (1..).zip(&report.players) {
            let name =
                if unnamed.contains(key) { aliases.next().unwrap_or_default() } else { printable(key) };
            entries.push(Entry { number, key, name, standing: None, games: Vec::new() });
        }
        for standing in &report.standings {
            entries[places[standing.name.as_str()]].standing = Some(standing);
        }
        for game in &report.games {
            game.names().into_iter().for_each(|name| entries[places[name]].games.push(game));
        }
        Roll { entries, places }
    }

    /// `key` is among the report's `players`, as every name of its games, pairings and standings is.
    pub(super) fn get(&self, key: &str) -> &Entry<'a> {
        &self.entries[self.places[key]]
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = &Entry<'a>> {
        self.entries.iter()
    }
}
