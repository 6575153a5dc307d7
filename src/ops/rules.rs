//! The operations that only apply the rules.

use crate::game::svg::View;
use crate::games::any::{BoxedRecord, Kind};
use crate::wire::game::LoadedGame;
use crate::wire::state::{PlayRequest, State, StateRequest};
use crate::wire::{Limits, Problem};

/// Verifies a game, and returns its state.
pub(crate) fn state(request: StateRequest, kind: Kind, limits: &Limits) -> Result<State, Problem> {
    Ok(State::of(load(request, kind, limits)?))
}

fn load(mut request: StateRequest, kind: Kind, limits: &Limits) -> Result<BoxedRecord, Problem> {
    let record = request.take_game()?.load(kind, limits)?.record;
    match request.undo {
        Some(count) => Ok(record.undone(count as usize)?),
        None => Ok(record),
    }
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
pub(crate) fn picture(
    request: StateRequest,
    view: &View,
    kind: Kind,
    limits: &Limits,
) -> Result<String, Problem> {
    Ok(load(request, kind, limits)?.picture(view)?)
}
