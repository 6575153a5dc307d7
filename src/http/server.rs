//! Building the app, and binding it to an address.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use actix_web::dev::Server;
use actix_web::{App, HttpServer, web};
use tokio::sync::{Semaphore, watch};
use utoipa_swagger_ui::SwaggerUi;

use super::access::Gate;
use super::body::Bodies;
use super::config::Config;
use super::metrics::Metrics;
use super::{middleware, page, reply, routes};
use crate::games::CATALOG;
use crate::ops::Context;
use crate::pool::{self, Pool};
use crate::referee::Referee;
use crate::referee::caller::Caller;

/// Longer than a proxy's own idle time, so that the proxy closes first.
const KEEP_ALIVE: Duration = Duration::from_secs(75);

/// What all workers share.
pub(super) struct Shared {
    pub config: Config,
    pub metrics: Metrics,
    pub gate: Gate,
    pub bodies: Bodies,
    pool: Arc<Pool>,
    /// A permit for each call to a bot.
    bot_calls: Arc<Semaphore>,
    is_stopping: watch::Sender<bool>,
}

impl Shared {
    fn new(config: Config) -> Shared {
        let slots = config.search_slots.map_or_else(pool::cores, usize::from);
        Shared {
            metrics: Metrics::new(),
            gate: Gate::new(&config),
            bodies: Bodies::new(&config.limits),
            pool: Arc::new(Pool::new(slots, config.search_threads.get())),
            bot_calls: Arc::new(Semaphore::new(config.limits.bot_calls.max(1) as usize)),
            is_stopping: watch::Sender::new(false),
            config,
        }
    }
}

/// One worker's view of the service. Its connections to bots are its own, so they stay on its thread.
pub(crate) struct Service {
    pub(super) shared: Arc<Shared>,
    pub(super) context: Context,
}

impl Service {
    fn new(shared: Arc<Shared>) -> Service {
        let address_rule = shared.config.allow_bots.clone().unwrap_or_default();
        let referee = Referee {
            caller: Caller::new(address_rule, shared.bot_calls.clone()),
            pool: shared.pool.clone(),
        };
        Service { context: Context { referee, limits: shared.config.limits.clone() }, shared }
    }

    /// Comes when the server begins to stop.
    pub(super) fn shutdown(&self) -> impl Future<Output = ()> + use<> {
        let mut is_stopping = self.shared.is_stopping.subscribe();
        async move { _ = is_stopping.wait_for(|&is_stopping| is_stopping).await }
    }
}

/// Binds the address. The server runs when it is awaited, until `stop` comes.
pub(crate) fn bind(
    config: Config,
    stop: impl Future<Output = ()> + Send + 'static,
) -> io::Result<(Server, SocketAddr)> {
    for kind in CATALOG {
        kind.warm_up();
    }

    let shared = Arc::new(Shared::new(config.clone()));
    let is_stopping = shared.is_stopping.clone();
    let app = move || {
        let service = web::Data::new(Service::new(shared.clone()));
        App::new()
            .configure(|app| routes::mount(app, &service))
            .service(api_browser())
            .configure(page::configure)
            .default_service(web::to(reply::not_found))
            .app_data(service)
            .wrap_fn(middleware::observe)
    };

    let server = HttpServer::new(app)
        .workers(config.workers.map_or_else(pool::cores, usize::from))
        // Without this, a handler runs on after its caller has gone.
        .h1_allow_half_closed(false)
        .tcp_nodelay(true)
        .keep_alive(KEEP_ALIVE)
        .shutdown_timeout(config.grace_seconds)
        .shutdown_signal(async move {
            stop.await;
            is_stopping.send_replace(true);
        })
        .bind(&config.bind)?;

    let address = server.addrs()[0];
    Ok((server.run(), address))
}

/// Swagger UI, from the binary. Left alone, it would send the spec's address to an online validator.
fn api_browser() -> SwaggerUi {
    let config = utoipa_swagger_ui::Config::from("../openapi.json").validator_url("none").use_base_layout();
    SwaggerUi::new("/docs/{_:.*}").config(config)
}
