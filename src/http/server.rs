//! Building the app, and running it.

use std::io;
use std::net::SocketAddr;
use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

use actix_web::dev::Server;
use actix_web::middleware::from_fn;
use actix_web::web::{self, ServiceConfig};
use actix_web::{App, HttpServer, Route};
use tokio::sync::{Semaphore, watch};

use super::config::Config;
use super::large::LargeBodies;
use super::metrics::Metrics;
use super::{bot, engine, envelope, games, page, picture, refereeing, reply, system};
use crate::games::CATALOG;
use crate::pool::{self, Pool};
use crate::referee::Referee;
use crate::referee::caller::Caller;

/// What all workers share.
pub(super) struct Shared {
    pub config: Config,
    pub metrics: Metrics,
    /// A permit for each refereed game, tournament or check.
    pub refereeing: Arc<Semaphore>,
    pub large_bodies: LargeBodies,
    pub is_stopping: watch::Receiver<bool>,
}

/// One worker's view of the service. Its connections to bots are its own.
pub(super) struct Service {
    shared: Arc<Shared>,
    pub referee: Referee,
}

impl Deref for Service {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.shared
    }
}

/// Binds the address. The server runs when it is awaited, until `stop` comes.
pub(crate) fn bind(
    config: Config,
    stop: impl Future<Output = ()> + Send + 'static,
) -> io::Result<(Server, SocketAddr)> {
    CATALOG.iter().for_each(|kind| kind.warm_up());
    let (announce_stop, is_stopping) = watch::channel(false);
    let pool = Arc::new(Pool::new(
        config.search_slots.map_or_else(pool::cores, usize::from),
        config.search_threads.get(),
    ));
    let calls = Arc::new(Semaphore::new(config.limits.bot_calls.max(1) as usize));
    let shared = Arc::new(Shared {
        metrics: Metrics::new(),
        refereeing: Arc::new(Semaphore::new(config.limits.refereed as usize)),
        large_bodies: LargeBodies::new(&config.limits),
        is_stopping,
        config: config.clone(),
    });
    let server = HttpServer::new(move || {
        let caller = Caller::new(shared.config.allow_bots.clone().unwrap_or_default(), calls.clone());
        let service = Service { shared: shared.clone(), referee: Referee { caller, pool: pool.clone() } };
        let app = App::new().app_data(web::Data::new(service)).wrap(from_fn(envelope::wrap));
        app.configure(routes).default_service(web::to(reply::not_found))
    })
    .workers(config.workers.map_or_else(pool::cores, usize::from))
    // Without this, a handler runs on after its caller has gone.
    .h1_allow_half_closed(false)
    .tcp_nodelay(true)
    // Longer than a proxy's own idle time, so that the proxy closes first.
    .keep_alive(Duration::from_secs(75))
    .shutdown_timeout(config.grace_seconds)
    .shutdown_signal(async move {
        stop.await;
        announce_stop.send_replace(true);
    })
    .bind(&config.bind)?;
    let address = server.addrs()[0];
    Ok((server.run(), address))
}

fn get() -> Route {
    web::route().guard(actix_web::guard::Any(actix_web::guard::Get()).or(actix_web::guard::Head()))
}

fn routes(app: &mut ServiceConfig) {
    let resource = |path: &str, methods: &'static str| {
        web::resource(path).default_service(web::to(move |request| reply::other_method(request, methods)))
    };
    // Each game's paths are spelled out, which the router matches faster than a pattern.
    for &kind in CATALOG {
        for end in ["", "/"] {
            let bot = resource(&format!("/bot/{}{end}", kind.facts().name), "GET, POST").app_data(kind);
            app.service(bot.route(get().to(bot::get_bot)).post(bot::post_bot));
        }
    }
    for &kind in CATALOG {
        let under = |route: &str, methods| {
            resource(&format!("/v1/{}/{route}", kind.facts().name), methods).app_data(kind)
        };
        app.service(under("state", "POST").post(games::state))
            .service(under("play", "POST").post(games::play))
            .service(under("move", "POST").post(engine::best_move))
            .service(under("analyse", "POST").post(engine::analyse))
            .service(under("review", "POST").post(engine::review))
            .service(under("referee", "POST").post(refereeing::referee))
            .service(under("tournament", "POST").post(refereeing::tournament))
            .service(under("check", "POST").post(refereeing::check))
            .service(under("ask", "POST").post(refereeing::ask))
            .service(
                under("board.svg", "GET, POST").route(get().to(picture::get_board)).post(picture::post_board),
            );
    }
    app.service(resource("/v1/games", "GET").route(get().to(games::list)))
        .service(resource("/healthz", "GET").route(get().to(system::health)))
        .service(resource("/metrics", "GET").route(get().to(system::metrics)))
        .service(resource("/openapi.json", "GET").route(get().to(system::openapi)))
        .service(resource("/docs", "GET").route(get().to(system::docs)))
        .service(system::api_browser())
        .configure(page::configure);
}
