//! The referee's connections to bots, of which there are never more than it has descriptors for.

use std::collections::VecDeque;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::{Arc, LazyLock, Weak};
use std::time::{Duration, Instant};

use hyper::Uri;
use hyper_util::client::proxy::matcher::Matcher;
use parking_lot::Mutex;
use tokio::sync::{Semaphore, SemaphorePermit};
use url::{Host, Position, Url};

use super::address::AddressRule;
use super::connection::Connection;
use super::route::{Route, TLS};
use super::timing::calls_thread;
use crate::wire::Problem;

const IDLE_TIME: Duration = Duration::from_secs(15);
const SWEEP_INTERVAL: Duration = Duration::from_secs(3);

/// A URL's scheme, host and port. Calls to one origin share their connections.
pub(super) struct Origin {
    server: Uri,
    hash: u64,
    pub is_loopback: bool,
}

impl Origin {
    /// Returns `None` for a host that HTTP cannot name.
    pub(super) fn of(url: &Url) -> Option<Origin> {
        let text = format!("{}://{}", url.scheme(), &url[Position::BeforeHost..Position::AfterPort]);
        let is_loopback = match url.host()? {
            Host::Domain(name) => name == "localhost" || name.ends_with(".localhost"),
            Host::Ipv4(address) => address.is_loopback() || address.is_unspecified(),
            Host::Ipv6(address) => address.to_canonical().is_loopback(),
        };
        let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(&text);
        Some(Origin { server: text.parse().ok()?, hash, is_loopback })
    }
}

/// A bounded pool of connections.
pub(super) struct Connections {
    pub rule: AddressRule,
    /// A server has none, since a proxy would take a call past the address rule.
    proxies: Option<Matcher>,
    /// Each connection that is in use holds one of these permits.
    permits: Semaphore,
    /// The idle connections, with the least recently used first. They never outnumber the free permits.
    idle: Arc<Mutex<VecDeque<Idle>>>,
}

struct Idle {
    origin: u64,
    since: Instant,
    connection: Connection,
}

/// Leave to use one connection.
pub(super) struct Lease<'a> {
    /// The connection that an earlier call left open, if there is one.
    pub connection: Option<Connection>,
    origin: u64,
    _permit: SemaphorePermit<'a>,
}

impl Connections {
    pub(super) fn new(rule: AddressRule, proxies: Option<Matcher>, max: usize) -> Connections {
        LazyLock::force(&TLS);
        let idle = Arc::default();
        calls_thread().spawn(close_unused(Arc::downgrade(&idle)));
        Connections { rule, proxies, permits: Semaphore::new(max), idle }
    }

    pub(super) fn route(&self, origin: &Origin) -> Route {
        // A bot that is being tried out on this machine is out of any proxy's reach.
        let is_local = origin.is_loopback && origin.server.scheme_str() == Some("http");
        let proxies = self.proxies.as_ref().filter(|_| !is_local);
        let proxy = proxies.and_then(|proxies| proxies.intercept(&origin.server));
        Route { server: origin.server.clone(), rule: self.rule.clone(), proxy }
    }

    /// Waits until a connection is free.
    pub(super) async fn lease(&self, origin: &Origin) -> Result<Lease<'_>, Problem> {
        let permit = self.permits.acquire().await.map_err(|_| Problem::internal())?;

        let mut idle = self.idle.lock();
        let latest = idle.iter().rposition(|idle| idle.origin == origin.hash);
        let connection = latest.and_then(|at| idle.remove(at)).map(|idle| idle.connection);
        if idle.len() > self.permits.available_permits() {
            idle.pop_front();
        }
        Ok(Lease { connection, origin: origin.hash, _permit: permit })
    }

    /// Keeps a lease's connection open for the next call. Dropping a lease closes its connection.
    pub(super) fn keep(&self, lease: Lease) {
        if let Some(connection) = lease.connection.filter(Connection::is_open) {
            self.idle.lock().push_back(Idle { origin: lease.origin, since: Instant::now(), connection });
        }
    }

    pub(super) fn close_idle(&self) {
        self.idle.lock().clear();
    }

    pub(super) fn close_idle_to(&self, origin: &Origin) {
        self.idle.lock().retain(|idle| idle.origin != origin.hash);
    }
}

/// Closes the connections that have been idle for [`IDLE_TIME`], for as long as their pool exists.
async fn close_unused(idle: Weak<Mutex<VecDeque<Idle>>>) {
    loop {
        tokio::time::sleep(SWEEP_INTERVAL).await;
        let Some(idle) = idle.upgrade() else { return };
        idle.lock().retain(|idle| idle.since.elapsed() < IDLE_TIME);
    }
}
