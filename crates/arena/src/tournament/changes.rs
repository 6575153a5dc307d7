//! What has changed since a stored game was played, and what the request says to do about it.

use std::collections::{BTreeMap, BTreeSet};

use outflank_rules::game::text::{clip, quote};
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::journal::Journal;
use crate::referee::bot::Bot;
use crate::wire::conditions::{BotIdentity, TimeControl};
use crate::wire::stream::Ruling;
use crate::wire::tournament::TournamentRequest;
use crate::wire::{Detail, Problem, Remedy};

/// Stored settings are cut to this length before they are parsed, since parsed JSON takes far more memory.
const MAX_SETTINGS_CHARS: usize = 2000;
const MAX_CHANGES_NAMED: usize = 8;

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

impl Settlement {
    /// Returns the journal's line for this settlement of the bot that now has `identity`.
    pub(super) fn ruling(self, name: &str, identity: &BotIdentity) -> Ruling {
        let (name, hash, bot_version) = (name.to_owned(), identity.hash.clone(), identity.version.clone());
        match self {
            Settlement::Rerun => Ruling::Rerun { name, hash, bot_version },
            Settlement::Same => Ruling::Same { name, hash, bot_version },
            Settlement::Withdraw => Ruling::Withdraw { name },
        }
    }
}

/// The settlement that a request asks for each bot, by the bot's name.
pub(super) struct Settlements(BTreeMap<String, Settlement>);

impl Settlements {
    /// A bot that withdraws need not be among `bots` any more, if the journal knows of it.
    pub(super) fn read(
        request: &TournamentRequest,
        bots: &[Bot],
        journal: &Journal,
    ) -> Result<Settlements, Problem> {
        let entered: BTreeSet<&str> = bots.iter().map(|bot| &*bot.name).collect();
        let mut stored = journal.involved();
        stored.extend(journal.withdrawn());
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
}

/// Explains that the bot called `name` is not the one that played its stored games.
pub(super) fn changed_bot(name: &str, stored: &BotIdentity, current: &BotIdentity) -> Problem {
    let build = stored.counts_as();
    let change = if build.hash == current.hash {
        let [old, new] = [build.version, current.version.as_deref()].map(|version| {
            version.map_or("no version".to_owned(), |version| format!("version {}", quote(version)))
        });
        format!("has changed: it had {old} in its stored games, and now has {new}")
    } else if stored.bot == current.bot {
        "has another scheme, query, credential, header or argument than in its stored games".to_owned()
    } else {
        format!("was {} in its stored games, and is now {}", quote(&stored.bot), quote(&current.bot))
    };
    Problem::mismatch(Detail::with_remedy(
        format!("The bot {} {change}.", quote(name)),
        Remedy::RuleOnChangedBot,
    ))
}

/// Refuses a clock that differs from the stored games', and names the fields that differ.
pub(super) fn check_clock(stored: TimeControl, current: TimeControl) -> Result<(), Problem> {
    // Every clock has one of these. A caller who strips a report of its times has left nothing to compare.
    if [stored, current].iter().any(|clock| clock.time_ms.is_none() && clock.clock_ms.is_none()) {
        return Ok(());
    }

    let fields = [
        ("time_ms", stored.time_ms, current.time_ms),
        ("clock_ms", stored.clock_ms, current.clock_ms),
        ("increment_ms", stored.increment_ms, current.increment_ms),
        ("margin_ms", stored.margin_ms, current.margin_ms),
    ];
    check_fields("clock", fields.map(|(field, stored, current)| (field, stored.into(), current.into())))
}

/// Refuses settings that differ from the stored games', and names those that differ.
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
    let value = |settings: &Map<String, Value>, field: &str| settings.get(field).cloned().unwrap_or_default();
    let fields: BTreeSet<&str> = current.keys().chain(stored.keys()).map(String::as_str).collect();
    check_fields(
        "setting",
        fields.into_iter().map(|field| (field, value(&stored, field), value(&current, field))),
    )
}

/// Compares `fields`, each of which is a name, its stored value and its current one.
fn check_fields<'a>(
    what: &str,
    fields: impl IntoIterator<Item = (&'a str, Value, Value)>,
) -> Result<(), Problem> {
    // A program that passes the games on may write 7 as 7.0.
    let differs = |(_, stored, current): &(_, Value, Value)| {
        stored != current && !(stored.is_number() && stored.as_f64() == current.as_f64())
    };
    let changed: Vec<_> = fields.into_iter().filter(differs).take(MAX_CHANGES_NAMED).collect();
    let Some(&(first, ..)) = changed.first() else { return Ok(()) };

    let show = |value: &Value| match value {
        Value::Null => "not set".to_owned(),
        Value::String(word) => quote(word),
        other => clip(&other.to_string(), 40).escape_debug().to_string(),
    };
    let changes = changed.iter().map(|(field, stored, current)| {
        format!("{} was {} in the stored games, and is now {}", quote(field), show(stored), show(current))
    });
    let changes = changes.collect::<Vec<_>>().join("; ");
    let cause = format!("The {what} has changed: {changes}. Games under both cannot be rated together.");
    Err(Problem::mismatch(Detail::with_remedy(cause, Remedy::KeepOrBeginAfresh)).about(clip(first, 100)))
}
