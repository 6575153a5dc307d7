//! Verifying that a journal's games are those of the tournament that a request describes.

use std::sync::Arc;

use outflank_engines::erased::AnyRecord;
use outflank_rules::game::Seed;

use super::changes::{changed_bot, check_clock, check_settings};
use super::journal::{Journal, Origin, StoredGame, StoredGames};
use super::plan::Plan;
use crate::files::stored_game;
use crate::wire::Problem;
use crate::wire::tournament::TournamentGame;

/// Replays each game that counts from its place in the schedule. The request's rulings must be in `journal`.
pub(super) fn stored_games(plan: &Plan, journal: &mut Journal) -> Result<(), Problem> {
    let StoredGames { counted, set_aside } = journal.games();
    // A game that is set aside stays in its file, and one file has one clock and one set of settings.
    for StoredGame { game, origin } in set_aside {
        check_conditions_alone(plan, game).map_err(|problem| with_index(*origin, problem))?;
    }

    for StoredGame { game, origin } in counted {
        if !plan.contest.format.has_stages() && game.names().iter().any(|name| plan.withdrawn.contains(*name))
        {
            check_conditions_alone(plan, game).map_err(|problem| with_index(*origin, problem))?;
        } else {
            verify(plan, game, *origin)?;
        }
    }
    Ok(())
}

/// A change of bot, clock or setting is no fault of one game, so its sentence does not name the game's place.
fn with_index(origin: Origin, problem: Problem) -> Problem {
    match origin {
        Origin::Item(_, at) => Problem { at: Some(at), ..problem },
        Origin::Line(_) | Origin::Nowhere => problem,
    }
}

fn verify(plan: &Plan, game: &mut TournamentGame, origin: Origin) -> Result<(), Problem> {
    let locate = |problem: Problem| origin.locate(problem);
    let bots = plan.contest.field.bots_of(game).map_err(locate)?;
    let opening = plan.contest.opening_number(game.stage, game.round);

    // Fresh dice follow from nothing but the game's own seed.
    let had_outsider = game.identities().any(|(_, bot)| !bot.is_built_in()) || plan.has_outsider(bots);
    let seed = match &game.seed {
        Some(own) if plan.game_type.rolls_dice && had_outsider => {
            own.parse().map_err(Problem::from).map_err(locate)?
        }
        _ => plan.derived_seed(bots, game.round),
    };
    let mut record = plan.openings.start(opening, seed).map_err(Problem::from).map_err(locate)?;
    check_conditions(plan, game, record.as_ref()).map_err(|problem| with_index(origin, problem))?;

    if let Some(conditions) = &mut game.conditions {
        conditions.settings = plan.openings.settings_of(record.as_ref());
        for (bot, stored) in [(bots.black, &mut conditions.black), (bots.white, &mut conditions.white)] {
            // A bot that has withdrawn may have changed in any way.
            let Some(current) = plan.identities.get(bot).filter(|_| plan.contest.field.is_playing(bot))
            else {
                continue;
            };
            if !stored.counts_as().may_be(current.played_as()) {
                return Err(with_index(origin, changed_bot(&plan.bots[bot].name, stored, current)));
            }
            if stored == current {
                *stored = Arc::clone(current);
            }
        }
    }

    let seed = record.seed().map(Seed::to_hex);
    if !plan.openings.is_opening(opening, &game.opening) || game.seed.is_some() && game.seed != seed {
        let cause =
            "Its opening or seed is not this schedule's: give the earlier run's `seed` and `openings`.";
        return Err(locate(Problem::mismatch(cause)));
    }
    stored_game::play_out(record.as_mut(), game).map_err(Problem::from).map_err(locate)?;
    game.opening = plan.openings.transcript(opening).clone();
    game.seed = seed;
    game.transcript.shrink_to_fit();
    Ok(())
}

fn check_conditions_alone(plan: &Plan, game: &TournamentGame) -> Result<(), Problem> {
    let start =
        plan.openings.start(plan.contest.opening_number(game.stage, game.round), plan.seed.clone())?;
    check_conditions(plan, game, start.as_ref())
}

/// Refuses a game that was played on another clock or with other settings. The clock of a bot that has left
/// the list cannot be compared.
fn check_conditions(plan: &Plan, game: &TournamentGame, start: &dyn AnyRecord) -> Result<(), Problem> {
    let Some(stored) = &game.conditions else { return Ok(()) };
    for (name, identity) in game.identities() {
        if let Some(current) = plan.contest.field.place(name).and_then(|bot| plan.identities.get(bot)) {
            check_clock(identity.clock, current.clock)?;
        }
    }
    check_settings(&stored.settings, &plan.openings.settings_of(start))
}
