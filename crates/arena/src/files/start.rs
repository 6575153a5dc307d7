//! Beginning a game from an opening, with a seed of its own.

use outflank_engines::erased::{AnyRecord, BoxedRecord, GameType};
use outflank_rules::game::text::tidy;
use outflank_rules::game::{Refusal, Seed, Setup};

/// Begins a game at the end of an opening's `transcript`, with its own `seed`.
pub(crate) fn begin(
    game_type: GameType,
    transcript: &str,
    setup: &Setup,
    seed: Seed,
) -> Result<BoxedRecord, Refusal> {
    let mut setup = setup.clone();
    if tidy(transcript).is_empty() {
        (game_type.apply_match_defaults)(&mut setup.settings);
        return game_type.rules.start(&Setup { max_events: None, ..setup.with_seed(seed) });
    }
    if !game_type.rolls_dice {
        return game_type.rules.read_transcript(transcript, &setup.with_seed(seed));
    }

    // The opening has its dice written down, and the seed rolls only those that follow.
    let opening = game_type.rules.read_transcript(transcript, &setup)?;
    if opening.seed().is_some() {
        return Err(Refusal::bad_request("An opening may not hold a seed, since each game has its own."));
    }
    reseeded(opening.as_ref(), seed)
}

/// Begins a new game at the position of `record`, with dice from `seed`. The earlier rolls did not come from
/// that seed, so they cannot be in its log.
pub fn reseeded(record: &dyn AnyRecord, seed: Seed) -> Result<BoxedRecord, Refusal> {
    let setup = Setup {
        board: Some(record.board()),
        turn: record.turn(),
        seed: Some(seed),
        settings: record.settings(),
        max_events: None,
    };
    record.game_type().rules.start(&setup)
}
