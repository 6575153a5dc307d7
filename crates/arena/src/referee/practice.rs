//! Positions that belong to no real game, for warm-up calls and checks.

use outflank_engines::erased::{AnyRecord, BoxedRecord, GameType};
use outflank_rules::game::rng::Rng;
use outflank_rules::game::{Refusal, Seed, Settings, Setup};

use crate::random::random_seed;

/// After this many random moves, each game has far more positions than a tournament ever reaches.
const PRACTICE_MOVES: usize = 8;
const MAX_TRIES: usize = 32;

/// Returns a game of random moves with the settings of `like`, in which the mover has a choice. It shares
/// neither its opening nor its dice with `like`. Returns `None` if `like` is over, or no such game is found.
pub(super) fn practice_game(like: &dyn AnyRecord) -> Option<BoxedRecord> {
    let side = like.turn()?;
    (0..MAX_TRIES).find_map(|tries| {
        let (game_type, settings, seed) = (like.game_type(), like.settings(), random_seed());
        // A game that began on a given board may note a handicap that no bare board has.
        let start = begin(game_type, settings.clone(), &seed)
            .or_else(|_| begin(game_type, Settings { handicap: None, ..settings }, &seed));
        let mut record = start.ok()?;

        // A very short game needs fewer moves.
        let moves = PRACTICE_MOVES - tries * PRACTICE_MOVES / MAX_TRIES;
        let mut rng = Rng::new(seed.number("practice"));
        play_at_random(record.as_mut(), moves, &mut rng);
        if record.turn() != Some(side) {
            play_at_random(record.as_mut(), 1, &mut rng);
        }
        (has_choice(record.as_ref()) && record.board() != like.board()).then_some(record)
    })
}

/// Begins a game with these settings. The seed rolls its dice, if it has any.
pub fn begin(game_type: GameType, settings: Settings, seed: &Seed) -> Result<BoxedRecord, Refusal> {
    let seed = game_type.rolls_dice.then(|| seed.clone());
    game_type.rules.start(&Setup { settings, seed, ..Setup::default() })
}

/// Makes this many random moves, or fewer if the game ends. It passes only where it has to.
pub fn play_at_random(record: &mut dyn AnyRecord, moves: usize, rng: &mut Rng) {
    for _ in 0..moves {
        let mut legal = record.legal();
        if legal.len() > 1 {
            legal.retain(|notation| notation != "pass");
        }
        if legal.is_empty() || record.play_as_player(&legal[rng.below(legal.len())]).is_err() {
            return;
        }
    }
}

/// Whether a referee would ask the mover.
pub fn has_choice(record: &dyn AnyRecord) -> bool {
    record.turn().is_some() && record.automatic_move().is_none()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use outflank_engines::catalog;

    use super::*;

    #[test]
    fn a_practice_game_has_the_settings_but_not_the_position_or_the_dice() {
        for game_type in catalog::names().into_iter().filter_map(catalog::find) {
            let real = begin(game_type, Settings::default(), &"5eed".parse().unwrap()).unwrap();
            let mut boards = BTreeSet::new();
            for _ in 0..50 {
                let practice = practice_game(real.as_ref()).unwrap();
                assert!(has_choice(practice.as_ref()) && practice.settings() == real.settings());
                assert!(practice.seed().is_none_or(|seed| Some(seed) != real.seed()));
                boards.insert(practice.board());
            }
            assert!(boards.len() > 40 && !boards.contains(&real.board()), "{game_type:?}");
        }
    }
}
