//! One HTTP call to a bot, bounded in time and size.

use std::error::Error;
use std::io;
use std::time::Duration;

use outflank_rules::game::text::quote;
use reqwest::header::{CONTENT_ENCODING, CONTENT_LENGTH, TRANSFER_ENCODING};
use reqwest::{Client, Request, Response, StatusCode};

use super::blame::{Blame, Failure, is_shortage};
use super::connections::{Connections, Origin};
use super::timing::{Stopwatch, on_calls_thread};
use crate::wire::Problem;
use crate::wire::referee::FaultCode;

const MAX_REPLY_BYTES: usize = 64 << 10;

/// What came of a call. The time is the bot's alone: building the request and waiting for a connection are
/// not in it.
pub(super) struct Call {
    pub taken: Duration,
    /// As much of the reply's body as arrived.
    pub body: Vec<u8>,
    /// The reply's `Bot-Version` header.
    pub version: Option<String>,
    pub outcome: Result<(), Blame>,
}

/// Calls a bot, and waits at most `allowance` for its reply. A connection that fails before any reply is
/// tried once more, within the same time.
pub(super) async fn call(
    connections: &Connections,
    origin: Origin,
    request: impl Fn() -> Request,
    allowance: Duration,
) -> Result<Call, Problem> {
    let mut lease = connections.lease(origin).await?;
    let mut call =
        on_calls_thread(attempt(lease.client.clone(), request(), Duration::ZERO, allowance)).await?;

    if matches!(call.outcome, Err(Blame::Bot(Failure { code: FaultCode::Unreachable, .. }))) {
        lease.client = connections.new_client();
        call = on_calls_thread(attempt(lease.client.clone(), request(), call.taken, allowance)).await?;
    }

    match call.outcome {
        Ok(()) => connections.keep(lease),
        Err(Blame::Referee(_)) => connections.close_idle(),
        Err(Blame::Bot(_)) => {}
    }
    Ok(call)
}

/// Makes one try. An earlier try may have `used` some of the allowance.
async fn attempt(client: Client, request: Request, used: Duration, allowance: Duration) -> Call {
    let stopwatch = Stopwatch::start();
    let limit = allowance.saturating_sub(used);

    let mut body = Vec::new();
    let mut version = None;
    let exchange = async {
        let response = client.execute(request).await.map_err(blame_for_no_reply)?;
        let status = response.status();
        if status.is_success() {
            let header = response.headers().get("bot-version");
            version = header.map(|value| String::from_utf8_lossy(value.as_bytes()).into_owned());
            return read_body(response, &mut body).await.map_err(Blame::Bot);
        }

        // The status is the fault, whatever becomes of the text that explains it.
        let half_way = (stopwatch.elapsed() + limit) / 2;
        stopwatch.within(half_way, read_body(response, &mut body)).await;
        Err(Blame::Bot(bad_status(status)))
    };

    let outcome = stopwatch.within(limit, exchange).await.unwrap_or_else(|| {
        let cause = format!("No whole reply came within {} ms", allowance.as_millis());
        Err(Blame::Bot(Failure::new(FaultCode::Timeout, cause)))
    });
    Call { taken: used + stopwatch.elapsed(), body, version, outcome }
}

fn blame_for_no_reply(error: reqwest::Error) -> Blame {
    let is_own = io_causes(&error).any(is_shortage);
    let cause = root_cause(error);
    if is_own {
        Blame::Referee(cause)
    } else {
        Blame::Bot(Failure::new(FaultCode::Unreachable, format!("The call failed: {cause}")))
    }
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
fn compression(encoding: &reqwest::header::HeaderValue) -> Option<String> {
    let names = encoding.to_str().ok()?.to_ascii_lowercase();
    let known = ["gzip", "x-gzip", "deflate", "br", "zstd", "compress"];
    names.split(',').map(str::trim).find(|name| known.contains(name)).map(quote)
}

fn bad_status(status: StatusCode) -> Failure {
    let advice =
        if status.is_redirection() { "; redirects are not followed, so give the final URL" } else { "" };
    Failure {
        code: FaultCode::HttpStatus,
        cause: format!("The status is {status}, not 200{advice}"),
        is_unavailable: matches!(status.as_u16(), 502..=504),
        status: Some(status.as_u16()),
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
