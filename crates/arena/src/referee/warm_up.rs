//! The unscored call that wakes a bot, and finds its protocol.

use std::cmp::Ordering;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use outflank_engines::clock::TimeLeft;
use outflank_engines::erased::AnyRecord;

use super::Referee;
use super::blame::{Backoff, Hiccup};
use super::bot::{Bot, Player};
use super::clock::{Clock, DEFAULT_LOAD_TIME, MoveTime, SECOND_CHANCES_IN_A_MOVE, WarmUp};
use super::practice::practice_game;
use super::protocol::ProtocolChoice;
use super::question::{Question, new_game_id};
use super::remote::Remote;
use super::turn::judge;
use crate::wire::Problem;
use crate::wire::referee::{Fault, FaultCode};

/// How long a bot is waited for that is more likely to be missing than asleep.
const BRIEF_WAIT: Duration = Duration::from_secs(3);
/// By default a submission has only this long to load, since it holds a core meanwhile, before every game.
const SUBMISSION_LOAD_TIME: Duration = Duration::from_secs(10);
/// A host's page has one of these while it starts a bot.
const WORDS_OF_WAKING: [&str; 7] =
    ["loading", "waking", "starting", "spinning", "warming", "booting", "please wait"];

/// A warm-up call that brought no legal move.
struct Miss {
    fault: Box<Fault>,
    hiccup: Option<Hiccup>,
    /// Whether the reply says that the bot is being started.
    says_waking: bool,
}

impl Miss {
    fn reply(&self) -> &str {
        self.fault.reply.as_deref().unwrap_or_default()
    }

    /// Whether the call seems not to have got as far as the bot.
    fn is_asleep(&self) -> bool {
        self.hiccup.is_some() || self.says_waking
    }

    /// Returns how long after the first call it is worth calling again.
    fn patience(&self, remote: &Remote, warm_up: WarmUp) -> Duration {
        if self.hiccup == Some(Hiccup::PortClosed) && remote.endpoint.is_loopback {
            warm_up.at_most_by_default(BRIEF_WAIT)
        } else if self.is_asleep() {
            warm_up.longest()
        } else if self.fault.code == FaultCode::BadReply && self.reply().trim_start().starts_with('<') {
            warm_up.longest().min(BRIEF_WAIT)
        } else {
            Duration::ZERO
        }
    }

    fn understanding(&self) -> u8 {
        ProtocolChoice::understanding(self.fault.status, self.fault.code, self.reply())
    }
}

impl Referee {
    /// Calls a bot that may be asleep, about a game with the settings of `start`. It returns a fault if the bot
    /// gives no legal move.
    pub async fn warm_up(
        &self,
        bot: &Bot,
        start: &dyn AnyRecord,
        clock: Clock,
    ) -> Result<Option<Box<Fault>>, Problem> {
        let player = bot.player.seat();
        let fault = self.wake(&player, start, bot.clock(clock).move_time(&clock)).await;
        player.leave().await;
        fault
    }

    /// Lets a program that has no process load one off its clock, which has `time` for a move in `game`. If
    /// that fails, so will the move, which is what counts.
    pub async fn load(&self, player: &Player, game: &dyn AnyRecord, time: MoveTime) -> Result<(), Problem> {
        if matches!(player, Player::Program(program) if program.needs_waking()) {
            Box::pin(self.wake(player, game, time)).await?;
        }
        Ok(())
    }

    /// Makes the warm-up call to a player that usually has `time` for a move. The call is about a position
    /// of its own, so the time that it allows is of no use for the game of `start`.
    async fn wake(
        &self,
        player: &Player,
        start: &dyn AnyRecord,
        time: MoveTime,
    ) -> Result<Option<Box<Fault>>, Problem> {
        let allowed = match player {
            Player::Engine { .. } => Duration::ZERO,
            Player::Remote(_) => time.warm_up.longest(),
            Player::Program(program) if program.is_handed_in() => {
                time.warm_up.at_most_by_default(SUBMISSION_LOAD_TIME)
            }
            Player::Program(_) => time.warm_up.at_most_by_default(DEFAULT_LOAD_TIME),
        };
        if allowed.is_zero() {
            return Ok(None);
        }
        let Some(record) = practice_game(start) else { return Ok(None) };

        // The bot is told the usual time for a move. Otherwise one that uses all of its time would think for
        // the whole warm-up.
        let told = TimeLeft { for_move: time.told.for_move.min(allowed), ..time.told };
        let question = Question {
            record: record.as_ref(),
            side: record.require_mover()?,
            game_id: &new_game_id(),
            time: MoveTime { told, allowed, ..time },
        };
        match player {
            Player::Remote(remote) => self.call_until_awake(player, remote, question).await,
            Player::Program(program) => {
                let fault = self.call(player, question).await?.map(|miss| miss.fault);
                let has_hung = fault.as_ref().is_some_and(|fault| fault.code == FaultCode::Timeout);
                program.hangs_at_start.store(has_hung, Relaxed);
                Ok(fault)
            }
            Player::Engine { .. } => Ok(None),
        }
    }

    /// Repeats the call while the bot may yet wake. One that fails in a protocol that nobody chose for it is
    /// tried in the other one.
    async fn call_until_awake(
        &self,
        player: &Player,
        remote: &Remote,
        mut question: Question<'_>,
    ) -> Result<Option<Box<Fault>>, Problem> {
        let MoveTime { allowed, warm_up, .. } = question.time;
        let began = Instant::now();
        let mut backoff = Backoff::new();
        let mut earlier = None;
        loop {
            let Some(miss) = self.call(player, question).await? else { return Ok(None) };
            if miss.fault.code == FaultCode::Timeout {
                // A try that the end of the warm-up cut short says less than the one before it.
                let (miss, other) = earlier.unwrap_or((miss, None));
                return Ok(Some(real_fault(remote, miss, other)));
            }

            // A bot may also crash on a request of the wrong kind, which looks like sleep that never ends.
            let may_have_crashed = miss.fault.status != Some(429)
                && matches!(miss.hiccup, Some(Hiccup::NoReply | Hiccup::Declined { retry_after: None }))
                && began.elapsed() > BRIEF_WAIT;
            let mut other = None;
            if remote.choice.is_open() && (miss.hiccup.is_none() || may_have_crashed) {
                question.time.allowed =
                    allowed.saturating_sub(began.elapsed()).max(question.time.told.for_move);
                remote.choice.switch();
                other = self.call(player, question).await?;
                if other.is_none() {
                    return Ok(None);
                }
                remote.choice.switch();
            }

            let misses = || other.iter().chain([&miss]);
            let patience = misses().map(|miss| miss.patience(remote, warm_up)).max().unwrap_or_default();
            let pause = backoff.pause_after(misses().find_map(|miss| miss.hiccup));
            let next_try = began.elapsed().saturating_add(pause);
            if next_try >= patience {
                return Ok(Some(real_fault(remote, miss, other)));
            }
            tokio::time::sleep(pause).await;
            question.time.allowed = allowed - next_try;
            earlier = Some((miss, other));
        }
    }

    /// Makes one call, and returns what was wrong with the answer.
    async fn call(&self, player: &Player, question: Question<'_>) -> Result<Option<Miss>, Problem> {
        let mut answer = self.ask_until_heard(player, question).await?;
        for _ in 0..SECOND_CHANCES_IN_A_MOVE {
            if answer.is_timeout() && answer.is_wronged_by_stall(question.time) {
                answer = self.ask_until_heard(player, question).await?;
            }
        }

        let hiccup = answer.chosen.as_ref().err().and_then(|failure| failure.hiccup);
        let reply = answer.reply.to_lowercase();
        // There is no point in advising the other protocol where the warm-up is about to try it.
        let gives_advice = !player.is_protocol_open();
        let mut record = question.record.boxed_clone();
        let Err(fault) = judge(player, record.as_mut(), question.side, answer, gives_advice)? else {
            return Ok(None);
        };

        self.start_afresh(player).await;
        let says_waking = fault.code == FaultCode::BadReply && says_waking(&reply);
        Ok(Some(Miss { fault, hiccup, says_waking }))
    }
}

/// Whether a reply, in lower case, says that the bot is being started. The words count only in a page's text,
/// since `loading` is also an attribute of its pictures.
fn says_waking(reply: &str) -> bool {
    let mut texts = reply.split('<').map(|piece| piece.split_once('>').map_or(piece, |(_, text)| text));
    texts.any(|text| WORDS_OF_WAKING.iter().any(|word| text.contains(word)))
}

/// Returns the fault in the protocol that the bot speaks, and leaves the bot in that protocol. Where the
/// `first` try and the one in the `other` protocol do not tell which it is, the fault has both.
fn real_fault(remote: &Remote, first: Miss, other: Option<Miss>) -> Box<Fault> {
    let Some(other) = other else { return first.fault };
    match first.understanding().cmp(&other.understanding()) {
        Ordering::Greater => first.fault,
        Ordering::Less => {
            remote.choice.switch();
            other.fault
        }
        Ordering::Equal => {
            let mut fault = first.fault;
            fault.detail += &format!(" The other protocol failed too: {}", other.fault.detail);
            if let Some(reply) = other.fault.reply.filter(|reply| Some(reply) != fault.reply.as_ref()) {
                fault.detail += &format!(" Its reply in that one was {reply:?}.");
            }
            fault
        }
    }
}
