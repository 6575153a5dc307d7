//! Callers' connections. One that only waits for its caller is closed when its descriptors or its memory
//! are needed, so that idle and stalled callers hold nothing that others need.

use std::any::Any;
use std::collections::HashMap;
use std::mem::MaybeUninit;
use std::net::Shutdown;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use actix_web::HttpRequest;
use actix_web::dev::Extensions;
use actix_web::rt::net::TcpStream;
use outflank_arena::pool::memory::Allowance;
use parking_lot::Mutex;
use socket2::{SockRef, Socket};

use super::callers::Caller;

/// This is longer than a proxy's own idle time, so that the proxy closes first.
pub(super) const KEEP_ALIVE: Duration = Duration::from_secs(75);
/// An upload that has been quiet for this long gives way to a request that needs its memory.
const STALLED_UPLOAD: Duration = Duration::from_millis(500);
/// A reply gets longer than an upload before it gives way, since it moves in bursts even when it is being
/// read.
const STALLED_REPLY: Duration = Duration::from_secs(3);
const SWEEP_INTERVAL: Duration = Duration::from_millis(250);

/// What a connection is doing. A time is when its caller was last heard from.
#[derive(Clone, Copy)]
pub(super) enum Phase {
    /// No request's head has arrived in full.
    Idle(Instant),
    /// A request's body is arriving.
    Receiving(Instant),
    /// The caller is waiting for the server.
    Working,
    /// A piece of a reply is waiting for the caller to read it.
    Sending(Instant),
}

/// One caller's connection, which the server can watch and close.
pub(super) struct Connection {
    /// This is a second handle on the socket, since actix-web has no way to close one connection.
    socket: Socket,
    phase: Mutex<Phase>,
    /// Whether it arrived when nearly all connections were at work. If so, it is given no work, and is closed
    /// after one reply.
    pub is_surplus: bool,
    /// Whoever is at its other end, once a request has had to know.
    pub caller: OnceLock<Arc<Caller>>,
}

impl Connection {
    pub(super) fn of(request: &HttpRequest) -> Option<&Arc<Connection>> {
        request.conn_data::<Registration>().map(|registration| &registration.connection)
    }

    fn phase(&self) -> Phase {
        *self.phase.lock()
    }

    /// Returns since when it has waited for its caller, or `None` if closing it would stop work.
    fn waiting_since(&self) -> Option<Instant> {
        match self.phase() {
            Phase::Idle(since) | Phase::Receiving(since) => Some(since),
            Phase::Sending(since) if since.elapsed() > STALLED_REPLY => Some(since),
            Phase::Sending(_) | Phase::Working => None,
        }
    }

    /// Whether its caller has sent something that the server has yet to read.
    fn has_input(&self) -> bool {
        !matches!(self.phase(), Phase::Sending(_))
            && self.socket.peek(&mut [MaybeUninit::uninit()]).is_ok_and(|length| length > 0)
    }

    /// Shuts the socket down, so that its worker sees it end and drops its request. Errors are ignored, since
    /// they only mean that it has ended already.
    fn close(&self) {
        if matches!(self.phase(), Phase::Sending(_)) {
            // The system would otherwise keep what is unsent.
            let _ = self.socket.set_linger(Some(Duration::ZERO));
        }
        let _ = self.socket.shutdown(Shutdown::Both);
    }
}

/// Records what a request's connection is doing, if that connection could be registered.
pub(super) fn enter_phase(connection: Option<&Arc<Connection>>, phase: Phase) {
    if let Some(connection) = connection {
        *connection.phase.lock() = phase;
    }
}

/// Keeps a connection in the list for as long as actix-web keeps it.
struct Registration {
    connections: Arc<Connections>,
    connection: Arc<Connection>,
}

impl Drop for Registration {
    fn drop(&mut self) {
        self.connections.open.lock().remove(&key(&self.connection));
    }
}

/// All of a server's open connections.
pub(super) struct Connections {
    /// Beyond this many connections, each new one closes one that waits. It is below the limit at which
    /// actix-web accepts no more, so a new caller always gets in.
    soft_limit: usize,
    read_time: Duration,
    open: Mutex<HashMap<usize, Arc<Connection>>>,
}

impl Connections {
    pub(super) fn new(max: usize, read_time: Duration) -> Arc<Connections> {
        Arc::new(Connections { soft_limit: max - max.div_ceil(8), read_time, open: Mutex::default() })
    }

    pub(super) fn count(&self) -> usize {
        self.open.lock().len()
    }

    /// Takes note of a new connection, in `data` that lasts as long as it does.
    pub(super) fn register(self: &Arc<Self>, stream: &dyn Any, data: &mut Extensions) {
        let is_surplus = self.make_room();
        let Some(Ok(socket)) =
            stream.downcast_ref::<TcpStream>().map(|stream| SockRef::from(stream).try_clone())
        else {
            return;
        };

        let connection = Arc::new(Connection {
            socket,
            phase: Mutex::new(Phase::Idle(Instant::now())),
            is_surplus,
            caller: OnceLock::new(),
        });
        self.open.lock().insert(key(&connection), connection.clone());
        data.insert(Registration { connections: self.clone(), connection });
    }

    /// Closes the connections that have waited longest, until there is room for one more. Returns whether the
    /// server is crowded, which means that it is full and at most an eighth of its connections only wait.
    fn make_room(&self) -> bool {
        let mut open = self.open.lock();
        let Some(excess) = (open.len() + 1).checked_sub(self.soft_limit).filter(|&excess| excess > 0) else {
            return false;
        };

        let mut waiting: Vec<_> = open
            .values()
            .filter_map(|connection| Some((connection.waiting_since()?, connection.clone())))
            .collect();
        let is_crowded = waiting.len() <= open.len() / 8;
        waiting.sort_unstable_by_key(|&(since, _)| since);

        for (_, connection) in waiting.iter().filter(|(_, connection)| !connection.has_input()).take(excess) {
            connection.close();
            open.remove(&key(connection));
        }
        is_crowded
    }

    /// Closes connections that have stalled for too long, and sooner when `memory` runs short.
    pub(super) async fn sweep(self: Arc<Self>, memory: Arc<Allowance>) {
        loop {
            let is_short = tokio::time::timeout(SWEEP_INTERVAL, memory.shortage()).await.is_ok();
            self.open.lock().retain(|_, connection| {
                let is_stalled = match connection.phase() {
                    // actix-web times only the first head on a connection.
                    Phase::Idle(since) => since.elapsed() > KEEP_ALIVE + Duration::from_secs(5),
                    Phase::Receiving(since) => {
                        is_short && since.elapsed() > STALLED_UPLOAD && !connection.has_input()
                    }
                    Phase::Working => false,
                    Phase::Sending(since) => {
                        since.elapsed() > self.read_time || is_short && since.elapsed() > STALLED_REPLY
                    }
                };
                if is_stalled {
                    connection.close();
                }
                !is_stalled
            });
            self.make_room();
        }
    }
}

fn key(connection: &Arc<Connection>) -> usize {
    Arc::as_ptr(connection).addr()
}
