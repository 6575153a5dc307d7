//! What the product does, apart from how it is asked: a request goes in, and a reply or a [`Problem`] comes out.
//!
//! An operation that only applies the rules is one function. One that waits, for the engine or for a bot, has
//! two steps. A constructor such as [`engine::EngineQuery::new`] checks the request and replays its game,
//! which is plain computation that a front end may run on any thread. An async function then does the work,
//! and stops when it is dropped.

pub(crate) mod batch;
pub(crate) mod bot;
pub(crate) mod bridge;
pub(crate) mod catalog;
pub(crate) mod check;
pub(crate) mod engine;
pub(crate) mod files;
pub(crate) mod label;
pub(crate) mod league;
pub(crate) mod perft;
pub(crate) mod rate;
pub(crate) mod referee;
pub(crate) mod report;
pub(crate) mod review;
pub(crate) mod rules;
pub(crate) mod solve;
pub(crate) mod submission;
pub(crate) mod suite;
pub(crate) mod tournament;

use outflank_arena::pool::resources::{self, Resources};
use outflank_arena::pool::{Account, Pool};
use outflank_arena::referee::Referee;
use outflank_arena::referee::address::AddressRule;
use outflank_arena::referee::bot::Bot;
use outflank_arena::wire::{Limits, Problem};

/// What every operation works with: the referee, which owns the pool of search slots, and the limits.
pub(crate) struct Context {
    pub referee: Referee,
    pub limits: Limits,
}

impl Context {
    /// Makes the command line's context. A command runs as its user, so it has all cores, no limits and no
    /// address rule.
    pub(crate) fn local() -> Context {
        Context::local_with(AddressRule::anywhere())
    }

    /// Makes the command line's context for bots whose addresses strangers chose.
    pub(crate) fn local_with(rule: AddressRule) -> Context {
        let limits = Limits::COMMAND_LINE;
        let capacity = Resources::of_process().for_command();
        let pool = Pool::new(resources::cores(), resources::cores(), capacity);
        let bot_calls = capacity.bot_calls.min(limits.bot_calls as usize);
        Context { referee: Referee::new(pool, rule, bot_calls, None), limits }
    }

    /// Returns this context for the caller with this account.
    pub(crate) fn for_account(&self, account: Account) -> Context {
        Context { referee: self.referee.for_account(account), limits: self.limits.clone() }
    }

    pub(crate) fn pool(&self) -> &Pool {
        &self.referee.pool
    }

    /// Checks the addresses of the bots in `work`, and the budget for any that are built in. It is a step of its own, so that a front end can refuse a
    /// request before it begins to stream the reply.
    pub(crate) async fn admit<T: HasBots>(&self, work: T) -> Result<Admitted<T>, Problem> {
        if work.bots().iter().any(|bot| bot.player.thinks()) {
            self.pool().check_budget()?;
        }
        self.referee.check_addresses(work.bots()).await?;
        Ok(Admitted(work))
    }
}

/// A checked request that would call bots.
pub(crate) trait HasBots {
    fn bots(&self) -> &[Bot];
}

/// Work whose bots the address rule allows. Only [`Context::admit`] makes one, and every operation that
/// calls a bot takes one.
pub(crate) struct Admitted<T>(T);
