//! All that a run asks of its bots.

use outflank_engines::erased::{AnyRecord, BoxedRecord};
use outflank_rules::game::BySide;

use super::plan::Plan;
use crate::referee::Referee;
use crate::referee::bot::Bot;
use crate::referee::clock::Clock;
use crate::referee::play::FinishedGame;
use crate::wire::Problem;
use crate::wire::moves::TimedMove;
use crate::wire::referee::Fault;

/// The way to a tournament's bots. The [`Referee`] is the real one, and tests have one that makes games up.
pub trait Players {
    /// Wakes a bot, and returns its fault if it gives no legal move.
    fn warm_up(
        &self,
        bot: &Bot,
        start: &dyn AnyRecord,
        clock: Clock,
    ) -> impl Future<Output = Result<Option<Box<Fault>>, Problem>>;

    /// Plays a game to its end, showing `on_move` each move and the game after it.
    fn play(
        &self,
        bots: BySide<&Bot>,
        start: BoxedRecord,
        clock: Clock,
        on_move: impl Fn(&TimedMove, &dyn AnyRecord),
    ) -> impl Future<Output = Result<FinishedGame, Problem>>;

    /// Returns as much of a bot's version as is known so far.
    fn version(&self, bot: &Bot) -> Option<String>;
}

impl Players for Referee {
    async fn warm_up(
        &self,
        bot: &Bot,
        start: &dyn AnyRecord,
        clock: Clock,
    ) -> Result<Option<Box<Fault>>, Problem> {
        Referee::warm_up(self, bot, start, clock).await
    }

    async fn play(
        &self,
        bots: BySide<&Bot>,
        start: BoxedRecord,
        clock: Clock,
        on_move: impl Fn(&TimedMove, &dyn AnyRecord),
    ) -> Result<FinishedGame, Problem> {
        Referee::play(self, bots, start, clock, on_move).await
    }

    fn version(&self, bot: &Bot) -> Option<String> {
        bot.version()
    }
}

/// The result of a warm-up call: the bot's place in the field, and its fault if it gave no legal move.
pub(super) type WarmUp = (usize, Option<Box<Fault>>);

/// Wakes a bot, at the `start` of one of its games.
pub(super) async fn warm_up(
    players: &impl Players,
    plan: &Plan,
    bot: usize,
    start: BoxedRecord,
) -> Result<WarmUp, Problem> {
    Ok((bot, players.warm_up(&plan.bots[bot], start.as_ref(), plan.clock).await?))
}
