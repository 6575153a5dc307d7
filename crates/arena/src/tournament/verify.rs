//! Verifying the games that a request says were played already.

use std::sync::Arc;

use outflank_engines::erased::{AnyRecord, BoxedRecord};
use outflank_rules::game::Seed;
use outflank_rules::game::text::quote;

use super::changes::{check_clock, check_settings};
use super::contest::{GameKey, Games};
use super::plan::Plan;
use crate::files::stored_game;
use crate::wire::Problem;
use crate::wire::conditions::{BotIdentity, Conditions};
use crate::wire::tournament::TournamentGame;

/// Replays each entry from its place in the schedule, unless it is set aside. Of two for one place, the
/// first counts.
pub(super) fn finished_games(plan: &Plan, entries: Vec<TournamentGame>) -> Result<Games, Problem> {
    let mut games = Games::new();
    for (at, entry) in entries.into_iter().enumerate() {
        let verified = verify(plan, at, entry).map_err(|problem| Problem { at: Some(at), ..problem })?;
        if let Some((key, game)) = verified {
            games.entry(key).or_insert(game);
        }
    }
    Ok(games)
}

/// Checks `finished[at]` against the plan. Returns `None` for an entry that is set aside.
fn verify(
    plan: &Plan,
    at: usize,
    mut entry: TournamentGame,
) -> Result<Option<(GameKey, TournamentGame)>, Problem> {
    let locate = |problem: Problem| problem.inside(&format!("finished[{at}]"));
    let contest = &plan.pairer.contest;
    let opening = contest.opening_number(entry.stage, entry.round);

    // A game that is set aside stays in its file, and one file has one clock and one set of settings.
    if plan.settlements.sets_aside(&entry, contest.format) {
        let start = plan.openings.start(opening, plan.seed.clone())?;
        check_clocks_and_settings(plan, &entry, start.as_ref())?;
        return Ok(None);
    }

    let key = place(plan, &mut entry).map_err(locate)?;
    let start =
        plan.start_game(key.bots(), entry.stage, entry.round).map_err(|refusal| locate(refusal.into()))?;
    check_clocks_and_settings(plan, &entry, start.as_ref())?;
    if let Some(stored) = entry.conditions.take() {
        entry.conditions = Some(Conditions {
            black: settle(plan, key.bots().black, stored.black)?,
            white: settle(plan, key.bots().white, stored.white)?,
            settings: plan.openings.settings_of(start.as_ref()),
        });
    }

    replay(plan, opening, start, &mut entry).map_err(locate)?;
    Ok(Some((key, entry)))
}

/// Finds an entry's place in the schedule by its names and its round, and sets its `index`. The stored index
/// is no guide, since it changes with the list of bots.
fn place(plan: &Plan, entry: &mut TournamentGame) -> Result<GameKey, Problem> {
    let field = &plan.pairer.contest.field;
    let bots = field.bots_of(entry)?;
    let TournamentGame { index, stage, round, .. } = *entry;

    let key = GameKey::new(bots, round);
    entry.index = plan.pairer.index_of(key, stage, index).ok_or_else(|| {
        let pairing = format!("{} against {}", quote(&entry.black), quote(&entry.white));
        let of_stage = if stage > 0 { format!(" of stage {stage}") } else { String::new() };
        Problem::mismatch(format!("This schedule has no game of {pairing} in round {round}{of_stage}."))
    })?;

    // Every game shares one copy of each name.
    entry.black = field.names[bots.black].clone();
    entry.white = field.names[bots.white].clone();
    Ok(key)
}

/// Refuses an entry that was played on another clock or with other settings. The clock of a bot that has left
/// the list cannot be compared.
fn check_clocks_and_settings(
    plan: &Plan,
    entry: &TournamentGame,
    start: &dyn AnyRecord,
) -> Result<(), Problem> {
    let Some(stored) = &entry.conditions else { return Ok(()) };
    for (identity, name) in [&stored.black, &stored.white].into_iter().zip(entry.names()) {
        if let Some(current) = plan.pairer.contest.field.place(name).and_then(|bot| plan.identities.get(bot))
        {
            check_clock(identity.clock, current.clock)?;
        }
    }
    check_settings(&stored.settings, &plan.openings.settings_of(start))
}

/// Returns the identity that a stored game keeps for a bot. One that has withdrawn may have changed in any
/// way.
fn settle(plan: &Plan, bot: usize, stored: Arc<BotIdentity>) -> Result<Arc<BotIdentity>, Problem> {
    if !plan.pairer.contest.field.is_playing(bot) {
        return Ok(stored);
    }
    plan.settlements.settle(&plan.bots[bot].name, &stored, &plan.identities[bot])
}

/// Checks an entry's opening and seed, and replays it from `record` to see that its moves give its result.
fn replay(
    plan: &Plan,
    opening: u32,
    mut record: BoxedRecord,
    entry: &mut TournamentGame,
) -> Result<(), Problem> {
    let seed = record.seed().map(Seed::to_hex);
    if !plan.openings.is_opening(opening, &entry.opening) || entry.seed.is_some() && entry.seed != seed {
        return Err(Problem::mismatch(
            "Its opening or seed is not this schedule's: give the earlier run's `seed` and `openings`.",
        ));
    }

    stored_game::play_out(record.as_mut(), entry)?;
    entry.opening = plan.openings.transcript(opening).clone();
    entry.seed = seed;
    entry.transcript.shrink_to_fit();
    Ok(())
}
