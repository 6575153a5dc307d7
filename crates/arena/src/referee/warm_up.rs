//! The unscored call that wakes a bot, and finds its protocol.

use outflank_engines::clock::TimeLeft;
use outflank_engines::erased::AnyRecord;

use super::Referee;
use super::blame::Backoff;
use super::bot::{Bot, Player};
use super::clock::{Clock, MoveTime};
use super::question::{Question, new_game_id};
use super::turn::judge;
use crate::wire::Problem;
use crate::wire::referee::{Fault, FaultCode};

impl Referee {
    /// Calls a bot that may be asleep, in the game that it is about to play. It returns a fault if the bot
    /// gives no legal move.
    pub async fn warm_up(
        &self,
        bot: &Bot,
        start: &dyn AnyRecord,
        clock: Clock,
    ) -> Result<Option<Box<Fault>>, Problem> {
        self.wake(&bot.player.seat(), start, bot.clock(clock), clock).await
    }

    /// Makes the warm-up call to a player whose own clock is `clock`. A bot that answers wrongly in a
    /// protocol that nobody chose for it is tried in the other one.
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

        // The bot is told the usual time for a move. Otherwise one that uses all of its time would think for
        // the whole warm-up.
        let usual = clock.move_time(&other_clock).told;
        let told = TimeLeft { for_move: usual.for_move.min(clock.warm_up), ..usual };
        let time = MoveTime { told, allowed: clock.warm_up };
        let question = Question { record: start, side, game_id: &new_game_id(), time };

        let Some((mut fault, was_reached)) = self.call_until_awake(player, question).await? else {
            return Ok(None);
        };
        if let Player::Remote(remote) = player
            && remote.choice.is_open()
            && was_reached
        {
            remote.choice.switch();
            let Some((other_fault, _)) = self.call_until_awake(player, question).await? else {
                return Ok(None);
            };
            remote.choice.switch();
            fault.detail += &format!(" The other protocol failed too: {}", other_fault.detail);
        }
        Ok(Some(fault))
    }

    /// Repeats the call while the bot is unavailable. A fault comes with whether the call reached the bot.
    async fn call_until_awake(
        &self,
        player: &Player,
        mut question: Question<'_>,
    ) -> Result<Option<(Box<Fault>, bool)>, Problem> {
        let mut answer = self.ask(player, question).await?;
        let mut backoff = Backoff::new();
        while answer.chosen.as_ref().is_err_and(|failure| failure.is_unavailable) {
            let pause = backoff.next_pause();
            let Some(time_left) = question.time.allowed.checked_sub(answer.taken + pause) else { break };
            tokio::time::sleep(pause).await;

            question.time.allowed = time_left;
            let retried = self.ask(player, question).await?;
            // A try that the end of the warm-up cut short says less than the one before it.
            if retried.chosen.as_ref().is_err_and(|failure| failure.code == FaultCode::Timeout) {
                break;
            }
            answer = retried;
        }

        let failure = answer.chosen.as_ref().err();
        let is_asleep =
            failure.is_some_and(|failure| failure.is_unavailable || failure.code == FaultCode::Timeout);
        // There is no point in advising the other protocol where the warm-up is about to try it.
        let gives_advice = is_asleep || !player.is_protocol_open();
        let turn =
            judge(player, question.record.boxed_clone().as_mut(), question.side, answer, gives_advice)?;
        Ok(turn.played.err().map(|fault| (fault, !is_asleep)))
    }
}
