//! One move: asking a player for it, and judging the answer.

use std::time::{Duration, Instant};

use outflank_engines::clock::TimeLeft;
use outflank_engines::erased::AnyRecord;
use outflank_rules::game::Side;

use super::Referee;
use super::answer::{Answer, excerpt};
use super::blame::{Backoff, Blame};
use super::bot::Player;
use super::clock::MoveTime;
use super::question::Question;
use crate::pool::Job;
use crate::wire::Problem;
use crate::wire::bot::BotReply;
use crate::wire::referee::Fault;

/// How much of a reply a fault quotes.
const MAX_QUOTE_CHARS: usize = 200;
/// The least time that a player is charged, since a time of zero marks a move that the referee made.
const MIN_MOVE_TIME: Duration = Duration::from_micros(10);
/// How long a player has to take the news of a result.
const RESULT_TIME: Duration = Duration::from_secs(2);

/// What came of a bot's turn.
pub struct Turn {
    pub taken: Duration,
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
            return Ok(Turn { taken: Duration::ZERO, played: Ok(BotReply::bare(played)) });
        }

        let answer = self.ask(player, Question { record, side, game_id, time }).await?;
        judge(player, record, side, answer, true)
    }

    /// Tells a player the result of a game that is over. Whatever comes of the call changes nothing.
    pub async fn tell_result(&self, player: &Player, record: &dyn AnyRecord, side: Side, game_id: &str) {
        let can_be_told = match player {
            Player::Remote(_) => true,
            Player::Program(program) => program.speaks_json(),
            Player::Engine { .. } => false,
        };
        if can_be_told {
            let time = MoveTime { told: TimeLeft::for_move(RESULT_TIME), allowed: RESULT_TIME };
            let _unscored = self.ask_once(player, Question { record, side, game_id, time }).await;
        }
    }

    /// Gets the move of the side whose turn it is. Where the referee itself fails, it asks again.
    pub async fn ask(&self, player: &Player, question: Question<'_>) -> Result<Answer, Problem> {
        let mut backoff = Backoff::new();
        loop {
            let Answer { taken, chosen, reply } = self.ask_once(player, question).await?;
            let chosen = match chosen {
                Ok(chosen) => Ok(chosen),
                Err(Blame::Bot(failure)) => Err(failure),
                Err(Blame::Referee(trouble)) => {
                    backoff.wait_out(&trouble).await?;
                    continue;
                }
            };
            return Ok(Answer { taken: taken.max(MIN_MOVE_TIME), chosen, reply });
        }
    }

    /// Asks a player once. The built-in engine keeps to its own strength, and is never timed out.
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
            Player::Program(program) => program.ask(question).await,
            &Player::Engine { strength, book } => {
                let began = Instant::now();
                let mut ranking =
                    self.pool.play(Job { book, ..Job::in_game(question.record, strength) }).await?;
                let chosen = Ok(BotReply::bare(ranking.moves.swap_remove(0).chosen));
                Ok(Answer { taken: began.elapsed(), chosen, reply: String::new() })
            }
        }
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
) -> Result<Turn, Problem> {
    let Answer { taken, chosen, reply } = answer;
    let failure = match chosen {
        Err(failure) => failure,
        Ok(said) => match (record.play_as_player(&said.chosen), player) {
            (Ok(chosen), _) => {
                if let Player::Remote(remote) = player {
                    remote.choice.settle();
                }
                return Ok(Turn { taken, played: Ok(BotReply { chosen, ..said }) });
            }
            (Err(refusal), Player::Engine { .. }) => return Err(refusal.into()),
            (Err(refusal), Player::Remote(remote)) => {
                remote.explain(refusal, &said.chosen, &reply, record, side)
            }
            (Err(refusal), Player::Program(_)) => refusal.into(),
        },
    };

    let (protocol, likelier, reply) = match player {
        Player::Remote(remote) => {
            (remote.choice.current().name(), remote.choice.likelier(&failure, &reply), remote.redact(&reply))
        }
        Player::Program(program) => (program.spec.protocol, None, reply),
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
    };
    Ok(Turn { taken, played: Err(Box::new(fault)) })
}
