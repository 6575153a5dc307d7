//! Replaying a tournament's game from what a journal or a report has of it.

use outflank_engines::erased::{AnyRecord, BoxedRecord, GameType};
use outflank_rules::game::rules::check_turn;
use outflank_rules::game::{Place, Refusal, Settings, Setup, Stop};

use super::start;
use crate::random::random_seed;
use crate::wire::json;
use crate::wire::moves::{MAX_MOVES, TimedMove};
use crate::wire::state::{GameResult, StateRequest};
use crate::wire::tournament::TournamentGame;

/// Replays and verifies a stored game from its own fields alone. `setup` has the limit on its length.
pub fn replay(game_type: GameType, game: &TournamentGame, setup: &Setup) -> Result<BoxedRecord, Refusal> {
    let setup = Setup { settings: settings(game_type, game, setup)?, ..setup.clone() };
    let seed = game.seed.as_deref().map_or_else(|| Ok(random_seed()), str::parse)?;

    let mut record = match start::begin(game_type, &game.opening, &setup, seed) {
        // Version 1 took an opening's `KM` literally and ignored its `RU`. The transcript has what was played.
        Err(_) if game.conditions.is_none() => {
            return game_type.rules.read_transcript(&game.transcript, &setup);
        }
        begun => begun?,
    };
    play_out(record.as_mut(), game)?;
    Ok(record)
}

/// Returns the position from which a stored game began, without its seed.
pub(super) fn opening(
    game_type: GameType,
    game: &TournamentGame,
    setup: &Setup,
) -> Result<BoxedRecord, Refusal> {
    let setup = Setup { settings: settings(game_type, game, setup)?, ..setup.clone() };
    game_type.rules.read_transcript(&game.opening, &setup)
}

/// How many moves of `record`, which is the `game` replayed, came before its bots' own.
pub fn opening_length(record: &dyn AnyRecord, game: &TournamentGame) -> usize {
    // A resignation is among a game's `moves`, and is no move of its record.
    let own_moves = game.moves.iter().filter(|timed| timed.played != "resign").count();
    record.move_count().saturating_sub(own_moves)
}

/// Returns a stored game's settings. A game of version 1 has only those that its transcript shows.
fn settings(game_type: GameType, game: &TournamentGame, setup: &Setup) -> Result<Settings, Refusal> {
    let Some(conditions) = &game.conditions else {
        if game.transcript.is_empty() {
            let mut settings = Settings::default();
            (game_type.apply_match_defaults)(&mut settings);
            return Ok(settings);
        }
        let setup = Setup { settings: Settings::default(), ..setup.clone() };
        return Ok(game_type.rules.read_transcript(&game.transcript, &setup)?.settings());
    };

    // They have the form that they have in a request.
    let request: StateRequest = json::read(conditions.settings.get().as_bytes()).map_err(|problem| {
        Refusal::bad_transcript(problem.to_string()).within(Place::Field("conditions.settings".into()))
    })?;
    Ok(request.settings)
}

/// Plays the `game`'s moves and its fault on from its opening in `record`, and checks where they lead.
pub(crate) fn play_out(record: &mut dyn AnyRecord, game: &TournamentGame) -> Result<(), Refusal> {
    let TournamentGame { result, transcript, fault, moves, .. } = game;

    // Version 1 had no limit on a game's moves, but no game of it that ended came near this.
    if moves.len() > 4 * MAX_MOVES {
        return Err(Refusal::mismatch(format!("It has {} moves, more than any refereed game.", moves.len())));
    }
    for (ply, timed) in moves.iter().enumerate() {
        play(record, &timed).map_err(|refusal| refusal.within(Place::Other(format!("Move {ply}"))))?;
    }

    if let Some(fault) = fault {
        if record.turn() != Some(fault.side) {
            return Err(Refusal::mismatch(format!("Its fault is {}'s, who was not to move.", fault.side)));
        }
        record.stop(fault.penalty())?;
    } else if moves.len() == MAX_MOVES && record.turn().is_some() {
        record.stop(Stop::Abandon)?;
    }

    let actual = record.outcome().map(GameResult::from);
    if actual.as_ref() != Some(result) || record.transcript() != *transcript {
        return Err(Refusal::mismatch("Its `moves` do not lead to its `result` and `transcript`."));
    }
    Ok(())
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
