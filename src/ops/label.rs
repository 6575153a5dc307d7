//! Scoring every position of many games, to make training data.

use std::time::Instant;

use futures_util::{Stream, StreamExt, stream};
use outflank_arena::pool::Job;
use outflank_arena::wire::Problem;
use outflank_arena::wire::engine::Strength;
use outflank_arena::wire::labelled::{GamePosition, LabelledPosition};
use outflank_arena::wire::moves::MAX_MOVES;
use outflank_arena::wire::state::GameResult;
use outflank_engines::engine::Goal;
use outflank_engines::erased::{AnyPosition, AnyRecord, Decision};
use outflank_rules::game::Outcome;
use outflank_rules::game::match_score::MatchScore;

use super::Context;
use super::engine::analysis;

/// How each position is searched.
#[derive(Clone, Copy)]
pub(crate) struct Labelling {
    pub goal: Goal,
    pub strength: Strength,
    pub book: bool,
}

/// A position that waits for its scores.
pub(crate) struct Unlabelled {
    about: GamePosition,
    match_score: Option<MatchScore>,
    job: Job,
}

/// Lists the positions of a file's game in which a side had to move. Marking dead stones is no move.
pub(crate) fn positions(
    number: usize,
    record: &dyn AnyRecord,
    labelling: Labelling,
) -> Result<Vec<Unlabelled>, Problem> {
    // A game's positions are all held at once, and each may remember those before it.
    let moves = record.move_count();
    if moves > MAX_MOVES {
        return Err(Problem::too_large(format!(
            "It has {moves} moves, and games of up to {MAX_MOVES} are labelled."
        )));
    }

    let recorded = || record.recorded_winner().map(|winner| Outcome::new(winner, "recorded"));
    let result = record.outcome().cloned().or_else(recorded).as_ref().map(GameResult::from);
    let unlabelled = |(ply, (position, played)): (usize, (Box<dyn AnyPosition>, Option<String>))| {
        let turn = position.turn().filter(|_| position.phase() != "marking")?;
        let dice = position.dice();
        if record.game_type().rolls_dice && dice.is_none() {
            return None;
        }
        let played = played.map(|played| position.legal_spelling(&played).unwrap_or(played));
        let about =
            GamePosition { number, ply, board: position.board(), turn, dice, played, result: result.clone() };
        let Labelling { goal, strength, book } = labelling;
        Some(Unlabelled {
            about,
            match_score: record.match_score(),
            job: Job { goal, book, ..Job::new(position, strength) },
        })
    };

    let faced =
        record.decisions().into_iter().map(|Decision { position, played, .. }| (position, Some(played)));
    Ok(faced.chain([(record.position(), None)]).enumerate().filter_map(unlabelled).collect())
}

/// Scores positions on all search slots, and yields them in their order. Only a few are under way at once.
pub(crate) fn each<'a>(
    context: &'a Context,
    positions: impl Iterator<Item = Unlabelled> + 'a,
) -> impl Stream<Item = Result<LabelledPosition, Problem>> + 'a {
    let label = move |Unlabelled { about, match_score, job }| async move {
        let seat = context.pool().seat_in_turn().await?;
        let began = Instant::now();
        let analysis = seat.work(move |search| analysis(Some(search(job)), match_score, began)).await?;
        Ok(LabelledPosition { position: about, analysis })
    };
    stream::iter(positions.map(label)).buffered(super::batch::BEGUN_PER_SLOT * context.pool().slots())
}
