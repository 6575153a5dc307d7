//! Counting a stopped game by the engine's own marks.

use outflank_rules::game::{Record, Refusal};
use outflank_rules::go::{Go, Move};

use crate::engine::{Budget, Effort, Engine};

/// Marks and accepts, in a game whose confirmation phase has just begun.
pub fn count(record: &mut Record<Go>) -> Result<(), Refusal> {
    let proposer = record.require_turn()?;
    while record.turn() == Some(proposer) {
        // Every dead chain has the top score, so one search finds them all.
        let moves = record.game().search(&record.legal(), &Budget::new(Effort::Level(1))).moves;
        record.play(proposer, moves[0].chosen)?;
        for ranked in moves[1..].iter().take_while(|ranked| ranked.score == moves[0].score) {
            if matches!((moves[0].chosen, ranked.chosen), (Move::Mark(_), Move::Mark(_))) {
                record.play(proposer, ranked.chosen)?;
            }
        }
    }
    record.play(!proposer, Move::Accept)
}
