//! What all of a server's workers share.

use std::sync::Arc;
use std::time::Duration;

use actix_web::HttpRequest;
use outflank_arena::files::keys::Key;
use outflank_arena::pool::Pool;
use outflank_arena::pool::resources::{self, Resources};
use outflank_arena::referee::Referee;
use outflank_arena::referee::host::Host;
use outflank_arena::wire::Problem;
use tokio::sync::watch;

use super::access::Gate;
use super::body::Parsers;
use super::callers::{Caller, Callers};
use super::config::{Config, Logging};
use super::connections::Connections;
use super::metrics::Metrics;
use super::threads::Threads;
use crate::ops::Context;

/// The state of one server, which every worker refers to.
pub(crate) struct Service {
    pub(super) config: Config,
    /// This is nobody's in particular. A request's work uses its caller's.
    pub(super) context: Context,
    pub(super) callers: Callers,
    pub(super) metrics: Metrics,
    pub(super) gate: Gate,
    pub(super) parsers: Parsers,
    /// Games and tournaments run on these threads, so that none delays a worker.
    pub(super) referee_threads: Threads,
    pub(super) connections: Arc<Connections>,
    /// Returns the OpenAPI spec, which is made from the routes when it is first asked for.
    pub(super) spec: fn() -> &'static str,
    is_stopping: watch::Receiver<bool>,
}

impl Service {
    /// Limits and slots are lowered to what the process has memory and descriptors for.
    pub(super) fn new(
        config: Config,
        keys: Vec<Key>,
        workers: usize,
        host: Host,
        spec: fn() -> &'static str,
    ) -> Service {
        let mut resources = Resources::of_process();
        if let Some(megabytes) = config.memory_mb {
            resources.memory = (megabytes as usize) << 20;
        }
        let capacity = resources.divide(workers);

        let mut limits = config.limits.0.clone();
        limits.bot_calls = (limits.bot_calls as usize).clamp(1, capacity.bot_calls) as u32;
        limits.connections = (limits.connections as usize).clamp(1, capacity.connections) as u32;

        let slots = config.search_slots.map_or_else(resources::cores, usize::from);
        let pool = Pool::new(slots, config.search_threads.get(), capacity);
        if pool.slots() < slots && config.log >= Logging::Warn {
            let megabytes = resources.memory >> 20;
            tracing::warn!(
                "{megabytes} MB of memory has room for {} search slots, not {slots}",
                pool.slots()
            );
        }

        let is_stopping = host.is_stopping.clone();
        let rule = config.allow_bots.clone().unwrap_or_default();
        let referee = Referee::new(pool, rule, limits.bot_calls as usize, Some(host));
        let context = Context { referee, limits };
        let limits = &context.limits;
        Service {
            callers: Callers::new(keys, config.behind_proxy, &context),
            metrics: Metrics::new(),
            gate: Gate::new(&config),
            parsers: Parsers::new(),
            referee_threads: Threads::new(workers),
            connections: Connections::new(
                limits.connections as usize,
                Duration::from_millis(limits.read_ms.into()),
            ),
            context,
            spec,
            is_stopping,
            config,
        }
    }

    pub(super) fn identify(&self, request: &HttpRequest) -> Result<Arc<Caller>, Problem> {
        self.callers.identify(request, &self.context)
    }

    /// Returns a future that completes when the server begins to stop.
    pub(super) fn shutdown(&self) -> impl Future<Output = ()> + use<> {
        let mut is_stopping = self.is_stopping.clone();
        async move { _ = is_stopping.wait_for(|&is_stopping| is_stopping).await }
    }
}
