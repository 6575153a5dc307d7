//! Asking players for moves, and judging what they answer.
//!
//! A [`Player`](bot::Player) is the built-in engine, a bot at a URL, or a local program.

pub mod address;
mod answer;
mod blame;
pub mod bot;
mod bot_thread;
mod call;
mod client;
pub mod clock;
pub(crate) mod command_line;
mod concealment;
mod connections;
mod error_output;
pub mod handed_in;
mod handover;
pub mod host;
mod identity;
pub mod launch;
pub mod log;
pub mod play;
pub mod practice;
mod process;
mod process_group;
pub mod program;
mod protocol;
pub mod question;
mod remote;
#[cfg(target_os = "linux")]
mod restraint;
mod seat;
pub mod secrets;
mod session;
mod strays;
mod table;
mod timing;
pub(crate) mod turn;
mod version;
mod warm_up;
mod workload;

use std::sync::Arc;

use futures_util::future::try_join_all;

use crate::pool::{Account, Pool};
use crate::wire::Problem;
use crate::wire::stream::Line;
use address::AddressRule;
use bot::Bot;
use client::Clients;
use connections::Connections;
use host::Host;

/// What it takes to play games: connections for remote bots, and search slots for built-in ones.
pub struct Referee {
    connections: Arc<Connections>,
    pub pool: Pool,
    /// The server in which the referee runs. It is `None` on the command line.
    host: Option<Arc<Host>>,
}

impl Referee {
    /// Makes a referee that holds at most `bot_calls` connections to bots. One with no `host` runs as its
    /// user, and so calls bots through the proxy that the environment names.
    pub fn new(pool: Pool, rule: AddressRule, bot_calls: usize, host: Option<Host>) -> Referee {
        // This starts the thread while the process still has descriptors to spare.
        timing::calls_thread();
        let clients = Clients { rule, uses_proxies: host.is_none() };
        let connections = Arc::new(Connections::new(clients, bot_calls, pool.bot_threads));
        Referee { connections, pool, host: host.map(Arc::new) }
    }

    /// Returns a handle on this referee whose built-in players think at the expense of `account`.
    pub fn for_account(&self, account: Account) -> Referee {
        Referee {
            connections: self.connections.clone(),
            pool: self.pool.for_account(account),
            host: self.host.clone(),
        }
    }

    /// Refuses bots that the address rule forbids, before any is called.
    pub async fn check_addresses(&self, bots: impl IntoIterator<Item = &Bot>) -> Result<(), Problem> {
        let checks = bots.into_iter().filter_map(|bot| {
            let remote = bot.player.remote()?;
            Some(self.connections.clients.rule.check(&bot.name, &bot.path, &remote.url))
        });
        try_join_all(checks).await?;
        Ok(())
    }
}

/// Whoever follows a game or a tournament as it goes.
pub trait Observer {
    /// Takes the next line of the stream. It must not block for long, since every game waits meanwhile.
    fn notify(&self, line: Line);

    /// Waits until the observer can take more. No new game starts meanwhile; those under way go on.
    fn ready(&self) -> impl Future<Output = ()> {
        async {}
    }
}

/// `None` is an observer that ignores everything.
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
