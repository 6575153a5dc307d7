//! One HTTP call to a bot, bounded in time and size.

use std::error::Error;
use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, SystemTime};

use outflank_rules::game::text::quote;
use reqwest::header::{CONTENT_ENCODING, CONTENT_LENGTH, HeaderValue, RETRY_AFTER, TRANSFER_ENCODING};
use reqwest::{Client, Request, Response, StatusCode};

use super::blame::{Blame, Failure, Hiccup, is_shortage};
use super::bot_thread::Account;
use super::client::Endpoint;
use super::connections::{Connection, Connections};
use super::timing::{Stall, Stopwatch, Timing};
use super::workload::REVIEW_INTERVAL;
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

impl Call {
    fn failed(timing: Timing, blame: Blame) -> Call {
        Call { timing, reply: Reply::default(), outcome: Err(blame) }
    }
}

/// Calls a bot, and waits at most `allowance` for its reply. A connection that fails before any reply is
/// tried once more, within the same time.
pub(super) async fn call(
    connections: &Connections,
    endpoint: &Endpoint,
    request: impl Fn() -> Request,
    allowance: Duration,
) -> Result<Call, Problem> {
    let mut lease = match connections.lease(endpoint).await {
        Ok(lease) => lease,
        Err(error) => {
            connections.close_idle();
            return Ok(Call::failed(Timing::default(), Blame::Referee(error.to_string())));
        }
    };

    let mut call = try_on(&lease.connection, request(), Duration::ZERO, allowance).await?;
    if matches!(call.outcome, Err(Blame::Bot(Failure { code: FaultCode::Unreachable, .. }))) {
        lease.connection.client = connections.clients.make(endpoint);
        call = try_on(&lease.connection, request(), call.timing.taken, allowance).await?;
    }

    match &mut call.outcome {
        Ok(()) => connections.keep(lease),
        Err(Blame::Referee(_)) => connections.close_idle(),
        Err(Blame::Bot(Failure { code: FaultCode::Unreachable, cause, .. }))
            if connections.clients.has_proxy_for(endpoint) =>
        {
            cause.push_str(", and the environment names a proxy");
        }
        Err(Blame::Bot(_)) => {}
    }
    Ok(call)
}

/// Makes one try, on the connection's thread. An earlier try may have `used` some of the allowance.
async fn try_on(
    Connection { client, thread, .. }: &Connection,
    request: Request,
    used: Duration,
    allowance: Duration,
) -> Result<Call, Problem> {
    let running = thread.run(attempt(client.clone(), thread.account.clone(), request, used, allowance));
    let call = running.await?.filter(|_| !thread.is_flooded());
    Ok(call.unwrap_or_else(|| {
        // On a shared thread the flood may be another bot's, and so counts as a stall of the referee's.
        let stall = if thread.is_shared.load(Relaxed) { Stall::Long } else { Stall::Negligible };
        let cause = "No whole reply came before a flood of other data, which was not read to its end";
        let failure = Failure::new(FaultCode::Timeout, cause.to_owned());
        Call::failed(Timing { taken: allowance, stall }, Blame::Bot(failure))
    }))
}

async fn attempt(
    client: Client,
    account: Arc<Account>,
    request: Request,
    used: Duration,
    allowance: Duration,
) -> Call {
    let stopwatch = Stopwatch::resume(used);
    let mut reply = Reply::default();
    let exchange = async {
        let response = client.execute(request).await.map_err(blame_for_no_reply)?;
        if response.status().is_success() {
            let version = response.headers().get(BOT_VERSION);
            reply.version = version.map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned());
            return read_body(response, &mut reply.body).await.map_err(Blame::Bot);
        }

        // The status is the fault, whatever becomes of the text that explains it.
        let failure = bad_status(response.status(), response.headers().get(RETRY_AFTER));
        let half_way = (stopwatch.elapsed() + allowance) / 2;
        stopwatch.within(half_way, read_body(response, &mut reply.body)).await;
        Err(Blame::Bot(failure))
    };
    let outcome = stopwatch.within(allowance, exchange).await;
    let mut timing = stopwatch.stop(allowance, outcome.is_some());
    let outcome = outcome.filter(|_| !timing.is_late());

    // A flood may have ended in a reply since the last review. A quick call has had no time for one.
    if timing.is_late() || timing.taken > REVIEW_INTERVAL {
        let workload = account.review();
        // A bot gets no second chance by keeping its own thread busy across the deadline.
        if timing.is_late() && workload.explains(timing.taken - allowance) {
            timing = Timing { taken: allowance, stall: Stall::Negligible };
        }
    }

    let outcome = outcome.unwrap_or_else(|| {
        let cause = format!("No whole reply came within {} ms", allowance.as_millis());
        Err(Blame::Bot(Failure::new(FaultCode::Timeout, cause)))
    });
    Call { timing, reply, outcome }
}

fn blame_for_no_reply(error: reqwest::Error) -> Blame {
    let is_own = io_causes(&error).any(is_shortage);
    let is_refused = io_causes(&error).any(|cause| cause.kind() == io::ErrorKind::ConnectionRefused);
    let cause = root_cause(error);
    if is_own {
        return Blame::Referee(cause);
    }

    let hiccup = Some(if is_refused { Hiccup::PortClosed } else { Hiccup::NoReply });
    Blame::Bot(Failure {
        hiccup,
        ..Failure::new(FaultCode::Unreachable, format!("The call failed: {cause}"))
    })
}

/// Adds to `body` as the reply comes, so that a fault can quote the part that did.
async fn read_body(mut response: Response, body: &mut Vec<u8>) -> Result<(), Failure> {
    let headers = response.headers();
    if let Some(encoding) = headers.get(CONTENT_ENCODING).and_then(compression) {
        return Err(Failure::bad_reply(format!("its encoding is {encoding}, but `identity` was asked for")));
    }
    let ends_at_close = !headers.contains_key(CONTENT_LENGTH) && !headers.contains_key(TRANSFER_ENCODING);

    while body.len() <= MAX_REPLY_BYTES {
        match response.chunk().await {
            Ok(Some(chunk)) => body.extend_from_slice(&chunk),
            Ok(None) => return Ok(()),
            // Many servers close TLS with no `close_notify`. A move that is cut short is no legal one.
            Err(error) if ends_at_close && is_end_of_file(&error) => return Ok(()),
            Err(error) => {
                let cause = format!("The reply broke off: {}", root_cause(error));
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
        limit: None,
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

fn causes(error: &reqwest::Error) -> impl Iterator<Item = &(dyn Error + 'static)> {
    std::iter::successors(Some(error as &dyn Error), |&cause| cause.source())
}

fn io_causes(error: &reqwest::Error) -> impl Iterator<Item = &io::Error> {
    causes(error).filter_map(|cause| cause.downcast_ref())
}

fn is_end_of_file(error: &reqwest::Error) -> bool {
    io_causes(error).any(|cause| cause.kind() == io::ErrorKind::UnexpectedEof)
}

/// Describes the innermost cause, since the outer ones only say that a request failed, and to which URL.
fn root_cause(error: reqwest::Error) -> String {
    let cause = causes(&error.without_url()).last().map(ToString::to_string).unwrap_or_default();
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
