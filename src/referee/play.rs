//! One game between two bots.

use std::time::{Duration, Instant};

use super::Referee;
use super::bot::{Bot, Brain};
use super::clock::Clock;
use super::protocol::{Time, Turn};
use crate::game::{BySide, Refusal, Seed, Setup, Stop};
use crate::games::any::{AnyRecord, BoxedRecord};
use crate::pool::Job;
use crate::wire::Problem;
use crate::wire::json::Number;
use crate::wire::referee::{Fault, FaultCode, TimedMove};
use crate::wire::state::GameResult;

/// A shorter seed could be found from its hash and the dice.
const SHORTEST_SECRET_SEED: usize = 16;

/// A game that is over.
pub(crate) struct Finished {
    pub record: BoxedRecord,
    pub result: GameResult,
    pub moves: Vec<TimedMove>,
    pub fault: Option<Box<Fault>>,
}

/// The ending that a fault earns.
pub(crate) fn penalty(fault: &Fault) -> Stop {
    match fault.code {
        FaultCode::Timeout => Stop::Timeout(fault.side),
        code => Stop::Forfeit(fault.side, code.name().to_owned()),
    }
}

/// Refuses a seed from which a remote bot could work out the dice.
pub(crate) fn check_secret(seed: &Seed, rolls_dice: bool, has_remote_bot: bool) -> Result<(), Problem> {
    if rolls_dice && has_remote_bot && seed.as_bytes().len() < SHORTEST_SECRET_SEED {
        let detail = format!(
            "`seed` must have at least {SHORTEST_SECRET_SEED} bytes where it rolls dice against a URL bot."
        );
        return Err(Problem::bad_request(detail));
    }
    Ok(())
}

/// A game that goes on from the position of `record` with dice from `seed`. Its earlier rolls did
/// not come from that seed, so they cannot be in its log.
pub(crate) fn reseeded(record: &dyn AnyRecord, seed: Seed) -> Result<BoxedRecord, Refusal> {
    let setup = Setup {
        board: Some(record.board()),
        turn: record.turn(),
        seed: Some(seed),
        settings: record.settings(),
    };
    record.kind().start(&setup)
}

impl Referee {
    /// Has `bot` move in a game that is not over. Only the server's own failure is an error.
    pub(crate) async fn take_turn(
        &self,
        bot: &Bot,
        record: &mut dyn AnyRecord,
        allowance: Duration,
    ) -> Result<Turn, Problem> {
        let side = record.turn().ok_or_else(Refusal::game_over)?;
        if let Some(chosen) = record.automatic_move() {
            return Ok(Turn { taken: Duration::ZERO, played: Ok(record.play_as_player(&chosen)?) });
        }
        match &bot.brain {
            Brain::Remote(remote) => Ok(remote
                .take_turn(&self.caller, record, side, Time { told: allowance, allowed: allowance })
                .await),
            &Brain::Engine { strength, book } => {
                let began = Instant::now();
                let ranking = self.pool.play(Job { book, ..Job::new(record, strength) }).await?;
                let taken = began.elapsed().max(Duration::from_micros(10));
                Ok(Turn { taken, played: Ok(record.play_as_player(&ranking.moves[0].chosen)?) })
            }
        }
    }

    /// Makes one unscored call to a remote bot, in the game that it is about to play.
    pub(crate) async fn warm_up(&self, bot: &Bot, start: &dyn AnyRecord, clock: Clock) -> Option<Box<Fault>> {
        let Brain::Remote(remote) = &bot.brain else { return None };
        let side = start.turn().filter(|_| !clock.warm_up.is_zero() && start.automatic_move().is_none())?;
        // The bot is told the usual time, or one that uses all it is given would take all of this.
        let time = Time { told: clock.allowance().min(clock.warm_up), allowed: clock.warm_up };
        remote.take_turn(&self.caller, start.duplicate().as_mut(), side, time).await.played.err()
    }

    /// Plays a game to its end, showing `watch` each move and the game after it.
    pub(crate) async fn play(
        &self,
        bots: BySide<&Bot>,
        mut record: BoxedRecord,
        clock: Clock,
        watch: impl Fn(&TimedMove, &dyn AnyRecord),
    ) -> Result<Finished, Problem> {
        let (mut clocks, mut moves, mut fault) = (BySide::from_fn(|_| clock), Vec::new(), None);
        while let Some(side) = record.turn() {
            let Turn { taken, played } =
                self.take_turn(bots[side], record.as_mut(), clocks[side].allowance()).await?;
            clocks[side].charge(taken);
            match played {
                Ok(played) => {
                    let timed = TimedMove { side, played: played.into(), ms: Number::millis(taken) };
                    watch(&timed, record.as_ref());
                    moves.push(timed);
                }
                Err(failure) => record.stop(penalty(fault.insert(failure)))?,
            }
        }
        moves.shrink_to_fit();
        let result = record.outcome().ok_or_else(Problem::internal)?.into();
        Ok(Finished { record, result, moves, fault })
    }
}
