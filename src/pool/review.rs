//! Scoring every move of a game against the best one.

use std::time::{Duration, Instant};

use super::{Job, Pool};
use crate::game::engine::Goal;
use crate::games::any::{AnyRecord, Decision};
use crate::wire::engine::{Review, ReviewedMove, Strength};
use crate::wire::json::Number;
use crate::wire::{Limits, Problem};

const DEFAULT_TIME: Duration = Duration::from_secs(2);

impl Pool {
    /// A time in `strength` covers the whole review, from `arrived`.
    pub(crate) async fn review(
        &self,
        record: &dyn AnyRecord,
        strength: Option<Strength>,
        book: bool,
        arrived: Instant,
        limits: &Limits,
    ) -> Result<Review, Problem> {
        let (count, most) = (record.move_count(), limits.review_moves);
        if count > most as usize {
            return Err(Problem::new(
                "too_large",
                format!("The game has {count} moves; this server reviews {most}."),
            ));
        }
        self.admit(&self.background)?;
        let strength = strength.unwrap_or(Strength::Time(DEFAULT_TIME));
        let mut decisions: Vec<Decision> = record.decisions().collect();
        let mut moves = Vec::new();
        // From the end, where searches finish early and leave their time to the rest.
        while let Some(Decision { position, side, played }) = decisions.pop() {
            let (ply, board, listed) = (decisions.len(), position.board(), position.legal_spelling(&played));
            let strength = match strength {
                Strength::Time(time) => {
                    Strength::Time(time.mul_f64(0.97).saturating_sub(arrived.elapsed()) / (ply as u32 + 1))
                }
                Strength::Level(_) if arrived.elapsed().as_millis() > 5 * u128::from(limits.think_ms) => {
                    let detail = "The review needs more work than this server gives one: use a lower `level`, or `time_ms`.";
                    return Err(Problem::new("too_large", detail));
                }
                level => level,
            };
            let Some(listed) = listed else { continue };
            let job =
                Job { position, only: Vec::new(), strength, goal: Goal::EveryMove, variety: None, book };
            let ranking = self.search(&self.background, job, None, self.threads_per_search).await?.moves;
            let own = ranking.iter().find(|ranked| ranked.chosen == listed).ok_or_else(Problem::internal)?;
            let loss = Number::rounded((ranking[0].score - own.score).max(0.0), 4);
            let best = if loss.0 > 0.0 { ranking[0].chosen.clone() } else { played.clone() };
            let exact = ranking.iter().all(|ranked| ranked.exact);
            moves.push(ReviewedMove {
                ply,
                side,
                board,
                played,
                best,
                score: Number(own.score),
                loss,
                exact,
            });
        }
        moves.reverse();
        Ok(Review { moves })
    }
}
