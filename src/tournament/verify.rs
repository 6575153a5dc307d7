//! Verifying the games that a request says were played already.

use std::collections::HashMap;

use super::changes::{check_clock, check_settings};
use super::plan::{Games, Plan};
use super::schedule::Fixture;
use crate::game::rules::check_turn;
use crate::game::text::quote;
use crate::game::{BySide, Refusal, Seed, Stop};
use crate::games::any::{AnyRecord, BoxedRecord};
use crate::referee::play::{FinishedGame, MOST_MOVES, penalty};
use crate::wire::conditions::Conditions;
use crate::wire::moves::TimedMove;
use crate::wire::state::GameResult;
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
            check_clocks_and_settings(stored, plan, start.as_ref())?;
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

fn check_clocks_and_settings(stored: &Conditions, plan: &Plan, start: &dyn AnyRecord) -> Result<(), Refusal> {
    check_clock(stored.black.clock, plan.clock.time_control())?;
    check_clock(stored.white.clock, plan.clock.time_control())?;
    check_settings(&stored.settings, &plan.openings.settings_of(start))
}

/// The conditions that a stored game keeps in this run, where they are this run's.
fn settle(
    stored: &Conditions,
    plan: &Plan,
    fixture: Fixture,
    start: &dyn AnyRecord,
) -> Result<Conditions, Refusal> {
    check_clocks_and_settings(stored, plan, start)?;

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
    let TournamentGame { opening, result, transcript, seed, fault, moves, .. } = entry;

    let has_other_seed = seed.is_some() && seed != record.seed().map(Seed::to_hex);
    if !plan.openings.is_opening_of(fixture.round, &opening) || has_other_seed {
        return Err(Refusal::mismatch(
            "Its opening or seed is not this schedule's: give the earlier run's `seed` and `openings`.",
        ));
    }

    // Version 1 had no limit on a game's moves, but no game of it that ended came near this.
    if moves.len() > 4 * MOST_MOVES {
        return Err(Refusal::mismatch(format!("It has {} moves, more than any refereed game.", moves.len())));
    }
    for (ply, timed) in moves.iter().enumerate() {
        play(record.as_mut(), &timed).map_err(|refusal| refusal.within(format!("Move {ply}")))?;
    }
    if let Some(fault) = &fault {
        if record.turn() != Some(fault.side) {
            return Err(Refusal::mismatch(format!("Its fault is {}'s, who was not to move.", fault.side)));
        }
        record.stop(penalty(fault))?;
    } else if moves.len() == MOST_MOVES && record.turn().is_some() {
        record.stop(Stop::Abandon)?;
    }

    let actual = record.outcome().map(GameResult::from);
    if actual.as_ref() != Some(&result) || record.transcript() != transcript {
        return Err(Refusal::mismatch("Its `moves` do not lead to its `result` and `transcript`."));
    }

    Ok(plan.entry(fixture, FinishedGame { record, result, moves, fault }))
}

fn play(record: &mut dyn AnyRecord, timed: &TimedMove) -> Result<(), Refusal> {
    check_turn(timed.side, record.turn().ok_or_else(Refusal::game_over)?)?;
    // The referee's own move may be a ruling, which no player can make.
    if record.automatic_move().is_some_and(|automatic| automatic == timed.played) {
        record.play_automatically()?;
    } else {
        record.play_as_player(&timed.played)?;
    }
    Ok(())
}
