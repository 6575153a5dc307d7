//! One move: asking a player for it, and judging the answer.

use std::time::{Duration, Instant};

use outflank_engines::clock::TimeLeft;
use outflank_engines::erased::AnyRecord;
use outflank_rules::game::{Cause, Side};

use super::answer::{Answer, excerpt};
use super::blame::{Backoff, Blame, Failure, Hiccup};
use super::bot::Player;
use super::clock::MoveTime;
use super::question::Question;
use super::timing::{Stall, Timing};
use super::{Referee, program};
use crate::pool::Job;
use crate::wire::Problem;
use crate::wire::bot::BotReply;
use crate::wire::engine::Strength;
use crate::wire::json::Number;
use crate::wire::referee::{Fault, FaultCode};

/// How much of a reply a fault quotes.
const MAX_QUOTE_CHARS: usize = 200;
/// The least time that a player is charged, since a time of zero marks a move that the referee made.
const MIN_MOVE_TIME: Duration = Duration::from_micros(10);
/// How long a player has to take the news of a result.
const RESULT_TIME: Duration = Duration::from_secs(2);
/// A fast machine searches this many times as quickly as a game's catalog entry says.
const NODES_LEEWAY: u128 = 4;

/// What came of a bot's turn.
pub struct Turn {
    pub taken: Duration,
    /// How often the bot was asked again, after a stall of the referee's.
    pub(super) second_chances: u32,
    /// The move in canonical notation, with what the bot said beside it.
    pub played: Result<BotReply, Box<Fault>>,
}

impl Referee {
    /// Has `player` move in a game that is not over. A fault leaves the game as it was. Only the referee's own
    /// failure is an error.
    pub async fn take_turn(
        &self,
        player: &Player,
        record: &mut dyn AnyRecord,
        game_id: &str,
        time: MoveTime,
    ) -> Result<Turn, Problem> {
        let side = record.require_mover()?;
        if let Some(played) = record.play_automatically()? {
            return Ok(Turn { taken: Duration::ZERO, second_chances: 0, played: Ok(BotReply::bare(played)) });
        }

        let mut answer = self.ask(player, Question { record, side, game_id, time }).await?;
        let mut second_chances = 0;
        while second_chances < time.second_chances && answer.is_wronged_by_stall(time) {
            // No time is given back, since the bot could think through the stall. It starts afresh instead.
            second_chances += 1;
            self.start_afresh(player).await;
            self.load(player, record, time).await?;
            answer = Box::pin(self.ask(player, Question { record, side, game_id, time })).await?;
        }

        let taken = answer.timing.taken.max(MIN_MOVE_TIME);
        let played = judge(player, record, side, answer, true)?;
        if played.is_err() {
            self.start_afresh(player).await;
        }
        Ok(Turn { taken, second_chances, played })
    }

    /// Drops the process or the connections on which a player has answered, so that nothing that it still has
    /// to say can be taken for its answer to the next question.
    pub(super) async fn start_afresh(&self, player: &Player) {
        match player {
            Player::Remote(remote) => self.connections.close_idle_to(&remote.endpoint),
            Player::Program(program) => program.end_process().await,
            Player::Engine { .. } => {}
        }
    }

    /// Tells a player the result of a game that is over. Whatever comes of the call changes nothing.
    pub async fn tell_result(&self, player: &Player, record: &dyn AnyRecord, side: Side, game_id: &str) {
        let can_be_told = match player {
            Player::Remote(_) => true,
            Player::Program(program) => program.speaks_json(),
            Player::Engine { .. } => false,
        };
        if can_be_told {
            let time = MoveTime::once(TimeLeft::for_move(RESULT_TIME), RESULT_TIME);
            let _unscored = self.ask_once(player, Question { record, side, game_id, time }).await;
        }
    }

    /// Gets the move of the side whose turn it is. Where the bot's host declines the call, it is tried again
    /// for as long as the move's time allows. The pauses are on the bot's clock, since it could think in them.
    pub async fn ask(&self, player: &Player, question: Question<'_>) -> Result<Answer, Problem> {
        let mut answer = self.ask_until_heard(player, question).await?;
        let mut backoff = Backoff::new();
        while let Err(Failure { hiccup: hiccup @ Some(Hiccup::Declined { .. }), .. }) = answer.chosen {
            let pause = backoff.pause_after(hiccup);
            if answer.timing.taken.saturating_add(pause) >= question.time.allowed {
                break;
            }
            let began = Instant::now();
            tokio::time::sleep(pause).await;

            let overslept = began.elapsed().saturating_sub(pause);
            let used = answer.timing.taken + pause + overslept;
            let time = question.time.less(used);
            let retried = Box::pin(self.ask_until_heard(player, Question { time, ..question })).await?;
            let stall =
                if overslept > question.time.allowed / 4 { Stall::Long } else { retried.timing.stall };
            let timing = Timing { taken: used + retried.timing.taken, stall };
            // A try that had little time says less than the refusal before it.
            let is_cut_short = retried.is_timeout() && stall == Stall::Negligible && time.allowed < used;
            answer = Answer { timing, ..if is_cut_short { answer } else { retried } };
        }
        Ok(answer)
    }

    /// Puts a question to a player. Where the referee itself fails to, it tries again.
    pub(super) async fn ask_until_heard(
        &self,
        player: &Player,
        question: Question<'_>,
    ) -> Result<Answer, Problem> {
        let mut backoff = Backoff::new();
        loop {
            let Answer { timing, chosen, reply } = self.ask_once(player, question).await?;
            let chosen = match chosen {
                Ok(chosen) => Ok(chosen),
                Err(Blame::Bot(failure)) => Err(failure),
                Err(Blame::Referee(trouble)) => {
                    backoff.wait_out(&trouble).await?;
                    continue;
                }
            };
            return Ok(Answer { timing, chosen, reply });
        }
    }

    /// Asks a player once. The built-in engine keeps within its clock, and is never timed out.
    async fn ask_once(&self, player: &Player, question: Question<'_>) -> Result<Answer<Blame>, Problem> {
        match player {
            Player::Remote(remote) => {
                let mut answer = remote.ask(&self.connections, question).await?;
                if let (Err(Blame::Bot(failure)), Some(host)) = (&answer.chosen, &self.host)
                    && let Some(trouble) = host.own_trouble(&remote.url, failure, &self.pool).await?
                {
                    answer.chosen = Err(Blame::Referee(trouble));
                }
                Ok(answer)
            }
            Player::Program(program) => {
                // Programs and built-in engines share the cores. The wait for one is on nobody's clock.
                let needs_core = !program.spec.options.oversubscribes;
                let _own_core = program.occupy_core().await;
                let _core = if needs_core { Some(self.pool.seat_in_turn().await?) } else { None };
                Box::pin(program.ask(question)).await
            }
            &Player::Engine { strength, book } => {
                let job = within_clock(Job { book, ..Job::in_game(question.record, strength) }, question);
                let strength = job.strength;
                if strength != Strength::BASELINE {
                    self.pool.await_budget().await;
                }
                let began = Instant::now();
                let mut ranking = self.pool.play(job).await?;
                let best = ranking.moves.swap_remove(0);
                let chosen = Ok(BotReply {
                    score: (strength != Strength::BASELINE).then_some(Number(best.score)),
                    depth: (strength != Strength::BASELINE).then_some(ranking.depth),
                    ..BotReply::bare(best.chosen)
                });
                // Any time beyond its own was spent waiting for a core.
                let max = if let Strength::Time(time) = strength { time } else { Duration::MAX };
                let timing = Timing { taken: began.elapsed().min(max), stall: Stall::Negligible };
                Ok(Answer { timing, chosen, reply: String::new() })
            }
        }
    }
}

/// Returns the job with which the built-in engine answers `question`, so that it has no more time than
/// any other player. Fixed work that a fast machine does in time is left as it is, since it can be repeated.
fn within_clock(job: Job, question: Question) -> Job {
    let Question { record, time: MoveTime { told, .. }, .. } = question;
    let allowed = job.position.allowance(told).map(|time| time.max(Duration::from_millis(1)));
    let nodes_in_time =
        || NODES_LEEWAY * told.for_move.as_millis() * u128::from(record.game_type().nodes_per_ms);
    match job.strength {
        Strength::Time(time) => job.timed(allowed.within(time)),
        Strength::Nodes(nodes) if u128::from(nodes) > nodes_in_time() => job.timed(allowed),
        _ => job,
    }
}

impl Answer {
    pub(super) fn is_timeout(&self) -> bool {
        self.chosen.as_ref().is_err_and(|failure| failure.code == FaultCode::Timeout)
    }

    /// Whether a stall of the referee's may have cost the player this move, or much of its clock.
    pub(super) fn is_wronged_by_stall(&self, time: MoveTime) -> bool {
        let has_cost_time = self.chosen.is_ok() && time.told.clocks.is_some();
        self.timing.stall != Stall::Negligible && (self.is_timeout() || has_cost_time)
    }
}

/// Plays the answer's move, or says what was wrong with it. With `gives_advice`, a fault says so where the
/// bot seems to speak the other protocol.
pub(super) fn judge(
    player: &Player,
    record: &mut dyn AnyRecord,
    side: Side,
    answer: Answer,
    gives_advice: bool,
) -> Result<Result<BotReply, Box<Fault>>, Problem> {
    let Answer { chosen, reply, .. } = answer;
    let failure = match chosen {
        Err(failure) => failure,
        Ok(said) => match (record.play_as_player(&said.chosen), player) {
            (Ok(chosen), _) => {
                if let Player::Remote(remote) = player {
                    remote.choice.settle();
                }
                return Ok(Ok(BotReply { chosen, ..said }));
            }
            (Err(refusal), Player::Engine { .. }) => return Err(refusal.into()),
            (Err(refusal), Player::Remote(remote)) => {
                remote.explain(refusal, &said.chosen, &reply, record, side)
            }
            // A refusal quotes the start of the text, which may be a secret or half of one.
            (Err(refusal), Player::Program(_))
                if refusal.cause() == Cause::NotAMove && program::redact(&said.chosen) != said.chosen =>
            {
                Failure::bad_reply("it is not a move")
            }
            (Err(refusal), Player::Program(_)) => refusal.into(),
        },
    };

    let (protocol, likelier, reply) = match player {
        Player::Remote(remote) => {
            (remote.choice.current().name(), remote.choice.likelier(&failure, &reply), remote.redact(&reply))
        }
        Player::Program(entered) => (entered.spec.protocol, None, program::redact(&reply)),
        Player::Engine { .. } => return Err(Problem::internal()),
    };
    let mut detail = format!("{} ({protocol} protocol).", failure.cause.trim_end_matches('.'));
    if let Some(other) = likelier.filter(|_| gives_advice) {
        detail += &format!(" The bot may speak the {} protocol: give that as its `protocol`.", other.name());
    }
    let fault = Fault {
        side,
        code: failure.code,
        detail,
        board: record.board(),
        dice: record.dice(),
        legal: record.legal(),
        reply: (!reply.is_empty()).then(|| excerpt(&reply, MAX_QUOTE_CHARS)),
        status: failure.status,
        limit: failure.limit,
    };
    Ok(Err(Box::new(fault)))
}
