//! The operations that only apply the rules.

use outflank_arena::wire::game::LoadedGame;
use outflank_arena::wire::state::{PlayRequest, State, StateRequest};
use outflank_arena::wire::{Limits, Problem};
use outflank_engines::erased::{BoxedRecord, GameType};
use outflank_pictures::View;

/// Verifies a game, and returns its state.
pub(crate) fn state(request: StateRequest, game_type: GameType, limits: &Limits) -> Result<State, Problem> {
    Ok(State::of(load(request, game_type, limits)?))
}

/// Loads the request's game, and takes back the moves that `undo` asks for.
fn load(mut request: StateRequest, game_type: GameType, limits: &Limits) -> Result<BoxedRecord, Problem> {
    let record = request.take_game()?.load(game_type, limits)?.record;
    match request.undo {
        Some(count) => Ok(record.undone(count as usize)?),
        None => Ok(record),
    }
}

/// Makes one move, and returns the state after it.
pub(crate) fn play(mut request: PlayRequest, game_type: GameType, limits: &Limits) -> Result<State, Problem> {
    let mut spec = request.take_game()?;
    if spec.is_new() {
        game_type.rules.infer_settings(&mut spec.start, &request.chosen);
    }
    let LoadedGame { mut record, forced_pass } = spec.load(game_type, limits)?;

    let side = request.side.or(request.turn);
    let is_made_already = forced_pass.is_some_and(|pass| pass.is_made_by(side, &request.chosen));
    if !is_made_already {
        record.play_text(side, &request.chosen).map_err(|refusal| refusal.about("move"))?;
    }
    Ok(State::of(record))
}

/// Draws a game as SVG.
pub(crate) fn picture(
    request: StateRequest,
    view: &View,
    game_type: GameType,
    limits: &Limits,
) -> Result<String, Problem> {
    Ok(load(request, game_type, limits)?.picture(view)?)
}
