//! Calling bots and judging what they answer.

pub(crate) mod address;
pub(crate) mod bot;
pub(crate) mod caller;
mod check;
pub(crate) mod clock;
pub(crate) mod play;
mod protocol;
mod secrets;

use std::sync::Arc;

use crate::pool::Pool;
use crate::wire::Problem;
use bot::{Bot, Brain};
use caller::Caller;

/// What it takes to play games: connections for remote bots, and search slots for built-in ones.
#[derive(Clone)]
pub(crate) struct Referee {
    pub caller: Caller,
    pub pool: Arc<Pool>,
}

impl Referee {
    /// Refuses bots that the address rule forbids, before any is called.
    pub(crate) async fn admit(&self, bots: &[&Bot]) -> Result<(), Problem> {
        let checks = bots.iter().filter_map(|bot| match &bot.brain {
            Brain::Remote(remote) => Some(self.caller.rule().check(&bot.name, &remote.url)),
            Brain::Engine { .. } => None,
        });
        futures_util::future::try_join_all(checks).await.map(drop)
    }
}
