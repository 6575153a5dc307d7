//! One move: asking a player for it, and judging the answer.

use std::time::{Duration, Instant};

use super::Referee;
use super::bot::{Bot, Player};
use super::clock::Clock;
use crate::game::text::clip;
use crate::game::{Cause, Refusal, Side};
use crate::games::any::AnyRecord;
use crate::pool::Job;
use crate::wire::Problem;
use crate::wire::referee::{Fault, FaultCode};

/// The characters of a reply that a fault quotes.
const LONGEST_QUOTE: usize = 200;
/// The least time that the engine is charged, since a time of zero marks a move that the referee made.
const SHORTEST_MOVE: Duration = Duration::from_micros(10);

/// The time for one move.
#[derive(Clone, Copy)]
pub(crate) struct MoveTime {
    /// What the player is told that it has.
    pub told: Duration,
    /// How long it is really waited for.
    pub allowed: Duration,
}

/// What a player answered, before the rules have seen it.
pub(crate) struct Answer {
    pub taken: Duration,
    /// The move, which may be illegal.
    pub chosen: Result<String, Failure>,
    /// What came back, for a fault to quote.
    pub(super) reply: String,
}

/// What a player did wrong: the heart of a [`Fault`].
pub(crate) struct Failure {
    pub code: FaultCode,
    pub cause: String,
}

impl Failure {
    pub(super) fn new(code: FaultCode, cause: String) -> Failure {
        Failure { code, cause }
    }

    pub(super) fn bad_reply(why: impl std::fmt::Display) -> Failure {
        Failure::new(FaultCode::BadReply, format!("The reply cannot be used: {why}"))
    }
}

/// The rules have refused the player's move.
impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Failure {
        match refusal.cause() {
            Cause::NotAMove => Failure::bad_reply(refusal.detail),
            _ => Failure::new(FaultCode::IllegalMove, refusal.detail),
        }
    }
}

/// What came of a bot's turn.
pub(crate) struct Turn {
    pub taken: Duration,
    /// The move in canonical notation.
    pub played: Result<String, Box<Fault>>,
}

impl Referee {
    /// Has `bot` move in a game that is not over. A fault leaves the game as it was. Only the server's own
    /// failure is an error.
    pub(crate) async fn take_turn(
        &self,
        bot: &Bot,
        record: &mut dyn AnyRecord,
        allowance: Duration,
    ) -> Result<Turn, Problem> {
        let side = record.require_mover()?;
        if let Some(chosen) = record.automatic_move() {
            return Ok(Turn { taken: Duration::ZERO, played: Ok(record.play_as_player(&chosen)?) });
        }

        let time = MoveTime { told: allowance, allowed: allowance };
        let answer = self.ask(&bot.player, record, side, time).await?;
        judge(&bot.player, record, side, answer)
    }

    /// Makes one unscored call to a bot that may be asleep, in the game that it is about to play.
    pub(crate) async fn warm_up(
        &self,
        bot: &Bot,
        start: &dyn AnyRecord,
        clock: Clock,
    ) -> Result<Option<Box<Fault>>, Problem> {
        let Some(side) = start.turn() else { return Ok(None) };
        if bot.player.is_built_in() || clock.warm_up.is_zero() || start.automatic_move().is_some() {
            return Ok(None);
        }

        // The bot is told the usual time, or one that uses all it is given would take all of this.
        let time = MoveTime { told: clock.allowance().min(clock.warm_up), allowed: clock.warm_up };
        let answer = self.ask(&bot.player, start, side, time).await?;
        Ok(judge(&bot.player, start.boxed_clone().as_mut(), side, answer)?.played.err())
    }

    /// Gets the move of `side`, whose turn it is. The built-in engine keeps to its strength, and is never timed out.
    pub(crate) async fn ask(
        &self,
        player: &Player,
        record: &dyn AnyRecord,
        side: Side,
        time: MoveTime,
    ) -> Result<Answer, Problem> {
        match player {
            Player::Remote(remote) => Ok(remote.ask(&self.caller, record, side, time).await),
            Player::Program(program) => program.ask(record, time).await,
            &Player::Engine { strength, book } => {
                let began = Instant::now();
                let mut ranking = self.pool.play(Job { book, ..Job::in_game(record, strength) }).await?;
                Ok(Answer {
                    taken: began.elapsed().max(SHORTEST_MOVE),
                    chosen: Ok(ranking.moves.swap_remove(0).chosen),
                    reply: String::new(),
                })
            }
        }
    }
}

/// Plays the answer's move, or says what was wrong with it.
fn judge(player: &Player, record: &mut dyn AnyRecord, side: Side, answer: Answer) -> Result<Turn, Problem> {
    let Answer { taken, chosen, reply } = answer;
    let failure = match chosen {
        Err(failure) => failure,
        Ok(chosen) => match (record.play_as_player(&chosen), player) {
            (Ok(played), _) => return Ok(Turn { taken, played: Ok(played) }),
            (Err(refusal), Player::Engine { .. }) => return Err(refusal.into()),
            (Err(refusal), Player::Remote(remote)) => remote.explain(refusal, &chosen, &reply, record, side),
            (Err(refusal), Player::Program(_)) => refusal.into(),
        },
    };

    let cause = failure.cause.trim_end_matches('.');
    let (protocol, cause, quoted) = match player {
        Player::Remote(remote) => (remote.protocol().name(), remote.redact(cause), remote.redact(&reply)),
        Player::Program(program) => (program.dialect(), cause.to_owned(), reply),
        Player::Engine { .. } => return Err(Problem::internal()),
    };
    let fault = Fault {
        side,
        code: failure.code,
        detail: format!("{cause} ({protocol} protocol)."),
        board: record.board(),
        legal: record.legal(),
        reply: (!quoted.is_empty()).then(|| clip(&quoted, LONGEST_QUOTE).to_owned()),
    };
    Ok(Turn { taken, played: Err(Box::new(fault)) })
}
