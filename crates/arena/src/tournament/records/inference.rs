//! What the games show of a tournament, where its file or its request leaves that out.

use std::collections::{HashMap, HashSet};
use std::net::Ipv4Addr;
use std::sync::Arc;

use crate::wire::contest::Format;
use crate::wire::report::ReportRequest;
use crate::wire::tournament::TournamentGame;

/// Returns every bot that `stored` mentions, in the order of entry. A name may come more than once.
pub(super) fn players(stored: &ReportRequest) -> Vec<Arc<str>> {
    let mut names = stored.players.clone().unwrap_or_default();
    names.extend(players_of_games(&stored.games));
    for pairing in stored.pairings.iter().flatten() {
        names.extend(pairing.names().map(Arc::from));
    }
    if stored.players.is_none() {
        names.extend(stored.excluded.iter().flatten().map(|bot| Arc::from(bot.name.as_str())));
    }
    names
}

/// Infers the order of entry from the games: the bot of a pair that was entered first has Black in the games
/// with an even index.
fn players_of_games(games: &[TournamentGame]) -> Vec<Arc<str>> {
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
pub(super) fn format(stored: &ReportRequest, players: &[Arc<str>]) -> Format {
    let games = &stored.games;
    let all_have_first =
        || games.iter().all(|game| players.first().is_some_and(|first| game.names().contains(&&**first)));
    let has_several_pairs = || games.iter().flat_map(TournamentGame::names).collect::<HashSet<_>>().len() > 2;

    match stored.format {
        Some(Format::Gauntlet) if !all_have_first() => Format::RoundRobin,
        Some(format) => format,
        None if games.iter().any(|game| game.stage > 0) => Format::Swiss,
        None if all_have_first() && has_several_pairs() => Format::Gauntlet,
        None => Format::RoundRobin,
    }
}

pub(super) fn games_per_pair(stored: &ReportRequest, format: Format) -> u32 {
    let rounds = stored.games.iter().map(|game| game.round.saturating_add(1));
    let seen = rounds.max().unwrap_or(1).saturating_mul(2);
    match stored.games_per_pair {
        // A level pairing has played more.
        Some(stated) if format == Format::Knockout => stated,
        stated => stated.unwrap_or(0).max(seen),
    }
}

pub(super) fn stages(stored: &ReportRequest, format: Format) -> Option<u32> {
    let listed = stored.pairings.iter().flatten().map(|pairing| pairing.stage);
    let last = stored.games.iter().map(|game| game.stage).chain(listed).max();
    stored.stages.or(last.map(|last| last.saturating_add(1))).filter(|_| format == Format::Swiss)
}

pub(super) fn unnamed(stored: &ReportRequest, players: &[Arc<str>]) -> Vec<Arc<str>> {
    let listed: Option<HashSet<_>> = stored.unnamed.as_ref().map(|names| names.iter().collect());
    let is_unnamed = |name: &Arc<str>| match &listed {
        Some(listed) if listed.contains(name) => true,
        // The list is of the last run's bots, and says nothing of one that had left by then.
        Some(_) if !stored.withdrawn.iter().flatten().any(|withdrawn| **withdrawn == **name) => false,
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
