//! Verifying the games that a request says were played already.

use std::collections::HashMap;

use super::changes::{check_clock, check_settings};
use super::plan::{Games, Plan};
use super::schedule::Fixture;
use crate::files::stored_game;
use crate::game::text::quote;
use crate::game::{BySide, Refusal, Seed};
use crate::games::any::{AnyRecord, BoxedRecord};
use crate::referee::play::FinishedGame;
use crate::wire::conditions::Conditions;
use crate::wire::tournament::TournamentGame;

/// Replays each entry from its place in the schedule, unless it is set aside. Of two for one place, the
/// first counts.
pub(super) fn finished_games(plan: &Plan, entries: Vec<TournamentGame>) -> Result<Games, Refusal> {
    let places: HashMap<&str, usize> = plan.bots.iter().map(|bot| &*bot.name).zip(0..).collect();

    let mut games = Games::new();
    for (at, entry) in entries.into_iter().enumerate() {
        let verified =
            verify(plan, &places, at, entry).map_err(|refusal| Refusal { at: Some(at), ..refusal })?;
        if let Some(game) = verified {
            games.entry(game.index as usize).or_insert(game);
        }
    }
    Ok(games)
}

/// `None` for an entry that is set aside.
fn verify(
    plan: &Plan,
    places: &HashMap<&str, usize>,
    at: usize,
    mut entry: TournamentGame,
) -> Result<Option<TournamentGame>, Refusal> {
    let locate = |refusal: Refusal| refusal.within(format!("In `finished[{at}]`"));
    let stored = entry.conditions.take();

    // A game that is set aside stays in its file, and one file has one clock and one set of settings.
    if plan.settlements.sets_aside(&entry) {
        if let Some(stored) = &stored {
            let start = plan.openings.start(entry.round, plan.seed.clone())?;
            let bots = entry.names().map(|name| places.get(name).copied());
            check_clocks_and_settings(stored, plan, bots, start.as_ref())?;
        }
        return Ok(None);
    }

    let fixture = find_fixture(plan, places, &entry).map_err(locate)?;
    let start = plan.start_game(fixture).map_err(locate)?;
    let conditions = stored.map(|stored| settle(&stored, plan, fixture, start.as_ref())).transpose()?;

    let game = replay(plan, fixture, start, entry).map_err(locate)?;
    Ok(Some(TournamentGame { conditions, ..game }))
}

/// An entry is placed by its names and its round. Its `index` would change with the list of bots.
fn find_fixture(
    plan: &Plan,
    places: &HashMap<&str, usize>,
    entry: &TournamentGame,
) -> Result<Fixture, Refusal> {
    let TournamentGame { black, white, round, .. } = entry;
    let place = |name: &str| {
        places.get(name).copied().ok_or_else(|| {
            Refusal::mismatch(format!(
                "{} is not among the bots. To leave its games out, name it in `--withdraw`, or in a \
                 request's `withdraw`.",
                quote(name)
            ))
        })
    };

    plan.schedule.find(BySide { black: place(black)?, white: place(white)? }, *round).ok_or_else(|| {
        let pairing = format!("{} against {}", quote(black), quote(white));
        Refusal::mismatch(format!("This schedule has no game of {pairing} in round {round}."))
    })
}

/// `bots` are the places of Black and White, unless one has left the list.
fn check_clocks_and_settings(
    stored: &Conditions,
    plan: &Plan,
    bots: [Option<usize>; 2],
    start: &dyn AnyRecord,
) -> Result<(), Refusal> {
    for (identity, bot) in [&stored.black, &stored.white].into_iter().zip(bots) {
        if let Some(bot) = bot {
            check_clock(identity.clock, plan.identities[bot].clock)?;
        }
    }
    check_settings(&stored.settings, &plan.openings.settings_of(start))
}

/// The conditions that a stored game keeps in this run, where they are this run's.
fn settle(
    stored: &Conditions,
    plan: &Plan,
    fixture: Fixture,
    start: &dyn AnyRecord,
) -> Result<Conditions, Refusal> {
    check_clocks_and_settings(stored, plan, [fixture.bots.black, fixture.bots.white].map(Some), start)?;

    let current = plan.conditions(fixture, start);
    let names = fixture.bots.map(|bot| &plan.bots[bot].name);
    Ok(Conditions {
        black: plan.settlements.settle(names.black, &stored.black, &current.black)?,
        white: plan.settlements.settle(names.white, &stored.white, &current.white)?,
        settings: current.settings,
    })
}

fn replay(
    plan: &Plan,
    fixture: Fixture,
    mut record: BoxedRecord,
    entry: TournamentGame,
) -> Result<TournamentGame, Refusal> {
    let has_other_seed = entry.seed.is_some() && entry.seed != record.seed().map(Seed::to_hex);
    if !plan.openings.is_opening_of(fixture.round, &entry.opening) || has_other_seed {
        return Err(Refusal::mismatch(
            "Its opening or seed is not this schedule's: give the earlier run's `seed` and `openings`.",
        ));
    }

    stored_game::play_out(record.as_mut(), &entry)?;

    let TournamentGame { result, fault, moves, .. } = entry;
    Ok(plan.entry(fixture, FinishedGame { record, result, moves, fault }))
}
