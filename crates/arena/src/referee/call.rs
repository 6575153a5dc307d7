//! One HTTP call to a bot, bounded in time and size.

use std::error::Error;
use std::io;
use std::time::{Duration, SystemTime};

use hyper::body::Incoming;
use hyper::header::{CONTENT_ENCODING, CONTENT_LENGTH, HeaderValue, RETRY_AFTER, TRANSFER_ENCODING};
use hyper::{Request, Response, StatusCode};
use outflank_rules::game::text::quote;

use super::blame::{Blame, Failure, Hiccup, is_shortage};
use super::connection::Connection;
use super::connections::{Connections, Origin};
use super::metered::MAX_CALL_BYTES;
use super::route::{AnyError, Route};
use super::timing::{Stopwatch, Timing, on_calls_thread};
use crate::wire::Problem;
use crate::wire::referee::FaultCode;

const MAX_REPLY_BYTES: usize = 64 << 10;
const BOT_VERSION: &str = "bot-version";

/// What came of a call. The time is the bot's alone: building the request and waiting for a connection are
/// not in it.
pub(super) struct Call {
    pub timing: Timing,
    pub reply: Reply,
    pub outcome: Result<(), Blame>,
}

/// As much of a reply as has arrived.
#[derive(Default)]
pub(super) struct Reply {
    pub body: Vec<u8>,
    /// Its `Bot-Version` header.
    pub version: Option<String>,
}

/// Calls a bot, and waits at most `allowance` for its reply. A connection that fails before any reply is
/// tried once more, within the same time.
pub(super) async fn call(
    connections: &Connections,
    origin: &Origin,
    request: impl Fn() -> Result<Request<String>, Problem>,
    allowance: Duration,
) -> Result<Call, Problem> {
    let mut lease = connections.lease(origin).await?;
    let try_with = |connection, used| {
        let attempt = Attempt { route: connections.route(origin), connection, reply: Reply::default() };
        request().map(|request| on_calls_thread(attempt.make(request, used, allowance)))
    };

    let mut call;
    (call, lease.connection) = try_with(lease.connection.take(), Duration::ZERO)?.await?;
    if matches!(call.outcome, Err(Blame::Bot(Failure { code: FaultCode::Unreachable, .. }))) {
        (call, lease.connection) = try_with(None, call.timing.taken)?.await?;
    }

    match call.outcome {
        Ok(()) => connections.keep(lease),
        Err(Blame::Referee(_)) => connections.close_idle(),
        Err(Blame::Bot(_)) => {}
    }
    Ok(call)
}

/// One try at a call.
struct Attempt {
    route: Route,
    connection: Option<Connection>,
    reply: Reply,
}

impl Attempt {
    /// Makes the try, and hands the connection back. An earlier try may have `used` some of the allowance.
    async fn make(
        mut self,
        request: Request<String>,
        used: Duration,
        allowance: Duration,
    ) -> (Call, Option<Connection>) {
        let stopwatch = Stopwatch::resume(used);
        let outcome = stopwatch.within(allowance, self.exchange(request, &stopwatch, allowance)).await;
        let timing = stopwatch.stop(allowance, outcome.is_some());

        let outcome = outcome.filter(|_| !timing.is_late()).unwrap_or_else(|| Err(self.timeout(allowance)));
        (Call { timing, reply: self.reply, outcome }, self.connection)
    }

    async fn exchange(
        &mut self,
        request: Request<String>,
        stopwatch: &Stopwatch,
        allowance: Duration,
    ) -> Result<(), Blame> {
        let Attempt { route, connection, reply } = self;
        let no_reply = |error| blame_for_no_reply(&error, route);
        if let Some(kept) = connection
            && !kept.is_fit().await
        {
            *connection = None;
        }
        let connection = match connection {
            Some(kept) => kept,
            // Opening is boxed, so that the usual call does not carry a handshake's state in its future.
            None => connection.insert(Box::pin(Connection::open(route)).await.map_err(no_reply)?),
        };

        let response = connection.send(route, request).await.map_err(no_reply)?;
        if response.status().is_success() {
            let version = response.headers().get(BOT_VERSION);
            reply.version = version.map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned());
            return read_body(connection, response, &mut reply.body).await.map_err(Blame::Bot);
        }

        // The status is the fault, whatever becomes of the text that explains it.
        let failure = bad_status(response.status(), response.headers().get(RETRY_AFTER));
        let half_way = (stopwatch.elapsed() + allowance) / 2;
        stopwatch.within(half_way, read_body(connection, response, &mut reply.body)).await;
        Err(Blame::Bot(failure))
    }

    fn timeout(&self, allowance: Duration) -> Blame {
        let mut cause = format!("No whole reply came within {} ms", allowance.as_millis());
        if self.connection.as_ref().is_some_and(|connection| connection.meter.is_spent()) {
            cause += &format!(", nor within the {} KiB that are read for a call", MAX_CALL_BYTES >> 10);
        }
        Blame::Bot(Failure::new(FaultCode::Timeout, cause))
    }
}

fn blame_for_no_reply(error: &AnyError, route: &Route) -> Blame {
    let cause = root_cause(error.as_ref());
    if io_causes(error.as_ref()).any(is_shortage) {
        return Blame::Referee(cause);
    }

    let way = if route.proxy.is_some() { " through the proxy" } else { "" };
    let is_refused = io_causes(error.as_ref()).any(|cause| cause.kind() == io::ErrorKind::ConnectionRefused);
    let hiccup = Some(if is_refused { Hiccup::PortClosed } else { Hiccup::NoReply });
    Blame::Bot(Failure {
        hiccup,
        ..Failure::new(FaultCode::Unreachable, format!("The call{way} failed: {cause}"))
    })
}

/// Adds to `body` as the reply comes, so that a fault can quote the part that did.
async fn read_body(
    connection: &mut Connection,
    mut response: Response<Incoming>,
    body: &mut Vec<u8>,
) -> Result<(), Failure> {
    let headers = response.headers();
    if let Some(encoding) = headers.get(CONTENT_ENCODING).and_then(compression) {
        return Err(Failure::bad_reply(format!("its encoding is {encoding}, but `identity` was asked for")));
    }
    let ends_at_close = !headers.contains_key(CONTENT_LENGTH) && !headers.contains_key(TRANSFER_ENCODING);

    while body.len() <= MAX_REPLY_BYTES {
        match connection.next_piece(response.body_mut()).await {
            Ok(Some(piece)) => body.extend_from_slice(&piece),
            Ok(None) => return Ok(()),
            // Many servers close TLS with no `close_notify`. A move that is cut short is no legal one.
            Err(error) if ends_at_close && is_end_of_file(&error) => return Ok(()),
            Err(error) => {
                let cause = format!("The reply broke off: {}", root_cause(&error));
                return Err(Failure::new(FaultCode::BadReply, cause));
            }
        }
    }
    Err(Failure::new(FaultCode::BadReply, format!("The reply is longer than {} KiB", MAX_REPLY_BYTES >> 10)))
}

/// Returns the compression that a `Content-Encoding` names. Some servers put a character set there, which
/// does no harm.
fn compression(encoding: &HeaderValue) -> Option<String> {
    let names = encoding.to_str().ok()?.to_ascii_lowercase();
    let known = ["gzip", "x-gzip", "deflate", "br", "zstd", "compress"];
    names.split(',').map(str::trim).find(|name| known.contains(name)).map(quote)
}

fn bad_status(status: StatusCode, retry_after: Option<&HeaderValue>) -> Failure {
    let advice =
        if status.is_redirection() { "; redirects are not followed, so give the final URL" } else { "" };
    // The statuses from 520 are those with which Cloudflare reports that it cannot reach a server.
    let is_from_host = matches!(status.as_u16(), 429 | 502..=504 | 520..=524 | 530);
    Failure {
        code: FaultCode::HttpStatus,
        cause: format!("The status is {}, not 200{advice}", status_name(status)),
        hiccup: is_from_host
            .then(|| Hiccup::Declined { retry_after: retry_after.and_then(read_retry_after) }),
        status: Some(status.as_u16()),
    }
}

fn status_name(status: StatusCode) -> String {
    if status.canonical_reason().is_some() { status.to_string() } else { status.as_str().to_owned() }
}

/// Reads a `Retry-After` header, which has a number of seconds or a date.
fn read_retry_after(value: &HeaderValue) -> Option<Duration> {
    let text = value.to_str().ok()?.trim();
    match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => httpdate::parse_http_date(text).ok()?.duration_since(SystemTime::now()).ok(),
    }
}

fn causes<'a>(error: &'a (dyn Error + 'static)) -> impl Iterator<Item = &'a (dyn Error + 'static)> {
    std::iter::successors(Some(error), |&cause| cause.source())
}

fn io_causes<'a>(error: &'a (dyn Error + 'static)) -> impl Iterator<Item = &'a io::Error> {
    causes(error).filter_map(|cause| cause.downcast_ref())
}

fn is_end_of_file(error: &hyper::Error) -> bool {
    io_causes(error).any(|cause| cause.kind() == io::ErrorKind::UnexpectedEof)
}

/// Describes the innermost cause, since the outer ones only say that a request failed.
fn root_cause(error: &(dyn Error + 'static)) -> String {
    let cause = causes(error).last().map(ToString::to_string).unwrap_or_default();
    // This is how rustls reads the first bytes of a plain HTTP reply.
    if cause.contains("InvalidContentType") {
        return "its server does not speak HTTPS on that port, so try http://".to_owned();
    }
    cause
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_seconds_or_a_date() {
        let read = |text: &str| read_retry_after(&text.parse().unwrap());
        assert_eq!([read("2"), read("0.5")], [2000, 500].map(|ms| Some(Duration::from_millis(ms))));
        let in_an_hour = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(3600));
        assert!((3000..=3600).contains(&read(&in_an_hour).unwrap().as_secs()));
        assert_eq!(["-1", "NaN", "1e99", "soon", "Sun, 06 Nov 1994 08:49:37 GMT"].map(read), [None; 5]);
    }
}
