//! What the games show of a tournament, where its file or its request leaves that out.

use std::collections::{HashMap, HashSet};
use std::net::Ipv4Addr;
use std::sync::Arc;

use crate::tournament::contest::Field;
use crate::tournament::journal::{Failure, Journal, StoredGame};
use crate::wire::contest::Format;
use crate::wire::stream::Start;
use crate::wire::tournament::TournamentGame;

/// Says whether the tournament is a Swiss or a knockout.
pub(super) fn has_stages(start: &Start, games: &[StoredGame]) -> bool {
    start.format.map_or_else(|| games.iter().any(|stored| stored.game.stage > 0), Format::has_stages)
}

/// Returns the journal's `start` line, with its bots, its format and its size made to cover `games`.
pub(super) fn complete(journal: &Journal, games: &[&TournamentGame]) -> Start {
    let stated = journal.start.clone().unwrap_or_default();
    let players = players(journal, games);
    let format = format(stated.format, games, &players);

    let seen = games.iter().map(|game| game.round.saturating_add(1)).max().unwrap_or(1).saturating_mul(2);
    let games_per_pair = match stated.games_per_pair {
        // A level pairing has played more.
        Some(stated) if format == Format::Knockout => stated,
        stated => stated.unwrap_or(0).max(seen),
    };
    let last_stage = games.iter().map(|game| game.stage).chain(journal.pairings.keys().copied()).max();
    let stages =
        stated.stages.or(last_stage.map(|last| last.saturating_add(1))).filter(|_| format == Format::Swiss);
    Start { players, format: Some(format), games_per_pair: Some(games_per_pair), stages, ..stated }
}

/// Returns every bot that the journal or `games` mention, in the order of entry.
pub(crate) fn players(journal: &Journal, games: &[&TournamentGame]) -> Vec<Arc<str>> {
    let stated = journal.start.as_ref().map_or(&[][..], |start| &start.players);
    let mut names = [stated, &players_of_games(games)].concat();
    for pairing in journal.pairings.values().flatten() {
        names.extend(pairing.names().map(Arc::from));
    }
    if stated.is_empty() {
        let excluded =
            journal.bots.iter().filter(|(_, word)| matches!(word.failure, Some(Failure::Excluded(_))));
        names.extend(excluded.map(|(name, _)| Arc::from(name.as_str())));
    }
    Field::new(names).names
}

/// Infers the order of entry from the games: the bot of a pair that was entered first has Black in the games
/// with an even index.
fn players_of_games(games: &[&TournamentGame]) -> Vec<Arc<str>> {
    let mut names = Vec::new();
    let mut earlier: HashMap<&str, HashSet<&str>> = HashMap::new();
    for game in games {
        let [first, second] =
            if game.index % 2 == 0 { [&game.black, &game.white] } else { [&game.white, &game.black] };
        for name in [first, second] {
            earlier.entry(name).or_insert_with(|| {
                names.push(name.clone());
                HashSet::new()
            });
        }
        earlier.entry(second).or_default().insert(first);
    }
    names.sort_by_key(|name| earlier[&**name].len());
    names
}

/// Returns the format that is stated, or else the one that the games suggest. `players` must be distinct.
fn format(stated: Option<Format>, games: &[&TournamentGame], players: &[Arc<str>]) -> Format {
    let all_have_first =
        || games.iter().all(|game| players.first().is_some_and(|first| game.names().contains(&&**first)));
    let has_several_pairs = || games.iter().flat_map(|game| game.names()).collect::<HashSet<_>>().len() > 2;

    match stated {
        Some(Format::Gauntlet) if !all_have_first() => Format::RoundRobin,
        Some(format) => format,
        None if games.iter().any(|game| game.stage > 0) => Format::Swiss,
        None if all_have_first() && has_several_pairs() => Format::Gauntlet,
        None => Format::RoundRobin,
    }
}

/// Returns those of `players` that go by their addresses.
pub(crate) fn unnamed(journal: &Journal, players: &[Arc<str>]) -> Vec<Arc<str>> {
    let listed = journal.start.as_ref().and_then(|start| start.unnamed.as_ref());
    let listed: Option<HashSet<_>> = listed.map(|names| names.iter().collect());
    let is_unnamed = |name: &Arc<str>| match &listed {
        Some(listed) if listed.contains(name) => true,
        // The list is of the last run's bots, and says nothing of one that had left by then.
        Some(_) if !journal.has_withdrawn(name) => false,
        _ => is_address(name),
    };
    players.iter().filter(|name| is_unnamed(name)).cloned().collect()
}

/// A bot with no name goes by `host[:port][/path]`, and by a number after that if two would have one name.
fn is_address(name: &str) -> bool {
    let address = name.split_once(" (").map_or(name, |(stem, _)| stem);
    let authority = address.split('/').next().unwrap_or_default();
    let (host, port) = authority.rsplit_once(':').unwrap_or((authority, ""));

    let is_in_host = |character: char| {
        character.is_ascii_lowercase() || character.is_ascii_digit() || "._-[]:".contains(character)
    };
    let has_domain = host.rsplit_once('.').is_some_and(|(_, last)| last.starts_with(char::is_alphabetic));
    let is_known_host =
        has_domain || host == "localhost" || host.starts_with('[') || host.parse::<Ipv4Addr>().is_ok();
    let is_engine = ["level", "time_ms", "nodes"].contains(&host);
    let has_more = address != authority || port.parse::<u16>().is_ok();
    host.chars().all(is_in_host) && !is_engine && (is_known_host || has_more)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_default_name_is_told_from_a_chosen_one() {
        for name in
            ["127.0.0.1:9000", "bots.example.org/ann (2)", "localhost", "[::1]", "ann:8080", "web/move"]
        {
            assert!(is_address(name), "{name}");
        }
        for name in ["Ann", "v1.2", "Dr.Who", "level:3", "level 3", "AC/DC", "bot (2)", "zoë"] {
            assert!(!is_address(name), "{name}");
        }
    }
}
