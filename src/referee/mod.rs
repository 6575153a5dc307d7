//! Asking players for moves, and judging what they answer.
//!
//! A [`Player`](bot::Player) is the built-in engine, a bot at a URL, or a local program.

pub(crate) mod address;
pub(crate) mod bot;
pub(crate) mod caller;
pub(crate) mod clock;
pub(crate) mod play;
mod process;
pub(crate) mod program;
mod remote;
mod secrets;
pub(crate) mod turn;

use std::sync::Arc;

use futures_util::future::try_join_all;

use crate::pool::Pool;
use crate::wire::Problem;
use crate::wire::stream::Line;
use bot::{Bot, Player};
use caller::Caller;

/// What it takes to play games: connections for remote bots, and search slots for built-in ones.
#[derive(Clone)]
pub(crate) struct Referee {
    pub caller: Caller,
    pub pool: Arc<Pool>,
}

impl Referee {
    /// Refuses bots that the address rule forbids, before any is called.
    pub(crate) async fn check_addresses(&self, bots: impl IntoIterator<Item = &Bot>) -> Result<(), Problem> {
        let checks = bots.into_iter().filter_map(|bot| match &bot.player {
            Player::Remote(remote) => Some(self.caller.rule().check(&bot.name, remote.url())),
            Player::Engine { .. } | Player::Program(_) => None,
        });
        try_join_all(checks).await?;
        Ok(())
    }
}

/// Whoever follows a game or a tournament as it goes.
pub(crate) trait Observer {
    /// It must not block, or a bot would pay for the wait.
    fn notify(&self, line: Line);

    /// Waits until the observer can take more. No new game starts meanwhile; those under way go on.
    async fn ready(&self) {}
}

/// `None` where nobody is following.
impl<O: Observer> Observer for Option<O> {
    fn notify(&self, line: Line) {
        if let Some(observer) = self {
            observer.notify(line);
        }
    }

    async fn ready(&self) {
        if let Some(observer) = self {
            observer.ready().await;
        }
    }
}
