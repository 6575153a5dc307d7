//! Checking that the games of one tournament were played by the same bots, on the same clocks and settings.

use std::collections::HashMap;

use outflank_rules::game::text::quote;

use crate::tournament::changes::{check_clock, check_settings};
use crate::tournament::contest::Field;
use crate::wire::conditions::BotIdentity;
use crate::wire::tournament::TournamentGame;
use crate::wire::{Detail, Problem, Remedy};

/// Refuses games that cannot be rated together. A bot that plays no more may have changed in any way.
pub(super) fn check(games: &[TournamentGame], field: &Field) -> Result<(), Problem> {
    let declared_same: HashMap<&str, &str> =
        identities(games).filter_map(|(_, bot)| Some((bot.hash.as_str(), bot.same_as.as_deref()?))).collect();
    let latest_hash =
        |bot: &BotIdentity| declared_same.get(bot.hash.as_str()).copied().unwrap_or(&bot.hash).to_owned();

    let mut first_seen: HashMap<&str, &BotIdentity> = HashMap::new();
    for (name, bot) in identities(games) {
        let first = *first_seen.entry(name).or_insert(bot);
        check_clock(first.clock, bot.clock)?;

        if field.has_player(name) && first.hash != bot.hash && latest_hash(first) != latest_hash(bot) {
            let cause =
                format!("{} is not the same bot in all of the games that have this seed.", quote(name));
            return Err(Problem::mismatch(Detail::with_remedy(cause, Remedy::RuleInOneMatch)));
        }
    }

    // An opening may bring settings of its own.
    let mut settings_by_opening = HashMap::new();
    for game in games {
        if let Some(conditions) = &game.conditions {
            let first = *settings_by_opening.entry(&game.opening).or_insert(&conditions.settings);
            check_settings(first, &conditions.settings)?;
        }
    }
    Ok(())
}

fn identities(games: &[TournamentGame]) -> impl Iterator<Item = (&str, &BotIdentity)> {
    let with_conditions = games.iter().filter_map(|game| Some((game, game.conditions.as_ref()?)));
    with_conditions
        .flat_map(|(game, conditions)| game.names().into_iter().zip([&*conditions.black, &*conditions.white]))
}
