//! The referee's connections to bots, of which there are never more than it has descriptors for.

use std::collections::VecDeque;
use std::sync::LazyLock;
use std::time::Duration;

use parking_lot::Mutex;
use reqwest::Client;
use tokio::sync::{Semaphore, SemaphorePermit};

use super::address::AddressRule;
use crate::wire::Problem;

const IDLE_TIME: Duration = Duration::from_secs(15);

/// This trusts the system's certificate authorities and also Mozilla's, so that a bare container works too.
static TLS: LazyLock<rustls::ClientConfig> = LazyLock::new(|| {
    let mut roots = rustls::RootCertStore { roots: webpki_roots::TLS_SERVER_ROOTS.to_vec() };
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds in seconds with no cmake")]
    let provider = rustls::crypto::ring::default_provider();
    rustls::ClientConfig::builder_with_provider(provider.into())
        .with_safe_default_protocol_versions()
        .expect("ring has the default versions")
        .with_root_certificates(roots)
        .with_no_client_auth()
});

/// A hash of a URL's scheme, host and port.
pub(super) type Origin = u64;

/// A bounded pool of connections. reqwest limits idle connections only for each host, so each connection here
/// is a client of its own, and it is the clients that are counted.
pub(super) struct Connections {
    pub rule: AddressRule,
    /// Each connection that is in use holds one of these permits.
    permits: Semaphore,
    /// The idle connections, with the least recently used first. They never outnumber the free permits.
    idle: Mutex<VecDeque<(Origin, Client)>>,
}

/// One connection, in use.
pub(super) struct Lease<'a> {
    pub client: Client,
    origin: Origin,
    _permit: SemaphorePermit<'a>,
}

impl Connections {
    pub(super) fn new(rule: AddressRule, max: usize) -> Connections {
        LazyLock::force(&TLS);
        Connections { rule, permits: Semaphore::new(max), idle: Mutex::default() }
    }

    /// Waits until a connection is free.
    pub(super) async fn lease(&self, origin: Origin) -> Result<Lease<'_>, Problem> {
        let permit = self.permits.acquire().await.map_err(|_| Problem::internal())?;

        let mut idle = self.idle.lock();
        let latest = idle.iter().rposition(|&(idle_origin, _)| idle_origin == origin);
        let kept = latest.and_then(|at| idle.remove(at));
        if idle.len() > self.permits.available_permits() {
            idle.pop_front();
        }
        drop(idle);

        let client = kept.map_or_else(|| self.new_client(), |(_, client)| client);
        Ok(Lease { client, origin, _permit: permit })
    }

    /// Keeps a connection open for the next call. Dropping a lease closes its connection.
    pub(super) fn keep(&self, lease: Lease) {
        self.idle.lock().push_back((lease.origin, lease.client));
    }

    pub(super) fn close_idle(&self) {
        self.idle.lock().clear();
    }

    pub(super) fn new_client(&self) -> Client {
        // A proxy or a redirect would take the call past the address rule.
        Client::builder()
            .no_proxy()
            .redirect(reqwest::redirect::Policy::none())
            .dns_resolver(self.rule.clone())
            .tls_backend_preconfigured(TLS.clone())
            .retry(reqwest::retry::never())
            .pool_max_idle_per_host(1)
            .pool_idle_timeout(IDLE_TIME)
            .user_agent(concat!("outflank/", env!("CARGO_PKG_VERSION")))
            .http1_title_case_headers()
            .build()
            .expect("the client's settings are valid")
    }
}
