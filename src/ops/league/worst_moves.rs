//! Finding each entrant's worst moves.
//!
//! Reviewing every game would take far longer than playing them did. So a few of each version's games are
//! reviewed, each only once.

use std::collections::HashSet;

use outflank_arena::files::stored_game;
use outflank_arena::wire::Problem;
use outflank_arena::wire::engine::{ReviewedMove, Strength};
use outflank_arena::wire::league::Dossier;
use outflank_arena::wire::tournament::{TournamentGame, WorstMove};
use outflank_engines::erased::GameType;
use outflank_rules::game::{Setup, Side};

use crate::ops::Context;
use crate::ops::report::DEFAULT_REVIEW_LEVEL;
use crate::ops::review::review_move;

/// Games are reviewed until they hold this many of the entrant's moves.
const MOVES_REVIEWED: usize = 100;
const KEPT_FOR_A_GAME: usize = 5;

/// Brings the reviews in a dossier up to date with the entrant's `games`. Returns whether that has changed them.
pub(super) async fn review(
    context: &Context,
    game_type: GameType,
    dossier: &mut Dossier,
    games: &[&TournamentGame],
) -> Result<bool, Problem> {
    let side_in = |game: &TournamentGame| if *game.black == dossier.name { Side::Black } else { Side::White };
    let mut games: Vec<_> =
        games.iter().filter_map(|&game| Some((game.game_id.as_ref()?, game, side_in(game)))).collect();
    games.sort_by_key(|&(id, game, side)| {
        (!dossier.reviews.contains_key(id), game.result.winner != Some(!side))
    });

    let ids: HashSet<&String> = games.iter().map(|&(id, ..)| id).collect();
    let mut has_changed = dossier.reviews.extract_if(.., |id, _| !ids.contains(id)).count() > 0;
    let mut moves = 0;
    for (id, game, side) in games {
        let own_moves = game.moves.iter().filter(|timed| timed.side == side).count();
        if moves < MOVES_REVIEWED && own_moves > 0 && !dossier.reviews.contains_key(id) {
            dossier.reviews.insert(id.clone(), mistakes(context, game_type, game, side).await?);
            has_changed = true;
        }
        moves += own_moves;
    }
    Ok(has_changed)
}

/// Returns the mistakes with which `side` lost most in one game, the worst first.
async fn mistakes(
    context: &Context,
    game_type: GameType,
    game: &TournamentGame,
    side: Side,
) -> Result<Vec<WorstMove>, Problem> {
    let record = stored_game::replay(game_type, game, &Setup::default())?;
    let decisions =
        record.decisions().into_iter().enumerate().skip(stored_game::opening_length(record.as_ref(), game));
    let seat = context.pool().seat_in_turn().await?;

    let mut mistakes = Vec::new();
    for (ply, decision) in decisions.filter(|(_, decision)| decision.side == side) {
        let reviewed =
            review_move(&seat, ply, decision, Strength::Level(DEFAULT_REVIEW_LEVEL as u8), true).await?;
        if let Some(ReviewedMove { played, best, loss, mistake: true, .. }) = reviewed {
            mistakes.push(WorstMove { index: game.index, ply, played, best, loss });
        }
    }
    mistakes.sort_by(|a, b| b.loss.0.total_cmp(&a.loss.0));
    mistakes.truncate(KEPT_FOR_A_GAME);
    Ok(mistakes)
}
