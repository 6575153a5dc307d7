//! Building the app, and binding it to an address.

use std::io;
use std::net::{SocketAddr, TcpListener, ToSocketAddrs};

use actix_web::dev::Server;
use actix_web::{App, HttpServer, web};
use outflank_arena::files::keys::Key;
use outflank_arena::pool::resources;
use outflank_arena::referee::host::Host;
use outflank_engines::catalog::games;
use socket2::SockRef;
use tokio::sync::watch;

use super::config::Config;
use super::connections::KEEP_ALIVE;
use super::service::Service;
use super::{access, middleware, page, reply, routes, spec};

/// The system holds up to this many connections until they are accepted.
const BACKLOG: i32 = 2048;

/// A server that has its address, and runs when it is awaited.
pub(crate) struct Bound {
    pub server: Server,
    pub address: SocketAddr,
    /// The token that it has made for itself, which its operator has to be told.
    pub new_token: Option<String>,
}

/// Binds the address. The server runs until `stop` comes.
pub(crate) fn bind(
    mut config: Config,
    keys: Vec<Key>,
    stop: impl Future<Output = ()> + Send + 'static,
) -> io::Result<Bound> {
    let listeners = listen(&config.address())?;
    let addresses = listeners.iter().map(TcpListener::local_addr).collect::<io::Result<Vec<_>>>()?;
    let address = addresses[0];
    let new_token = access::token_to_make(&config, &addresses);
    config.token = config.token.or_else(|| new_token.clone());

    // Unpacking the engines' weights is most of the start-up.
    std::thread::scope(|threads| {
        for game_type in games() {
            threads.spawn(|| (game_type.load_engine)());
        }
    });

    let workers = config.workers.map_or_else(resources::cores, usize::from);
    let grace_seconds = config.grace_seconds;
    let (stopping, is_stopping) = watch::channel(false);
    let service =
        web::Data::new(Service::new(config, keys, workers, Host { addresses, is_stopping }, spec::json));

    let connections = service.connections.clone();
    let max_connections = service.context.limits.connections as usize;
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
        .max_connections(max_connections.div_ceil(workers))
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
    Ok(Bound { server: server.run(), address, new_token })
}

/// Listens on each address of `name` that can be bound, and fails if none can.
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
