//! One move: asking a player for it, and judging the answer.

use std::time::{Duration, Instant};

use super::Referee;
use super::answer::{Answer, excerpt};
use super::blame::{Backoff, Blame};
use super::bot::{Bot, Player};
use super::clock::{Clock, MoveTime};
use crate::game::Side;
use crate::game::clock::TimeLeft;
use crate::games::any::AnyRecord;
use crate::pool::Job;
use crate::wire::Problem;
use crate::wire::referee::{Fault, FaultCode};

/// The characters of a reply that a fault quotes.
const LONGEST_QUOTE: usize = 200;
/// The least time that a player is charged, since a time of zero marks a move that the referee made.
const SHORTEST_MOVE: Duration = Duration::from_micros(10);

/// What came of a bot's turn.
pub(crate) struct Turn {
    pub taken: Duration,
    /// The move in canonical notation.
    pub played: Result<String, Box<Fault>>,
}

impl Referee {
    /// Has `player` move in a game that is not over. A fault leaves the game as it was. Only the referee's own
    /// failure is an error.
    pub(crate) async fn take_turn(
        &self,
        player: &Player,
        record: &mut dyn AnyRecord,
        time: TimeLeft,
    ) -> Result<Turn, Problem> {
        let side = record.require_mover()?;
        if let Some(played) = record.play_automatically()? {
            return Ok(Turn { taken: Duration::ZERO, played: Ok(played) });
        }

        let answer = self.ask(player, record, side, MoveTime { told: time, allowed: time.for_move }).await?;
        judge(player, record, side, answer)
    }

    /// Makes an unscored call to a bot that may be asleep, in the game that it is about to play. While the
    /// bot is unavailable, the call is repeated.
    pub(crate) async fn warm_up(
        &self,
        bot: &Bot,
        start: &dyn AnyRecord,
        clock: Clock,
    ) -> Result<Option<Box<Fault>>, Problem> {
        self.wake(&bot.player.seat(), start, bot.clock(clock), clock).await
    }

    /// The warm-up call to a player whose own clock is `clock`.
    pub(super) async fn wake(
        &self,
        player: &Player,
        start: &dyn AnyRecord,
        clock: Clock,
        other_clock: Clock,
    ) -> Result<Option<Box<Fault>>, Problem> {
        let Some(side) = start.turn() else { return Ok(None) };
        if player.is_built_in() || clock.warm_up.is_zero() || start.automatic_move().is_some() {
            return Ok(None);
        }

        // The bot is told the usual time, or one that uses all it is given would take all of this.
        let usual = clock.time_left(&other_clock);
        let told = TimeLeft { for_move: usual.for_move.min(clock.warm_up), ..usual };
        let mut allowed = clock.warm_up;
        let mut answer = self.ask(player, start, side, MoveTime { told, allowed }).await?;

        let mut backoff = Backoff::new();
        while answer.chosen.as_ref().is_err_and(|failure| failure.is_unavailable) {
            let pause = backoff.next_pause();
            let Some(time_left) = allowed.checked_sub(answer.taken + pause) else { break };
            tokio::time::sleep(pause).await;

            allowed = time_left;
            let retried = self.ask(player, start, side, MoveTime { told, allowed }).await?;
            // A try that the end of the warm-up cut short says less than the one before it.
            if retried.chosen.as_ref().is_err_and(|failure| failure.code == FaultCode::Timeout) {
                break;
            }
            answer = retried;
        }
        Ok(judge(player, start.boxed_clone().as_mut(), side, answer)?.played.err())
    }

    /// Gets the move of `side`, whose turn it is. Where the referee itself fails, it asks again.
    pub(crate) async fn ask(
        &self,
        player: &Player,
        record: &dyn AnyRecord,
        side: Side,
        time: MoveTime,
    ) -> Result<Answer, Problem> {
        let mut backoff = Backoff::new();
        loop {
            let Answer { taken, chosen, reply } = self.ask_once(player, record, side, time).await?;
            let chosen = match chosen {
                Ok(chosen) => Ok(chosen),
                Err(Blame::Bot(failure)) => Err(failure),
                Err(Blame::Referee(trouble)) => {
                    backoff.wait_out(&trouble).await?;
                    continue;
                }
            };
            return Ok(Answer { taken: taken.max(SHORTEST_MOVE), chosen, reply });
        }
    }

    /// The built-in engine keeps to its strength, and is never timed out.
    async fn ask_once(
        &self,
        player: &Player,
        record: &dyn AnyRecord,
        side: Side,
        time: MoveTime,
    ) -> Result<Answer<Blame>, Problem> {
        match player {
            Player::Remote(remote) => {
                let mut answer = remote.ask(&self.connections, record, side, time).await?;
                if let (Err(Blame::Bot(failure)), Some(host)) = (&answer.chosen, &self.host)
                    && let Some(trouble) = host.own_trouble(remote.url(), failure, &self.pool).await?
                {
                    answer.chosen = Err(Blame::Referee(trouble));
                }
                Ok(answer)
            }
            Player::Program(program) => program.ask(record, time).await,
            &Player::Engine { strength, book } => {
                let began = Instant::now();
                let mut ranking = self.pool.play(Job { book, ..Job::in_game(record, strength) }).await?;
                let chosen = Ok(ranking.moves.swap_remove(0).chosen);
                Ok(Answer { taken: began.elapsed(), chosen, reply: String::new() })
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

    let (protocol, reply) = match player {
        Player::Remote(remote) => (remote.protocol().name(), remote.redact(&reply)),
        Player::Program(program) => (program.dialect(), reply),
        Player::Engine { .. } => return Err(Problem::internal()),
    };
    let fault = Fault {
        side,
        code: failure.code,
        detail: format!("{} ({protocol} protocol).", failure.cause.trim_end_matches('.')),
        board: record.board(),
        legal: record.legal(),
        reply: (!reply.is_empty()).then(|| excerpt(&reply, LONGEST_QUOTE)),
    };
    Ok(Turn { taken, played: Err(Box::new(fault)) })
}
