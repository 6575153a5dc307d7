//! Verifying the games that a request says were played already.

use std::collections::HashMap;

use super::plan::{Games, Plan};
use crate::game::text::quote;
use crate::game::{BySide, Refusal};
use crate::referee::play::{Finished, penalty};
use crate::wire::state::GameResult;
use crate::wire::tournament::TournamentGame;

/// Replays each entry from its place in the schedule. Of two for one place, the first counts.
pub(super) fn verify(plan: &Plan, entries: Vec<TournamentGame>) -> Result<Games, Refusal> {
    let numbers: HashMap<&str, usize> = plan.bots.iter().map(|bot| bot.name.as_str()).zip(0..).collect();
    let mut games = Games::new();
    for (at, entry) in entries.into_iter().enumerate() {
        let placed =
            |refusal: Refusal| Refusal { at: Some(at), ..refusal.within(format!("In `finished[{at}]`")) };
        let game = replay(plan, &numbers, entry).map_err(placed)?;
        games.entry(game.index as usize).or_insert(game);
    }
    Ok(games)
}

fn replay(
    plan: &Plan,
    numbers: &HashMap<&str, usize>,
    entry: TournamentGame,
) -> Result<TournamentGame, Refusal> {
    let TournamentGame { round, opening, black, white, result, transcript, seed, fault, moves, .. } = entry;
    let bots = numbers.get(black.as_str()).zip(numbers.get(white.as_str()));
    let fixture = bots
        .and_then(|(&black, &white)| plan.schedule.find(BySide { black, white }, round))
        .ok_or_else(|| {
            let (black, white) = (quote(&black), quote(&white));
            Refusal::mismatch(format!(
                "This schedule has no game of {black} against {white} in round {round}."
            ))
        })?;
    let mut record = plan.open(fixture)?;
    if opening != plan.openings.transcript(round)
        || seed.is_some() && seed != record.seed().map(|seed| seed.to_hex())
    {
        return Err(Refusal::mismatch(
            "Its opening or seed is not this schedule's: give the earlier run's `seed` and `openings`.",
        ));
    }
    for (ply, timed) in moves.iter().enumerate() {
        let turn = record.turn().ok_or_else(Refusal::game_over);
        let played = turn.and_then(|turn| crate::game::rules::check_turn(timed.side, turn));
        played
            .and_then(|()| record.play_as_player(&timed.played))
            .map_err(|refusal| refusal.within(format!("Move {ply}")))?;
    }
    if let Some(fault) = &fault {
        if record.turn() != Some(fault.side) {
            return Err(Refusal::mismatch(format!("Its fault is {}'s, who was not to move.", fault.side)));
        }
        record.stop(penalty(fault))?;
    }
    if record.outcome().map(GameResult::from).as_ref() != Some(&result) || record.transcript() != transcript {
        return Err(Refusal::mismatch("Its `moves` do not lead to its `result` and `transcript`."));
    }
    Ok(plan.entry(fixture, Finished { record, result, moves, fault }))
}
