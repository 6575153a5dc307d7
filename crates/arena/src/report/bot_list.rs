//! A report's bots, under the names that are published.

use std::collections::{HashMap, HashSet};

use super::terminal::printable;
use crate::wire::names::has_email_address;
use crate::wire::tournament::{Standing, TournamentGame, TournamentReport};

/// One bot, with all that the site shows of it.
pub(super) struct ListedBot<'a> {
    /// The number in the name of the bot's page.
    pub number: u64,
    /// The bot's name in the report, which may be an address. No page shows it.
    pub key: &'a str,
    /// The name that pages show. A bot that goes by its own address, or whose name holds an e-mail address,
    /// gets an alias such as `Bot 1`.
    pub name: String,
    /// Whether it is Outflank's own engine, under whatever name it was entered.
    pub is_built_in: bool,
    pub standing: Option<&'a Standing>,
    pub games: Vec<&'a TournamentGame>,
}

pub(super) struct BotList<'a> {
    pub entries: Vec<ListedBot<'a>>,
    places: HashMap<&'a str, usize>,
}

impl<'a> BotList<'a> {
    pub(super) fn of(report: &'a TournamentReport) -> BotList<'a> {
        let places: HashMap<&str, usize> = report.players.iter().map(|name| &**name).zip(0..).collect();
        let unnamed: HashSet<_> = report.unnamed.iter().collect();
        let built_in: HashSet<_> = report.built_in.iter().collect();
        let mut aliases =
            (1..).map(|number| format!("Bot {number}")).filter(|alias| !places.contains_key(alias.as_str()));

        let mut entries = Vec::new();
        for (number, key) in (1..).zip(&report.players) {
            let name = if unnamed.contains(key) || has_email_address(key) {
                aliases.next().unwrap_or_default()
            } else {
                printable(key)
            };
            let is_built_in = built_in.contains(key);
            entries.push(ListedBot { number, key, name, is_built_in, standing: None, games: Vec::new() });
        }
        for standing in &report.standings {
            entries[places[standing.name.as_str()]].standing = Some(standing);
        }
        for game in &report.games {
            game.names().into_iter().for_each(|name| entries[places[name]].games.push(game));
        }
        BotList { entries, places }
    }

    /// Finds a bot. `key` must be among the report's `players`, as every name in its games, pairings and
    /// standings is.
    pub(super) fn get(&self, key: &str) -> &ListedBot<'a> {
        &self.entries[self.places[key]]
    }

    /// Finds a bot that need not be among the report's `players`.
    pub(super) fn find(&self, key: &str) -> Option<&ListedBot<'a>> {
        self.places.get(key).map(|&place| &self.entries[place])
    }
}
