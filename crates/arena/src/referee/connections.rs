//! The referee's connections to bots and the threads that serve them, of which there are never more than it
//! has descriptors for.

use std::collections::VecDeque;
use std::io;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, LazyLock, Weak};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use reqwest::Client;
use tokio::sync::{Semaphore, SemaphorePermit};

use super::bot_thread::BotThread;
use super::client::{Clients, Endpoint, TLS};
use super::timing::calls_thread;

const IDLE_TIME: Duration = Duration::from_secs(15);
const SWEEP_INTERVAL: Duration = Duration::from_secs(3);

/// A bounded pool of connections. reqwest limits idle connections only for each host, so each connection here
/// is a client of its own, and it is the clients that are counted.
pub(super) struct Connections {
    pub clients: Clients,
    /// Each connection that is in use holds one of these permits.
    permits: Semaphore,
    max_threads: usize,
    open: Arc<Mutex<Open>>,
}

#[derive(Default)]
struct Open {
    /// The idle connections, with the least recently used first. They never outnumber the free permits.
    idle: VecDeque<(Instant, Connection)>,
    /// The threads, each with the endpoint that it was started for. A thread ends with its last connection.
    threads: VecDeque<(u64, Weak<BotThread>)>,
}

pub(super) struct Connection {
    endpoint: u64,
    pub client: Client,
    /// The only thread on which the client may be used.
    pub thread: Arc<BotThread>,
}

/// One connection, in use.
pub(super) struct Lease<'a> {
    pub connection: Connection,
    _permit: SemaphorePermit<'a>,
}

impl Connections {
    pub(super) fn new(clients: Clients, max: usize, max_threads: usize) -> Connections {
        LazyLock::force(&TLS);
        let open = Arc::default();
        calls_thread().spawn(close_unused(Arc::downgrade(&open)));
        Connections { clients, permits: Semaphore::new(max), max_threads, open }
    }

    /// Waits until a connection is free. It is an error if no thread can be started for it.
    pub(super) async fn lease(&self, endpoint: &Endpoint) -> io::Result<Lease<'_>> {
        let permit = self.permits.acquire().await.map_err(io::Error::other)?;

        let mut open = self.open.lock();
        let is_fit = |idle: &Connection| idle.endpoint == endpoint.id && !idle.thread.is_flooded();
        let latest = open.idle.iter().rposition(|(_, idle)| is_fit(idle));
        let kept = latest.and_then(|at| open.idle.remove(at));
        if open.idle.len() > self.permits.available_permits() {
            open.idle.pop_front();
        }
        if let Some((_, connection)) = kept {
            return Ok(Lease { connection, _permit: permit });
        }

        let thread = open.thread_for(endpoint.id, self.max_threads)?;
        drop(open);
        let connection = Connection { endpoint: endpoint.id, client: self.clients.make(endpoint), thread };
        Ok(Lease { connection, _permit: permit })
    }

    /// Keeps a lease's connection open for the next call. Dropping a lease closes its connection.
    pub(super) fn keep(&self, lease: Lease) {
        self.open.lock().idle.push_back((Instant::now(), lease.connection));
    }

    pub(super) fn close_idle(&self) {
        self.open.lock().idle.clear();
    }

    pub(super) fn close_idle_to(&self, endpoint: &Endpoint) {
        self.open.lock().idle.retain(|(_, idle)| idle.endpoint != endpoint.id);
    }
}

impl Open {
    /// Returns the endpoint's thread, and starts it if need be. Where there are `max` already, one that has
    /// no call under way makes room. Failing that, the endpoint shares another's.
    fn thread_for(&mut self, endpoint: u64, max: usize) -> io::Result<Arc<BotThread>> {
        self.idle.retain(|(_, idle)| !idle.thread.is_flooded());
        self.threads.retain(|(_, thread)| thread.upgrade().is_some_and(|thread| !thread.is_flooded()));
        let own = self.threads.iter().find(|&&(owner, _)| owner == endpoint);
        if let Some(thread) = own.and_then(|(_, thread)| thread.upgrade()) {
            return Ok(thread);
        }

        if self.threads.len() >= max && !self.end_idle_thread() {
            // The threads take turns, so that two bots that were cut off together do not meet again.
            self.threads.rotate_left(1);
            if let Some(thread) = self.threads.back().and_then(|(_, thread)| thread.upgrade()) {
                thread.is_shared.store(true, Relaxed);
                return Ok(thread);
            }
        }
        let thread = Arc::new(BotThread::start()?);
        self.threads.push_back((endpoint, Arc::downgrade(&thread)));
        Ok(thread)
    }

    /// Closes the connections of the least recently used thread that has no call, if there is one.
    fn end_idle_thread(&mut self) -> bool {
        let Some((_, unused)) = self.idle.iter().find(|(_, idle)| !idle.thread.is_busy()) else {
            return false;
        };
        let ending = Arc::as_ptr(&unused.thread);
        self.idle.retain(|(_, idle)| Arc::as_ptr(&idle.thread) != ending);
        self.threads.retain(|(_, thread)| thread.as_ptr() != ending);
        true
    }
}

/// Closes the connections that have been idle for [`IDLE_TIME`], for as long as their pool exists.
async fn close_unused(open: Weak<Mutex<Open>>) {
    loop {
        tokio::time::sleep(SWEEP_INTERVAL).await;
        let Some(open) = open.upgrade() else { return };
        open.lock().idle.retain(|(since, _)| since.elapsed() < IDLE_TIME);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::referee::address::AddressRule;

    #[tokio::test]
    async fn bots_share_a_thread_only_while_every_thread_is_in_use() {
        let connections =
            Connections::new(Clients { rule: AddressRule::default(), uses_proxies: false }, 9, 2);
        let lease = async |path: &str| {
            let url = format!("http://bot.invalid/{path}").parse().unwrap();
            connections.lease(&Endpoint::of(&url).unwrap()).await.unwrap()
        };
        let thread = |lease: &Lease| Arc::downgrade(&lease.connection.thread);
        let is_shared = |lease: &Lease| lease.connection.thread.is_shared.load(Relaxed);

        let [first, again, second] = [lease("a").await, lease("a").await, lease("b").await];
        assert!(thread(&first).ptr_eq(&thread(&again)) && !thread(&first).ptr_eq(&thread(&second)));

        let idle = thread(&second);
        connections.keep(second);
        let third = lease("c").await;
        assert!(idle.upgrade().is_none() && !is_shared(&third) && !is_shared(&first));

        let fourth = lease("d").await;
        assert!(thread(&fourth).ptr_eq(&thread(&first)) && is_shared(&first));
    }
}
