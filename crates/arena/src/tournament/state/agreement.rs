//! Checking that the games of one tournament were played by the same bots, on the same clocks and settings.

use std::collections::HashMap;

use outflank_rules::game::text::quote;

use crate::tournament::changes::{check_clock, check_settings};
use crate::tournament::contest::Field;
use crate::wire::conditions::{BotIdentity, Build};
use crate::wire::tournament::TournamentGame;
use crate::wire::{Detail, Problem, Remedy};

/// Refuses games that cannot be rated together. A bot that plays no more may have changed in any way.
pub(super) fn check<'a>(
    games: impl Iterator<Item = &'a TournamentGame> + Clone,
    field: &Field,
) -> Result<(), Problem> {
    // A ruling in one shard's journal holds for that bot's games in the others too.
    let identities = || games.clone().flat_map(TournamentGame::identities);
    let declared: HashMap<(&str, Build), Build> = identities()
        .filter(|(_, bot)| bot.same_as.is_some())
        .map(|(name, bot)| ((name, bot.played_as()), bot.counts_as()))
        .collect();

    let mut seen: HashMap<&str, (&BotIdentity, Build)> = HashMap::new();
    for (name, bot) in identities() {
        let build = declared.get(&(name, bot.played_as())).copied().unwrap_or(bot.played_as());
        let (first, known) = seen.entry(name).or_insert((bot, build));
        check_clock(first.clock, bot.clock)?;

        if field.has_player(name) && !known.may_be(build) {
            let cause =
                format!("{} is not the same bot in all of the games that have this seed.", quote(name));
            return Err(Problem::mismatch(Detail::with_remedy(cause, Remedy::RuleInOneMatch)));
        }
        known.version = known.version.or(build.version);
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
