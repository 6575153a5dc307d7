//! What has changed since a stored game was played, and what the request says to do about it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use outflank_rules::game::text::{clip, quote};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use crate::referee::bot::Bot;
use crate::wire::conditions::{BotIdentity, TimeControl};
use crate::wire::contest::{Format, Pairing};
use crate::wire::tournament::{TournamentGame, TournamentRequest};
use crate::wire::{Detail, Problem, Remedy};

/// Stored settings are cut to this length before they are parsed, since parsed JSON takes far more memory.
const MAX_SETTINGS_CHARS: usize = 2000;
/// How a request settles the stored games of one bot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Settlement {
    /// The games are set aside, and played again.
    Rerun,
    /// The games count, whatever has changed about the bot.
    Same,
    /// The bot plays no more, and leaves the standings.
    Withdraw,
}

/// The settlement that a request asks for each bot, by the bot's name.
pub(super) struct Settlements(BTreeMap<String, Settlement>);

impl Settlements {
    /// A bot that withdraws need not be among `bots` any more, if it has a game among `finished`.
    pub(super) fn read(
        request: &TournamentRequest,
        bots: &[Bot],
        finished: &[TournamentGame],
    ) -> Result<Settlements, Problem> {
        let entered: BTreeSet<&str> = bots.iter().map(|bot| &*bot.name).collect();
        let mut stored: BTreeSet<&str> = finished.iter().flat_map(TournamentGame::names).collect();
        stored.extend(request.pairings.iter().flatten().flat_map(Pairing::names));
        let lists = [
            ("rerun", &request.rerun, Settlement::Rerun),
            ("same", &request.same, Settlement::Same),
            ("withdraw", &request.withdraw, Settlement::Withdraw),
        ];

        let mut by_name = BTreeMap::new();
        for (field, names, settlement) in lists {
            for name in names.iter().flatten() {
                let has_left = settlement == Settlement::Withdraw && stored.contains(name.as_str());
                if !entered.contains(name.as_str()) && !has_left {
                    return Err(Problem::bad_field(
                        field,
                        format!("has {}, which is no bot's name.", quote(name)),
                    ));
                }
                if by_name.insert(name.clone(), settlement).is_some_and(|earlier| earlier != settlement) {
                    let detail =
                        format!("{} may be in only one of `rerun`, `same` and `withdraw`.", quote(name));
                    return Err(Problem::bad_request(detail).about(field));
                }
            }
        }
        Ok(Settlements(by_name))
    }

    pub(super) fn of(&self, name: &str) -> Option<Settlement> {
        self.0.get(name).copied()
    }

    /// Returns the names of the bots that have the `wanted` settlement.
    pub(super) fn names(&self, wanted: Settlement) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |&(_, &settlement)| settlement == wanted).map(|(name, _)| name.as_str())
    }

    /// Says whether a stored game no longer counts. In a Swiss or a knockout, results have decided later
    /// pairings, so the games of a bot that withdraws still count for its opponents.
    pub(super) fn sets_aside(&self, game: &TournamentGame, format: Format) -> bool {
        let settlements = game.names().map(|name| self.of(name));
        settlements.contains(&Some(Settlement::Rerun))
            || settlements.contains(&Some(Settlement::Withdraw)) && !format.has_stages()
    }

    /// Returns the identity that a stored game keeps for the bot called `name`, which is now `current`. A bot
    /// that has changed is refused, unless it has been declared the same.
    pub(super) fn settle(
        &self,
        name: &str,
        stored: &BotIdentity,
        current: &Arc<BotIdentity>,
    ) -> Result<Arc<BotIdentity>, Problem> {
        if stored.hash == current.hash {
            return Ok(current.clone());
        }
        if stored.is(&current.hash) || self.of(name) == Some(Settlement::Same) {
            return Ok(stored.declared_same_as(&current.hash).into());
        }

        let change = if stored.bot == current.bot {
            "has another scheme, query, credential, header or argument than in its stored games".to_owned()
        } else {
            format!("was {} in its stored games, and is now {}", quote(&stored.bot), quote(&current.bot))
        };
        let cause = format!("The bot {} {change}.", quote(name));
        Err(Problem::mismatch(Detail::with_remedy(cause, Remedy::RuleOnChangedBot)))
    }
}

/// Refuses a clock that differs from the stored games', and names the field that differs.
pub(super) fn check_clock(stored: TimeControl, current: TimeControl) -> Result<(), Problem> {
    // Every clock has one of these. A caller who strips a report of its times has left nothing to compare.
    if stored.time_ms.is_none() && stored.clock_ms.is_none() {
        return Ok(());
    }

    let fields = [
        ("time_ms", stored.time_ms, current.time_ms),
        ("clock_ms", stored.clock_ms, current.clock_ms),
        ("increment_ms", stored.increment_ms, current.increment_ms),
        ("margin_ms", stored.margin_ms, current.margin_ms),
    ];
    for (field, stored, current) in fields {
        check_field("clock", field, &stored.into(), &current.into())?;
    }
    Ok(())
}

/// Refuses settings that differ from the stored games', and names the setting that differs.
pub(super) fn check_settings(stored: &RawValue, current: &RawValue) -> Result<(), Problem> {
    if stored.get() == current.get() {
        return Ok(());
    }

    let read = |settings: &RawValue| {
        serde_json::from_str::<Map<String, Value>>(clip(settings.get(), MAX_SETTINGS_CHARS)).map_err(|_| {
            Problem::mismatch("A stored game's `conditions.settings` are not a game's settings.")
        })
    };
    let stored = read(stored)?;
    let current = read(current)?;
    for field in current.keys().chain(stored.keys()) {
        let [stored, current] =
            [&stored, &current].map(|settings| settings.get(field).unwrap_or(&Value::Null));
        check_field("setting", field, stored, current)?;
    }
    Ok(())
}

fn check_field(what: &str, field: &str, stored: &Value, current: &Value) -> Result<(), Problem> {
    // A program that passes the games on may write 7 as 7.0.
    if stored == current || stored.is_number() && stored.as_f64() == current.as_f64() {
        return Ok(());
    }

    let [stored, current] = [stored, current].map(|value| match value {
        Value::Null => "not set".to_owned(),
        Value::String(word) => quote(word),
        other => clip(&other.to_string(), 40).escape_debug().to_string(),
    });
    let cause = format!(
        "The {what} has changed: {} was {stored} in the stored games, and is now {current}. Games under both cannot \
         be rated together.",
        quote(field)
    );
    Err(Problem::mismatch(Detail::with_remedy(cause, Remedy::KeepOrBeginAfresh)).about(clip(field, 100)))
}
