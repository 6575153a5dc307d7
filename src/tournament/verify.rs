//! Verifying the games that a request says were played already.

use std::collections::HashMap;

use super::plan::{Games, Plan};
use super::schedule::Fixture;
use crate::game::rules::check_turn;
use crate::game::text::quote;
use crate::game::{BySide, Refusal, Seed};
use crate::games::any::AnyRecord;
use crate::referee::play::{FinishedGame, penalty};
use crate::wire::referee::TimedMove;
use crate::wire::state::GameResult;
use crate::wire::tournament::TournamentGame;

/// Replays each entry from its place in the schedule. Of two for one place, the first counts.
pub(super) fn finished_games(plan: &Plan, entries: Vec<TournamentGame>) -> Result<Games, Refusal> {
    let places: HashMap<&str, usize> = plan.bots.iter().map(|bot| bot.name.as_str()).zip(0..).collect();

    let mut games = Games::new();
    for (at, entry) in entries.into_iter().enumerate() {
        let locate =
            |refusal: Refusal| Refusal { at: Some(at), ..refusal.within(format!("In `finished[{at}]`")) };
        let fixture = find_fixture(plan, &places, &entry).map_err(locate)?;
        let game = replay(plan, fixture, entry).map_err(locate)?;
        games.entry(fixture.index).or_insert(game);
    }
    Ok(games)
}

/// An entry is placed by its names and its round. Its `index` would change with the list of bots.
fn find_fixture(
    plan: &Plan,
    places: &HashMap<&str, usize>,
    entry: &TournamentGame,
) -> Result<Fixture, Refusal> {
    let TournamentGame { black, white, round, .. } = entry;
    let fixture = match (places.get(black.as_str()), places.get(white.as_str())) {
        (Some(&black), Some(&white)) => plan.schedule.find(BySide { black, white }, *round),
        _ => None,
    };

    fixture.ok_or_else(|| {
        let pairing = format!("{} against {}", quote(black), quote(white));
        Refusal::mismatch(format!("This schedule has no game of {pairing} in round {round}."))
    })
}

fn replay(plan: &Plan, fixture: Fixture, entry: TournamentGame) -> Result<TournamentGame, Refusal> {
    let TournamentGame { opening, result, transcript, seed, fault, moves, .. } = entry;
    let mut record = plan.start_game(fixture)?;

    let has_other_seed = seed.is_some() && seed != record.seed().map(Seed::to_hex);
    if opening != plan.openings.transcript(fixture.round) || has_other_seed {
        return Err(Refusal::mismatch(
            "Its opening or seed is not this schedule's: give the earlier run's `seed` and `openings`.",
        ));
    }

    for (ply, timed) in moves.iter().enumerate() {
        play(record.as_mut(), timed).map_err(|refusal| refusal.within(format!("Move {ply}")))?;
    }
    if let Some(fault) = &fault {
        if record.turn() != Some(fault.side) {
            return Err(Refusal::mismatch(format!("Its fault is {}'s, who was not to move.", fault.side)));
        }
        record.stop(penalty(fault))?;
    }

    let actual = record.outcome().map(GameResult::from);
    if actual.as_ref() != Some(&result) || record.transcript() != transcript {
        return Err(Refusal::mismatch("Its `moves` do not lead to its `result` and `transcript`."));
    }
    Ok(plan.entry(fixture, FinishedGame { record, result, moves, fault }))
}

fn play(record: &mut dyn AnyRecord, timed: &TimedMove) -> Result<(), Refusal> {
    check_turn(timed.side, record.turn().ok_or_else(Refusal::game_over)?)?;
    record.play_as_player(&timed.played)?;
    Ok(())
}
