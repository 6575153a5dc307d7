//! The operations that only apply the rules.

use crate::games::any::Kind;
use crate::wire::game::LoadedGame;
use crate::wire::state::{PlayRequest, State, StateRequest};
use crate::wire::{Limits, Problem};

/// Verifies a game, and returns its state.
pub(crate) fn state(mut request: StateRequest, kind: Kind, limits: &Limits) -> Result<State, Problem> {
    let game = request.take_game()?.load(kind, limits)?;
    Ok(State::of(game.record))
}

/// Makes one move, and returns the state after it.
pub(crate) fn play(mut request: PlayRequest, kind: Kind, limits: &Limits) -> Result<State, Problem> {
    let mut spec = request.take_game()?;
    if spec.is_new() {
        kind.infer_settings(&mut spec.start, &request.chosen);
    }
    let LoadedGame { mut record, forced_pass } = spec.load(kind, limits)?;

    let side = request.side.or(request.turn);
    let is_made_already = forced_pass.is_some_and(|pass| pass.is_made_by(side, &request.chosen));
    if !is_made_already {
        record.play_text(side, &request.chosen)?;
    }
    Ok(State::of(record))
}

/// Draws a game as SVG.
pub(crate) fn picture(mut request: StateRequest, kind: Kind, limits: &Limits) -> Result<String, Problem> {
    let game = request.take_game()?.load(kind, limits)?;
    Ok(game.record.picture())
}
