//! Building the app, and binding it to an address.

use std::io;
use std::net::{SocketAddr, TcpListener, ToSocketAddrs};
use std::sync::Arc;
use std::time::Duration;

use actix_web::dev::Server;
use actix_web::{App, HttpServer, web};
use socket2::SockRef;
use tokio::sync::watch;

use super::access::Gate;
use super::body::Parsers;
use super::config::{Config, Logging};
use super::connections::{Connections, KEEP_ALIVE};
use super::metrics::Metrics;
use super::threads::Threads;
use super::{middleware, page, reply, routes};
use crate::games::CATALOG;
use crate::ops::Context;
use crate::pool::Pool;
use crate::pool::resources::{self, Resources};
use crate::referee::Referee;
use crate::referee::host::Host;

/// The connections that the system holds until they are accepted.
const BACKLOG: i32 = 2048;

/// What all workers share.
pub(crate) struct Service {
    pub(super) config: Config,
    pub(super) context: Context,
    pub(super) metrics: Metrics,
    pub(super) gate: Gate,
    pub(super) parsers: Parsers,
    /// For games and tournaments, so that none delays a worker.
    pub(super) referee_threads: Threads,
    pub(super) connections: Arc<Connections>,
    is_stopping: watch::Receiver<bool>,
}

impl Service {
    /// Limits and slots are lowered to what the process has memory and descriptors for.
    fn new(config: Config, workers: usize, host: Host) -> Service {
        let mut resources = Resources::of_process();
        if let Some(megabytes) = config.memory_mb {
            resources.memory = (megabytes as usize) << 20;
        }
        let capacity = resources.divide(workers);

        let mut limits = config.limits.clone();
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
        Service {
            metrics: Metrics::new(),
            gate: Gate::new(&config),
            parsers: Parsers::new(),
            referee_threads: Threads::new(workers),
            connections: Connections::new(
                limits.connections as usize,
                Duration::from_millis(limits.read_ms.into()),
            ),
            context: Context { referee, limits },
            is_stopping,
            config,
        }
    }

    /// Comes when the server begins to stop.
    pub(super) fn shutdown(&self) -> impl Future<Output = ()> + use<> {
        let mut is_stopping = self.is_stopping.clone();
        async move { _ = is_stopping.wait_for(|&is_stopping| is_stopping).await }
    }
}

/// Binds the address. The server runs when it is awaited, until `stop` comes.
pub(crate) fn bind(
    config: Config,
    stop: impl Future<Output = ()> + Send + 'static,
) -> io::Result<(Server, SocketAddr)> {
    let listeners = listen(&config.bind)?;
    let addresses = listeners.iter().map(TcpListener::local_addr).collect::<io::Result<Vec<_>>>()?;
    let address = addresses[0];
    // Unpacking the engines' weights is most of the start-up.
    std::thread::scope(|threads| {
        for kind in CATALOG {
            threads.spawn(|| kind.warm_up());
        }
    });

    let workers = config.workers.map_or_else(resources::cores, usize::from);
    let grace_seconds = config.grace_seconds;
    let (stopping, is_stopping) = watch::channel(false);
    let service = web::Data::new(Service::new(config, workers, Host { addresses, is_stopping }));

    let connections = service.connections.clone();
    let most_connections = service.context.limits.connections as usize;
    actix_rt::spawn(connections.clone().sweep(service.context.pool().memory.clone()));

    let app = move || {
        App::new()
            .configure(|app| routes::mount(app, &service))
            .configure(page::configure)
            .default_service(web::to(reply::not_found))
            .app_data(service.clone())
            .wrap_fn(middleware::observe)
    };
    let mut server = HttpServer::new(app)
        .workers(workers)
        .max_connections(most_connections.div_ceil(workers))
        .on_connect(move |stream, data| connections.register(stream, data))
        // Without this, a handler runs on after its caller has gone.
        .h1_allow_half_closed(false)
        .tcp_nodelay(true)
        .keep_alive(KEEP_ALIVE)
        .shutdown_timeout(grace_seconds)
        .shutdown_signal(async move {
            stop.await;
            stopping.send_replace(true);
        });

    for listener in listeners {
        server = server.listen(listener)?;
    }
    Ok((server.run(), address))
}

/// A listener on each address of `name` that can be bound, and at least one.
fn listen(name: &str) -> io::Result<Vec<TcpListener>> {
    let mut listeners = Vec::new();
    let mut failure = io::Error::other("the name has no address");
    for address in name.to_socket_addrs()? {
        match TcpListener::bind(address) {
            Ok(listener) => {
                SockRef::from(&listener).listen(BACKLOG)?;
                listeners.push(listener);
            }
            Err(error) => failure = error,
        }
    }
    if listeners.is_empty() { Err(failure) } else { Ok(listeners) }
}
